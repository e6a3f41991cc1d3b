//! The occupied points: their scale, their neighbours, and how they are cut into tiles.

use std::collections::BTreeMap;

use neighbors::kd_tree::{Tree, items};
use numeric::{MatrixView, Observer, Result, Rng};

/// The least side of a tile, in cells, for 1 to 3 axes: about 2,000 points.
const TILE_SIDE: [f64; 3] = [2000.0, 44.0, 14.0];

pub(super) struct Board {
    pub(super) axes: usize,
    /// In cells.
    pub(super) positions: Vec<[f64; 3]>,
    pub(super) pinned: Vec<bool>,
    /// Symmetric weights.
    pub(super) neighbors: Vec<Vec<(u32, f32)>>,
}

/// The sites of one tile, and those around it that they feel.
pub(super) struct Cut {
    pub(super) own: Vec<usize>,
    pub(super) halo: Vec<usize>,
}

impl Board {
    pub(super) fn new(
        points: MatrixView<'_, f64>,
        neighbors: usize,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (axes, sites) = (points.columns(), items(points));
        let count = neighbors.min(sites.len() - 1);
        observer.check()?;
        let tree = Tree::new(sites.clone());
        observer.check()?;
        let nearest = observer.fill_rows((sites.len(), count.max(1)), 512, |block, out| {
            let found = sites[block].iter().flat_map(|site| tree.nearest(site, count));
            out.iter_mut().zip(found).for_each(|(out, found)| *out = found);
        })?;
        let nearest = nearest.iter_rows().map(|found| &found[..count]);

        // The ball that reaches the last neighbour holds about that many cells.
        let ball = [2.0, std::f64::consts::PI, 4.2][axes - 1];
        let per_reach = libm::pow(ball / count as f64, 1.0 / axes as f64);
        let cell =
            |found: &[(f64, usize)]| found.last().map_or(0.0, |last| last.0.sqrt() * per_reach);
        let mut cells: Vec<f64> = nearest.clone().map(cell).filter(|&cell| cell > 0.0).collect();
        cells.sort_unstable_by(f64::total_cmp);
        let spacing = cells.get(cells.len() / 2).copied().unwrap_or(1.0);

        let mut neighbors: Vec<Vec<(u32, f32)>> =
            sites.iter().map(|_| Vec::with_capacity(count)).collect();
        for (site, found) in nearest.enumerate() {
            observer.check()?;
            let unit = cell(found).max(1e-9 * spacing);
            for &(squared, other) in found {
                // Falls with the cube of the distance, so that each further ring counts less in all.
                let softened = 0.5 + squared / (unit * unit);
                let weight = (1.0 / (softened * softened.sqrt())) as f32;
                for (from, to) in [(site, other as u32), (other, site as u32)] {
                    match neighbors[from].iter_mut().find(|known| known.0 == to) {
                        Some(known) => known.1 += weight,
                        None => neighbors[from].push((to, weight)),
                    }
                }
            }
        }
        let positions = sites
            .iter()
            .map(|(position, _)| {
                [0, 1, 2].map(|axis| (position[axis] - sites[0].0[axis]) / spacing)
            })
            .collect();
        Ok(Self { axes, positions, pinned: vec![false; sites.len()], neighbors })
    }

    /// Square tiles at a random offset, so that no border stays in one place.
    pub(super) fn cut(&self, pitch: f64, rng: &mut Rng) -> Vec<Cut> {
        let (side, reach) = (TILE_SIDE[self.axes - 1].max(10.0 * pitch), (2.5 * pitch).max(4.0));
        let shift = [(); 3].map(|()| side * rng.uniform());
        let mut cuts: BTreeMap<[i64; 3], Cut> = BTreeMap::new();
        for (site, position) in self.positions.iter().enumerate() {
            let tile = |margin: f64| {
                [0, 1, 2].map(|axis| {
                    if axis < self.axes {
                        ((position[axis] + shift[axis] + margin) / side).floor() as i64
                    } else {
                        0
                    }
                })
            };
            let (own, low, high) = (tile(0.0), tile(-reach), tile(reach));
            for x in low[0]..=high[0] {
                for y in low[1]..=high[1] {
                    for z in low[2]..=high[2] {
                        let cut = cuts
                            .entry([x, y, z])
                            .or_insert_with(|| Cut { own: Vec::new(), halo: Vec::new() });
                        if [x, y, z] == own { cut.own.push(site) } else { cut.halo.push(site) }
                    }
                }
            }
        }
        let mut cuts: Vec<Cut> = cuts.into_values().filter(|cut| cut.own.len() > 1).collect();
        // Large tiles first, so that threads finish together.
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.own.len()));
        cuts
    }
}

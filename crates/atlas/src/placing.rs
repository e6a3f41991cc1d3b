//! A row's place among the landmarks that are nearest to it. Saved models answer through this, so
//! its constants are part of their format.

use neighbors::{Index, Neighbor};
use numeric::kernels::vectorized;
use numeric::{Matrix, Observer, Result, Rng};

use crate::located::Located;

/// A row is placed by so many landmarks. No fewer than vote on its cluster.
pub(crate) const GUIDES: usize = 16;
/// The nearest landmarks at whose places a row may start.
const STARTS: usize = 6;
const SHIFTS: usize = 2;
/// In spacings.
const SCATTER: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placing {
    pub(crate) positions: Matrix<f64>,
    /// How far apart neighbouring landmarks lie, if a row may lie between them.
    pub(crate) spacing: Option<f64>,
}

/// A row's landmarks as offsets from the nearest, in spacings; and how hard each pulls.
struct Pulls {
    offsets: [[f32; GUIDES]; 3],
    weights: [f32; GUIDES],
}

/// Up to `count` nearest in `index` of each of the `asked` rows, which had best be in the order of their units.
pub(crate) fn guides(
    index: &Index,
    rows: &Located,
    asked: &[usize],
    count: usize,
    observer: &dyn Observer,
) -> Result<Matrix<Neighbor>> {
    let count = count.min(index.rows().rows());
    observer.fill_rows((asked.len(), count), 768, |block, out| {
        out.copy_from_slice(index.search_here(rows.points(&asked[block]).view(), count).values());
    })
}

impl Placing {
    /// For each of the `asked` rows, from its nearest landmarks.
    pub(crate) fn place(
        &self,
        rows: &Located,
        asked: &[usize],
        guides: &Matrix<Neighbor>,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let axes = self.positions.columns();
        observer.fill_rows((asked.len(), axes), 1024, |block, out| {
            vectorized(
                #[inline(always)]
                || {
                    for (own, out) in block.zip(out.chunks_mut(axes)) {
                        let near = &guides.row(own)[..guides.columns().min(GUIDES)];
                        out.copy_from_slice(self.positions.row(near[0].row as usize));
                        let Some(spacing) = self.spacing.filter(|_| near[0].squared > 0.0) else {
                            continue;
                        };
                        let shift = self.pulls(near, spacing).peak();
                        // Rows with the same landmarks would else hide one another.
                        let mut rng = Rng::new(rows.fingerprint(asked[own]));
                        for (out, shift) in out.iter_mut().zip(shift) {
                            *out += spacing * (f64::from(shift) + SCATTER * (rng.uniform() - 0.5));
                        }
                    }
                },
            );
        })
    }

    #[inline(always)]
    fn pulls(&self, near: &[Neighbor], spacing: f64) -> Pulls {
        let mut pulls = Pulls { offsets: [[0.0; GUIDES]; 3], weights: [0.0; GUIDES] };
        let first = self.positions.row(near[0].row as usize);
        for (rank, guide) in near.iter().enumerate() {
            // Distances tell in few dimensions, and ranks in many.
            pulls.weights[rank] = near[0].squared / guide.squared / (2 + rank) as f32;
            let place = self.positions.row(guide.row as usize);
            for (offsets, (own, first)) in pulls.offsets.iter_mut().zip(place.iter().zip(first)) {
                offsets[rank] = ((own - first) / spacing).clamp(-1e9, 1e9) as f32;
            }
        }
        pulls
    }
}

impl Pulls {
    /// Each weight over 1 + the squared distance from `place`.
    #[inline(always)]
    fn felt_at(&self, place: [f32; 3]) -> [f32; GUIDES] {
        let mut felt = self.weights;
        for (rank, felt) in felt.iter_mut().enumerate() {
            let gap = |axis: usize| self.offsets[axis][rank] - place[axis];
            *felt /= 1.0 + gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2);
        }
        felt
    }

    /// Where the pulls gather. Their mean could lie in the gap between two groups.
    #[inline(always)]
    fn peak(&self) -> [f32; 3] {
        let (mut place, mut best) = ([0.0; 3], 0.0);
        for start in (0..STARTS).map(|rank| [0, 1, 2].map(|axis| self.offsets[axis][rank])) {
            let height: f32 = self.felt_at(start).iter().sum();
            if height > best {
                (place, best) = (start, height);
            }
        }
        for _ in 0..SHIFTS {
            let felt = self.felt_at(place);
            let total: f32 = felt.iter().sum();
            for (place, offsets) in place.iter_mut().zip(&self.offsets) {
                *place = offsets.iter().zip(felt).map(|(offset, felt)| offset * felt).sum::<f32>()
                    / total;
            }
        }
        place
    }
}

//! Places for any rows, by the fitted rows that are nearest to them.

use graph_layout::neighbor_embedding;
use numeric::kernels::{squared_distance, vectorized};
use numeric::{
    Matrix, MatrixView, Result, Rng, Rows, check_finite, check_length, check_rows, parallel,
};

use crate::archive::ensure;
use crate::map::inverse;
use crate::recipe::ROW_NEIGHBORS;
use crate::{Archive, Atlas};

/// More would make a model large and a search slow, and place a row no better.
const MAX_LANDMARKS: usize = 100_000;
/// A row on a free layout lies among this many landmarks.
const BLENDED: usize = 4;
/// Neighbouring units are about 1 apart.
const JITTER: f64 = 0.03;

/// The rows of a finished map, reduced, with their points; of a very large map, a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmarks {
    scores: Matrix,
    positions: Matrix<f64>,
    /// Whether a row may lie between landmarks.
    is_free: bool,
}

impl Landmarks {
    /// Remembers that the rows of `data` lie at the fixed points `positions`.
    pub fn new(atlas: &Atlas, data: &dyn Rows, positions: MatrixView<'_, f64>) -> Result<Self> {
        check_length("positions", data.rows(), positions.rows())?;
        check_finite(positions, 1)?;
        let rows = Rng::new(0).sample(data.rows(), MAX_LANDMARKS);
        let scores = atlas.reduction.transform(data)?.select_rows(&rows);
        Ok(Self {
            scores,
            positions: positions.to_owned_matrix().select_rows(&rows),
            is_free: false,
        })
    }

    /// Lays the rows of `data` out freely in the plane, so that each is near its nearest ones.
    pub fn free(atlas: &Atlas, data: &dyn Rows) -> Result<Self> {
        check_rows(data, 1)?;
        let rows = Rng::new(0).sample(data.rows(), MAX_LANDMARKS);
        let mut scores = atlas.reduction.transform(data)?.select_rows(&rows);
        scores = scores.select_rows(&atlas.by_unit(&scores)?);
        // Rows that start on one spot would never part.
        let mut rng = Rng::new(atlas.params.seed);
        let start = atlas.place(&scores, 2)?.map(|value| value + JITTER * rng.normal());
        // A small group whose rows were all neighbours of one another would shrink to a point.
        let neighbors =
            atlas.graph.row_neighbors(&scores, (rows.len() / 15).clamp(3, ROW_NEIGHBORS))?;
        let positions =
            neighbor_embedding(&neighbors, start.view(), &atlas.params.free_embedding(rows.len()))?;
        Ok(Self { scores, positions, is_free: true })
    }

    /// For each row, the point of the nearest landmark among those of its unit and that unit's
    /// neighbours; on a free layout, a place among the nearest few. A row gets the same alone as in a batch.
    pub fn locate(&self, atlas: &Atlas, data: &dyn Rows) -> Result<Matrix<f64>> {
        let (scores, prototypes) = (atlas.reduction.transform(data)?, atlas.graph.prototypes());
        let mut members = vec![Vec::new(); prototypes.count()];
        for (landmark, found) in prototypes.nearest(&self.scores)?.iter().enumerate() {
            members[found.winner].push(landmark);
        }
        let (graph, nearest) = (atlas.graph.weighted(|_| 1.0)?, prototypes.nearest(&scores)?);
        let everything = Vec::from_iter(0..self.scores.rows());
        let best = |row: usize| {
            let (winner, own) = (
                nearest[row].winner,
                Vec::from_iter(scores.row(row).iter().map(|&value| f64::from(value))),
            );
            let units = graph.neighbors(winner).iter().map(|edge| edge.0).chain([winner]);
            let mut groups: Vec<&Vec<usize>> =
                units.map(|unit| &members[unit]).filter(|group| !group.is_empty()).collect();
            groups.extend(groups.is_empty().then_some(&everything));
            let mut found = [(f64::INFINITY, usize::MAX); BLENDED];
            vectorized(
                #[inline(always)]
                || {
                    for &landmark in groups.into_iter().flatten() {
                        let next = (squared_distance(&own, self.scores.row(landmark)), landmark);
                        if next < found[BLENDED - 1] {
                            let place = found.partition_point(|known| *known < next);
                            found[place..].rotate_right(1);
                            found[place] = next;
                        }
                    }
                },
            );
            found
        };
        // Unit after unit, the landmarks in question stay in the cache.
        let (order, axes) = (atlas.by_unit(&scores)?, self.positions.columns());
        let places = parallel::fill_rows((order.len(), axes), 256, |block, out| {
            order[block]
                .iter()
                .zip(out.chunks_mut(axes))
                .for_each(|(&row, out)| self.blend(&best(row), out));
        });
        Ok(places.select_rows(&inverse(&order)))
    }

    /// A landmark far off on the map counts little, or the row would land in the gap between two.
    fn blend(&self, nearest: &[(f64, usize)], out: &mut [f64]) {
        let (least, first) = (nearest[0].0, self.positions.row(nearest[0].1));
        out.copy_from_slice(first);
        if !self.is_free || least == 0.0 {
            return;
        }
        let mut total = 1.0;
        for &(squared, landmark) in nearest[1..].iter().filter(|found| found.0.is_finite()) {
            let place = self.positions.row(landmark);
            let gap: f64 = place.iter().zip(first).map(|(a, b)| (a - b) * (a - b)).sum();
            let weight = least / squared / (1.0 + gap);
            total += weight * weight;
            out.iter_mut().zip(place).for_each(|(out, value)| *out += weight * weight * value);
        }
        out.iter_mut().for_each(|out| *out /= total);
    }

    /// Adds the landmarks to an archive.
    pub fn save(&self, archive: &mut Archive) {
        archive.put_settings("free", &self.is_free);
        archive.put_matrix("landmarks.scores", self.scores.view());
        archive.put_matrix("landmarks.positions", self.positions.view());
    }

    /// Reads what [`save`](Self::save) wrote, and checks it against its atlas.
    pub fn load(archive: &Archive, atlas: &Atlas) -> Result<Self> {
        let (scores, positions) =
            (archive.matrix("landmarks.scores")?, archive.matrix("landmarks.positions")?);
        atlas.graph.prototypes().check(&scores, 1)?;
        check_finite(positions.view(), 1)?;
        ensure(
            scores.rows() == positions.rows() && positions.columns() <= 3,
            "its landmarks do not fit their positions",
        )?;
        Ok(Self { scores, positions, is_free: archive.settings("free")? })
    }
}

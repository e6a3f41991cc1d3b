//! Places for new rows on a map whose points are taken.

use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, MatrixView, Result, Rng, Rows, check_finite, check_length, parallel};

use crate::archive::ensure;
use crate::{Archive, Atlas};

/// More would make a model large and a search slow, and place a row no better.
const MAX_LANDMARKS: usize = 200_000;

/// The rows of a finished map, reduced, with their points; of a very large map, a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmarks {
    scores: Matrix,
    positions: Matrix<f64>,
}

impl Landmarks {
    /// Remembers that the rows of `data` lie at `positions`.
    pub fn new(atlas: &Atlas, data: &dyn Rows, positions: MatrixView<'_, f64>) -> Result<Self> {
        check_length("positions", data.rows(), positions.rows())?;
        check_finite(positions, 1)?;
        let rows = Rng::new(0).sample(data.rows(), MAX_LANDMARKS);
        let scores = atlas.reduction.transform(data)?.select_rows(&rows);
        Ok(Self { scores, positions: positions.to_owned_matrix().select_rows(&rows) })
    }

    /// For each row, the point of the nearest landmark among those of its unit and that unit's
    /// neighbours. A row gets the same alone as in a batch.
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
            vectorized(
                #[inline(always)]
                || {
                    let mut best = (f64::INFINITY, 0);
                    for &landmark in groups.into_iter().flatten() {
                        let found = (squared_distance(&own, self.scores.row(landmark)), landmark);
                        best = if found < best { found } else { best };
                    }
                    best.1
                },
            )
        };
        let blocks =
            parallel::map_blocks(scores.rows(), 256, |block| block.map(best).collect::<Vec<_>>());
        Ok(self.positions.select_rows(&blocks.concat()))
    }

    /// Adds the landmarks to an archive.
    pub fn save(&self, archive: &mut Archive) {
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
        Ok(Self { scores, positions })
    }
}

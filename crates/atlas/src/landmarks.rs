//! Places for any rows, by the fitted rows that are nearest to them.

use graph_layout::neighbor_embedding_observed;
use neighbors::Cells;
use numeric::indices::inverse;
use numeric::{
    Matrix, MatrixView, Observer, Prototypes, Result, Rng, Rows, Unobserved, check_finite,
    check_length, check_rows,
};

use crate::archive::ensure;
use crate::recipe::ROW_NEIGHBORS;
use crate::{Archive, Atlas, Projected};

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
    /// The landmarks that each of `units` wins.
    cells: Cells,
    units: Prototypes,
}

/// Which of so many rows become landmarks.
pub(crate) fn sample(rows: usize) -> Vec<usize> {
    Rng::new(0).sample(rows, MAX_LANDMARKS)
}

impl Atlas {
    /// A place in the plane for each row. To place further rows on it, keep its [`Landmarks`].
    pub fn free_layout(&self, data: &dyn Rows) -> Result<Matrix<f64>> {
        check_rows(data, 1)?;
        Ok(self.free_layout_projected(&self.project(data, &Unobserved)?, &Unobserved)?.0)
    }

    #[doc(hidden)]
    pub fn free_layout_projected(
        &self,
        rows: &Projected,
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Landmarks)> {
        let landmarks = Landmarks::lay_out(self, rows, observer)?;
        Ok((landmarks.locate_projected(self, rows, observer)?, landmarks))
    }
}

impl Landmarks {
    /// Remembers that the rows of `data` lie at the fixed points `positions`.
    pub fn new(atlas: &Atlas, data: &dyn Rows, positions: MatrixView<'_, f64>) -> Result<Self> {
        check_length("positions", data.rows(), positions.rows())?;
        check_finite(positions, 1)?;
        let chosen = sample(data.rows());
        let rows = atlas.project(data, &Unobserved)?.select(&chosen);
        Ok(Self::at(atlas, rows, positions.to_owned_matrix().select_rows(&chosen), false))
    }

    pub(crate) fn at(
        atlas: &Atlas,
        rows: Projected,
        positions: Matrix<f64>,
        is_free: bool,
    ) -> Self {
        let units = atlas.graph.prototypes().clone();
        Self {
            cells: Cells::new(&units, &rows.nearest),
            units,
            scores: rows.scores,
            positions,
            is_free,
        }
    }

    /// Lays the rows of `data` out freely in the plane, so that each is near its nearest ones.
    pub fn free(atlas: &Atlas, data: &dyn Rows) -> Result<Self> {
        check_rows(data, 1)?;
        Self::lay_out(atlas, &atlas.project(data, &Unobserved)?, &Unobserved)
    }

    fn lay_out(atlas: &Atlas, rows: &Projected, observer: &dyn Observer) -> Result<Self> {
        let mut rows = rows.select(&sample(rows.rows()));
        rows = rows.select(&atlas.by_unit(&rows));
        // Rows that start on one spot would never part.
        let mut rng = Rng::new(atlas.params.seed);
        let start = atlas.place(&rows, 2, observer)?.map(|value| value + JITTER * rng.normal());
        // A small group whose rows were all neighbours of one another would shrink to a point.
        let neighbors =
            atlas.row_graph(&rows, (rows.rows() / 15).clamp(3, ROW_NEIGHBORS), observer)?;
        let params = atlas.params.free_embedding(rows.rows());
        let positions = neighbor_embedding_observed(&neighbors, start.view(), &params, observer)?;
        Ok(Self::at(atlas, rows, positions, true))
    }

    /// For each row, the point of the nearest landmark among those of its unit and that unit's
    /// neighbours; on a free layout, a place among the nearest few. A row gets the same alone as in a batch.
    pub fn locate(&self, atlas: &Atlas, data: &dyn Rows) -> Result<Matrix<f64>> {
        self.locate_projected(atlas, &atlas.project(data, &Unobserved)?, &Unobserved)
    }

    #[doc(hidden)]
    pub fn locate_projected(
        &self,
        atlas: &Atlas,
        rows: &Projected,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let units = atlas.graph.prototypes();
        // An atlas that was trained further has other units.
        let reassigned =
            (*units != self.units).then(|| units.nearest_observed(&self.scores, observer));
        let reassigned = reassigned.transpose()?.map(|nearest| Cells::new(units, &nearest));
        let (cells, graph) =
            (reassigned.as_ref().unwrap_or(&self.cells), atlas.graph.weighted(|_| 1.0)?);
        // Unit after unit, the landmarks in question stay in the cache.
        let (order, axes) = (atlas.by_unit(rows), self.positions.columns());
        let places = observer.fill_rows((order.len(), axes), 64, |block, out| {
            for (&row, out) in order[block].iter().zip(out.chunks_mut(axes)) {
                let unit = rows.nearest[row].winner;
                let near = graph.neighbors(unit).iter().map(|edge| edge.0).chain([unit]);
                self.blend(&cells.nearest(&self.scores, rows.scores.row(row), near, BLENDED), out);
            }
        })?;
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
        for &(squared, landmark) in &nearest[1..] {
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
        let units = atlas.graph.prototypes().clone();
        units.check(&scores, 1)?;
        check_finite(positions.view(), 1)?;
        ensure(
            scores.rows() == positions.rows() && positions.columns() <= 3,
            "its landmarks do not fit their positions",
        )?;
        let cells = Cells::new(&units, &units.nearest(&scores)?);
        Ok(Self { scores, positions, is_free: archive.settings("free")?, cells, units })
    }
}

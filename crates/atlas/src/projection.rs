//! Rows in the space of the units, which every later stage starts from.

use neighbors::Cells;
use numeric::{Adjacency, Matrix, Nearest, Observer, Result, Rows};

use crate::Atlas;

/// Rows as one atlas sees them. Projecting is a large share of all work, so it is done once.
#[derive(Clone, Debug)]
pub struct Projected {
    pub(crate) scores: Matrix,
    pub(crate) nearest: Vec<Nearest>,
    /// The squared length of what the projection took from each row.
    pub(crate) residuals: Vec<f64>,
}

impl Projected {
    pub(crate) fn rows(&self) -> usize {
        self.nearest.len()
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self {
            scores: self.scores.select_rows(rows),
            nearest: rows.iter().map(|&row| self.nearest[row]).collect(),
            residuals: rows.iter().map(|&row| self.residuals[row]).collect(),
        }
    }
}

impl Atlas {
    #[doc(hidden)]
    pub fn project(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Projected> {
        let scores = self.reduction.transform_observed(data, observer)?;
        Ok(Projected {
            nearest: self.graph.prototypes().nearest_observed(&scores, observer)?,
            residuals: self.reduction.residuals(data, &scores, observer)?,
            scores,
        })
    }

    /// The rows in the order of their nearest units.
    pub(crate) fn by_unit(&self, rows: &Projected) -> Vec<usize> {
        let (mut order, unit) =
            (Vec::from_iter(0..rows.rows()), |row: usize| rows.nearest[row].winner);
        order.sort_by_key(|&row| (self.unit_clusters[unit(row)], unit(row)));
        order
    }

    /// Joins each row to about its `count` nearest ones.
    pub(crate) fn row_graph(
        &self,
        rows: &Projected,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Adjacency> {
        let (units, around) = (self.graph.prototypes(), self.params.search_order(&self.graph)?);
        Cells::new(units, &rows.nearest).row_graph(&rows.scores, units, &around, count, observer)
    }
}

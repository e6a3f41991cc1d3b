//! From rows to the space of the units, and their neighbours there.

use neighbors::Cells;
use numeric::{Adjacency, Observer, Result, Rows};

use crate::{Atlas, Projected};

impl Atlas {
    #[doc(hidden)]
    pub fn project(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Projected> {
        let scores = self.reduction.transform_observed(data, observer)?;
        let residuals = self.reduction.residuals(data, &scores, observer)?;
        let units = self.graph.prototypes();
        let nearest = units.nearest_observed(&scores, observer)?;
        Projected::new(scores, residuals, (units, nearest), self.reach, observer)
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

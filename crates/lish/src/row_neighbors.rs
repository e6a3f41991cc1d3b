use neighbors::Cells;
use numeric::{Adjacency, Matrix, Result, Unobserved};

use crate::{Histogram, HistogramGraph};

impl HistogramGraph {
    /// Joins each row to about its `count` nearest ones by Euclidean distance, sought among the
    /// rows of its unit and of that unit's strongest neighbours. An edge has weight 2 if each of
    /// its rows chose the other, and else 1.
    pub fn row_neighbors(&self, data: &Matrix, count: usize) -> Result<Adjacency> {
        Ok(self.cells_and_neighbors(data, count)?.1)
    }

    /// Joins each two units by the total weight of the [`row_neighbors`](Self::row_neighbors) that
    /// have a row in either.
    pub fn unit_links(&self, data: &Matrix, count: usize) -> Result<Adjacency> {
        let (cells, rows) = self.cells_and_neighbors(data, count)?;
        cells.links(&rows)
    }

    fn cells_and_neighbors(&self, data: &Matrix, count: usize) -> Result<(Cells, Adjacency)> {
        let cells = Cells::new(self.prototypes(), &self.prototypes().nearest(data)?);
        let strengths = self.weighted(Histogram::strength)?;
        let rows = cells.row_graph(data, self.prototypes(), &strengths, count, &Unobserved)?;
        Ok((cells, rows))
    }
}

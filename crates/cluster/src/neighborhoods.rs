//! Each row's nearest rows, and what their distances tell of the data around it.

use neighbors::{Index, Neighbor};
use numeric::{Matrix, Observer, Result};

use crate::graph::Graph;

/// Enough to tell a false neighbour by the others, and fewer than the smallest groups worth finding.
pub(crate) const USUAL_NEIGHBORS: usize = 15;
/// With fewer, the graph of one smooth cloud falls apart by chance.
const LEAST_NEIGHBORS: usize = 8;

/// How many neighbours each of so many distinct rows gets. Few rows have small groups.
pub fn neighbor_count(rows: usize) -> usize {
    let usual = ((0.7 * (rows as f64).sqrt()) as usize).clamp(LEAST_NEIGHBORS, USUAL_NEIGHBORS);
    usual.min(rows.div_ceil(3)).min(rows.saturating_sub(1))
}

/// Over 0 and up to 1 for two rows, in either order.
type Weighing<'a> = dyn Fn(usize, usize) -> f64 + Sync + 'a;

/// Outside evidence on whether two rows are truly neighbours, and where it counts.
#[derive(Clone, Copy)]
pub enum Trust<'a> {
    /// There is none.
    All,
    /// In the graph's weights, as a filter of false neighbours.
    InEdges(&'a Weighing<'a>),
    /// In the choices that cross a border, as a sign of a gap.
    InCrossings(&'a Weighing<'a>),
}

/// Distinct rows, each with its nearest others.
pub(crate) struct Neighborhoods<'a> {
    pub(crate) rows: &'a Matrix,
    /// Nearest first.
    pub(crate) chosen: Matrix<u32>,
    /// The distance to the first neighbour.
    pub(crate) nearest_gaps: Vec<f64>,
    /// The logarithm of the distance to the last neighbour, which falls as the density rises.
    pub(crate) sparseness: Vec<f64>,
    /// How far the logarithms of the others' distances lie under that, on average.
    shortfalls: Vec<f64>,
    pub(crate) graph: Graph,
    pub(crate) crossing_trust: Option<&'a Weighing<'a>>,
}

impl<'a> Neighborhoods<'a> {
    /// `found` is what a search for the rows among themselves gave, with one more than is needed.
    pub(crate) fn new(
        rows: &'a Matrix,
        found: &Matrix<Neighbor>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let count = found.columns() - 1;
        let others = |row: usize| {
            found.row(row).iter().filter(move |near| near.row as usize != row).take(count)
        };
        let chosen = (0..rows.rows()).flat_map(others).map(|near| near.row).collect();
        let chosen = Matrix::new(chosen, rows.rows(), count)?;
        let log = |squared: f64| 0.5 * libm::log(squared);
        let measure = |row: usize| {
            // Distinct rows can be too close for `f32` to tell.
            let squares = || others(row).map(|near| f64::from(near.squared.max(f32::MIN_POSITIVE)));
            let (first, last) = (squares().next().unwrap_or(1.0), squares().last().unwrap_or(1.0));
            let ratios = squares().map(|squared| (squared / last).max(1e-12)).product::<f64>();
            (first.sqrt(), (log(last), -log(ratios) / (count.max(2) - 1) as f64))
        };
        let (nearest_gaps, (sparseness, shortfalls)) = (0..rows.rows()).map(measure).unzip();
        let graph = Graph::of_shared_neighbors(&Vec::from_iter(chosen.iter_rows()), observer)?;
        Ok(Self { rows, chosen, nearest_gaps, sparseness, shortfalls, graph, crossing_trust: None })
    }

    pub(crate) fn among(index: &'a Index, observer: &dyn Observer) -> Result<Self> {
        let rows = index.rows();
        Self::new(
            rows,
            &index.search(rows.view(), neighbor_count(rows.rows()) + 1, observer)?,
            observer,
        )
    }

    /// The rows that a row has chosen, with the weights of their edges.
    pub(crate) fn choices(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        self.graph.edges(row).take(self.chosen.columns())
    }

    /// In how many directions the data extends around these rows (Levina and Bickel 2004).
    pub(crate) fn dimension(&self, rows: &[usize]) -> f64 {
        rows.len() as f64 / rows.iter().map(|&row| self.shortfalls[row]).sum::<f64>().max(1e-9)
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::samples::cloud;

    #[test]
    fn the_dimension_is_that_of_the_data_and_not_of_its_columns() {
        for (spreads, expected) in
            [([1.0, 0.0, 0.0, 0.0], 1.0), ([1.0, 1.0, 0.0, 0.0], 2.0), ([1.0; 4], 4.0)]
        {
            let index = cloud(&[(1000, 0.0)], &spreads, 1);
            let near = Neighborhoods::among(&index, &Unobserved).unwrap();
            assert!((near.dimension(&Vec::from_iter(0..1000)) / expected - 1.0).abs() < 0.12);
        }
    }

    #[test]
    fn few_rows_get_fewer_neighbours() {
        assert_eq!([1, 2, 3, 12, 100, 300, 9000].map(neighbor_count), [0, 1, 1, 4, 8, 12, 15]);
    }
}

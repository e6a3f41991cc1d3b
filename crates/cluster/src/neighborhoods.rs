//! Each row's nearest rows, and what their distances tell of the data around it.

use neighbors::Neighbor;
use numeric::{Matrix, Observer, Result, parallel};

use crate::graph::{Choice, Graph, MOST_CHOICES};

/// Enough to tell a false neighbour by the others, and for no gap in their graph to be chance.
pub(crate) const USUAL_NEIGHBORS: usize = 15;
const _: () = assert!(USUAL_NEIGHBORS <= MOST_CHOICES);
/// The neighbour that tells a row's own scale. A group shows as one only if it has more rows.
pub(crate) const CLOSE: usize = 3;
/// So many copies of one row are a group, if no other row is near.
pub const LEAST_GROUP: usize = 10;
/// No other row is near if the nearest is so many times farther than that one's own neighbours.
pub(crate) const ISOLATED: f32 = 3.0;

/// How many neighbours each of so many distinct rows gets: the root of half their number, since few
/// rows have small groups.
pub fn neighbor_count(rows: usize) -> usize {
    (rows / 2).isqrt().clamp(CLOSE + 1, USUAL_NEIGHBORS).min(rows.saturating_sub(1))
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
    /// Nearest first. A choice weighs 1, or 0 if it spans a gap or touches a heap.
    pub(crate) chosen: Matrix<Choice>,
    /// The logarithm of the squared distance to each row's last neighbour, which falls as the density rises.
    pub(crate) sparseness: Vec<f32>,
    /// In how many directions the data extends around a row.
    pub(crate) dimension: f64,
    pub(crate) graph: Graph,
}

impl<'a> Neighborhoods<'a> {
    /// `found` is what a search for the rows among themselves gave, with one more than is needed.
    /// `copies` says how often each row occurs.
    pub(crate) fn new(
        rows: &'a Matrix,
        found: &Matrix<Neighbor>,
        copies: &[usize],
        trust: Trust<'_>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let count = USUAL_NEIGHBORS.min(found.columns() - 1);
        let others =
            |row| found.row(row).iter().filter(move |near| near.row as usize != row).take(count);
        // Distinct rows can be too close for `f32` to tell.
        let entry = |near: &Neighbor| (near.row, near.squared.max(f32::MIN_POSITIVE));
        let squares = Matrix::new(
            (0..rows.rows()).flat_map(others).map(entry).collect(),
            rows.rows(),
            count,
        )?;
        let dimension = dimension(&squares);
        let is_heap = Vec::from_iter((0..rows.rows()).map(|row| is_heap(&squares, copies, row)));
        let close = squares.iter_rows().filter_map(|own| own.iter().take(CLOSE).next_back());
        let close = Vec::from_iter(close.map(|own| own.1));
        let widest = libm::pow(count.max(2) as f64, 2.0 / dimension) as f32;
        let mut chosen = Matrix::from_fn(rows.rows(), count, |row, rank| {
            let (other, squared) = squares.row(row)[rank];
            // In evenly spread data the last neighbour's ball holds `count / CLOSE` times the close one's.
            // One that would hold `count` times as much spans a gap.
            let ratio = squared / close[row].max(close[other as usize]);
            (other, f32::from(ratio < widest && !is_heap[row] && !is_heap[other as usize]))
        });
        let mut graph = Graph::of_shared_neighbors(&Vec::from_iter(chosen.iter_rows()), observer)?;
        match trust {
            Trust::All => {}
            Trust::InEdges(trust) => graph = graph.reweighted(trust),
            Trust::InCrossings(trust) => {
                for (at, choice) in chosen.values_mut().iter_mut().enumerate() {
                    choice.1 *= trust(at / count, choice.0 as usize) as f32;
                }
            }
        }
        let sparseness = (0..rows.rows()).map(|row| {
            let last = squares.row(row).iter().zip(chosen.row(row)).rfind(|own| own.1.1 > 0.0);
            last.map_or(0.0, |own| libm::logf(own.0.1))
        });
        let sparseness = sparseness.collect();
        Ok(Self { rows, chosen, sparseness, dimension, graph })
    }
}

/// In d dimensions, j times the step in the logarithm of the distance from the j-th neighbour to the next is
/// exponential with mean 1/d (Levina and Bickel 2004). Each row's longest step is left out, as it may span a gap.
fn dimension(squares: &Matrix<Choice>) -> f64 {
    let of_row = |row: usize| {
        let step = |(rank, pair): (u32, &[Choice])| {
            f64::from(rank as f32 * libm::logf((pair[1].1 / pair[0].1).min(1e30))) / 2.0
        };
        let steps = (1..).zip(squares.row(row).windows(2)).map(step);
        let (sum, longest) =
            steps.fold((0.0, 0.0), |(sum, longest), step| (sum + step, step.max(longest)));
        sum - longest
    };
    let expected: f64 = (1..squares.columns()).map(|rank| 1.0 - 1.0 / rank as f64).sum();
    let each = parallel::map_blocks(squares.rows(), 1024, |rows| Vec::from_iter(rows.map(of_row)));
    let found = each.iter().flatten().sum::<f64>() / squares.rows() as f64;
    (expected / found.max(1e-9)).clamp(1.0, squares.rows() as f64)
}

/// Whether a row is isolated and has many copies. The graph would see such a heap as one stray row.
fn is_heap(squares: &Matrix<Choice>, copies: &[usize], row: usize) -> bool {
    let (own, last) = (squares.row(row), squares.columns().saturating_sub(1));
    let is_beyond =
        |near: &Choice| own[0].1 > ISOLATED * ISOLATED * squares.row(near.0 as usize)[last].1;
    // Among a handful of rows there is no density to compare with.
    copies[row] >= LEAST_GROUP && (copies.len() < LEAST_GROUP || own.iter().any(is_beyond))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{cloud, neighborhoods};

    #[test]
    fn the_dimension_is_that_of_the_data_and_not_of_its_columns() {
        for (spreads, expected) in
            [([1.0, 0.0, 0.0, 0.0], 1.0), ([1.0, 1.0, 0.0, 0.0], 2.0), ([1.0; 4], 4.0)]
        {
            let rows = cloud(&[(1000, 0.0)], &spreads, 1);
            assert!((neighborhoods(&rows).dimension / expected - 1.0).abs() < 0.12);
        }
    }

    #[test]
    fn few_rows_get_fewer_neighbours() {
        assert_eq!([1, 2, 3, 25, 100, 300, 9000].map(neighbor_count), [0, 1, 2, 4, 7, 12, 15]);
    }

    #[test]
    fn only_choices_across_a_gap_weigh_nothing_and_four_rows_make_a_group() {
        let faint_share = |far_rows: usize, rows: std::ops::Range<usize>| {
            let all = cloud(&[(600, 0.0), (far_rows, 300.0)], &[1.0; 3], 1);
            let chosen = neighborhoods(&all).chosen.select_rows(&Vec::from_iter(rows));
            chosen.values().iter().filter(|own| own.1 < 0.5).count() as f64
                / chosen.values().len() as f64
        };
        assert!(faint_share(4, 0..600) < 0.02);
        assert_eq!([faint_share(4, 600..604), faint_share(3, 600..603)], [12.0 / 15.0, 0.0]);
    }
}

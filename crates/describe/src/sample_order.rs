//! An order of rows in which any first few cover the data.

use std::collections::BinaryHeap;

use numeric::kernels::squared_gap;
use numeric::{Matrix, Rng};

/// Of more cells, only the fullest are weighed against each other.
const MAX_CELLS: usize = 1000;

/// Some rows that lie together.
#[derive(Clone, Debug)]
pub struct Cell {
    /// The most typical first. Never empty.
    pub rows: Vec<usize>,
    /// Its row among the centres.
    pub center: usize,
    /// Its group in each of some partitions.
    pub groups: Vec<usize>,
}

/// Greedy k-medoids: each next cell most shortens the rows' way to their nearest chosen one.
fn greedy(cells: &[&Cell], centers: &Matrix) -> Vec<usize> {
    let ways = Matrix::from_fn(cells.len(), cells.len(), |from, to| {
        let (from, to) = (cells[from], cells[to]);
        let borders = from.groups.iter().zip(&to.groups).filter(|own| own.0 != own.1).count();
        let gap = squared_gap(centers.row(from.center), centers.row(to.center)).sqrt();
        gap * (1.0 + borders as f32 / from.groups.len().max(1) as f32)
    });
    let mut left = vec![ways.values().iter().copied().fold(0.0, f32::max); cells.len()];
    // A gain only ever falls, so an old one bounds it. The bits of positive floats sort like them.
    let mut bounds =
        BinaryHeap::from_iter((0..cells.len()).map(|own| (u64::MAX, cells.len() - own)));
    let mut order = Vec::new();
    while let Some((_, key)) = bounds.pop() {
        let own = ways.row(cells.len() - key);
        let gains = own.iter().zip(&left).zip(cells);
        let gain = gains
            .map(|((way, left), cell)| f64::from((left - way).max(0.0)) * cell.rows.len() as f64);
        let bound = (gain.sum::<f64>().to_bits(), key);
        if bounds.peek().is_some_and(|next| *next > bound) {
            bounds.push(bound);
        } else {
            left.iter_mut().zip(own).for_each(|(left, way)| *left = left.min(*way));
            order.push(cells.len() - key);
        }
    }
    order
}

/// All rows of the cells: a typical one of each, as far from the earlier ones as pays, and then the others at
/// random, with each cell in proportion. A way that leaves a group counts up to twice.
pub fn sample_order(cells: &[Cell], centers: &Matrix) -> Vec<usize> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_by_key(|own| std::cmp::Reverse(own.rows.len()));
    let weighed = cells.len().min(MAX_CELLS);
    let firsts = greedy(&cells[..weighed], centers).into_iter().chain(weighed..cells.len());
    let (mut rng, mut others) = (Rng::new(0), Vec::new());
    for cell in &cells {
        let mut rows = cell.rows[1..].to_vec();
        rng.shuffle(&mut rows);
        let turn = |rank: usize| ((rank + 1) as f64 / cell.rows.len() as f64).to_bits();
        others
            .extend(rows.into_iter().enumerate().map(|(rank, row)| (turn(rank), rng.bits(), row)));
    }
    others.sort_unstable();
    firsts.map(|own| cells[own].rows[0]).chain(others.into_iter().map(|own| own.2)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lazy_choice_is_the_plain_one_and_every_row_comes_once() {
        let mut rng = Rng::new(1);
        let centers = Matrix::from_fn(40, 3, |_, _| rng.normal() as f32);
        let cell = |center| Cell {
            rows: (0..=center % 7).map(|own| 7 * center + own).collect(),
            center,
            groups: vec![],
        };
        let cells = Vec::from_iter((0..40).map(cell));
        let mut order = sample_order(&cells, &centers);
        let cost = |chosen: &[usize]| {
            let way = |a: usize, b: usize| squared_gap(centers.row(a), centers.row(b)).sqrt();
            let least =
                |own: &Cell| chosen.iter().map(|&other| way(own.center, other)).fold(1e9, f32::min);
            cells.iter().map(|own| least(own) * own.rows.len() as f32).sum::<f32>()
        };
        let mut chosen = Vec::new();
        for &row in &order[..15] {
            let best = (0..40).map(|own| cost(&[&chosen[..], &[own]].concat())).fold(1e9, f32::min);
            chosen.push(row / 7);
            assert!(row % 7 == 0 && cost(&chosen) < best * 1.0001);
        }
        order.sort_unstable();
        assert_eq!(order, Vec::from_iter(cells.iter().flat_map(|own| own.rows.clone())));
    }
}

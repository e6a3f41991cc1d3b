//! An order of rows in which any first few cover the data.

use std::collections::BinaryHeap;

use numeric::kernels::{lone_squared_gap, mixed_dot, vectorized};
use numeric::{Factor, Matrix, Result, Rng};

/// Of more cells, only the fullest are weighed against each other, each by so many of its rows.
const MAX_CELLS: usize = 1000;
const MAX_ROWS: usize = 48;

/// Some rows that lie together.
#[derive(Clone, Debug)]
pub struct Cell {
    /// Never empty.
    pub rows: Vec<usize>,
    /// The group that holds them all.
    pub group: usize,
}

/// How far it is from each cell to each. A way counts twice if it leaves a group, and the more the nearer its
/// ends are to everything: in many dimensions a few central cells would else seem to cover all.
fn ways(cells: &[Cell], centers: &Matrix) -> Matrix {
    let count = cells.len();
    let mut gaps = Matrix::zeros(count, count);
    Factor::transposed(centers.view()).squared_distances_into(centers.view(), gaps.values_mut());
    let gaps = gaps.map(f32::sqrt);
    let rows: usize = cells.iter().map(|own| own.rows.len()).sum();
    let mean = |own: &[f32]| {
        own.iter().zip(cells).map(|(gap, cell)| gap * cell.rows.len() as f32).sum::<f32>()
            / rows as f32
    };
    let reaches = Vec::from_iter(gaps.iter_rows().map(|own| mean(own).max(1e-9)));
    Matrix::from_fn(count, count, |from, to| {
        let toll = if cells[from].group == cells[to].group { 1.0 } else { 2.0 };
        toll * gaps.row(from)[to] / (reaches[from] * reaches[to])
    })
}

/// Greedy k-medoids: each next cell most shortens the rows' way to their nearest chosen one.
fn greedy(cells: &[Cell], ways: &Matrix) -> Vec<usize> {
    let mut left = vec![ways.values().iter().copied().fold(0.0, f32::max); cells.len()];
    // A gain only ever falls, so an old one bounds it. The bits of positive floats sort like them.
    let mut bounds =
        BinaryHeap::from_iter((0..cells.len()).map(|own| (u64::MAX, cells.len() - own)));
    let (mut order, mut gains) = (Vec::new(), vec![0.0; cells.len()]);
    let sizes = Vec::from_iter(cells.iter().map(|own| own.rows.len() as f64));
    while let Some((_, key)) = bounds.pop() {
        let own = ways.row(cells.len() - key);
        let gain = vectorized(
            #[inline(always)]
            || {
                for ((gain, way), left) in gains.iter_mut().zip(own).zip(&left) {
                    *gain = if left > way { left - way } else { 0.0 };
                }
                mixed_dot(&sizes, &gains)
            },
        );
        let bound = (gain.to_bits(), key);
        if bounds.peek().is_some_and(|next| *next > bound) {
            bounds.push(bound);
        } else {
            left.iter_mut().zip(own).for_each(|(left, way)| *left = left.min(*way));
            order.push(cells.len() - key);
        }
    }
    order
}

/// All rows of the cells: a central one of each, as far from the earlier ones as pays, and then the others at
/// random, with each cell in proportion. `points` gives some rows' coordinates.
pub fn sample_order(
    mut cells: Vec<Cell>,
    points: &dyn Fn(&[usize]) -> Result<Matrix>,
) -> Result<Vec<usize>> {
    let (mut rng, weighed) = (Rng::new(0), cells.len().min(MAX_CELLS));
    if weighed == 0 {
        return Ok(Vec::new());
    }
    cells.sort_by_key(|own| std::cmp::Reverse(own.rows.len()));
    cells.iter_mut().for_each(|own| rng.shuffle(&mut own.rows));
    let asked = cells[..weighed].iter().flat_map(|own| own.rows.iter().take(MAX_ROWS).copied());
    let (points, mut centers, mut end) = (points(&Vec::from_iter(asked))?, Vec::new(), 0);
    for cell in &mut cells[..weighed] {
        let own = Vec::from_iter(end..end + cell.rows.len().min(MAX_ROWS));
        let center = Vec::from_iter(points.mean_of(&own).into_iter().map(|own| own as f32));
        let gap = |row: usize| lone_squared_gap(points.row(row), &center);
        let gaps = own.iter().map(|&row| (gap(row).to_bits(), row - end));
        cell.rows.swap(0, gaps.min().unwrap_or_default().1);
        centers.push(center);
        end += own.len();
    }
    let firsts = greedy(&cells[..weighed], &ways(&cells[..weighed], &Matrix::from_rows(&centers)?));
    let firsts = firsts.into_iter().chain(weighed..cells.len()).map(|own| cells[own].rows[0]);
    let mut others = Vec::new();
    for Cell { rows, .. } in &cells {
        let turn = |rank: usize| (rank as f64 / rows.len() as f64).to_bits();
        others.extend((1..rows.len()).map(|rank| (turn(rank), rng.bits(), rows[rank])));
    }
    others.sort_unstable();
    Ok(firsts.chain(others.into_iter().map(|own| own.2)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lazy_choice_is_the_plain_one_and_every_row_comes_once() {
        let mut rng = Rng::new(1);
        let centers = Matrix::from_fn(40, 3, |_, _| rng.normal() as f32);
        let cell = |own: usize| Cell {
            rows: (0..=own % 7).map(|row| 7 * own + row).collect(),
            group: own % 3,
        };
        let cells = Vec::from_iter((0..40).map(cell));
        let (ways, mut chosen) = (ways(&cells, &centers), Vec::new());
        let cost = |chosen: &[usize]| {
            let least =
                |own: usize| chosen.iter().map(|&other| ways.row(other)[own]).fold(1e9, f32::min);
            (0..40).map(|own| least(own) * cells[own].rows.len() as f32).sum::<f32>()
        };
        for &next in &greedy(&cells, &ways)[..15] {
            let best = (0..40).map(|own| cost(&[&chosen[..], &[own]].concat())).fold(1e9, f32::min);
            chosen.push(next);
            assert!(cost(&chosen) < best * 1.0001);
        }
        let points = |rows: &[usize]| {
            Ok(centers.select_rows(&Vec::from_iter(rows.iter().map(|row| row / 7))))
        };
        let mut order = sample_order(cells.clone(), &points).unwrap();
        order.sort_unstable();
        assert_eq!(order, Vec::from_iter(cells.into_iter().flat_map(|own| own.rows)));
    }
}

//! Parallel work whose result does not depend on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Matrix, Rows};

/// Runs `work` on `0..count` in blocks of `block` items, and returns the results in block order.
pub fn map_blocks<T: Send>(
    count: usize,
    block: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let run = |index: usize| work(index * block..count.min((index + 1) * block));
    (0..count.div_ceil(block)).into_par_iter().with_max_len(1).map(run).collect()
}

/// Applies `work` to every row.
pub fn map_rows<T: Send>(data: &dyn Rows, work: impl Fn(&[f32]) -> T + Sync) -> Vec<T> {
    let blocks = map_blocks(data.rows(), 512, |block| {
        let mut values = vec![0.0; data.columns()];
        let visit = |row| {
            data.read_row(row, &mut values);
            work(&values)
        };
        block.map(visit).collect::<Vec<T>>()
    });
    blocks.into_iter().flatten().collect()
}

/// Makes a matrix of at least one column by letting `fill` write the values of each block of rows.
pub fn fill_rows<T: Copy + Default + Send>(
    (rows, columns): (usize, usize),
    block: usize,
    fill: impl Fn(Range<usize>, &mut [T]) + Sync,
) -> Matrix<T> {
    let mut matrix = Matrix::zeros(rows, columns);
    matrix.values_mut().par_chunks_mut(block * columns).enumerate().for_each(|(index, out)| {
        fill(index * block..index * block + out.len() / columns, out);
    });
    matrix
}

/// Lets `add` add each block's share into a vector of `length` sums, and returns their total.
/// The blocks are dealt into a fixed number of runs, so memory does not grow with `count`.
pub fn sum_blocks(
    count: usize,
    block: usize,
    length: usize,
    add: impl Fn(Range<usize>, &mut [f64]) + Sync,
) -> Vec<f64> {
    const RUNS: usize = 16;
    let run_length = count.div_ceil(RUNS).next_multiple_of(block).max(block);
    let runs = map_blocks(count, run_length, |run| {
        let mut sums = vec![0.0; length];
        run.clone()
            .step_by(block)
            .for_each(|start| add(start..run.end.min(start + block), &mut sums));
        sums
    });
    let mut total = vec![0.0; length];
    for sums in runs {
        total.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
    }
    total
}

/// The mean of each column, in `f64`.
pub fn column_means(data: &dyn Rows) -> Vec<f64> {
    let sums = sum_blocks(data.rows(), 256, data.columns(), |block, sums| {
        let mut values = vec![0.0; sums.len()];
        for row in block {
            data.read_row(row, &mut values);
            sums.iter_mut().zip(&values).for_each(|(sum, &value)| *sum += f64::from(value));
        }
    });
    sums.into_iter().map(|sum| sum / data.rows() as f64).collect()
}

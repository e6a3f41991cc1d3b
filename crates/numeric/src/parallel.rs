//! Parallel work whose result does not depend on the number of threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::{Matrix, Rows};

const ONE_TASK: &str = "only one task uses a slot, and its panic ends the loop";

/// Runs `work` on `0..count` in blocks of `block` items, and returns the results in block order.
pub fn map_blocks<T: Send>(
    count: usize,
    block: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let slots = Vec::from_iter((0..count.div_ceil(block)).map(|_| Mutex::new(None)));
    for_each(slots.len(), &|index| {
        let result = work(index * block..count.min((index + 1) * block));
        *slots[index].lock().expect(ONE_TASK) = Some(result);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().expect(ONE_TASK)).collect()
}

/// Does two pieces of work side by side.
pub fn both<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    rayon::join(first, second)
}

/// Lets `work` change each chunk of `size` values, whose index it is given.
pub fn for_each_chunk<T: Send>(
    values: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    let chunks = Vec::from_iter(values.chunks_mut(size).map(Mutex::new));
    for_each(chunks.len(), &|index| work(index, &mut chunks[index].lock().expect(ONE_TASK)));
}

/// Starts the tasks in order. It is not generic, so rayon's machinery is compiled only here.
fn for_each(tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < tasks);
    let workers = 0..rayon::current_num_threads().min(tasks);
    workers.into_par_iter().with_max_len(1).for_each(|_| std::iter::from_fn(claim).for_each(task));
}

/// Applies `work` to every row.
pub fn map_rows<T: Send>(data: &dyn Rows, work: impl Fn(&[f32]) -> T + Sync) -> Vec<T> {
    let blocks = map_blocks(data.rows(), 512, |block| {
        let mut values = vec![0.0; data.columns()];
        let visit = |row| work(data.lend_row(row, &mut values));
        block.map(visit).collect::<Vec<T>>()
    });
    blocks.into_iter().flatten().collect()
}

/// Applies `work` to the columns and values of every row's entries. A dense row gives all but its zeros.
pub fn map_entries<T: Send>(data: &dyn Rows, work: impl Fn(&[u32], &[f32]) -> T + Sync) -> Vec<T> {
    let blocks = map_blocks(data.rows(), 512, |block| {
        let mut dense = Vec::new();
        let visit = |row| {
            if let Some((columns, values)) = data.entries_of(row) {
                return work(columns, values);
            }
            dense.resize(data.columns(), 0.0);
            data.read_row(row, &mut dense);
            let (columns, values): (Vec<u32>, Vec<f32>) =
                (0..).zip(dense.iter().copied()).filter(|own| own.1 != 0.0).unzip();
            work(&columns, &values)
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
    for_each_chunk(matrix.values_mut(), block * columns, |index, out| {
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
    const LONG: usize = 1 << 17;
    let run_length = count.div_ceil(RUNS).next_multiple_of(block).max(block);
    // Long sums are added up a few runs at a time, in the same order.
    let at_once = if length > LONG { rayon::current_num_threads() } else { RUNS } * run_length;
    let mut total = vec![0.0; length];
    for first in (0..count).step_by(at_once) {
        let runs = map_blocks(at_once.min(count - first), run_length, |run| {
            let (mut sums, end) = (vec![0.0; length], first + run.end);
            for start in (first + run.start..end).step_by(block) {
                add(start..end.min(start + block), &mut sums);
            }
            sums
        });
        for sums in runs {
            total.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
        }
    }
    total
}

/// The mean of each column, in `f64`.
pub fn column_means(data: &dyn Rows) -> Vec<f64> {
    let sums = sum_blocks(data.rows(), 256, data.columns(), |block, sums| {
        let mut values = vec![0.0; sums.len()];
        for row in block {
            if let Some((columns, values)) = data.entries_of(row) {
                for (&column, &value) in columns.iter().zip(values) {
                    sums[column as usize] += f64::from(value);
                }
                continue;
            }
            let values = data.lend_row(row, &mut values);
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
        }
    });
    sums.into_iter().map(|sum| sum / data.rows() as f64).collect()
}

//! Parallel work whose result does not depend on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

/// Runs `work` on `0..count` in blocks of `block` items, and returns the results in block order.
pub fn map_blocks<T: Send>(
    count: usize,
    block: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let run = |index: usize| work(index * block..count.min((index + 1) * block));
    (0..count.div_ceil(block)).into_par_iter().with_max_len(1).map(run).collect()
}

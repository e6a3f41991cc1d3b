//! Candidates that a projection has found, ranked again by all columns.

use numeric::Rows;
use numeric::kernels::lone_squared_gap;

use crate::{Neighbor, gather};

/// The values of the queries that are measured together, which stay in the second-level cache.
const CACHED_VALUES: usize = 100_000;

/// Gives each query's candidates their distances in the `rows`, and sorts them: the nearest first, and among
/// equals the lowest. One that a list repeats stays once. `row_of` tells which row a candidate's number stands for.
///
/// It runs on the calling thread, and is quickest for queries that lie near one another.
pub fn rank_by_all_columns(
    rows: &dyn Rows,
    queries: &[usize],
    lists: &mut [Vec<Neighbor>],
    row_of: impl Fn(usize) -> usize,
) {
    let (run, mut spare) = (CACHED_VALUES.div_ceil(rows.columns()), vec![0.0; rows.columns()]);
    for (queries, lists) in queries.chunks(run).zip(lists.chunks_mut(run)) {
        let own = gather(rows, queries.iter().copied());
        // Near queries share candidates, and so each comes from memory only once.
        let mut pairs = Vec::new();
        for (query, list) in (0u32..).zip(lists.iter_mut()) {
            pairs.extend(list.drain(..).map(|near| u64::from(near.row) << 32 | u64::from(query)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let mut shared = pairs.chunk_by(|a, b| a >> 32 == b >> 32).peekable();
        while let Some(pairs) = shared.next() {
            if let Some(next) = shared.peek() {
                rows.prefetch_row(row_of((next[0] >> 32) as usize));
            }
            let row = (pairs[0] >> 32) as u32;
            let values = rows.lend_row(row_of(row as usize), &mut spare);
            for query in pairs.iter().map(|&pair| pair as u32 as usize) {
                let squared = lone_squared_gap(own.row(query), values);
                lists[query].push(Neighbor { squared, row });
            }
        }
    }
    for list in lists {
        list.sort_unstable_by_key(|near| {
            u64::from(near.squared.to_bits()) << 32 | u64::from(near.row)
        });
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng};

    use super::*;

    #[test]
    fn lists_are_as_if_each_were_measured_and_sorted_alone() {
        let mut rng = Rng::new(3);
        // So wide that the queries make several runs, and with copies, which tie.
        let distinct = Matrix::from_fn(20, 9000, |_, _| rng.below(3) as f32);
        let rows = distinct.select_rows(&Vec::from_iter((0..60).map(|row| row % 20)));
        let (queries, row_of) = (rng.sample(60, 30), |number: usize| 59 - number);
        let unranked = |number: usize| Neighbor { squared: 0.0, row: number as u32 };
        let mut lists = Vec::from_iter(
            (0..30).map(|size| Vec::from_iter(rng.sample(60, size).into_iter().map(unranked))),
        );
        let mut plain = lists.clone();
        for (list, &query) in plain.iter_mut().zip(&queries) {
            for near in list.iter_mut() {
                let pairs = rows.row(query).iter().zip(rows.row(row_of(near.row as usize)));
                near.squared = pairs.map(|(a, b)| (a - b) * (a - b)).sum();
            }
            list.sort_by(|a, b| a.partial_cmp(b).unwrap());
        }
        lists.iter_mut().for_each(|list| list.extend_from_within(..list.len() / 2));
        rank_by_all_columns(&rows, &queries, &mut lists, row_of);
        assert_eq!(lists, plain);
    }
}

//! Exact searches for the two nearest rows. Ties go to the lower index.

use fearless_simd::{f32x4, f32x8, prelude::*};

use crate::lanes::{Lanes, WIDTH, set_in, totals};
use crate::minkowski;

/// Up to this many columns, a search runs over columns of eight rows, as padding would dominate.
pub(crate) const NARROW_COLUMNS: usize = 4;

/// The two prototypes nearest to an input. Ties go to the lower index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The nearest prototype (s₁).
    pub winner: usize,
    /// The second nearest (s₂).
    pub runner_up: usize,
    /// The distance to the winner, not squared.
    pub winner_distance: f32,
    /// The distance to the runner-up, not squared.
    pub runner_up_distance: f32,
}

/// The two smallest keys seen so far, and their rows.
pub(crate) struct BestTwo {
    pub(crate) rows: [usize; 2],
    pub(crate) keys: [f32; 2],
}

impl BestTwo {
    const NONE: Self = Self { rows: [0, 1], keys: [f32::INFINITY; 2] };

    pub(crate) fn into_nearest(self, key_to_distance: impl Fn(f32) -> f32) -> Nearest {
        let [winner, runner_up] = self.rows;
        let [winner_distance, runner_up_distance] = self.keys.map(key_to_distance);
        Nearest { winner, runner_up, winner_distance, runner_up_distance }
    }

    #[inline(always)]
    fn offer(&mut self, row: usize, key: f32) {
        if key < self.keys[0] {
            *self = Self { rows: [row, self.rows[0]], keys: [key, self.keys[0]] };
        } else if key < self.keys[1] {
            (self.rows[1], self.keys[1]) = (row, key);
        }
    }

    /// Offers the rows from `first` on, leaving out lanes at `count` or beyond.
    #[inline(always)]
    fn offer_lanes<S: Simd>(&mut self, first: usize, count: usize, keys: f32x8<S>) {
        for lane in set_in(keys.simd_lt(self.keys[1]).to_bitmask()) {
            if first + lane < count {
                self.offer(first + lane, keys[lane]);
            }
        }
    }
}

/// By squared distance, over `count` padded rows, eight for each pass over the query.
#[inline(always)]
pub(crate) fn wide<S: Simd>(simd: S, rows: &[Lanes], count: usize, query: &[Lanes]) -> BestTwo {
    let mut best = BestTwo::NONE;
    for first in (0..count).step_by(WIDTH) {
        let keys = if count - first > 4 {
            let [a, b, c, d, e, f, g, h] = squares(simd, rows, run(first, count), query);
            totals(a, b, c, d).combine(totals(e, f, g, h))
        } else {
            let [a, b, c, d] = squares(simd, rows, run(first, count), query);
            totals(a, b, c, d).combine(f32x4::splat(simd, f32::INFINITY))
        };
        best.offer_lanes(first, count, keys);
    }
    best
}

/// By squared distance, over `candidates`, which rise.
#[inline(always)]
pub(crate) fn among<S: Simd>(
    simd: S,
    rows: &[Lanes],
    candidates: &[usize],
    query: &[Lanes],
) -> BestTwo {
    let mut best = BestTwo::NONE;
    for group in candidates.chunks(4) {
        let members = run(0, group.len()).map(|member| group[member]);
        let [a, b, c, d] = squares(simd, rows, members, query);
        for (&row, key) in group.iter().zip(totals(a, b, c, d).to_array()) {
            best.offer(row, key);
        }
    }
    best
}

/// `N` indices from `first`; the last one under `count` fills any gap.
#[inline(always)]
pub(crate) fn run<const N: usize>(first: usize, count: usize) -> [usize; N] {
    std::array::from_fn(|offset| (first + offset).min(count - 1))
}

/// Slices of one known length, which leave no bounds check in a loop.
#[inline(always)]
fn gather<const N: usize>(rows: &[Lanes], members: [usize; N], stride: usize) -> [&[Lanes]; N] {
    let mut group = [&rows[..stride]; N];
    for (row, member) in group.iter_mut().zip(members) {
        *row = &rows[member * stride..][..stride];
    }
    group
}

/// Lane sums of squared differences between the query and each of `N` rows.
#[inline(always)]
fn squares<S: Simd, const N: usize>(
    simd: S,
    rows: &[Lanes],
    members: [usize; N],
    query: &[Lanes],
) -> [f32x8<S>; N] {
    let group = gather(rows, members, query.len());
    let mut sums = [f32x8::splat(simd, 0.0); N];
    for (index, lanes) in query.iter().enumerate() {
        for (row, sum) in group.iter().zip(&mut sums) {
            let difference = lanes.load(simd) - row[index].load(simd);
            *sum = difference.mul_add_precise(difference, *sum);
        }
    }
    sums
}

/// Products of three queries with four rows: the largest tile that fits sixteen registers.
#[inline(always)]
pub(crate) fn products<S: Simd>(
    simd: S,
    rows: &[Lanes],
    members: [usize; 4],
    queries: [&[Lanes]; 3],
) -> [f32x4<S>; 3] {
    let stride = queries[0].len();
    let group = gather(rows, members, stride);
    let queries = [queries[0], &queries[1][..stride], &queries[2][..stride]];
    let mut sums = [[f32x8::splat(simd, 0.0); 4]; 3];
    for index in 0..stride {
        for (member, row) in group.iter().enumerate() {
            for (query, sums) in queries.iter().zip(&mut sums) {
                sums[member] =
                    query[index].load(simd).mul_add_precise(row[index].load(simd), sums[member]);
            }
        }
    }
    let [[a, b, c, d], [e, f, g, h], [i, j, k, l]] = sums;
    [totals(a, b, c, d), totals(e, f, g, h), totals(i, j, k, l)]
}

/// By squared distance, over groups of eight rows stored by column. Adds in the order of [`wide`].
#[inline(always)]
pub(crate) fn narrow<S: Simd>(
    simd: S,
    groups: &[[Lanes; NARROW_COLUMNS]],
    count: usize,
    query: &Lanes,
) -> BestTwo {
    let mut best = BestTwo::NONE;
    for (index, group) in groups.iter().enumerate() {
        let a = group[0].load(simd) - query.0[0];
        let b = group[1].load(simd) - query.0[1];
        let c = group[2].load(simd) - query.0[2];
        let d = group[3].load(simd) - query.0[3];
        best.offer_lanes(index * WIDTH, count, (a * a + c * c) + (b * b + d * d));
    }
    best
}

/// By Minkowski distance.
#[inline(always)]
pub(crate) fn with_exponent<S: Simd>(simd: S, rows: &[Lanes], query: &[Lanes], p: f32) -> BestTwo {
    let mut best = BestTwo::NONE;
    for (index, row) in rows.chunks_exact(query.len()).enumerate() {
        best.offer(index, minkowski::distance(simd, query, row, p));
    }
    best
}

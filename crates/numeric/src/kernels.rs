//! Loops with a fixed order of additions, for inner loops of other crates.
//!
//! They give the same bits anywhere, but are fast only when inlined into [`vectorized`]: mark its
//! closure, and every function between the two, `#[inline(always)]`. Slices must be equally long.

use fearless_simd::dispatch;

use crate::machine;

/// Runs `work`, compiled for the best instruction set of this CPU.
#[inline]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(machine::level(), _simd => work())
}

/// Sums `term(a[i], b[i], sum)` over sixteen lanes.
#[inline(always)]
fn accumulate<A: Copy, B: Copy>(a: &[A], b: &[B], term: impl Fn(A, B, f64) -> f64) -> f64 {
    let ((a_groups, a_rest), (b_groups, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut total = 0.0;
    if !a_groups.is_empty() {
        let mut sums = [0.0; 16];
        for (a, b) in a_groups.iter().zip(b_groups) {
            for lane in 0..16 {
                sums[lane] = term(a[lane], b[lane], sums[lane]);
            }
        }
        // Without the barrier the compiler shuffles lanes inside the loop to suit the sum below.
        let sums = std::hint::black_box(sums);
        let [a, b, c, d]: [f64; 4] =
            std::array::from_fn(|i| (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]));
        total = (a + c) + (b + d);
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        total = term(a, b, total);
    }
    total
}

/// Σ aᵢ·bᵢ.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    accumulate(
        a,
        b,
        #[inline(always)]
        |a, b, sum| a.mul_add(b, sum),
    )
}

/// Σ aᵢ², in `f64`.
#[inline(always)]
pub fn squared_length(a: &[f32]) -> f64 {
    accumulate(
        a,
        a,
        #[inline(always)]
        |a, _, sum| f64::from(a).mul_add(a.into(), sum),
    )
}

/// Σ aᵢ·bᵢ, in `f64`.
#[inline(always)]
pub fn mixed_dot(a: &[f64], b: &[f32]) -> f64 {
    accumulate(
        a,
        b,
        #[inline(always)]
        |a, b, sum| a.mul_add(b.into(), sum),
    )
}

/// Σ (aᵢ − bᵢ)², in `f64`.
#[inline(always)]
pub fn squared_distance<B: Copy + Into<f64>>(a: &[f64], b: &[B]) -> f64 {
    accumulate(
        a,
        b,
        #[inline(always)]
        |a, b, sum| (a - b.into()).mul_add(a - b.into(), sum),
    )
}

/// Σ (aᵢ − bᵢ)², in `f32`.
#[inline(always)]
pub fn squared_gap(a: &[f32], b: &[f32]) -> f32 {
    let ((a_groups, a_rest), (b_groups, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut sums = [0.0f32; 32];
    for (a, b) in a_groups.iter().zip(b_groups) {
        for lane in 0..32 {
            sums[lane] = (a[lane] - b[lane]).mul_add(a[lane] - b[lane], sums[lane]);
        }
    }
    let sums = std::hint::black_box(sums);
    let folded = std::array::from_fn(|i| (sums[i] + sums[i + 8]) + (sums[i + 16] + sums[i + 24]));
    a_rest.iter().zip(b_rest).fold(total(folded), |sum, (a, b)| (a - b).mul_add(a - b, sum))
}

/// [`squared_gap`] for a caller that is not itself within [`vectorized`].
pub fn lone_squared_gap(a: &[f32], b: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || squared_gap(a, b),
    )
}

/// `target += factor · source`.
#[inline(always)]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target = factor.mul_add(*source, *target);
    }
}

/// Σ (aᵢ − bᵢ)·(cᵢ − dᵢ) in `f32`, for lengths that are a multiple of 8.
#[inline(always)]
pub fn dot_of_differences(a: &[f32], b: &[f32], c: &[f32], d: &[f32]) -> f32 {
    let [a, b, c, d] = [a, b, c, d].map(
        #[inline(always)]
        |values| values.as_chunks::<8>().0,
    );
    let mut sums = [0.0f32; 8];
    for ((a, b), (c, d)) in a.iter().zip(b).zip(c.iter().zip(d)) {
        for lane in 0..8 {
            sums[lane] = (a[lane] - b[lane]).mul_add(c[lane] - d[lane], sums[lane]);
        }
    }
    total(sums)
}

/// Adds eight lanes in the order of every distance.
#[inline(always)]
pub fn total(sums: [f32; 8]) -> f32 {
    let sums = std::hint::black_box(sums);
    let [a, b, c, d]: [f32; 4] = std::array::from_fn(|lane| sums[lane] + sums[lane + 4]);
    (a + c) + (b + d)
}

//! Rows as zero-padded groups of eight values, and the element-wise kernels on them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x8, prelude::*};

pub(crate) const WIDTH: usize = 8;

const NEGLIGIBLE: f32 = 1.0 / (1u64 << 50) as f32;

/// Eight values, aligned so that no load straddles a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; WIDTH]);

impl Lanes {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    pub(crate) fn zeros(columns: usize) -> Vec<Self> {
        vec![Self::default(); columns.div_ceil(WIDTH)]
    }
}

/// The lanes that are set in a mask, in rising order.
#[inline(always)]
pub(crate) fn set_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % WIDTH);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Adds the lanes as ((0+4) + (2+6)) + ((1+5) + (3+7)), the order of every distance.
#[inline(always)]
pub(crate) fn total<S: Simd>(lanes: f32x8<S>) -> f32 {
    let [a, b, c, d] = fold_halves(lanes).to_array();
    (a + c) + (b + d)
}

/// [`total`] of four vectors at once.
#[inline(always)]
pub(crate) fn totals<S: Simd>(a: f32x8<S>, b: f32x8<S>, c: f32x8<S>, d: f32x8<S>) -> f32x4<S> {
    fold_pair(fold_pair(fold_halves(a), fold_halves(c)), fold_pair(fold_halves(b), fold_halves(d)))
}

#[inline(always)]
fn fold_halves<S: Simd>(lanes: f32x8<S>) -> f32x4<S> {
    let (low, high) = lanes.split();
    low + high
}

#[inline(always)]
fn fold_pair<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
    a.zip_low(b) + a.zip_high(b)
}

#[inline(always)]
pub(crate) fn squared_distance<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes]) -> f32 {
    let mut sum = f32x8::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        let difference = a.load(simd) - b.load(simd);
        sum = difference.mul_add_precise(difference, sum);
    }
    total(sum)
}

/// Four sums, so that no multiply-add waits for the one before.
#[inline(always)]
pub(crate) fn squared_length<S: Simd>(simd: S, row: &[Lanes]) -> f32 {
    let mut sums = [f32x8::splat(simd, 0.0); 4];
    let (fours, rest) = row.as_chunks::<4>();
    let mut last = [Lanes::default(); 4];
    last[..rest.len()].copy_from_slice(rest);
    for four in fours.iter().chain([&last]) {
        for (sum, lanes) in sums.iter_mut().zip(four) {
            *sum = lanes.load(simd).mul_add_precise(lanes.load(simd), *sum);
        }
    }
    total((sums[0] + sums[1]) + (sums[2] + sums[3]))
}

/// `row += rate · (target − row)`. Returns the new [`squared_length`], which costs next to nothing
/// in a loop that waits on the cache.
#[inline(always)]
pub(crate) fn move_toward<S: Simd>(simd: S, row: &mut [Lanes], target: &[Lanes], rate: f32) -> f32 {
    let mut sums = [f32x8::splat(simd, 0.0); 4];
    let ((fours, rest), (target_fours, target_rest)) =
        (row.as_chunks_mut::<4>(), target.as_chunks::<4>());
    for (four, targets) in fours.iter_mut().zip(target_fours) {
        move_four(simd, four, targets, rate, &mut sums);
    }
    move_four(simd, rest, target_rest, rate, &mut sums);
    total((sums[0] + sums[1]) + (sums[2] + sums[3]))
}

#[inline(always)]
fn move_four<S: Simd>(
    simd: S,
    row: &mut [Lanes],
    target: &[Lanes],
    rate: f32,
    sums: &mut [f32x8<S>; 4],
) {
    for (index, sum) in sums.iter_mut().enumerate() {
        if let (Some(lanes), Some(target)) = (row.get_mut(index), target.get(index)) {
            let value = lanes.load(simd);
            let moved = (target.load(simd) - value).mul_add_precise(rate, value);
            moved.store_array(&mut lanes.0);
            *sum = moved.mul_add_precise(moved, *sum);
        }
    }
}

#[inline(always)]
pub(crate) fn flush_negligible<S: Simd>(simd: S, row: &mut [Lanes]) {
    let zero = f32x8::splat(simd, 0.0);
    for lanes in row {
        let value = lanes.load(simd);
        value.abs().simd_ge(NEGLIGIBLE).select(value, zero).store_array(&mut lanes.0);
    }
}

/// Scales a row to length 1 and returns that, or returns 0 for a row of zeros.
#[inline(always)]
pub(crate) fn normalize<S: Simd>(simd: S, row: &mut [Lanes], squared_length: f32) -> f32 {
    if squared_length < 1e-30 {
        // The squares may have underflowed.
        crate::normalize(bytemuck::cast_slice_mut(row));
        return f32::from(row.iter().any(|lanes| *lanes != Lanes::default()));
    }
    let scale = 1.0 / squared_length.sqrt();
    for lanes in row {
        (lanes.load(simd) * scale).store_array(&mut lanes.0);
    }
    1.0
}

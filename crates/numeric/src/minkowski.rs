//! Minkowski distances. `libm` has no vector form, so powers come from two short series.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{f32x8, prelude::*, u32x8};

use crate::lanes::{Lanes, total};

#[inline(always)]
pub(crate) fn distance<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes], p: f32) -> f32 {
    let mut sum = f32x8::splat(simd, 0.0);
    let mut largest = sum;
    for (a, b) in a.iter().zip(b) {
        let difference = (a.load(simd) - b.load(simd)).abs();
        sum += difference;
        largest = largest.max(difference);
    }
    let largest = largest.reduce_max();
    if p == 1.0 || largest == 0.0 {
        return total(sum);
    }
    // Relative to the largest difference no power overflows, whatever p is.
    let mut sum = f32x8::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        let ratio = (a.load(simd) - b.load(simd)).abs() / largest;
        sum += exp2(simd, log2(simd, ratio) * p);
    }
    largest * libm::powf(total(sum), 1.0 / p)
}

/// For x in [0, 1]; 0 gives −127.
#[inline(always)]
fn log2<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    // Split x into 2^exponent · mantissa, with the mantissa in [√½, √2).
    const ROOT_HALF: u32 = 0x3f35_04f3;
    const ONE: u32 = 0x3f80_0000;
    let shifted: u32x8<S> = x.to_bits() + (ONE - ROOT_HALF);
    let exponent = (shifted >> 23).to_float::<f32x8<S>>() - 127.0;
    let mantissa = f32x8::from_bits((shifted & 0x007f_ffff) + ROOT_HALF);
    // ln m = 2·artanh((m − 1) / (m + 1)).
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = f32x8::splat(simd, 1.0 / 7.0);
    for coefficient in [1.0 / 5.0, 1.0 / 3.0, 1.0] {
        series = series.mul_add_precise(z * z, coefficient);
    }
    (z * series).mul_add_precise(2.0 * LOG2_E, exponent)
}

/// For x ≤ 0; anything under 2⁻¹⁰⁰ counts as that, which vanishes in a sum of at least 1.
#[inline(always)]
fn exp2<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    let x = x.max(-100.0);
    let whole = x.round_ties_even();
    let rest = (x - whole) * LN_2;
    let mut series = f32x8::splat(simd, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add_precise(rest, coefficient);
    }
    series * f32x8::from_bits((whole + 127.0).to_int::<u32x8<S>>() << 23)
}

//! Kernels on short `f32` rows that are padded to whole groups of eight, for swaps on a map.
//!
//! They are meant to be inlined into [`vectorized`](numeric::kernels::vectorized).

pub(super) use numeric::Lanes as Group;
use numeric::kernels::total;

/// `target += factor · source`.
#[inline(always)]
pub(super) fn add_scaled(target: &mut [Group], factor: f32, source: &[Group]) {
    for (target, source) in target.iter_mut().zip(source) {
        let (mut sum, source) = (target.0, source.0);
        for lane in 0..8 {
            sum[lane] = factor.mul_add(source[lane], sum[lane]);
        }
        target.0 = sum;
        keep_rolled();
    }
}

/// `target = Σ factors[i] · sources[i]`.
#[inline(always)]
pub(super) fn combine<const N: usize>(
    target: &mut [Group],
    factors: &[f32; N],
    sources: [&[Group]; N],
) {
    for (index, target) in target.iter_mut().enumerate() {
        let mut sum = [0.0f32; 8];
        for (factor, source) in factors.iter().zip(sources) {
            let source = source[index].0;
            for lane in 0..8 {
                sum[lane] = factor.mul_add(source[lane], sum[lane]);
            }
        }
        target.0 = sum;
        keep_rolled();
    }
}

/// With δ = `b − a`: (`at_a − at_b`)·δ and |δ|².
#[inline(always)]
pub(super) fn gain_terms(at_a: &[Group], at_b: &[Group], a: &[Group], b: &[Group]) -> (f32, f32) {
    let (mut linear, mut squared) = ([0.0f32; 8], [0.0f32; 8]);
    for ((at_a, at_b), (a, b)) in at_a.iter().zip(at_b).zip(a.iter().zip(b)) {
        for lane in 0..8 {
            let delta = b.0[lane] - a.0[lane];
            linear[lane] = (at_a.0[lane] - at_b.0[lane]).mul_add(delta, linear[lane]);
            squared[lane] = delta.mul_add(delta, squared[lane]);
        }
    }
    (total(linear), total(squared))
}

/// Keeps the compiler from vectorising across groups, with shuffles, in place of within them.
#[inline(always)]
fn keep_rolled() {
    std::hint::black_box(());
}

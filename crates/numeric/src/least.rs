//! The least of many values, kept with no branch for the CPU to mistake.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, f64x8};

use crate::machine;

const LANES: usize = 8;

/// The least values so far, each with a number; of equal ones, those with the lowest numbers.
#[derive(Clone, Debug)]
pub struct Least(Vec<[f64; LANES]>);

/// The bits of a float of at least 0 rise with it, and so do those of the wider one that they begin.
#[inline(always)]
fn key(value: f32, number: u32) -> f64 {
    f64::from_bits(u64::from(value.to_bits()) << 32 | u64::from(number))
}

#[inline(always)]
fn parts(key: f64) -> (f32, u32) {
    (f32::from_bits((key.to_bits() >> 32) as u32), key.to_bits() as u32)
}

impl Least {
    /// Panics if `count` is 0.
    pub fn new(count: usize) -> Self {
        let mut keys = vec![[key(f32::MAX, u32::MAX); LANES]; count.div_ceil(LANES)];
        // Spare places come first, and are never taken.
        keys[0][..count.next_multiple_of(LANES) - count].fill(key(-1.0, u32::MAX));
        Self(keys)
    }

    /// Takes values of at least 0, with numbers below the largest. Infinite ones are passed over.
    pub fn offer(&mut self, values: &[[f32; 16]], numbers: &[[u32; 16]]) {
        dispatch!(machine::level(), simd => self.offer_with(simd, values, numbers));
    }

    #[inline(always)]
    fn offer_with<S: Simd>(&mut self, simd: S, values: &[[f32; 16]], numbers: &[[u32; 16]]) {
        for (values, numbers) in values.chunks(4).zip(numbers.chunks(4)) {
            let limit = f32x16::splat(simd, parts(self.0[self.0.len() - 1][LANES - 1]).0);
            let mut open = 0;
            for (group, values) in values.iter().enumerate() {
                open |=
                    f32x16::from_slice(simd, values).simd_le(limit).to_bitmask() << (16 * group);
            }
            while open != 0 {
                let at = open.trailing_zeros() as usize;
                let own = key(values.as_flattened()[at], numbers.as_flattened()[at]);
                let (own, mut before) = (f64x8::splat(simd, own), f64x8::splat(simd, f64::MIN));
                // Each place keeps its key, or takes the new one or that of the place before.
                for keys in &mut self.0 {
                    let old = f64x8::from_slice(simd, keys);
                    old.min(own).max(before.slide::<{ LANES - 1 }>(old)).store_slice(keys);
                    before = old;
                }
                open &= open - 1;
            }
        }
    }

    /// The values and their numbers, the least first.
    pub fn into_sorted(self) -> impl Iterator<Item = (f32, u32)> {
        self.0.into_flattened().into_iter().map(parts).filter(|own| own.1 != u32::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Machine, Rng};

    #[test]
    fn it_keeps_what_sorting_would() {
        let mut rng = Rng::new(1);
        let value = |_| if rng.below(9) == 0 { f32::INFINITY } else { rng.below(40) as f32 };
        let (values, numbers) =
            (Vec::from_iter((0..208).map(value)), Vec::from_iter((0..208).rev()));
        let mut sorted = Vec::from_iter(values.iter().copied().zip(numbers.iter().copied()));
        sorted.retain(|own| own.0.is_finite());
        sorted.sort_by(|a, b| a.partial_cmp(b).unwrap());
        for (machine, count) in
            Machine::all().into_iter().flat_map(|own| [1, 8, 13, 300].map(|count| (own, count)))
        {
            let found = machine.run(|| {
                let mut least = Least::new(count);
                least.offer(values.as_chunks().0, numbers.as_chunks().0);
                Vec::from_iter(least.into_sorted())
            });
            assert_eq!(found, sorted[..count.min(sorted.len())]);
        }
    }
}

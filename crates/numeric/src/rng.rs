use rand_core::Rng as _;
use rand_pcg::Pcg64Mcg;

/// A seeded random stream whose values are the same on every platform.
///
/// The ranges, normals and shuffles are defined here because those of `rand` change between its
/// versions.
#[derive(Clone, Debug)]
pub struct Rng(Pcg64Mcg);

/// The SplitMix64 finaliser: near seeds must not give near states.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Rng {
    /// Stream 0 of a seed.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of a seed's independent streams. Give each block of parallel work its own.
    pub fn stream(seed: u64, stream: u64) -> Self {
        let high = scramble(seed);
        let low = scramble(high ^ scramble(stream));
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }

    /// Jumps ahead by `draws` calls of [`bits`](Self::bits), [`below`](Self::below) or
    /// [`uniform`](Self::uniform), in logarithmic time.
    pub fn skip(&mut self, draws: u64) {
        self.0.advance(draws.into());
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number in `0..bound`, with a bias under `bound / 2⁶⁴`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in [0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A standard normal number.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    /// `count` different numbers from `0..bound` in rising order, or all if there are no more.
    pub fn sample(&mut self, bound: usize, count: usize) -> Vec<usize> {
        let mut all: Vec<usize> = (0..bound).collect();
        if count < bound {
            (0..count).for_each(|index| all.swap(index, index + self.below(bound - index)));
            all.truncate(count);
            all.sort_unstable();
        }
        all
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

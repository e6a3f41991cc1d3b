//! The ranges that the library, the command and the configs all keep to.

use std::fmt::Display;
use std::ops::RangeInclusive;

use numeric::require;

/// Where their count is given.
pub const CLUSTERS: RangeInclusive<usize> = 1..=10_000;
/// Of a sample that a long input is fitted on.
pub const SAMPLED_ROWS: RangeInclusive<usize> = 100..=10_000_000;
/// Counted from the broadest.
pub const LEVELS: RangeInclusive<usize> = 1..=atlas::MAX_LEVELS;
/// Of the gas.
pub const UNITS: RangeInclusive<usize> = 2..=atlas::MAX_UNITS;
/// Of its training.
pub const STEPS: RangeInclusive<u64> = 1..=atlas::MAX_STEPS;
/// Of the projection, where 0 means none.
pub const COMPONENTS: RangeInclusive<usize> = 0..=atlas::MAX_COMPONENTS;
/// Of a free layout.
pub const DIMENSIONS: RangeInclusive<usize> = 2..=3;
/// Of ELMVIS+.
pub const NEURONS: RangeInclusive<usize> = 1..=2000;

/// The most points of a map.
pub fn points(rows: usize) -> usize {
    rows.saturating_mul(10).max(1_000_000)
}

/// Refuses a value that is given and out of range.
pub fn check<T: PartialOrd + Display>(
    name: &'static str,
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
) -> numeric::Result<()> {
    let Some(value) = value.into() else { return Ok(()) };
    let expected = format_args!("from {} to {}", range.start(), range.end());
    require(range.contains(&value), name, expected, &value)
}

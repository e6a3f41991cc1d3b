//! Like scales for the columns of a table.
//!
//! Each is divided by its range. A standard deviation grows with the gaps between groups more than a
//! range does, so it would shrink just the columns that part them.

use crate::profile::Profile;
use crate::{Sort, Variable};

/// A mark's height beside a range of 1. Two categories then lie about one standard deviation of a
/// normal column apart, which parts rows where several agree, and does not tear a group where one differs.
const MARK: f64 = 0.125;
/// A tail is shortened until the skewness is at most this.
const EVEN: f64 = 0.5;
/// No knee lies below this share of the magnitudes, since it would only tear the zeros from the rest.
const LOWEST_KNEE: f64 = 0.05;
/// A column of at most so many values makes slices, as categories do.
const FEW_VALUES: usize = 10;
/// A smaller range, relative to the values, is the noise of rounding.
const ROUNDING_NOISE: f64 = 1e-13;

/// Straight up to about the knee, and like a logarithm beyond. A knee of 0 leaves the value.
#[inline(always)]
pub(crate) fn shortened(value: f64, knee: f64) -> f64 {
    if knee > 0.0 { libm::asinh(value / knee) } else { value }
}

/// The inverse of [`shortened`].
#[inline]
pub(crate) fn lengthened(value: f64, knee: f64) -> f64 {
    if knee > 0.0 { knee * libm::sinh(value) } else { value }
}

/// The median magnitude, halved until the column is about even; or 0 if it has no long tail.
fn knee(column: &Profile) -> f64 {
    if !column.has_long_tail() {
        return 0.0;
    }
    let mut sizes =
        Profile(column.0.iter().filter(|&&value| value != 0.0).map(|value| value.abs()).collect());
    sizes.0.sort_unstable_by(f64::total_cmp);
    let mut knee = sizes.quantile(0.5);
    while knee / 2.0 >= sizes.quantile(LOWEST_KNEE)
        && column.skewness(|value| shortened(value, knee)) > EVEN
    {
        knee /= 2.0;
    }
    knee
}

/// Whether a variable has so few values that it needs others to bear it out.
pub(crate) fn makes_slices(variable: &Variable, profiles: &[Profile]) -> bool {
    match variable.sort {
        Sort::Categories => true,
        Sort::Number => (2..=FEW_VALUES).contains(&profiles[variable.columns[0]].distinct().len()),
        Sort::Axes => false,
    }
}

/// For each column its knee, what is then subtracted, and what it is divided by.
pub(crate) struct Ranges {
    pub(crate) knees: Vec<f64>,
    pub(crate) centers: Vec<f64>,
    pub(crate) spreads: Vec<f64>,
}

impl Ranges {
    /// `deviations` are over all rows, for columns that are constant in the sample.
    pub(crate) fn new(
        variables: &[Variable],
        profiles: &[Profile],
        means: &[f64],
        deviations: &[f64],
    ) -> Self {
        let (mut knees, mut centers, mut spreads) =
            (vec![0.0; profiles.len()], means.to_vec(), vec![1.0; profiles.len()]);
        for Variable { sort, columns } in variables {
            let (first, is_number) = (columns[0], *sort == Sort::Number);
            let range = |&column: &usize| {
                Some(profiles[column].range())
                    .filter(|&range| range > 0.0)
                    .unwrap_or(100.0 * deviations[column])
            };
            let mut spread = columns.iter().map(range).fold(0.0, f64::max);
            knees[first] = if is_number { knee(&profiles[first]) } else { 0.0 };
            if knees[first] > 0.0 {
                let even = Profile(
                    profiles[first].0.iter().map(|&value| shortened(value, knees[first])).collect(),
                );
                (centers[first], spread) = (even.mean(), even.range());
            }
            let size = columns.iter().map(|&column| centers[column].abs()).fold(0.0, f64::max);
            let spread = match sort {
                Sort::Categories => 1.0 / MARK,
                _ if spread <= ROUNDING_NOISE * size => size.max(1.0),
                // Two values are two categories, whose rows differ in two marks.
                Sort::Number if profiles[first].distinct().len() == 2 => {
                    spread / (MARK * std::f64::consts::SQRT_2)
                }
                _ => spread,
            };
            columns.iter().for_each(|&column| spreads[column] = spread);
        }
        Self { knees, centers, spreads }
    }
}

use serde::{Deserialize, Serialize};

/// Far from overflow even when multiplied by the largest squared distance and one more step.
const RENORMALIZE_ABOVE: f64 = 1e100;

/// Each unit's accumulated error and utility.
///
/// Decaying all of them at every step would touch every unit. Instead new amounts are multiplied
/// by one growing scale, which leaves all comparisons as they would be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tallies {
    errors: Vec<f64>,
    utilities: Vec<f64>,
    scale: f64,
}

impl Tallies {
    pub(crate) fn new(units: usize) -> Self {
        Self { errors: vec![0.0; units], utilities: vec![0.0; units], scale: 1.0 }
    }

    pub(crate) fn is_valid_for(&self, units: usize) -> bool {
        let valid = |values: &[f64]| {
            values.len() == units && values.iter().all(|value| (0.0..1e200).contains(value))
        };
        valid(&self.errors)
            && valid(&self.utilities)
            && (1.0..=RENORMALIZE_ABOVE).contains(&self.scale)
    }

    pub(crate) fn error(&self, unit: usize) -> f64 {
        self.errors[unit] / self.scale
    }

    #[inline]
    pub(crate) fn add(&mut self, unit: usize, error: f64, utility: f64) {
        self.errors[unit] += error * self.scale;
        self.utilities[unit] += utility * self.scale;
    }

    #[inline]
    pub(crate) fn decay(&mut self, share: f64) {
        self.scale /= 1.0 - share;
        if self.scale > RENORMALIZE_ABOVE {
            for value in self.errors.iter_mut().chain(&mut self.utilities) {
                *value /= self.scale;
            }
            self.scale = 1.0;
        }
    }

    /// The first of `units` with the largest error.
    pub(crate) fn worst(&self, units: impl Iterator<Item = usize>) -> Option<usize> {
        units
            .reduce(|worst, unit| if self.errors[unit] > self.errors[worst] { unit } else { worst })
    }

    /// The first unit of least utility, if the largest error exceeds `factor` times that.
    pub(crate) fn useless(&self, factor: f64) -> Option<usize> {
        let units = 0..self.errors.len();
        let least =
            units.clone().min_by(|&a, &b| self.utilities[a].total_cmp(&self.utilities[b]))?;
        (self.errors[self.worst(units)?] > factor * self.utilities[least]).then_some(least)
    }

    /// Accounts for a new last unit between `worst` and `partner`.
    pub(crate) fn split(&mut self, worst: usize, partner: usize, error_factor: f64) {
        self.errors[worst] *= error_factor;
        self.errors[partner] *= error_factor;
        self.errors.push(self.errors[worst]);
        self.utilities.push((self.utilities[worst] + self.utilities[partner]) / 2.0);
    }

    pub(crate) fn remove(&mut self, unit: usize) {
        self.errors.remove(unit);
        self.utilities.remove(unit);
    }
}

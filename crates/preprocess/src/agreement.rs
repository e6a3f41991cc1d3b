//! How much each variable goes with some other.
//!
//! A column of few values cuts the rows into slices that stand apart, whatever else they hold. Several
//! such make a lattice of cells that mean nothing. So a slice counts as far as another column bears it out.

use numeric::parallel;

use crate::profile::Profile;
use crate::{Sort, Variable};

/// What a variable keeps that goes with nothing.
const LEAST_WEIGHT: f64 = 0.25;
/// Where no association reaches this, none sets a standard.
const LEAST_ASSOCIATION: f64 = 0.1;
/// Each variable is compared with at most so many others.
const MAX_OTHERS: usize = 200;

/// Each sampled row's class in a variable: its category, or its quarter of the first column.
struct Classes {
    count: usize,
    of_rows: Vec<Option<usize>>,
}

impl Classes {
    fn new(variable: &Variable, sample: &[Vec<f64>], profiles: &[Profile]) -> Self {
        let (columns, first) = (&variable.columns, &sample[variable.columns[0]]);
        if variable.sort == Sort::Categories {
            let category =
                |row: usize| columns.iter().position(|&column| sample[column][row] == 1.0);
            return Self {
                count: columns.len(),
                of_rows: (0..first.len()).map(category).collect(),
            };
        }
        let profile = &profiles[columns[0]];
        let (quartiles, top) =
            ([0.25, 0.5, 0.75].map(|share| profile.quantile(share)), profile.quantile(1.0));
        // The top value is parted from the others even if most rows have it.
        let class = |cell: f64| {
            if cell == top && top == quartiles[2] {
                3
            } else {
                quartiles.partition_point(|&own| own < cell)
            }
        };
        Self {
            count: 4,
            of_rows: first.iter().map(|&cell| (!cell.is_nan()).then(|| class(cell))).collect(),
        }
    }

    /// Cramér's V, less what chance gives within two standard deviations.
    fn association(&self, other: &Self) -> f64 {
        let (mut both, mut own, mut others) =
            (vec![0.0; self.count * other.count], vec![0.0; self.count], vec![0.0; other.count]);
        for (a, b) in self.of_rows.iter().zip(&other.of_rows).filter_map(|(a, b)| a.zip(*b)) {
            both[a * other.count + b] += 1.0;
            own[a] += 1.0;
            others[b] += 1.0;
        }
        let share = |(cell, count): (usize, &f64)| {
            count * count / (own[cell / other.count] * others[cell % other.count])
        };
        let squared =
            both.iter().enumerate().filter(|cell| *cell.1 > 0.0).map(share).sum::<f64>() - 1.0;
        let [a, b] = [&own, &others]
            .map(|counts| counts.iter().filter(|&&count| count > 0.0).count() as f64 - 1.0);
        if a.min(b) < 1.0 {
            return 0.0;
        }
        let chance = (a * b + 2.0 * (2.0 * a * b).sqrt()) / own.iter().sum::<f64>();
        ((squared - chance).max(0.0) / a.min(b)).sqrt()
    }
}

/// For each variable, the root of its strongest association as a share of the strongest of all.
pub(crate) fn weights(
    variables: &[Variable],
    sample: &[Vec<f64>],
    profiles: &[Profile],
) -> Vec<f64> {
    let classes = Vec::from_iter(variables.iter().map(|own| Classes::new(own, sample, profiles)));
    let strongest = parallel::map_blocks(classes.len(), 1, |own| {
        let others = (0..classes.len())
            .step_by(classes.len().div_ceil(MAX_OTHERS))
            .filter(|&other| other != own.start);
        others.map(|other| classes[own.start].association(&classes[other])).fold(0.0, f64::max)
    });
    let standard = strongest.iter().copied().fold(0.0, f64::max);
    let weight = |own: &f64| {
        if standard < LEAST_ASSOCIATION { 1.0 } else { (own / standard).sqrt().max(LEAST_WEIGHT) }
    };
    // Rounded, they are the same for every order of the rows.
    strongest.iter().map(|own| (100.0 * weight(own)).round() / 100.0).collect()
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    #[test]
    fn only_what_nothing_bears_out_loses_weight() {
        let (mut rng, group) = (Rng::new(1), |row: usize| (row % 2) as f64);
        let mut column = |value: &dyn Fn(usize, f64) -> f64| {
            Vec::from_iter((0..1000).map(|row| value(row, rng.normal())))
        };
        let sample = [
            column(&|row, noise| noise + 9.0 * group(row)),
            column(&|row, _| group(row)),
            column(&|_, noise| f64::from(noise > 0.0)),
        ];
        let of = |sample: &[Vec<f64>]| {
            weights(&Variable::numbers(sample.len()), sample, &Profile::of_each(sample))
        };
        assert_eq!(of(&sample), [1.0, 1.0, LEAST_WEIGHT]);
        assert_eq!(of(&sample[1..]), [1.0, 1.0]);
    }
}

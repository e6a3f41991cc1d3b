//! Counts of genes, words or species: how they are told, and how their rows' depth is evened out.

use numeric::{SparseMatrix, Values, parallel};

use crate::profile::{Profile, sample};

/// Fewer columns of whole numbers are a table.
const WIDE: usize = 100;
/// No expression is so high that its logarithm, to base 2 or e, is above this.
const HIGHEST_LOGARITHM: f32 = 25.0;
/// Totals within this share of each other are one.
const SAME: f64 = 0.01;
/// A row with so many entries is never nearly empty. It is the usual bound for cells.
const ENOUGH_ENTRIES: usize = 200;
/// New logarithms that were normalised to a total so far from the model's are normalised again.
const OTHER_TOTAL: f64 = 1.25;

/// Whether some values are counts: wide, whole and not negative. Unlike pixels they have no common
/// ceiling, and unlike marks and ratings they vary at least about as much as chance makes counts vary.
pub fn are_counts(values: &Values) -> bool {
    if values.columns() < WIDE || values.rows() == 0 {
        return false;
    }
    let (sample, is_count) =
        (sample(values, &[]), |value: f64| value >= 0.0 && value.fract() == 0.0);
    let tells_against = |cells: &Vec<f64>| {
        let mut known = cells.iter().copied().filter(|own| !own.is_nan());
        known.clone().find(|&own| !is_count(own)).is_some_and(|odd| known.any(|own| own != odd))
    };
    if sample.iter().any(tells_against) {
        return false;
    }
    let mut columns = Profile::of_each(&sample);
    columns.retain(|own| own.range() > 0.0);
    if columns.is_empty() {
        return false;
    }
    let mut tops = Vec::from_iter(columns.iter().map(|own| own.quantile(1.0)));
    tops.sort_unstable_by(f64::total_cmp);
    columns.retain(|own| own.mean() >= 0.25);
    let is_steady = |own: &&Profile| {
        let mean = own.mean();
        let squares: f64 = own.0.iter().map(|value| (value - mean).powi(2)).sum();
        squares < 0.75 * mean * own.0.len() as f64
    };
    tops[tops.len() - 1] >= 2.0 * tops[tops.len() / 2]
        && 10 * columns.iter().filter(is_steady).count() <= columns.len()
        && values.find(|value| value < 0.0).is_empty()
}

/// What was done to counts before they came here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Nothing.
    Raw,
    /// They were divided by their rows' depth, or estimated, and are no longer whole.
    Scaled,
    /// They were normalised, and then their logarithms taken.
    Logarithms,
}

impl Form {
    /// Of values that are not negative.
    pub fn of(matrix: &SparseMatrix) -> Self {
        let rows = (0..matrix.shape()[0]).step_by(matrix.shape()[0].div_ceil(500).max(1));
        let rows = Vec::from_iter(rows.map(|row| matrix.row(row).1).filter(|row| !row.is_empty()));
        let values = rows.iter().copied().flatten();
        if values.clone().all(|value| value.fract() == 0.0) {
            return Self::Raw;
        }
        let totals = Vec::from_iter(rows.iter().map(|row| total(row)));
        let are_even = totals.iter().all(|own| (own / totals[0] - 1.0).abs() < SAME);
        let is_high = values.into_iter().any(|&value| value > HIGHEST_LOGARITHM);
        if is_high || are_even && rows.len() > 1 { Self::Scaled } else { Self::Logarithms }
    }
}

fn total(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.retain(|&value| value > 0.0);
    values.sort_unstable_by(f64::total_cmp);
    let middle = |at: usize| values.get(at / 2).copied().unwrap_or(1.0);
    (middle(values.len()) + middle(values.len().saturating_sub(1))) / 2.0
}

/// A row with fewer entries is nearly empty: under a tenth of those in the row that the median entry
/// lies in. That row is a full one even where most are empty droplets.
pub fn least_entries(matrix: &SparseMatrix) -> usize {
    let mut sizes =
        parallel::map_entries(matrix, |_, values| values.iter().filter(|&&own| own > 0.0).count());
    sizes.sort_unstable();
    let (all, mut passed) = (sizes.iter().sum::<usize>(), 0);
    let usual = sizes.into_iter().find(|size| {
        passed += size;
        2 * passed >= all
    });
    (usual.unwrap_or(0) / 10).clamp(1, ENOUGH_ENTRIES)
}

/// Takes counts to log(1 + count · `total` / their row's total).
#[derive(Clone, Debug, PartialEq)]
pub struct Depth {
    /// The median of the fitted rows' totals.
    pub total: f64,
    /// Each column's share of all fitted counts.
    pub shares: Vec<f64>,
    /// The fewest entries of a row that is used.
    pub least_entries: usize,
}

impl Depth {
    /// Fits rows that are not nearly empty, and evens them out. Logarithms stay as they are.
    pub fn new(matrix: &mut SparseMatrix, form: Form, least_entries: usize) -> Self {
        let count = |value: f32| match form {
            Form::Logarithms => libm::expm1f(value),
            Form::Raw | Form::Scaled => value,
        };
        let [rows, columns] = matrix.shape();
        let mut sums = parallel::sum_blocks(rows, 256, columns + rows, |block, sums| {
            for row in block {
                let ((own, values), mut total) = (matrix.row(row), 0.0);
                for (&column, value) in own.iter().zip(values.iter().map(|&own| count(own))) {
                    sums[column as usize] += f64::from(value);
                    total += f64::from(value);
                }
                sums[columns + row] = total;
            }
        });
        let (total, all) = (median(sums.split_off(columns)), sums.iter().sum::<f64>().max(1e-300));
        let own = Self { total, shares: sums.iter().map(|sum| sum / all).collect(), least_entries };
        if form != Form::Logarithms {
            take_logarithms(matrix, total);
        }
        own
    }

    /// Evens out new rows, which lack the `absent` columns.
    pub fn apply(&self, matrix: &mut SparseMatrix, form: Form, absent: &[usize]) {
        let lost: f64 = absent.iter().map(|&column| self.shares[column]).sum();
        let wanted = self.total * (1.0 - lost).max(0.0);
        if form == Form::Logarithms {
            let counts =
                |values: &[f32]| Vec::from_iter(values.iter().map(|&own| libm::expm1f(own)));
            let own = median(parallel::map_entries(matrix, |_, values| total(&counts(values))));
            if own.max(wanted) < OTHER_TOTAL * own.min(wanted) {
                return;
            }
            matrix.change_rows(|_, values| values.copy_from_slice(&counts(values)));
        }
        take_logarithms(matrix, wanted);
    }

    pub(crate) fn fits(&self, columns: usize) -> bool {
        let is_share = |share: &f64| (0.0..=1.0).contains(share);
        self.shares.len() == columns
            && self.shares.iter().all(is_share)
            && self.total > 0.0
            && self.total.is_finite()
    }
}

fn take_logarithms(matrix: &mut SparseMatrix, wanted: f64) {
    matrix.change_rows(|_, values| {
        let factor = wanted / total(values).max(f64::MIN_POSITIVE);
        let logarithm = |count: f32| libm::log1p(f64::from(count) * factor) as f32;
        // Most counts are small, so most logarithms repeat.
        let mut known = [f32::NAN; 32];
        for value in values.iter_mut().filter(|value| **value > 0.0) {
            let whole = *value as usize;
            *value = match known.get_mut(whole).filter(|_| whole as f32 == *value) {
                Some(own) if own.is_nan() => {
                    *own = logarithm(*value);
                    *own
                }
                Some(own) => *own,
                None => logarithm(*value),
            };
        }
    });
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng, Rows};

    use super::*;

    fn table(value: impl Fn(usize, f64) -> f64) -> Values {
        let mut rng = Rng::new(1);
        Matrix::from_fn(300, 150, |_, column| value(column, rng.uniform())).into()
    }

    /// Geometric, with means from under 1 to about 40.
    fn count(column: usize, chance: f64) -> f64 {
        (-chance.ln() * (column as f64 / 30.0 - 1.2).exp()).floor()
    }

    #[test]
    fn counts_are_told_from_other_whole_numbers() {
        assert!(are_counts(&table(count)));
        let pixel = |_, chance: f64| (900.0 * chance - 600.0).clamp(0.0, 255.0).round();
        let rating = |_, chance: f64| (5.0 * chance).ceil();
        let mark_or_amount = |column, chance: f64| {
            if column % 2 == 0 { chance.round() } else { count(column, chance) }
        };
        let halves = |column, chance| count(column, chance) / 2.0;
        for other in [table(pixel), table(rating), table(mark_or_amount), table(halves)] {
            assert!(!are_counts(&other));
        }
    }

    #[test]
    fn every_form_of_the_counts_ends_as_the_plain_formula() {
        let raw = table(count).to_sparse();
        let dense = raw.to_matrix();
        let usual = median(dense.iter_rows().map(total).collect());
        let normalised = |wanted: f64, finish: fn(f64) -> f64| {
            Values::from(Matrix::from_fn(300, 150, |row, column| {
                finish(f64::from(dense.row(row)[column]) * wanted / total(dense.row(row)))
            }))
            .into_sparse()
        };
        let plain = normalised(usual, f64::ln_1p);
        let is_plain = |own: &SparseMatrix| {
            own.values().iter().zip(plain.values()).all(|(a, b)| (a - b).abs() < 1e-4)
        };
        let depth = Depth::new(&mut raw.clone(), Form::Raw, 1);
        for (mut own, form, is_usual) in [
            (raw, Form::Raw, true),
            (normalised(usual, |own| own), Form::Scaled, true),
            (normalised(1.0, |own| own), Form::Scaled, false),
            (plain.clone(), Form::Logarithms, true),
            (normalised(1e6, f64::ln_1p), Form::Logarithms, false),
        ] {
            assert_eq!(Form::of(&own), form);
            let mut fitted = own.clone();
            Depth::new(&mut fitted, form, 1);
            depth.apply(&mut own, form, &[]);
            assert!(is_plain(&own) && is_plain(&fitted) == is_usual, "{form:?}");
        }
    }

    #[test]
    fn a_crowd_of_empty_droplets_does_not_lower_the_bound() {
        let sizes = |row: usize| if row < 100 { 900 } else { 12 };
        let matrix = SparseMatrix::from_fn([5000, 900], |row, out| {
            out.extend((0..sizes(row)).map(|column| (column, 1.0)))
        });
        assert_eq!(least_entries(&matrix), 90);
    }
}

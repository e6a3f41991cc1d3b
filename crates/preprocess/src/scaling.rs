use std::hint::select_unpredictable;

use numeric::kernels::vectorized;
use numeric::{Matrix, Observer, Result, SparseMatrix, Unobserved, Values};

use crate::Variable;
use crate::profile::{Profile, sample};
use crate::ranges::{Ranges, shortened};

/// A smaller spread, relative to the mean, is the noise of rounding.
const ROUNDING_NOISE: f64 = 1e-14;

/// What is done to each column before its values are narrowed to `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Nothing.
    #[default]
    None,
    /// Subtract the mean.
    Center,
    /// Subtract the mean and divide by the standard deviation. A constant column becomes 0.
    Standard,
    /// Shorten a long tail, subtract the mean, and divide by the range of the middle 99%.
    Range,
}

impl numeric::Choice for Scale {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("none", Self::None),
            ("center", Self::Center),
            ("standard", Self::Standard),
            ("range", Self::Range),
        ]
    }
}

/// Each column's mean and standard deviation over the values that are not missing.
pub(crate) struct Moments {
    /// NaN for a column with no value.
    pub(crate) means: Vec<f64>,
    /// NaN likewise.
    pub(crate) deviations: Vec<f64>,
}

/// Adds a row's offsets from the `centers`, or their squares, and counts the cells that are not missing.
#[inline(always)]
fn add_offsets(sums: &mut [f64], counts: &mut [f64], row: &[f64], centers: &[f64], squared: bool) {
    let width = row.len();
    let (sums, counts, centers) = (&mut sums[..width], &mut counts[..width], &centers[..width]);
    for column in 0..width {
        let is_known = !row[column].is_nan();
        let offset = select_unpredictable(is_known, row[column] - centers[column], 0.0);
        sums[column] += offset * select_unpredictable(squared, offset, 1.0);
        counts[column] += f64::from(is_known);
    }
}

impl Moments {
    /// Takes two passes over the values, but for the rows `left_out`, which rise.
    pub(crate) fn of(values: &Values, left_out: &[usize], observer: &dyn Observer) -> Result<Self> {
        let (columns, is_in) =
            (0..values.columns(), |row: &usize| left_out.binary_search(row).is_err());
        if let Some(matrix) = values.sparse() {
            return Ok(Self::of_entries(matrix, (0..values.rows()).filter(is_in)));
        }
        let mean_of = |centers: &[f64], squared: bool| {
            let totals =
                observer.sum_blocks(values.rows(), 1024, 2 * centers.len(), |block, totals| {
                    let ((sums, counts), mut cells) =
                        (totals.split_at_mut(centers.len()), vec![0.0; centers.len()]);
                    vectorized(
                        #[inline(always)]
                        || {
                            for row in block.filter(is_in) {
                                values.read_row(row, &mut cells);
                                add_offsets(sums, counts, &cells, centers, squared);
                            }
                        },
                    );
                })?;
            Result::<_>::Ok(
                (0..centers.len())
                    .map(move |column| totals[column] / totals[totals.len() / 2 + column]),
            )
        };
        // Relative to its first value, a constant column has exactly no spread.
        let first = |column| {
            (0..values.rows())
                .filter(is_in)
                .map(|row| values.get(row, column))
                .find(|value| !value.is_nan())
        };
        let firsts: Vec<f64> = columns.map(|column| first(column).unwrap_or(0.0)).collect();
        let means: Vec<f64> =
            mean_of(&firsts, false)?.zip(&firsts).map(|(offset, first)| first + offset).collect();
        Ok(Self { deviations: mean_of(&means, true)?.map(f64::sqrt).collect(), means })
    }

    fn of_entries(matrix: &SparseMatrix, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let (count, columns) = (rows.clone().count() as f64, matrix.shape()[1]);
        let mean_of = |term: &dyn Fn(usize, f64) -> f64| {
            // Each column's sum, entries and missing values.
            let mut totals = vec![[0.0; 3]; columns];
            for (columns, values) in rows.clone().map(|row| matrix.row(row)) {
                for (&column, &value) in columns.iter().zip(values) {
                    let [sum, entries, missing] = &mut totals[column as usize];
                    *sum += if value.is_nan() { 0.0 } else { term(column as usize, value.into()) };
                    (*entries, *missing) = (*entries + 1.0, *missing + f64::from(value.is_nan()));
                }
            }
            let mean = |(column, [sum, entries, missing]): (usize, [f64; 3])| {
                (sum + (count - entries) * term(column, 0.0)) / (count - missing)
            };
            Vec::from_iter(totals.into_iter().enumerate().map(mean))
        };
        let means = mean_of(&|_, value| value);
        let variances = mean_of(&|column, value| (value - means[column]).powi(2));
        Self { deviations: variances.into_iter().map(f64::sqrt).collect(), means }
    }

    /// The column whose spread decides nearly every distance or dwarfs most columns', with its share of all variance.
    pub(crate) fn dominant(&self) -> Option<(usize, f64)> {
        let (widest, most) =
            self.deviations.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let ratios = self.deviations.iter().map(|other| other / most);
        let mut ratios = Vec::from_iter(ratios.filter(|&ratio| ratio > 1e-13));
        ratios.sort_by(f64::total_cmp);
        let share = 1.0 / ratios.iter().map(|ratio| ratio * ratio).sum::<f64>();
        let drowns = match ratios.len() {
            0 | 1 => false,
            2 => share > 0.99,
            count => share > 0.95 || share > 0.3 && ratios[count / 2] < 0.01,
        };
        drowns.then_some((widest, share))
    }
}

impl Scale {
    /// Each column's steps. Unless by range, the marks of one column of categories get a variance of 1 together.
    pub(crate) fn steps(
        self,
        moments: &Moments,
        variables: &[Variable],
        profiles: &[Profile],
    ) -> Ranges {
        if self == Self::Range {
            return Ranges::new(variables, profiles, &moments.means, &moments.deviations);
        }
        let transform = |(&mean, &deviation): (&f64, &f64)| match self {
            Self::Standard if deviation > ROUNDING_NOISE * mean.abs() => (mean, deviation),
            // A constant, however large, must not leave its rounding errors behind as a signal.
            Self::Standard => (mean, mean.abs().max(1.0)),
            Self::Center => (mean, 1.0),
            Self::None | Self::Range => (0.0, 1.0),
        };
        let (centers, mut spreads): (_, Vec<f64>) =
            moments.means.iter().zip(&moments.deviations).map(transform).unzip();
        for Variable { columns, .. } in
            variables.iter().filter(|own| own.sort == crate::Sort::Categories)
        {
            let variance: f64 =
                columns.iter().map(|&own| moments.deviations[own] * moments.deviations[own]).sum();
            columns
                .iter()
                .for_each(|&own| spreads[own] = if variance > 0.0 { variance.sqrt() } else { 1.0 });
        }
        Ranges { knees: Vec::new(), centers, spreads }
    }

    /// Scales every column.
    pub fn apply(self, values: &Values) -> Matrix {
        let moments = Moments::of(values, &[], &Unobserved).expect("nothing cancels it");
        let profiles =
            if self == Self::Range { Profile::of_each(&sample(values, &[])) } else { Vec::new() };
        let Ranges { knees, centers, spreads } =
            self.steps(&moments, &Variable::numbers(values.columns()), &profiles);
        Matrix::from_fn(values.rows(), values.columns(), |row, column| {
            let value =
                shortened(values.get(row, column), knees.get(column).copied().unwrap_or(0.0));
            ((value - centers[column]) / spreads[column]) as f32
        })
    }
}

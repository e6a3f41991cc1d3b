//! The columns in which a group differs most from all other rows.

use numeric::indices::{count, members};
use numeric::{Observer, Result};

const TELLING_COLUMNS: usize = 6;
/// A smaller difference, in standard deviations, tells nothing.
pub(crate) const LEAST_DIFFERENCE: f64 = 0.2;
/// A group lies in the middle if others lie so many deviations to both sides, and it is so much narrower than the column.
const SIDES: f64 = 0.5;
const NARROW: f64 = 0.6;
/// With a larger difference it is high or low all the same.
const PLAIN_DIFFERENCE: f64 = 0.8;

/// One column in one group. Where there is no value to go by, a figure is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contrast {
    /// Within the group.
    pub mean: f64,
    /// The standard deviation within the group.
    pub deviation: f64,
    /// Over all other rows.
    pub mean_elsewhere: f64,
    /// Between the two means, in standard deviations of the whole column.
    pub difference: f64,
    /// Of a gene, the share of the group's cells that express it.
    pub share: f64,
    /// Likewise of all other cells.
    pub share_elsewhere: f64,
    /// Of a gene, log₂ of the ratio between the two means, each taken back from its logarithm.
    pub log_fold_change: f64,
}

/// A column that sets a group apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telling {
    /// From 0.
    pub column: usize,
    /// Within the group.
    pub mean: f64,
    /// Over all other rows.
    pub mean_elsewhere: f64,
    /// Between the two means, in standard deviations of the whole column.
    pub difference: f64,
    /// Whether it tells by lying narrowly between other groups, and not by its difference.
    pub is_middle: bool,
}

/// How groups differ, column by column.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contrasts {
    /// For each group, up to six columns, the most telling first.
    pub telling: Vec<Vec<Telling>>,
    /// The columns that vary, by how much of their variance lies between the groups, and else by
    /// their variance.
    pub ranked_columns: Vec<usize>,
}

/// The count, sum and sum of squares of some values.
#[derive(Clone, Copy, Debug, Default)]
struct Sums([f64; 3]);

impl Sums {
    fn plus(self, other: Self, sign: f64) -> Self {
        Self([0, 1, 2].map(|power| self.0[power] + sign * other.0[power]))
    }

    fn mean(self) -> f64 {
        if self.0[0] > 0.0 { self.0[1] / self.0[0] } else { f64::NAN }
    }

    fn deviation(self) -> f64 {
        let variance = self.0[2] / self.0[0] - self.mean() * self.mean();
        if variance < 0.0 { 0.0 } else { variance.sqrt() }
    }
}

/// Each column's sums in some parts of a table, from which any union of parts can be described
/// without reading the rows again.
#[derive(Clone, Debug)]
pub struct ColumnSums {
    /// Sums are of offsets from this row, so that no digits are lost.
    first: Vec<f64>,
    parts: Vec<Vec<Sums>>,
    totals: Vec<Sums>,
}

impl ColumnSums {
    /// `parts` lists rows, and those in no part do not count. `read` overwrites its slice with a row,
    /// in which NaN is missing.
    pub fn new(
        parts: &[Vec<usize>],
        columns: usize,
        read: &(dyn Fn(usize, &mut [f64]) + Sync),
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut first = vec![0.0; columns];
        parts.iter().flatten().take(1).for_each(|&row| read(row, &mut first));
        first.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
        let of_part = |rows: &Vec<usize>| {
            let sums = observer.sum_blocks(
                if columns == 0 { 0 } else { rows.len() },
                256,
                3 * columns,
                |block, sums| {
                    let mut values = vec![0.0; columns];
                    for &row in &rows[block] {
                        read(row, &mut values);
                        for (sums, (value, first)) in
                            sums.as_chunks_mut::<3>().0.iter_mut().zip(values.iter().zip(&first))
                        {
                            let offset = value - first;
                            if !offset.is_nan() {
                                *sums =
                                    [sums[0] + 1.0, sums[1] + offset, sums[2] + offset * offset];
                            }
                        }
                    }
                },
            )?;
            Ok(sums.as_chunks().0.iter().copied().map(Sums).collect())
        };
        let parts = parts.iter().map(of_part).collect::<Result<Vec<Vec<Sums>>>>()?;
        let mut sums = Self { first, parts, totals: Vec::new() };
        sums.totals = sums.union(0..sums.parts.len());
        Ok(sums)
    }

    fn union(&self, parts: impl IntoIterator<Item = usize>) -> Vec<Sums> {
        let mut sums = vec![Sums::default(); self.first.len()];
        for part in parts {
            sums.iter_mut()
                .zip(&self.parts[part])
                .for_each(|(sum, &own)| *sum = sum.plus(own, 1.0));
        }
        sums
    }

    /// Every column of the group that these parts make.
    pub fn of_group(&self, parts: &[usize]) -> Vec<Contrast> {
        let contrast = |((own, &all), first): ((Sums, &Sums), &f64)| {
            let (inside, outside) = (own.mean(), all.plus(own, -1.0).mean());
            let difference = if all.deviation() > 0.0 {
                (inside - outside) / all.deviation()
            } else {
                0.0 * (inside - outside)
            };
            Contrast {
                mean: first + inside,
                deviation: own.deviation(),
                mean_elsewhere: first + outside,
                difference,
                share: f64::NAN,
                share_elsewhere: f64::NAN,
                log_fold_change: f64::NAN,
            }
        };
        self.union(parts.iter().copied())
            .into_iter()
            .zip(&self.totals)
            .zip(&self.first)
            .map(contrast)
            .collect()
    }

    /// Compares each group with all other rows, given each part's group. A column that `is_mark` of a
    /// category tells only where that is common.
    pub fn contrasts(&self, groups: &[usize], is_mark: &dyn Fn(usize) -> bool) -> Contrasts {
        let (groups, spread) = (members(count(groups), groups.iter().copied()), |column: usize| {
            self.totals[column].deviation()
        });
        let mut ranked_columns =
            Vec::from_iter((0..self.first.len()).filter(|&column| spread(column) > 0.0));
        ranked_columns.sort_by(|&a, &b| spread(b).total_cmp(&spread(a)));
        let (mut explained, mut ranges) = (
            vec![0.0; self.first.len()],
            vec![[f64::INFINITY, f64::NEG_INFINITY]; self.first.len()],
        );
        for own in groups.iter().map(|parts| self.union(parts.iter().copied())) {
            for &column in ranked_columns.iter().filter(|&&column| own[column].0[0] > 0.0) {
                let mean = own[column].mean();
                explained[column] += own[column].0[0]
                    * ((mean - self.totals[column].mean()) / spread(column)).powi(2);
                ranges[column] = [
                    ranges[column][0].min(self.first[column] + mean),
                    ranges[column][1].max(self.first[column] + mean),
                ];
            }
        }
        let of_group = |parts: &Vec<usize>| {
            let all = self.of_group(parts);
            let weigh = |&column: &usize| {
                let (Contrast { mean, deviation, mean_elsewhere, difference, .. }, [low, high]) =
                    (all[column], ranges[column]);
                let is_between =
                    (mean - low).min(high - mean) > SIDES * spread(column) && !is_mark(column);
                let narrowness = if is_between && deviation < NARROW * spread(column) {
                    1.0 - deviation / spread(column)
                } else {
                    0.0
                };
                let size =
                    if is_mark(column) { difference * mean.sqrt() } else { difference.abs() };
                let telling = Telling {
                    column,
                    mean,
                    mean_elsewhere,
                    difference,
                    is_middle: narrowness > 0.0 && size < PLAIN_DIFFERENCE,
                };
                let strength = if telling.is_middle { narrowness.max(size) } else { size };
                (strength >= LEAST_DIFFERENCE).then_some((strength, telling))
            };
            let mut found = Vec::from_iter(ranked_columns.iter().filter_map(weigh));
            found.sort_by(|a, b| b.0.total_cmp(&a.0));
            found.into_iter().take(TELLING_COLUMNS).map(|found| found.1).collect()
        };
        let telling = groups.iter().map(of_group).collect();
        ranked_columns.sort_by(|&a, &b| explained[b].total_cmp(&explained[a]));
        Contrasts { telling, ranked_columns }
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng, Unobserved};

    use super::*;

    #[test]
    fn contrasts_are_the_plain_means_of_the_values_that_are_there() {
        let mut rng = Rng::new(1);
        let data = Matrix::from_fn(900, 2, |row, column| match (column, row % 7) {
            (0, _) => 1e9 + 10.0 * (row / 300) as f64 + rng.normal(),
            (_, 0) => f64::NAN,
            _ => rng.normal(),
        });
        let parts = Vec::from_iter((0..6).map(|part| Vec::from_iter(150 * part..150 * (part + 1))));
        let sums =
            ColumnSums::new(&parts, 2, &|row, out| out.copy_from_slice(data.row(row)), &Unobserved)
                .unwrap();
        let mean = |rows: std::ops::Range<usize>| {
            let values =
                Vec::from_iter(rows.map(|row| data.row(row)[1]).filter(|value| !value.is_nan()));
            values.iter().sum::<f64>() / values.len() as f64
        };
        let found = sums.of_group(&[0, 1]);
        assert!(
            (found[1].mean - mean(0..300)).abs() + (found[1].mean_elsewhere - mean(300..900)).abs()
                < 1e-12
        );
        assert!((found[0].deviation - 1.0).abs() < 0.1);

        let telling = sums.contrasts(&[0, 0, 1, 1, 2, 2], &|_| false).telling;
        let firsts = Vec::from_iter(
            telling.iter().map(|own| (own[0].column, own[0].is_middle, own[0].difference.round())),
        );
        assert_eq!(firsts, [(0, false, -2.0), (0, true, 0.0), (0, false, 2.0)]);
    }
}

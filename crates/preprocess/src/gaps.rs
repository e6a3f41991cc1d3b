//! Values that are there, but count as missing.

use std::borrow::Cow;

use numeric::kernels::vectorized;
use numeric::{Observer, Result, Values};
use serde::{Deserialize, Serialize};

use crate::profile::{Profile, sample};

/// Among so many columns, 99 is a pixel or a count.
const MANY_COLUMNS: usize = 50;
/// Fewer different values, such as prices of 9, 19 and 99, need a wider gap to a code.
const MANY_VALUES: f64 = 50.0;
/// Beside fewer different values, −1 is one more step of a scale.
const FEW_VALUES: usize = 10;

/// Codes such as −999, and columns that are mostly empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gaps {
    /// Each a column, and a value that stands for "not known" in it.
    pub codes: Vec<(usize, f64)>,
    /// The columns that lack more than half of their values, and so are not used at all.
    pub empty: Vec<usize>,
}

/// Such as −1, −9, 99, −999, 9999.9, −999.25 or 9998.
fn looks_like_a_code(value: f64) -> bool {
    let whole = value.abs().trunc();
    let is_before = |step: f64| (2..=10).any(|digits| whole + step == 10u64.pow(digits) as f64);
    let fraction = ((value.abs() - whole) * 100.0).round();
    let is_usual = fraction == 0.0
        || whole >= 999.0 && [25.0, 90.0, 99.0].contains(&fraction)
        || value < 0.0 && fraction >= 90.0;
    value == -1.0
        || value == -9.0
        || is_usual && (is_before(1.0) || whole > 900.0 && is_before(2.0))
}

/// Whether a value stands apart from a column's others, which are those that look like no code.
fn stands_apart(code: f64, column: &Profile) -> bool {
    let is_further_code =
        |value: f64| value == code || value.abs() > 9.0 && looks_like_a_code(value);
    let others =
        Profile(column.0.iter().copied().filter(|&value| !is_further_code(value)).collect());
    let (low, high, distinct) =
        (others.quantile(0.0), others.quantile(1.0), others.distinct().len());
    let count = |own: f64| column.0.iter().filter(|&&value| value == own).count();
    let is_far =
        (low - code).max(code - high) > (high - low) * (MANY_VALUES / distinct as f64).max(1.0);
    let is_lone_negative = code < 0.0
        && low >= 0.0
        && distinct > FEW_VALUES
        && (code < -1.0 || count(code) > count(low).max(1));
    distinct > 1 && (is_far || is_lone_negative)
}

#[inline(always)]
fn widen(lows: &mut [f64], highs: &mut [f64], gaps: &mut [f64], cells: &[f64]) {
    let count = cells.len();
    let (lows, highs, gaps) = (&mut lows[..count], &mut highs[..count], &mut gaps[..count]);
    for column in 0..count {
        let cell = cells[column];
        lows[column] = if cell < lows[column] { cell } else { lows[column] };
        highs[column] = if cell > highs[column] { cell } else { highs[column] };
        gaps[column] += f64::from(cell.is_nan());
    }
}

/// Each column's least and greatest value, and its count of missing ones.
fn extremes(values: &Values, observer: &dyn Observer) -> Result<Vec<[f64; 3]>> {
    let none = vec![[f64::INFINITY, f64::NEG_INFINITY, 0.0]; values.columns()];
    let size = values.rows().div_ceil(16).clamp(256, 8192);
    let blocks = observer.map_blocks(values.rows(), size, |block| {
        let [mut cells, mut lows, mut highs, mut gaps] =
            [0.0, f64::INFINITY, f64::NEG_INFINITY, 0.0].map(|start| vec![start; values.columns()]);
        for row in block {
            vectorized(
                #[inline(always)]
                || {
                    values.read_row(row, &mut cells);
                    widen(&mut lows, &mut highs, &mut gaps, &cells);
                },
            );
        }
        Vec::from_iter((0..cells.len()).map(|column| [lows[column], highs[column], gaps[column]]))
    })?;
    Ok(blocks.into_iter().fold(none, |all, block| {
        all.iter().zip(block).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1]), a[2] + b[2]]).collect()
    }))
}

impl Gaps {
    /// Looks at dense values. `given` codes hold in every column, in place of those that would be found.
    pub fn new(values: &Values, given: Option<&[f64]>, observer: &dyn Observer) -> Result<Self> {
        let (extremes, columns) = (extremes(values, observer)?, 0..values.columns());
        let mut empty = Vec::from_iter(
            columns.clone().filter(|&column| 2.0 * extremes[column][2] > values.rows() as f64),
        );
        if empty.len() == values.columns() {
            empty.clear();
        }
        let is_candidate = |code: &f64| {
            looks_like_a_code(*code) && (values.columns() < MANY_COLUMNS || code.abs() > 900.0)
        };
        let suspects = Vec::from_iter(
            columns.clone().filter(|&column| extremes[column][..2].iter().any(is_candidate)),
        );
        if given.is_some() || suspects.is_empty() {
            let codes = columns.flat_map(|column| {
                given.unwrap_or_default().iter().map(move |&code| (column, code))
            });
            return Ok(Self { codes: codes.collect(), empty });
        }
        let (profiles, mut codes) = (Profile::of_each(&sample(values, &[])), Vec::new());
        for column in suspects {
            let seen = extremes[column][..2].iter().copied().chain(profiles[column].distinct());
            codes.extend(
                seen.filter(is_candidate)
                    .filter(|&code| stands_apart(code, &profiles[column]))
                    .map(|code| (column, code)),
            );
        }
        // New rows may have such a code in a column that has none yet.
        let mut known =
            Vec::from_iter(codes.iter().map(|own| own.1).filter(|code| code.abs() > 900.0));
        known.sort_unstable_by(f64::total_cmp);
        known.dedup();
        for (column, code) in
            columns.flat_map(|column| known.iter().map(move |&code| (column, code)))
        {
            let is_beyond = !(extremes[column][0]..=extremes[column][1]).contains(&code);
            codes.extend(
                (is_beyond && stands_apart(code, &profiles[column])).then_some((column, code)),
            );
        }
        codes.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        codes.dedup();
        Ok(Self { codes, empty })
    }

    /// Whether all its columns are among so many, as they may not be in a stored file.
    pub fn fits(&self, columns: usize) -> bool {
        self.codes.iter().map(|own| &own.0).chain(&self.empty).all(|&column| column < columns)
    }

    /// Makes those values NaN, and returns the codes that were met. Sparse values stay as they are.
    /// Panics unless it [fits](Self::fits) the values.
    pub fn blank(&self, values: &mut Cow<'_, Values>) -> Vec<(usize, f64)> {
        let (mut cells, mut is_met) = (Vec::new(), vec![false; self.codes.len()]);
        for row in
            (0..values.rows()).take_while(|_| values.sparse().is_none() && *self != Self::default())
        {
            cells.extend(self.empty.iter().map(|&column| (row, column)));
            for (&(column, code), is_met) in self.codes.iter().zip(&mut is_met) {
                // A code such as −999.9 is another number in each precision.
                let value = values.get(row, column);
                if value == code || code.fract() != 0.0 && value as f32 == code as f32 {
                    cells.push((row, column));
                    *is_met = true;
                }
            }
        }
        for (row, column) in cells {
            match values.to_mut() {
                Values::Narrow(matrix) => matrix.row_mut(row)[column] = f32::NAN,
                Values::Wide(matrix) => matrix.row_mut(row)[column] = f64::NAN,
                _ => {}
            }
        }
        self.codes.iter().zip(is_met).filter(|own| own.1).map(|own| *own.0).collect()
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Unobserved};

    use super::*;

    /// Each tenth of 500 rows has `odd`.
    fn codes(odd: f64, usual: fn(usize) -> f64) -> Vec<f64> {
        let values = Matrix::from_fn(500, 1, |row, _| if row % 10 == 9 { odd } else { usual(row) });
        Gaps::new(&values.into(), None, &Unobserved)
            .unwrap()
            .codes
            .iter()
            .map(|own| own.1)
            .collect()
    }

    #[test]
    fn a_code_looks_like_one_and_stands_apart() {
        let (age, rating, income) =
            (|row| (18 + row % 61) as f64, |row| (1 + row % 5) as f64, |row| (row * row) as f64);
        assert_eq!(
            [codes(999.0, age), codes(-1.0, age), codes(-999.25, age)],
            [[999.0], [-1.0], [-999.25]]
        );
        assert_eq!([codes(99.0, rating), codes(-999.0, income)], [[99.0], [-999.0]]);
        let real = [
            codes(99.0, age),
            codes(500.0, age),
            codes(-1.0, |row| (row % 2) as f64),
            codes(99.0, |row| [9.0, 19.0, 29.0][row % 3]),
            codes(99.0, |_| 0.0),
            codes(-9.0, |row| (row % 31) as f64 - 8.0),
        ];
        assert!(real.iter().all(Vec::is_empty), "{real:?}");
    }
}

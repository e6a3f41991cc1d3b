//! Whether values can be rounded to `f32` before all else.
//!
//! An `f32` that was printed with its few digits reads back as another `f64` than it widens to.
//! Rounded first, both are one number again, so the form of a file does not reach a result.

use numeric::{Matrix, Values, parallel};

const SAMPLE_ROWS: usize = 255;
/// Near this, `f32` begins to lose digits.
const TINY: f64 = 1e-30;
/// A column that lies so many times its spread from 0 would keep under four digits of it.
const FAR: f64 = 1024.0;

#[inline(always)]
pub(crate) fn rounded(value: f64) -> f64 {
    let narrow = f64::from(value as f32);
    if narrow.is_finite() { narrow } else { value }
}

/// Whether rounding to `f32` keeps what tells the rows apart.
pub(crate) fn survive_narrowing(values: &Values) -> bool {
    if values.precision() == 4 {
        return true;
    }
    let column = |column: usize, step: usize| {
        let cells = (0..values.rows()).step_by(step).map(move |row| values.get(row, column));
        cells.filter(|cell| !cell.is_nan())
    };
    let survives = |index: usize| {
        let mut cells = Vec::from_iter(column(index, values.rows().div_ceil(SAMPLE_ROWS).max(1)));
        cells.sort_unstable_by(f64::total_cmp);
        let tail = cells.len() / 10;
        let is_near = cells.get(cells.len() / 2).is_some_and(|median| {
            median.abs() <= FAR * (cells[cells.len() - 1 - tail] - cells[tail])
        });
        let first = column(index, 1).next();
        is_near
            || column(index, 1).all(|cell| Some(cell) == first)
            || column(index, 1).all(|cell| f64::from(cell as f32) == cell)
    };
    values.find(|value| value != 0.0 && value.abs() < TINY).is_empty()
        && (0..values.columns()).all(survives)
}

/// Every value as the nearest `f32`, if there is one.
pub(crate) fn narrowed(values: &Values) -> Values {
    if !values.find(|value| value.abs() > f32::MAX.into()).is_empty() {
        return Matrix::from_fn(values.rows(), values.columns(), |row, column| {
            rounded(values.get(row, column))
        })
        .into();
    }
    parallel::fill_rows((values.rows(), values.columns()), 256, |block, out| {
        let mut cells = vec![0.0; values.columns()];
        for (row, out) in block.zip(out.chunks_mut(values.columns())) {
            values.read_row(row, &mut cells);
            out.iter_mut().zip(&cells).for_each(|(out, &cell)| *out = cell as f32);
        }
    })
    .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_columns_that_would_lose_their_differences_stay_wide() {
        let survives = |cell: fn(f64) -> f64| {
            let value =
                |row, column| if column == 0 { row as f64 / 10.0 } else { cell(row as f64) };
            survive_narrowing(&Matrix::from_fn(1000, 2, value).into())
        };
        assert!(
            survives(|row| row.sin()) && survives(|_| 0.1) && survives(|row| 2020.0 + row % 2.0)
        );
        assert!(!survives(|row| 1e9 + row) && !survives(|row| 1e-50 * row));
        assert!(!survives(|row| if row == 1.0 { 1e9 + 1.0 } else { 1e9 }));
    }
}

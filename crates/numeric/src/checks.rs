//! Whether rows hold values that the methods can take.

use crate::{Error, MatrixView, Result, Rows, parallel};

/// The largest magnitude that a value may have, so that squared distances fit an `f32`.
pub const MAX_MAGNITUDE: f32 = 1e15;

/// Checks for a column, `min_rows` rows, and finite values within [`MAX_MAGNITUDE`].
pub fn check_rows(data: &dyn Rows, min_rows: usize) -> Result<()> {
    if data.rows() < min_rows {
        return Err(Error::TooFewRows { needed: min_rows, found: data.rows() });
    }
    if data.columns() == 0 {
        return Err(Error::NoColumns);
    }
    let blocks = parallel::map_blocks(data.rows(), 1024, |mut block| {
        let mut values = vec![0.0; data.columns()];
        block.try_for_each(|row| {
            if data.entries_of(row).is_some_and(|own| check_values(row, own.1).is_ok()) {
                return Ok(());
            }
            check_values(row, data.lend_row(row, &mut values))
        })
    });
    blocks.into_iter().collect()
}

pub(crate) fn check_values(row: usize, values: &[f32]) -> Result<()> {
    let in_range = |value: &f32| value.abs() <= MAX_MAGNITUDE;
    // A fold has no early exit, so it vectorises.
    if values.iter().fold(true, |all, value| all & in_range(value)) {
        return Ok(());
    }
    let column = values.iter().take_while(|value| in_range(value)).count();
    Err(if values[column].is_finite() {
        Error::TooLarge { row, column }
    } else {
        Error::NotFinite { row, column }
    })
}

/// Checks wide values, such as positions on a map, as [`check_rows`] checks data.
pub fn check_finite(values: MatrixView<'_, f64>, min_rows: usize) -> Result<()> {
    struct Narrowed<'a>(MatrixView<'a, f64>);

    impl Rows for Narrowed<'_> {
        fn rows(&self) -> usize {
            self.0.rows()
        }

        fn columns(&self) -> usize {
            self.0.columns()
        }

        fn read_row(&self, row: usize, out: &mut [f32]) {
            for (out, &value) in out.iter_mut().zip(self.0.row(row)) {
                *out = if value.is_finite() { value.clamp(-1e30, 1e30) as f32 } else { f32::NAN };
            }
        }
    }
    check_rows(&Narrowed(values), min_rows)
}

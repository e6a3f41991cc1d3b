use crate::{Error, Matrix, MatrixView, Result, machine, parallel};

/// The largest magnitude that a value may have, so that squared distances fit an `f32`.
pub const MAX_MAGNITUDE: f32 = 1e15;

/// Data that can hand out one dense row at a time, however it is stored.
pub trait Rows: Sync {
    /// The number of rows.
    fn rows(&self) -> usize;

    /// The number of columns.
    fn columns(&self) -> usize;

    /// Overwrites `out`, which is [`columns`](Self::columns) long, with a row.
    fn read_row(&self, row: usize, out: &mut [f32]);

    /// Hints that a row will be read soon.
    fn prefetch_row(&self, _row: usize) {}

    /// Copies all rows into a dense matrix.
    fn to_matrix(&self) -> Matrix {
        let mut matrix = Matrix::zeros(self.rows(), self.columns());
        for row in 0..self.rows() {
            self.read_row(row, matrix.row_mut(row));
        }
        matrix
    }
}

impl Rows for MatrixView<'_> {
    fn rows(&self) -> usize {
        MatrixView::rows(*self)
    }

    fn columns(&self) -> usize {
        MatrixView::columns(*self)
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        out.copy_from_slice(self.row(row));
    }

    fn prefetch_row(&self, row: usize) {
        machine::prefetch(self.row(row));
    }
}

impl Rows for Matrix {
    fn rows(&self) -> usize {
        Matrix::rows(self)
    }

    fn columns(&self) -> usize {
        Matrix::columns(self)
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        out.copy_from_slice(self.row(row));
    }

    fn prefetch_row(&self, row: usize) {
        machine::prefetch(self.row(row));
    }
}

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
            data.read_row(row, &mut values);
            check_values(row, &values)
        })
    });
    blocks.into_iter().collect()
}

/// Checks that rows are as wide as a model expects.
pub fn check_width(expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::WrongWidth { expected, found }) }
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

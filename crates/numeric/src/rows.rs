use crate::{Error, Matrix, MatrixView, Result, kernels, machine, parallel};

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

/// Other rows, each scaled to length 1 as it is read. A row of zeros stays as it is.
pub struct UnitRows<'a> {
    rows: &'a dyn Rows,
    scales: Vec<f64>,
}

impl<'a> UnitRows<'a> {
    /// Checks the rows and measures their lengths.
    pub fn new(rows: &'a dyn Rows) -> Result<Self> {
        check_rows(rows, 0)?;
        let scale = |values: &[f32]| {
            let length = kernels::vectorized(
                #[inline(always)]
                || kernels::squared_length(values),
            )
            .sqrt();
            if length > 0.0 { 1.0 / length } else { 0.0 }
        };
        Ok(Self { rows, scales: parallel::map_rows(rows, scale) })
    }

    /// The factor that takes each row to length 1; 0 for a row of zeros.
    pub fn scales(&self) -> &[f64] {
        &self.scales
    }
}

impl Rows for UnitRows<'_> {
    fn rows(&self) -> usize {
        self.scales.len()
    }

    fn columns(&self) -> usize {
        self.rows.columns()
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        self.rows.read_row(row, out);
        let scale = self.scales[row];
        kernels::vectorized(
            #[inline(always)]
            || out.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32),
        );
    }

    fn prefetch_row(&self, row: usize) {
        self.rows.prefetch_row(row);
    }
}

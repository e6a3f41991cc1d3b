use crate::kernels::vectorized;
use crate::{Result, check_length};

/// An owned row-major matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T = f32> {
    values: Vec<T>,
    rows: usize,
    columns: usize,
}

/// A borrowed row-major matrix, for values that live in someone else's array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatrixView<'a, T = f32> {
    values: &'a [T],
    rows: usize,
    columns: usize,
}

impl<T: Copy> Matrix<T> {
    /// Takes `rows · columns` values, row after row.
    pub fn new(values: Vec<T>, rows: usize, columns: usize) -> Result<Self> {
        check_length("values", rows.saturating_mul(columns), values.len())?;
        Ok(Self { values, rows, columns })
    }

    /// Copies rows of equal width.
    pub fn from_rows(rows: &[impl AsRef<[T]>]) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.as_ref().len());
        let mut values = Vec::with_capacity(rows.len() * columns);
        for row in rows {
            crate::check_width(columns, row.as_ref().len())?;
            values.extend_from_slice(row.as_ref());
        }
        Ok(Self { values, rows: rows.len(), columns })
    }

    /// Calls `value(row, column)` for each entry, row after row.
    pub fn from_fn(rows: usize, columns: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| value(row, column)));
        }
        Self { values, rows, columns }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self
    where
        T: Default,
    {
        Self { values: vec![T::default(); rows * columns], rows, columns }
    }

    /// Borrows the whole matrix.
    pub fn view(&self) -> MatrixView<'_, T> {
        MatrixView { values: &self.values, rows: self.rows, columns: self.columns }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row. Panics if there is no such row.
    pub fn row(&self, row: usize) -> &[T] {
        self.view().row(row)
    }

    /// One row, to change. Panics if there is no such row.
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// The rows in order.
    pub fn iter_rows(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.view().iter_rows()
    }

    /// All values, row after row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All values, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Gives up the values, row after row.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// Copies the given rows, in the given order. Panics if one does not exist.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.columns);
        rows.iter().for_each(|&row| values.extend_from_slice(self.row(row)));
        Self { values, rows: rows.len(), columns: self.columns }
    }

    /// Swaps rows and columns.
    pub fn transposed(&self) -> Self {
        // A few rows at a time, so that the lines which are read and written stay in the cache.
        let mut values = self.values.clone();
        for first in (0..self.rows).step_by(16) {
            let band = &self.values[first * self.columns..self.rows.min(first + 16) * self.columns];
            for (column, line) in values.chunks_mut(self.rows).enumerate() {
                line[first..]
                    .iter_mut()
                    .zip(band.chunks_exact(self.columns))
                    .for_each(|(out, row)| *out = row[column]);
            }
        }
        Self { values, rows: self.columns, columns: self.rows }
    }

    /// Applies `convert` to every value.
    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Matrix<U> {
        let values = self.values.iter().copied().map(convert).collect();
        Matrix { values, rows: self.rows, columns: self.columns }
    }
}

impl Matrix {
    /// The mean of the given rows, in `f64`; zeros if there are none.
    pub fn mean_of(&self, rows: &[usize]) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns];
        vectorized(
            #[inline(always)]
            || {
                for &row in rows {
                    let pairs = sums.iter_mut().zip(self.row(row));
                    pairs.for_each(|(sum, &value)| *sum += f64::from(value));
                }
            },
        );
        sums.into_iter().map(|sum| sum / rows.len().max(1) as f64).collect()
    }
}

impl<'a, T: Copy> MatrixView<'a, T> {
    /// Borrows `rows · columns` values, row after row.
    pub fn new(values: &'a [T], rows: usize, columns: usize) -> Result<Self> {
        check_length("values", rows.saturating_mul(columns), values.len())?;
        Ok(Self { values, rows, columns })
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// One row. Panics if there is no such row.
    pub fn row(self, row: usize) -> &'a [T] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// The rows in order.
    pub fn iter_rows(self) -> impl ExactSizeIterator<Item = &'a [T]> + Clone {
        (0..self.rows).map(move |row| self.row(row))
    }

    /// All values, row after row.
    pub fn values(self) -> &'a [T] {
        self.values
    }

    /// A run of rows. Panics if one does not exist.
    pub fn slice_rows(self, rows: std::ops::Range<usize>) -> Self {
        let values = &self.values[rows.start * self.columns..rows.end * self.columns];
        Self { values, rows: rows.len(), columns: self.columns }
    }

    /// Copies the values.
    pub fn to_owned_matrix(self) -> Matrix<T> {
        Matrix { values: self.values.to_vec(), rows: self.rows, columns: self.columns }
    }
}

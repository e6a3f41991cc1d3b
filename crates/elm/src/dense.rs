//! faer behind our own matrices. Without its `rayon` feature it runs on the calling thread.

use std::ops::Range;

use faer::{Mat, MatRef};
use numeric::{Matrix, MatrixView, Rows};

/// The rows that are worked on at once.
pub(crate) const BLOCK: usize = 1024;

pub(crate) fn borrow(matrix: MatrixView<'_, f64>) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(matrix.values(), matrix.rows(), matrix.columns())
}

pub(crate) fn own(matrix: &Mat<f64>) -> Matrix<f64> {
    Matrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)])
}

pub(crate) fn product(a: &Matrix<f64>, b: &Matrix<f64>) -> Matrix<f64> {
    own(&(borrow(a.view()) * borrow(b.view())))
}

pub(crate) fn widen(targets: &dyn Rows, block: Range<usize>) -> Matrix<f64> {
    let mut values = Matrix::zeros(block.len(), targets.columns());
    block.enumerate().for_each(|(index, row)| targets.read_row(row, values.row_mut(index)));
    values.map(f64::from)
}

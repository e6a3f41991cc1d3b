//! faer behind our own matrices. Without its `rayon` feature it runs on the calling thread.

use faer::{Mat, MatRef};
use numeric::{Matrix, MatrixView};

pub(crate) fn borrow(matrix: MatrixView<'_, f64>) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(matrix.values(), matrix.rows(), matrix.columns())
}

pub(crate) fn own(matrix: &Mat<f64>) -> Matrix<f64> {
    Matrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)])
}

pub(crate) fn product(a: &Matrix<f64>, b: &Matrix<f64>) -> Matrix<f64> {
    own(&(borrow(a.view()) * borrow(b.view())))
}

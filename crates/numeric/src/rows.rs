use crate::{Matrix, MatrixView, SparseMatrix, machine};

/// Data that can hand out one dense row at a time, however it is stored.
pub trait Rows: Sync {
    /// The number of rows.
    fn rows(&self) -> usize;

    /// The number of columns.
    fn columns(&self) -> usize;

    /// Overwrites `out`, which is [`columns`](Self::columns) long, with a row.
    fn read_row(&self, row: usize, out: &mut [f32]);

    /// A row as it is stored, or else as read into `spare`, which is [`columns`](Self::columns) long.
    fn lend_row<'a>(&'a self, row: usize, spare: &'a mut [f32]) -> &'a [f32] {
        self.read_row(row, spare);
        spare
    }

    /// Hints that a row will be read soon.
    fn prefetch_row(&self, _row: usize) {}

    /// The entries, where the rows are held so.
    fn sparse(&self) -> Option<&SparseMatrix> {
        None
    }

    /// One row's columns, rising, and their values, where the rows are held so.
    fn entries_of(&self, row: usize) -> Option<(&[u32], &[f32])> {
        Some(self.sparse()?.row(row))
    }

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

    fn lend_row<'a>(&'a self, row: usize, _: &'a mut [f32]) -> &'a [f32] {
        self.row(row)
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

    fn lend_row<'a>(&'a self, row: usize, _: &'a mut [f32]) -> &'a [f32] {
        self.row(row)
    }

    fn prefetch_row(&self, row: usize) {
        machine::prefetch(self.row(row));
    }
}

impl Rows for SparseMatrix {
    fn rows(&self) -> usize {
        self.shape()[0]
    }

    fn columns(&self) -> usize {
        self.shape()[1]
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        let (indices, values) = self.row(row);
        out.fill(0.0);
        indices.iter().zip(values).for_each(|(&column, &value)| out[column as usize] = value);
    }

    fn sparse(&self) -> Option<&SparseMatrix> {
        Some(self)
    }
}

/// Some of the rows of other data, in any order, without a copy.
pub struct Selected<'a> {
    /// All rows.
    pub data: &'a dyn Rows,
    /// Those that are shown.
    pub rows: &'a [usize],
}

impl Rows for Selected<'_> {
    fn rows(&self) -> usize {
        self.rows.len()
    }

    fn columns(&self) -> usize {
        self.data.columns()
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        self.data.read_row(self.rows[row], out);
    }

    fn lend_row<'a>(&'a self, row: usize, spare: &'a mut [f32]) -> &'a [f32] {
        self.data.lend_row(self.rows[row], spare)
    }

    fn prefetch_row(&self, row: usize) {
        self.data.prefetch_row(self.rows[row]);
    }

    fn entries_of(&self, row: usize) -> Option<(&[u32], &[f32])> {
        self.data.entries_of(self.rows[row])
    }
}

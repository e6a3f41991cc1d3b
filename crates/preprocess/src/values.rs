use numeric::kernels::vectorized;
use numeric::{Matrix, Rows, SparseMatrix, parallel};

/// A sparse matrix of up to so many cells is made dense, which is quicker.
const MAX_FILLED_CELLS: usize = 1 << 24;

/// Numbers as a file holds them, at its precision. A missing value is NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(pub(crate) Stored);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stored {
    Narrow(Matrix<f32>),
    Wide(Matrix<f64>),
    Sparse(SparseMatrix),
}

impl From<Matrix<f32>> for Values {
    fn from(matrix: Matrix<f32>) -> Self {
        Self(Stored::Narrow(matrix))
    }
}

impl From<Matrix<f64>> for Values {
    fn from(matrix: Matrix<f64>) -> Self {
        Self(Stored::Wide(matrix))
    }
}

impl From<SparseMatrix> for Values {
    fn from(matrix: SparseMatrix) -> Self {
        let cells = matrix.rows().saturating_mul(matrix.columns());
        if cells <= MAX_FILLED_CELLS {
            matrix.to_matrix().into()
        } else {
            Self(Stored::Sparse(matrix))
        }
    }
}

impl Values {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.0 {
            Stored::Narrow(matrix) => matrix.rows(),
            Stored::Wide(matrix) => matrix.rows(),
            Stored::Sparse(matrix) => matrix.rows(),
        }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        match &self.0 {
            Stored::Narrow(matrix) => matrix.columns(),
            Stored::Wide(matrix) => matrix.columns(),
            Stored::Sparse(matrix) => matrix.columns(),
        }
    }

    /// One value. Panics if there is no such row or column.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        match &self.0 {
            Stored::Narrow(matrix) => matrix.row(row)[column].into(),
            Stored::Wide(matrix) => matrix.row(row)[column],
            Stored::Sparse(matrix) => matrix.get(row, column).into(),
        }
    }
}

#[doc(hidden)]
impl Values {
    pub fn into_narrow(self) -> Option<Matrix> {
        if let Stored::Narrow(matrix) = self.0 { Some(matrix) } else { None }
    }

    pub fn sparse(&self) -> Option<&SparseMatrix> {
        if let Stored::Sparse(matrix) = &self.0 { Some(matrix) } else { None }
    }

    /// The bytes of one value.
    pub fn precision(&self) -> usize {
        if matches!(self.0, Stored::Wide(_)) { 8 } else { 4 }
    }

    #[inline(always)]
    pub fn read_row(&self, row: usize, out: &mut [f64]) {
        match &self.0 {
            Stored::Narrow(matrix) => {
                out.iter_mut().zip(matrix.row(row)).for_each(|(out, &value)| *out = value.into());
            }
            Stored::Wide(matrix) => out.copy_from_slice(matrix.row(row)),
            Stored::Sparse(matrix) => {
                let (columns, values) = matrix.row(row);
                out.fill(0.0);
                columns
                    .iter()
                    .zip(values)
                    .for_each(|(&column, &value)| out[column as usize] = value.into());
            }
        }
    }

    /// Each row that has a value for which `test` holds, with the first such column.
    pub fn find(&self, test: impl Fn(f64) -> bool + Sync) -> Vec<(usize, usize)> {
        if let Some(matrix) = self.sparse().filter(|_| !test(0.0)) {
            let first = |row: usize| {
                let (columns, values) = matrix.row(row);
                Some((row, columns[values.iter().position(|&value| test(value.into()))?] as usize))
            };
            return (0..self.rows()).filter_map(first).collect();
        }
        let blocks = parallel::map_blocks(self.rows(), 1024, |block| {
            let (mut values, mut found) = (vec![0.0; self.columns()], Vec::new());
            vectorized(
                #[inline(always)]
                || {
                    for row in block {
                        self.read_row(row, &mut values);
                        // A count has no early exit, so it vectorises.
                        if values.iter().map(|&value| u64::from(test(value))).sum::<u64>() > 0 {
                            found.extend(
                                values.iter().position(|&value| test(value)).map(|at| (row, at)),
                            );
                        }
                    }
                },
            );
            found
        });
        blocks.concat()
    }

    /// Keeps the given rows, which must rise, without a second copy of the values.
    pub fn keep_rows(self, rows: &[usize]) -> Self {
        fn keep<T: Copy>(matrix: Matrix<T>, rows: &[usize]) -> Matrix<T> {
            let columns = matrix.columns();
            let mut values = matrix.into_values();
            for (to, &from) in rows.iter().enumerate().filter(|&(to, &from)| to != from) {
                values.copy_within(from * columns..(from + 1) * columns, to * columns);
            }
            values.truncate(rows.len() * columns);
            Matrix::new(values, rows.len(), columns).expect("whole rows were kept")
        }
        match self.0 {
            Stored::Narrow(matrix) => keep(matrix, rows).into(),
            Stored::Wide(matrix) => keep(matrix, rows).into(),
            Stored::Sparse(matrix) => Self(Stored::Sparse(matrix.keep_rows(rows))),
        }
    }

    pub fn select_columns(&self, columns: &[usize]) -> Matrix<f64> {
        Matrix::from_fn(self.rows(), columns.len(), |row, column| self.get(row, columns[column]))
    }
}

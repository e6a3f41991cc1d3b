use crate::kernels::vectorized;
use crate::{Matrix, Rows, SparseMatrix, parallel};

/// A sparse matrix of up to so many cells is made dense, which is quicker.
const MAX_FILLED_CELLS: usize = 1 << 24;

/// Numbers as a file holds them, at its precision. A missing value is NaN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// In `f32`.
    Narrow(Matrix<f32>),
    /// In `f64`.
    Wide(Matrix<f64>),
    /// In `f32`, without the zeros.
    Sparse(SparseMatrix),
}

impl From<Matrix<f32>> for Values {
    fn from(matrix: Matrix<f32>) -> Self {
        Self::Narrow(matrix)
    }
}

impl From<Matrix<f64>> for Values {
    fn from(matrix: Matrix<f64>) -> Self {
        Self::Wide(matrix)
    }
}

impl From<SparseMatrix> for Values {
    fn from(matrix: SparseMatrix) -> Self {
        let cells = matrix.rows().saturating_mul(matrix.columns());
        if cells <= MAX_FILLED_CELLS { matrix.to_matrix().into() } else { Self::Sparse(matrix) }
    }
}

impl Values {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Narrow(matrix) => matrix.rows(),
            Self::Wide(matrix) => matrix.rows(),
            Self::Sparse(matrix) => matrix.rows(),
        }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        match self {
            Self::Narrow(matrix) => matrix.columns(),
            Self::Wide(matrix) => matrix.columns(),
            Self::Sparse(matrix) => matrix.columns(),
        }
    }

    /// One value. Panics if there is no such row or column.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Narrow(matrix) => matrix.row(row)[column].into(),
            Self::Wide(matrix) => matrix.row(row)[column],
            Self::Sparse(matrix) => matrix.get(row, column).into(),
        }
    }

    /// The matrix, if it is sparse.
    pub fn sparse(&self) -> Option<&SparseMatrix> {
        if let Self::Sparse(matrix) = self { Some(matrix) } else { None }
    }

    /// Whether a dense matrix of `f32` is so large and so empty that it is better held as its entries.
    pub fn is_mostly_zeros(&self) -> bool {
        let Self::Narrow(matrix) = self else { return false };
        let sample = matrix.iter_rows().step_by(matrix.rows().div_ceil(500).max(1)).flatten();
        matrix.values().len() > MAX_FILLED_CELLS
            && 20 * sample.clone().filter(|&&value| value != 0.0).count() < sample.count()
    }

    /// The values that are not 0, in `f32`.
    pub fn to_sparse(&self) -> SparseMatrix {
        self.sparse().cloned().unwrap_or_else(|| {
            SparseMatrix::from_fn([self.rows(), self.columns()], |row, out| {
                let mut cells = vec![0.0; self.columns()];
                self.read_row(row, &mut cells);
                out.extend((0..).zip(cells).map(|(column, cell)| (column, cell as f32)));
            })
        })
    }

    /// Like [`to_sparse`](Self::to_sparse), with no copy of a matrix that is so already.
    pub fn into_sparse(self) -> SparseMatrix {
        if let Self::Sparse(matrix) = self { matrix } else { self.to_sparse() }
    }

    /// The bytes of one value.
    pub fn precision(&self) -> usize {
        if matches!(self, Self::Wide(_)) { 8 } else { 4 }
    }

    /// Overwrites `out` with a row. Panics if there is no such row.
    #[inline(always)]
    pub fn read_row(&self, row: usize, out: &mut [f64]) {
        match self {
            Self::Narrow(matrix) => {
                // An iterator would stay a call in each step, where this is inlined into a large function.
                let own = &matrix.row(row)[..out.len()];
                for column in 0..own.len() {
                    out[column] = own[column].into();
                }
            }
            Self::Wide(matrix) => out.copy_from_slice(matrix.row(row)),
            Self::Sparse(matrix) => {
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
                let count = vectorized(
                    #[inline(always)]
                    || values.iter().map(|&value| u32::from(test(value.into()))).sum::<u32>(),
                );
                let found =
                    (count > 0).then(|| values.iter().position(|&value| test(value.into())))?;
                Some((row, columns[found?] as usize))
            };
            let of_block = |block: std::ops::Range<usize>| Vec::from_iter(block.filter_map(first));
            return parallel::map_blocks(self.rows(), 1024, of_block).concat();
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
        match self {
            Self::Narrow(matrix) => keep(matrix, rows).into(),
            Self::Wide(matrix) => keep(matrix, rows).into(),
            Self::Sparse(matrix) => Self::Sparse(matrix.keep_rows(rows)),
        }
    }

    /// A dense copy of some columns. Panics if one is not there.
    pub fn select_columns(&self, columns: &[usize]) -> Matrix<f64> {
        Matrix::from_fn(self.rows(), columns.len(), |row, column| self.get(row, columns[column]))
    }
}

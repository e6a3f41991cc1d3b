//! NumPy's and SciPy's arrays, read where they lie.

use std::path::Path;

use data::Values;
use gasmap::{Dataset, Matrix, Observer, SparseMatrix};
use numeric::{MatrixView, Rows};
use numpy::ndarray::{Array2, ArrayView2};
use numpy::{Element, IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

/// What messages call the data.
pub(crate) const NAME: &str = "X";

#[derive(FromPyObject)]
pub(crate) enum Array<'py> {
    Narrow(PyReadonlyArray2<'py, f32>),
    Wide(PyReadonlyArray2<'py, f64>),
    /// The count of columns, and CSR's three arrays.
    Sparse(
        usize,
        PyReadonlyArray1<'py, usize>,
        PyReadonlyArray1<'py, u32>,
        PyReadonlyArray1<'py, f32>,
    ),
}

/// An array as other threads may see it.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Narrow(ArrayView2<'a, f32>),
    Wide(ArrayView2<'a, f64>),
    Sparse(usize, &'a [usize], &'a [u32], &'a [f32]),
}

impl Array<'_> {
    pub(crate) fn view(&self) -> PyResult<View<'_>> {
        Ok(match self {
            Self::Narrow(values) => View::Narrow(values.as_array()),
            Self::Wide(values) => View::Wide(values.as_array()),
            Self::Sparse(columns, starts, indices, values) => {
                View::Sparse(*columns, starts.as_slice()?, indices.as_slice()?, values.as_slice()?)
            }
        })
    }
}

/// Rows in any order of memory.
struct Strided<'a, T>(ArrayView2<'a, T>);

impl<T: Copy + Sync + Into<f64>> Rows for Strided<'_, T> {
    fn rows(&self) -> usize {
        self.0.nrows()
    }

    fn columns(&self) -> usize {
        self.0.ncols()
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        out.iter_mut().zip(self.0.row(row)).for_each(|(out, &value)| *out = value.into() as f32);
    }
}

fn working_copy<T: Copy + Default + Send + Sync>(
    values: ArrayView2<'_, T>,
    observer: &dyn Observer,
) -> gasmap::Result<Matrix<T>> {
    data::memory::require(values.len().saturating_mul(size_of::<T>()), Path::new(NAME))?;
    let width = values.ncols().max(1);
    Ok(observer.fill_rows((values.nrows(), width), 256, |block, out| {
        for (row, out) in block.map(|row| values.row(row)).zip(out.chunks_mut(width)) {
            match row.as_slice().filter(|row| !row.is_empty()) {
                Some(row) => out.copy_from_slice(row),
                None => out.iter_mut().zip(row).for_each(|(out, &value)| *out = value),
            }
        }
    })?)
}

fn sparse(
    columns: usize,
    starts: &[usize],
    indices: &[u32],
    values: &[f32],
) -> gasmap::Result<SparseMatrix> {
    data::memory::require(8 * values.len(), Path::new(NAME))?;
    Ok(SparseMatrix::new(columns, starts.to_vec(), indices.to_vec(), values.to_vec())?)
}

impl<'a> View<'a> {
    /// A fit prepares its rows in a copy. This is that copy, so spend it.
    pub(crate) fn dataset(
        self,
        first_row: usize,
        observer: &dyn Observer,
    ) -> gasmap::Result<Dataset> {
        Dataset::of_part(NAME, first_row, self.values(observer)?)
    }

    pub(crate) fn values(self, observer: &dyn Observer) -> gasmap::Result<Values> {
        Ok(match self {
            Self::Narrow(values) => working_copy(values, observer)?.into(),
            Self::Wide(values) => working_copy(values, observer)?.into(),
            Self::Sparse(columns, starts, indices, values) => {
                sparse(columns, starts, indices, values)?.into()
            }
        })
    }

    pub(crate) fn rows(self) -> gasmap::Result<Box<dyn Rows + 'a>> {
        Ok(match self {
            Self::Narrow(values) => match values.to_slice() {
                Some(all) => Box::new(MatrixView::new(all, values.nrows(), values.ncols())?),
                None => Box::new(Strided(values)),
            },
            Self::Wide(values) => Box::new(Strided(values)),
            Self::Sparse(columns, starts, indices, values) => {
                Box::new(sparse(columns, starts, indices, values)?)
            }
        })
    }
}

/// Copies a small array.
pub(crate) fn matrix<T: Copy + Element>(array: &PyReadonlyArray2<'_, T>) -> Matrix<T> {
    let values = array.as_array();
    Matrix::from_fn(values.nrows(), values.ncols(), |row, column| values[[row, column]])
}

pub(crate) fn to_numpy<T: Copy + Element>(
    py: Python<'_>,
    matrix: Matrix<T>,
) -> Bound<'_, PyArray2<T>> {
    let shape = (matrix.rows(), matrix.columns());
    Array2::from_shape_vec(shape, matrix.into_values())
        .expect("a matrix has its shape")
        .into_pyarray(py)
}

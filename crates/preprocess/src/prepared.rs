use std::borrow::Cow;

use numeric::kernels::vectorized;
use numeric::{Matrix, Rows, SparseMatrix};

use crate::Preprocessing;

/// Rows as the methods take them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prepared {
    /// The steps that were taken.
    pub preprocessing: Preprocessing,
    /// The result.
    pub matrix: Matrix,
    /// The input's row for each row of the matrix.
    pub rows: Vec<usize>,
    /// The rows of the matrix that lie so far from all others that the steps were fitted without them.
    pub wild: Vec<usize>,
    /// What each row was divided by to get length 1.
    pub(crate) lengths: Vec<f64>,
    /// Takes the place of the matrix, within the pipeline.
    pub(crate) sparse: Option<SparseMatrix>,
}

impl Prepared {
    /// The result, however it is held.
    #[doc(hidden)]
    pub fn data(&self) -> &dyn Rows {
        self.sparse.as_ref().map_or(&self.matrix, |sparse| sparse)
    }

    /// A value in the file's own scale, to the precision of `f32`. Panics if there is no such one.
    #[inline]
    pub fn original(&self, row: usize, column: usize) -> f64 {
        let value = match &self.sparse {
            Some(sparse) => sparse.get(row, column),
            None => self.matrix.row(row)[column],
        };
        self.restored(row, column, [value].into_iter()).next().expect("there is such a column")
    }

    /// A whole row of [`original`](Self::original) values. Panics if there is no such row.
    pub fn original_row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.restored(row, 0, self.dense_row(row).into_owned().into_iter())
    }

    /// Overwrites `out` with an [`original_row`](Self::original_row).
    #[doc(hidden)]
    #[inline(never)]
    pub fn read_original(&self, row: usize, out: &mut [f64]) {
        let values = self.dense_row(row);
        vectorized(
            #[inline(always)]
            || {
                let restored = self.restored(row, 0, values.iter().copied());
                out.iter_mut().zip(restored).for_each(|(out, value)| *out = value);
            },
        );
    }

    fn dense_row(&self, row: usize) -> Cow<'_, [f32]> {
        let Some(sparse) = &self.sparse else { return self.matrix.row(row).into() };
        let mut values = vec![0.0; sparse.columns()];
        sparse.read_row(row, &mut values);
        values.into()
    }

    /// `values` are a row's, from the column `first` on.
    #[inline]
    fn restored(
        &self,
        row: usize,
        first: usize,
        values: impl Iterator<Item = f32>,
    ) -> impl Iterator<Item = f64> {
        let Preprocessing { center, spread, origin, unit, .. } = &self.preprocessing;
        let (unit, length) = (*unit, self.lengths[row]);
        let scalings = spread[first..].iter().zip(&center[first..]);
        values.zip(&origin[first..]).zip(scalings).map(
            move |((value, origin), (spread, center))| {
                (f64::from(value) * unit + origin) * length * spread + center
            },
        )
    }
}

use numeric::kernels::vectorized;
use numeric::{Matrix, Rows, SparseMatrix};

use crate::Recipe;
use crate::ranges::lengthened;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Held {
    Dense(Matrix),
    Sparse(SparseMatrix),
}

/// Rows as the methods take them.
#[derive(Clone, Debug, PartialEq)]
pub struct Prepared {
    /// The steps that were taken.
    pub recipe: Recipe,
    /// The input's row for each of these.
    pub rows: Vec<usize>,
    /// Those of these that lie so far from all others that nothing is learnt from them, in rising order.
    pub wild: Vec<usize>,
    pub(crate) values: Held,
    /// What each row was divided by to get length 1.
    pub(crate) lengths: Vec<f64>,
    /// What the methods get in place of the values, once the recipe's [`Components`](crate::Components) have made it.
    pub components: Option<Matrix>,
}

impl Prepared {
    /// The numbers that the methods take.
    pub fn data(&self) -> &dyn Rows {
        match &self.components {
            Some(own) => own,
            None => self.by_column(),
        }
    }

    /// The numbers in the input's own columns.
    pub fn by_column(&self) -> &dyn Rows {
        match &self.values {
            Held::Dense(matrix) => matrix,
            Held::Sparse(matrix) => matrix,
        }
    }

    /// The numbers as a dense matrix.
    pub fn into_matrix(self) -> Matrix {
        match (self.components, self.values) {
            (Some(matrix), _) | (None, Held::Dense(matrix)) => matrix,
            (None, Held::Sparse(matrix)) => matrix.to_matrix(),
        }
    }

    /// A value in the file's own scale, to the precision of `f32`. Panics if there is no such one.
    #[inline]
    pub fn original(&self, row: usize, column: usize) -> f64 {
        let value = match &self.values {
            Held::Dense(matrix) => matrix.row(row)[column],
            Held::Sparse(matrix) => matrix.get(row, column),
        };
        let restored = |value: f32| {
            let short = self.restored(row, column, [value].into_iter()).next();
            lengthened(short.expect("there is such a column"), self.recipe.knee(column))
        };
        let own = restored(value);
        if (self.recipe.center[column], self.recipe.spread[column]) == (0.0, 1.0) {
            return own;
        }
        // Scaling has blurred the last digits, and the file most likely had the shortest number that fits.
        let blur =
            (restored(value.next_up()) - own).abs().max(own.abs() * f64::from(f32::EPSILON) / 2.0);
        // A 0 comes back as the rounding error of the sums that restore it.
        let blur =
            blur.max(1e-12 * (self.recipe.center[column].abs() + self.recipe.spread[column]));
        let scale = libm::exp10(-libm::log10(2.0 * blur).ceil());
        let short = (own * scale).round() / scale;
        if (short - own).abs() <= blur { short } else { own }
    }

    /// Overwrites `out` with a row of [`original`](Self::original) values, whose last digits may be blurred. Panics if there is no such row.
    #[inline(never)]
    pub fn read_original(&self, row: usize, out: &mut [f64]) {
        let mut values = vec![0.0; self.by_column().columns()];
        self.by_column().read_row(row, &mut values);
        vectorized(
            #[inline(always)]
            || {
                let restored = self.restored(row, 0, values.iter().copied());
                out.iter_mut().zip(restored).for_each(|(out, value)| *out = value);
            },
        );
        out.iter_mut()
            .zip(&self.recipe.knees)
            .for_each(|(out, &knee)| *out = lengthened(*out, knee));
    }

    /// `values` are a row's, from the column `first` on. Their tails stay short.
    #[inline]
    fn restored(
        &self,
        row: usize,
        first: usize,
        values: impl Iterator<Item = f32>,
    ) -> impl Iterator<Item = f64> {
        let Recipe { center, spread, origin, unit, .. } = &self.recipe;
        let (unit, length) = (*unit, self.lengths[row]);
        let scalings = spread[first..].iter().zip(&center[first..]);
        values.zip(&origin[first..]).zip(scalings).map(
            move |((value, origin), (spread, center))| {
                (f64::from(value) * unit + origin) * length * spread + center
            },
        )
    }
}

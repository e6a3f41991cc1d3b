//! Fitted steps, taken on dense rows or on a sparse matrix's entries.

use std::borrow::Cow;

use numeric::kernels::vectorized;
use numeric::{
    Error, MAX_MAGNITUDE, Matrix, Observer, Result, SparseMatrix, Values, check_length,
    check_width, parallel, require,
};

use crate::prepared::Held;
use crate::recipe::reach;
use crate::{Prepared, Recipe};

const BLOCK: usize = 256;

impl Prepared {
    /// Takes the recipe's steps. `values` are those of an input's `rows`, and owned ones in `f32` are
    /// changed in place. `wild` are those of the [`Findings`](crate::Findings), or `None` for new rows.
    /// A value that lies too far out gives [`Error::TooLarge`] with the input's row.
    pub fn new(
        recipe: Recipe,
        values: Cow<'_, Values>,
        rows: Vec<usize>,
        wild: Option<Vec<usize>>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        require(recipe.is_valid(), "recipe", "consistent", "not")?;
        check_width(recipe.fill.len(), values.columns())?;
        check_length("rows", values.rows(), rows.len())?;
        let (values, outcomes) = match values {
            Cow::Owned(Values::Sparse(own)) if recipe.keeps_zeros() => recipe.apply_sparse(own),
            Cow::Borrowed(Values::Sparse(own)) if recipe.keeps_zeros() => {
                recipe.apply_sparse(own.clone())
            }
            values => recipe.apply_dense(values, wild.is_none(), observer),
        };
        observer.check()?;
        if let Some((row, column)) =
            rows.iter().zip(&outcomes).find_map(|(&row, own)| Some((row, own.1?)))
        {
            return Err(Error::TooLarge { row, column });
        }
        let lengths = outcomes.iter().map(|outcome| outcome.0).collect();
        Ok(Self { recipe, values, rows, wild: wild.unwrap_or_default(), lengths, components: None })
    }

    /// Takes counts that [`Depth`](crate::Depth) has evened out. They are those of an input's `rows`.
    pub fn of_counts(recipe: Recipe, values: SparseMatrix, rows: Vec<usize>) -> Self {
        let (values, lengths) = (Held::Sparse(values), vec![1.0; rows.len()]);
        Self { recipe, values, rows, wild: Vec::new(), lengths, components: None }
    }
}

/// The rows, and for each its length and a column in which it lies too far out.
type Outcome = (Held, Vec<(f64, Option<usize>)>);

/// Writes the `cells` in their `unit`, within ±`limit`. NaN stays NaN.
#[inline(always)]
fn narrow(out: &mut [f32], cells: &[f64], unit: f64, limit: f64) {
    for (out, cell) in out.iter_mut().zip(cells) {
        // `clamp` would check its bounds each time, and not vectorise.
        let value = cell / unit;
        let value = if value > limit { limit } else { value };
        *out = if value < -limit { -limit } else { value } as f32;
    }
}

impl Recipe {
    fn apply_dense(
        &self,
        values: Cow<'_, Values>,
        are_new: bool,
        observer: &dyn Observer,
    ) -> Outcome {
        let rows = values.rows();
        let columns = values.columns();
        let (source, mut matrix) = match values {
            Cow::Owned(Values::Narrow(matrix)) => (None, matrix),
            values => (Some(values), Matrix::zeros(rows, columns)),
        };
        let limit = if self.clamps { f64::from(MAX_MAGNITUDE) } else { f64::INFINITY };
        let longest = if are_new && !self.clamps { self.longest_new_row() } else { f64::INFINITY };
        let mut outcomes = vec![(0.0, None); rows];
        let mut blocks = Vec::from_iter(
            matrix.values_mut().chunks_mut(BLOCK * columns).zip(outcomes.chunks_mut(BLOCK)),
        );
        parallel::for_each_chunk(&mut blocks, 1, |block, parts| {
            let ((values, outcomes), mut cells) = (&mut parts[0], vec![0.0; columns]);
            let each_row =
                (block * BLOCK..).zip(values.chunks_mut(columns)).zip(outcomes.iter_mut());
            for ((row, out), outcome) in each_row.take_while(|_| !observer.is_cancelled()) {
                match &source {
                    Some(source) => source.read_row(row, &mut cells),
                    None => {
                        cells.iter_mut().zip(&*out).for_each(|(cell, &value)| *cell = value.into())
                    }
                }
                let length = self.transform(&mut cells);
                let is_too_far = |value: &f32| value.is_nan() || value.abs() > MAX_MAGNITUDE;
                let any_too_far = vectorized(
                    #[inline(always)]
                    || {
                        narrow(out, &cells, self.unit, limit);
                        out.iter().fold(false, |any, value| any | is_too_far(value))
                    },
                );
                let too_far = any_too_far.then(|| out.iter().position(is_too_far)).flatten();
                let farthest = || {
                    (0..columns).max_by(|&a, &b| {
                        (cells[a] + self.origin[a])
                            .abs()
                            .total_cmp(&(cells[b] + self.origin[b]).abs())
                    })
                };
                *outcome =
                    (length, too_far.or_else(|| (length > longest).then(farthest).flatten()));
            }
        });
        (Held::Dense(matrix), outcomes)
    }

    /// Scaling to length 1 would hide a value that is absurdly far out. Of the fitted rows' size only
    /// their means are stored, which for centred columns may be as small as the rounding of `f64`.
    fn longest_new_row(&self) -> f64 {
        let means = self
            .fill
            .iter()
            .zip(&self.center)
            .zip(&self.spread)
            .map(|((fill, center), spread)| (fill - center) / spread);
        (1e20 * reach(&Vec::from_iter(means))).max(MAX_MAGNITUDE.into())
    }

    fn apply_sparse(&self, mut matrix: SparseMatrix) -> Outcome {
        let limit = if self.clamps { f64::from(MAX_MAGNITUDE) } else { f64::INFINITY };
        let outcomes = matrix.change_rows(|columns, values| {
            let (cells, length) = self.transform_entries(columns, values);
            for (out, cell) in values.iter_mut().zip(cells) {
                *out = (cell / self.unit).clamp(-limit, limit) as f32;
            }
            let too_far =
                values.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE);
            (length, too_far.map(|at| columns[at] as usize))
        });
        (Held::Sparse(matrix), outcomes)
    }
}

use std::borrow::Cow;

use numeric::kernels::vectorized;
use numeric::{Error, MAX_MAGNITUDE, Matrix, Observer, Result, parallel};

use crate::values::Stored;
use crate::{Moments, Scale, Values, wild_rows};

/// The rows that a column's bulk is judged by.
const SAMPLE_ROWS: usize = 255;
const BLOCK: usize = 256;
/// Values keep their own scale if the largest lies in this range.
const COMFORTABLE: std::ops::RangeInclusive<f64> = 1e-4..=1e8;

/// Which steps are to be fitted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PrepareParams {
    /// Default none.
    pub scale: Scale,
    /// Whether rows are then scaled to length 1, for the cosine metric. Default false.
    pub unit_length: bool,
    /// Whether nothing more may be subtracted, as work on angles needs. Default false.
    pub keep_origin: bool,
}

impl PrepareParams {
    /// The rows that must not shape the steps. Where only angles count, no row is too long.
    #[doc(hidden)]
    pub fn wild_rows(&self, values: &Values, observer: &dyn Observer) -> Result<Vec<usize>> {
        if self.unit_length && self.scale == Scale::None {
            return Ok(Vec::new());
        }
        let (shape, by_column) = ([values.rows(), values.columns()], self.scale == Scale::Standard);
        wild_rows(shape, &|row, out| values.read_row(row, out), by_column, observer)
    }
}

/// The steps from a value as read to a value as used, in the order of the fields and in `f64`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preprocessing {
    /// Each column's mean, which stands in for a missing value.
    pub fill: Vec<f64>,
    /// Subtracted from each column.
    pub center: Vec<f64>,
    /// Each column is divided by this.
    pub spread: Vec<f64>,
    /// Whether rows are then scaled to length 1, which makes Euclidean distances the cosine
    /// metric's. A row of zeros stays zero.
    pub unit_length: bool,
    /// Subtracted from each column so that `f32` keeps its differences: one of the column's own
    /// values if they lie far from 0, and else 0. Exact ties stay exact.
    pub origin: Vec<f64>,
    /// All values are divided by this power of two. A distance times it is in the scale before.
    pub unit: f64,
    /// Whether a value that is then still too large for the methods is cut down to their limit, and
    /// not refused. It is so where some of the fitted rows were wild.
    pub clamps: bool,
}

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
    lengths: Vec<f64>,
}

impl Prepared {
    /// A value in the file's own scale, to the precision of `f32`. Panics if there is no such one.
    #[inline]
    pub fn original(&self, row: usize, column: usize) -> f64 {
        self.originals_from(row, column).next().expect("there is such a column")
    }

    /// A whole row of [`original`](Self::original) values. Panics if there is no such row.
    #[inline]
    pub fn original_row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.originals_from(row, 0)
    }

    /// Overwrites `out` with an [`original_row`](Self::original_row).
    #[doc(hidden)]
    #[inline(never)]
    pub fn read_original(&self, row: usize, out: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || out.iter_mut().zip(self.original_row(row)).for_each(|(out, value)| *out = value),
        );
    }

    #[inline]
    fn originals_from(&self, row: usize, first: usize) -> impl Iterator<Item = f64> {
        let Preprocessing { center, spread, origin, unit, .. } = &self.preprocessing;
        let (unit, length) = (*unit, self.lengths[row]);
        let scalings = spread[first..].iter().zip(&center[first..]);
        let columns = self.matrix.row(row)[first..].iter().zip(&origin[first..]).zip(scalings);
        columns.map(move |((&value, origin), (spread, center))| {
            (f64::from(value) * unit + origin) * length * spread + center
        })
    }
}

impl Preprocessing {
    /// Whether the parts fit one another, as they may not in a stored file.
    pub fn is_valid(&self) -> bool {
        let parts = [&self.fill, &self.center, &self.spread, &self.origin];
        parts
            .iter()
            .all(|part| part.len() == self.fill.len() && part.iter().all(|value| value.is_finite()))
            && self.spread.iter().chain([&self.unit]).all(|&value| value > 0.0 && value.is_finite())
    }

    /// Fits the steps to one or more rows, in which each column has a value, but not to the `wild` ones.
    #[doc(hidden)]
    pub fn fit(
        values: &Values,
        wild: &[usize],
        moments: &Moments,
        params: &PrepareParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let PrepareParams { scale, unit_length, keep_origin } = *params;
        let (center, spread) = scale.transforms(moments);
        let (fill, origin) = (moments.means.clone(), vec![0.0; values.columns()]);
        let mut steps =
            Self { fill, center, spread, unit_length, origin, unit: 1.0, clamps: !wild.is_empty() };
        if !keep_origin {
            steps.origin = steps.find_origin(values);
        }
        steps.unit = steps.find_unit(values, wild, observer)?;
        Ok(steps)
    }

    /// Takes the steps. `values` are those of the input's `rows`, and owned ones in `f32` are changed
    /// in place. A value that lies too far out gives [`Error::TooLarge`] with the input's row.
    #[doc(hidden)]
    pub fn apply(
        self,
        values: Cow<'_, Values>,
        rows: Vec<usize>,
        are_new: bool,
        observer: &dyn Observer,
    ) -> Result<Prepared> {
        let columns = values.columns();
        let (source, mut matrix) = match values {
            Cow::Owned(Values(Stored::Narrow(matrix))) => (None, matrix),
            values => (Some(values), Matrix::zeros(rows.len(), columns)),
        };
        let limit = if self.clamps { f64::from(MAX_MAGNITUDE) } else { f64::INFINITY };
        let longest = if are_new && !self.clamps { self.longest_new_row() } else { f64::INFINITY };
        let mut outcomes = vec![(0.0, None); rows.len()];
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
                        out.iter_mut().zip(&cells).for_each(|(out, cell)| {
                            *out = (cell / self.unit).clamp(-limit, limit) as f32
                        });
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
        observer.check()?;
        if let Some((&row, column)) =
            rows.iter().zip(&outcomes).find_map(|(row, outcome)| Some((row, outcome.1?)))
        {
            return Err(Error::TooLarge { row, column });
        }
        let lengths = outcomes.iter().map(|outcome| outcome.0).collect();
        Ok(Prepared { preprocessing: self, matrix, rows, wild: Vec::new(), lengths })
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

    /// All steps but the unit. Returns the length that the row was divided by.
    fn transform(&self, row: &mut [f64]) -> f64 {
        vectorized(
            #[inline(always)]
            || self.transform_inlined(row),
        )
    }

    #[inline(always)]
    fn transform_inlined(&self, row: &mut [f64]) -> f64 {
        for ((value, fill), (center, spread)) in
            row.iter_mut().zip(&self.fill).zip(self.center.iter().zip(&self.spread))
        {
            *value = (if value.is_nan() { *fill } else { *value } - center) / spread;
        }
        let (largest, mut length) = (if self.unit_length { reach(row) } else { 0.0 }, 1.0);
        if largest > 0.0 {
            length = largest
                * row.iter().map(|value| (value / largest) * (value / largest)).sum::<f64>().sqrt();
            row.iter_mut().for_each(|value| *value /= length);
        }
        row.iter_mut().zip(&self.origin).for_each(|(value, origin)| *value -= origin);
        length
    }

    fn transformed(&self, values: &Values, row: usize) -> Vec<f64> {
        let mut cells = vec![0.0; values.columns()];
        values.read_row(row, &mut cells);
        self.transform(&mut cells);
        cells
    }

    fn find_origin(&self, values: &Values) -> Vec<f64> {
        let rows = (0..values.rows()).step_by(values.rows().div_ceil(SAMPLE_ROWS));
        let sample: Vec<Vec<f64>> = rows.map(|row| self.transformed(values, row)).collect();
        let origin = |column: usize| {
            let mut cells: Vec<f64> = sample.iter().map(|row| row[column]).collect();
            cells.sort_unstable_by(f64::total_cmp);
            let (median, tail) = (cells[cells.len() / 2], cells.len() / 10);
            if median.abs() > 16.0 * (cells[cells.len() - 1 - tail] - cells[tail]) {
                median
            } else {
                0.0
            }
        };
        (0..values.columns()).map(origin).collect()
    }

    fn find_unit(&self, values: &Values, wild: &[usize], observer: &dyn Observer) -> Result<f64> {
        // Rows of length 1 cannot be too large, so one that is large enough settles it.
        if self.unit_length && COMFORTABLE.contains(&reach(&self.transformed(values, 0))) {
            return Ok(1.0);
        }
        let reaches = observer.map_blocks(values.rows(), 1024, |block| {
            block
                .filter(|row| wild.binary_search(row).is_err())
                .map(|row| reach(&self.transformed(values, row)))
                .fold(0.0, f64::max)
        })?;
        let reach = reach(&reaches);
        Ok(if reach == 0.0 || COMFORTABLE.contains(&reach) {
            1.0
        } else {
            libm::ldexp(1.0, libm::frexp(reach).1)
        })
    }
}

/// The bits of a magnitude rise with it, and whole numbers vectorise.
#[inline(always)]
fn reach(values: &[f64]) -> f64 {
    f64::from_bits(
        values
            .iter()
            .map(|value| if value.is_nan() { 0 } else { value.abs().to_bits() })
            .max()
            .unwrap_or(0),
    )
}

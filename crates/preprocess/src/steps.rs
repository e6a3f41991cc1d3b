use std::ops::Range;

use numeric::kernels::vectorized;
use numeric::{Observer, Result};

use crate::narrowing::rounded;
use crate::{Moments, Scale, Values, wild_rows};

/// The rows that a column's bulk is judged by.
const SAMPLE_ROWS: usize = 255;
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
    /// Whether values are rounded to `f32` first, if they lose nothing by it.
    #[doc(hidden)]
    pub narrows: bool,
    /// The runs of columns that each mark the categories of one column.
    #[doc(hidden)]
    pub categories: Vec<Range<usize>>,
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
    /// Whether values are rounded to `f32` before all of these steps. It is so in a model whose
    /// rows lost nothing by it.
    pub narrows: bool,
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
        let PrepareParams { scale, unit_length, keep_origin, .. } = *params;
        let (mut center, spread) = scale.transforms(moments, &params.categories);
        // A shift changes no distance, and would fill the matrix.
        let is_sparse = values.sparse().is_some();
        if is_sparse && !unit_length && !keep_origin {
            center.fill(0.0);
        }
        let (fill, origin) = (moments.means.clone(), vec![0.0; values.columns()]);
        let (clamps, narrows) = (!wild.is_empty(), params.narrows);
        let mut steps =
            Self { fill, center, spread, unit_length, origin, unit: 1.0, clamps, narrows };
        if !keep_origin && !is_sparse {
            steps.origin = steps.find_origin(values);
        }
        steps.unit = steps.find_unit(values, wild, observer)?;
        Ok(steps)
    }

    /// All steps but the unit. Returns the length that the row was divided by.
    pub(crate) fn transform(&self, row: &mut [f64]) -> f64 {
        vectorized(
            #[inline(always)]
            || self.transform_inlined(row),
        )
    }

    #[inline(always)]
    fn transform_inlined(&self, row: &mut [f64]) -> f64 {
        if self.narrows {
            row.iter_mut().for_each(|value| *value = rounded(*value));
        }
        for ((value, fill), (center, spread)) in
            row.iter_mut().zip(&self.fill).zip(self.center.iter().zip(&self.spread))
        {
            *value = (if value.is_nan() { *fill } else { *value } - center) / spread;
        }
        let length = if self.unit_length { to_unit_length(row) } else { 1.0 };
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

/// Returns what the row was divided by.
#[inline(always)]
pub(crate) fn to_unit_length(row: &mut [f64]) -> f64 {
    let largest = reach(row);
    if largest == 0.0 {
        return 1.0;
    }
    let length =
        largest * row.iter().map(|value| (value / largest) * (value / largest)).sum::<f64>().sqrt();
    row.iter_mut().for_each(|value| *value /= length);
    length
}

/// The bits of a magnitude rise with it, and whole numbers vectorise.
#[inline(always)]
pub(crate) fn reach(values: &[f64]) -> f64 {
    f64::from_bits(
        values
            .iter()
            .map(|value| if value.is_nan() { 0 } else { value.abs().to_bits() })
            .max()
            .unwrap_or(0),
    )
}

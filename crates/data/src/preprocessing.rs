//! From a file's values to `f32` rows that keep their distances, in a way that a model can store.

use numeric::{MAX_MAGNITUDE, Matrix, parallel};
use rayon::prelude::*;

use crate::error::quoted;
use crate::scaling::Moments;
use crate::values::Stored;
use crate::{Error, Note, Result, Scale, Source, Values};

/// The rows that a column's bulk is judged by.
const SAMPLE_ROWS: usize = 255;
/// Values keep their own scale if the largest lies in this range.
const COMFORTABLE: std::ops::RangeInclusive<f64> = 1e-4..=1e8;

/// What [`Source::prepare`] is to do.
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

    /// All steps but the unit. Returns the length that the row was divided by.
    fn transform(&self, row: &mut [f64]) -> f64 {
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

    fn find_unit(&self, values: &Values) -> f64 {
        let reaches = parallel::map_blocks(values.rows(), 1024, |block| {
            block.map(|row| reach(&self.transformed(values, row))).fold(0.0, f64::max)
        });
        let reach = reach(&reaches);
        if reach == 0.0 || COMFORTABLE.contains(&reach) {
            1.0
        } else {
            libm::ldexp(1.0, libm::frexp(reach).1)
        }
    }
}

fn reach(values: &[f64]) -> f64 {
    values
        .iter()
        .fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest })
}

impl Source {
    /// Fits the preprocessing to the given rows, which must rise, and applies it. The values are
    /// used up, since two copies may not fit in memory.
    pub fn prepare(&mut self, rows: Vec<usize>, params: &PrepareParams) -> Result<Prepared> {
        let PrepareParams { scale, unit_length, keep_origin } = *params;
        let values = self.take_rows(&rows)?;
        let moments = Moments::of(&values);
        if let Some(column) = moments.means.iter().position(|mean| mean.is_nan()) {
            let problem =
                format!("column {} has no value in any row", quoted(&self.columns[column]));
            return Err(Error::new(&self.path, problem, "leave it out of `columns`"));
        }
        if scale != Scale::Standard && !self.are_pixels {
            self.notes.extend(self.drowning(&moments.deviations));
        }
        let (center, spread) = scale.transforms(&moments);
        let origin = vec![0.0; values.columns()];
        let mut steps =
            Preprocessing { fill: moments.means, center, spread, unit_length, origin, unit: 1.0 };
        if !keep_origin {
            steps.origin = steps.find_origin(&values);
        }
        steps.unit = steps.find_unit(&values);
        self.narrow(values, rows, steps)
    }

    /// Like [`prepare`](Self::prepare), with steps that were fitted on other rows.
    pub fn prepare_like(&mut self, rows: Vec<usize>, steps: Preprocessing) -> Result<Prepared> {
        if !steps.is_valid() || steps.fill.len() != self.columns.len() {
            let problem = format!(
                "it has {} columns of values, but the model has {}",
                self.columns.len(),
                steps.fill.len()
            );
            return Err(Error::new(
                &self.path,
                problem,
                "give the columns that the model was fitted on",
            ));
        }
        let values = self.take_rows(&rows)?;
        self.narrow(values, rows, steps)
    }

    fn take_rows(&mut self, rows: &[usize]) -> Result<Values> {
        if !rows.is_sorted_by(|a, b| a < b)
            || rows.last().is_some_and(|&last| last >= self.values.rows())
        {
            return Err(Error::new(
                &self.path,
                "the rows to prepare do not rise, or are not there",
                "prepare a source once",
            ));
        }
        if rows.is_empty() {
            return Err(Error::new(
                &self.path,
                "no row has all its values",
                "set `missing` to mean, or choose fewer `columns`",
            ));
        }
        Ok(std::mem::replace(&mut self.values, Matrix::<f32>::zeros(0, 0).into()).keep_rows(rows))
    }

    fn narrow(&self, values: Values, rows: Vec<usize>, steps: Preprocessing) -> Result<Prepared> {
        let (columns, mut lengths) = (values.columns(), vec![0.0; rows.len()]);
        let (wide, mut matrix) = match values.0 {
            Stored::Narrow(matrix) => (None, matrix),
            Stored::Wide(wide) => (Some(wide), Matrix::zeros(rows.len(), columns)),
        };
        let narrow_row =
            |cells: &mut Vec<f64>, (index, (out, length)): (usize, (&mut [f32], &mut f64))| {
                match &wide {
                    Some(wide) => cells.copy_from_slice(wide.row(index)),
                    None => {
                        cells.iter_mut().zip(&*out).for_each(|(cell, &value)| *cell = value.into())
                    }
                }
                *length = steps.transform(cells);
                out.iter_mut()
                    .zip(&*cells)
                    .for_each(|(out, cell)| *out = (cell / steps.unit) as f32);
                let column =
                    out.iter().position(|value| value.is_nan() || value.abs() > MAX_MAGNITUDE);
                column.map(|column| (rows[index], column))
            };
        let each_row = matrix.values_mut().par_chunks_mut(columns).zip(&mut lengths).enumerate();
        if let Some(cell) =
            each_row.map_init(|| vec![0.0; columns], narrow_row).flatten_iter().min()
        {
            let what = "is over 1e7 times as far out as any value that the model was fitted on";
            return Err(self.cell_error(cell, what, "check its unit"));
        }
        Ok(Prepared { preprocessing: steps, matrix, rows, lengths })
    }

    /// A warning if one column's spread decides nearly every distance, or dwarfs most columns'.
    fn drowning(&self, deviations: &[f64]) -> Option<Note> {
        let widest =
            (0..deviations.len()).max_by(|&a, &b| deviations[a].total_cmp(&deviations[b]))?;
        let mut ratios: Vec<f64> = deviations
            .iter()
            .map(|other| other / deviations[widest])
            .filter(|&ratio| ratio > 1e-13)
            .collect();
        ratios.sort_by(f64::total_cmp);
        let share = 1.0 / ratios.iter().map(|ratio| ratio * ratio).sum::<f64>();
        let drowns = match ratios.len() {
            0 | 1 => false,
            2 => share > 0.99,
            count => share > 0.95 || share > 0.3 && ratios[count / 2] < 0.01,
        };
        drowns.then(|| {
            let text = format!(
                "column {} has {:.1}% of all variance, so its scale drowns the other columns",
                quoted(&self.columns[widest]),
                100.0 * share
            );
            Note::warning(text, "if the columns have different units, set `scale` to standard")
        })
    }
}

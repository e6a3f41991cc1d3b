//! The stage that looks at some values, and decides what is done to each column.

use std::borrow::Cow;

use numeric::kernels::vectorized;
use numeric::{Error, Observer, Result, Rng, Values, require};

use crate::narrowing::{narrowed, rounded, survive_narrowing};
use crate::profile::{Profile, each_column, sample};
use crate::ranges::{Ranges, makes_slices, shortened};
use crate::scaling::Moments;
use crate::wild::{Measure, find_wild, find_wild_by_entries};
use crate::{Components, Depth, Donors, Scale, Sort, Variable, agreement, donors};

/// The rows that a column's bulk is judged by.
const SAMPLE_ROWS: usize = 255;
/// Values keep their own scale if the largest lies in this range.
const COMFORTABLE: std::ops::RangeInclusive<f64> = 1e-4..=1e8;

/// Which steps are to be fitted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RecipeParams {
    /// Default none.
    pub scale: Scale,
    /// Whether rows are then scaled to length 1, for the cosine metric. Default false.
    pub unit_length: bool,
    /// Whether nothing more may be subtracted, as work on angles needs. Default false.
    pub keep_origin: bool,
    /// Whether values are rounded to `f32` first, if they lose nothing by it. Default false.
    pub narrows: bool,
    /// What the columns stand for. By default each is a number.
    pub variables: Vec<Variable>,
    /// Columns that may have no value at all. Default none.
    pub unused: Vec<usize>,
    /// Whether categories count only as far as other variables bear them out. Default false.
    pub weighs: bool,
    /// Whether a missing value is taken from similar rows, if the columns are few. Default false.
    pub fills_from_rows: bool,
}

impl RecipeParams {
    /// The rows that lie too far from all others to be learnt from, in rising order.
    pub fn wild_rows(&self, values: &Values, observer: &dyn Observer) -> Result<Vec<usize>> {
        let measure = match self.scale {
            Scale::Standard | Scale::Range => Measure::Spreads,
            Scale::None if self.unit_length => Measure::Angle,
            _ => Measure::Distance,
        };
        if let Some(matrix) = values.sparse().filter(|_| measure != Measure::Spreads) {
            return find_wild_by_entries(matrix, measure, observer);
        }
        let read = |row: usize, out: &mut [f64]| values.read_row(row, out);
        find_wild([values.rows(), values.columns()], &read, (measure, 0), observer)
    }
}

/// What was noticed in the values that a recipe was fitted to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The [wild rows](RecipeParams::wild_rows), which had no part in it.
    pub wild: Vec<usize>,
    /// A column that drowns the others and is left so, with its share of all variance.
    pub dominant: Option<(usize, f64)>,
    /// Each variable's weight, up to 1; empty where nothing was weighed.
    pub weights: Vec<f64>,
}

/// The steps from a value as read to a value as used, in the order of the fields and in `f64`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// Each column's mean, which stands in for a missing value that the `donors` do not give.
    pub fill: Vec<f64>,
    /// Where a column's knee is above 0, a value becomes asinh(value / knee). Empty if none is.
    pub knees: Vec<f64>,
    /// Subtracted from each column.
    pub center: Vec<f64>,
    /// Each column is divided by this.
    pub spread: Vec<f64>,
    /// Some rows after the steps so far. A missing value is the median of the five nearest.
    pub donors: Donors,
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
    /// Set for counts, which are evened out in place of all these steps.
    pub depth: Option<Depth>,
    /// Set if the methods get the rows' principal components, as they do of counts and of batches.
    pub components: Option<Components>,
}

impl Recipe {
    /// Steps that leave so many columns as they are.
    pub fn unchanging(columns: usize) -> Self {
        let zeros = || vec![0.0; columns];
        let (fill, center, origin, spread) = (zeros(), zeros(), zeros(), vec![1.0; columns]);
        Self { fill, center, origin, spread, unit: 1.0, ..Self::default() }
    }

    /// The columns that the methods get.
    pub fn width(&self) -> usize {
        self.components.as_ref().and_then(Components::width).unwrap_or(self.fill.len())
    }

    /// Whether the parts fit one another, as they may not in a stored file.
    pub fn is_valid(&self) -> bool {
        let parts = [&self.fill, &self.center, &self.spread, &self.origin];
        parts
            .iter()
            .all(|part| part.len() == self.fill.len() && part.iter().all(|value| value.is_finite()))
            && self.depth.as_ref().is_none_or(|own| own.fits(self.fill.len()))
            && self.components.as_ref().is_none_or(|own| own.fits(self.fill.len()))
            && self.donors.0.len().is_multiple_of(self.fill.len())
            && self.donors.0.iter().all(|value| !value.is_infinite())
            && [0, self.fill.len()].contains(&self.knees.len())
            && self.knees.iter().all(|&knee| knee >= 0.0 && knee.is_finite())
            && self.spread.iter().chain([&self.unit]).all(|&value| value > 0.0 && value.is_finite())
    }

    /// Fits the steps to one or more rows. `values` are replaced by their `f32` form if that is the first
    /// step. A column with no value gives [`Error::NotFinite`].
    pub fn new(
        values: &mut Cow<'_, Values>,
        params: &RecipeParams,
        observer: &dyn Observer,
    ) -> Result<(Self, Findings)> {
        let RecipeParams { scale, unit_length, keep_origin, .. } = *params;
        let numbers =
            Variable::numbers(if params.variables.is_empty() { values.columns() } else { 0 });
        let variables = if params.variables.is_empty() { &numbers } else { &params.variables };
        let named = variables.iter().flat_map(|own| &own.columns).chain(&params.unused);
        let fit = named.max() < Some(&values.columns())
            && variables.iter().all(|own| !own.columns.is_empty());
        require(fit, "variables", "some of the columns", "not")?;
        let narrows = params.narrows && survive_narrowing(values);
        if narrows && values.precision() == 8 {
            *values = Cow::Owned(narrowed(values));
        }
        let (values, wild) = (&**values, params.wild_rows(values, observer)?);
        let mut moments = Moments::of(values, &wild, observer)?;
        for &column in &params.unused {
            (moments.means[column], moments.deviations[column]) = (0.0, 0.0);
        }
        // A column may have its only values in wild rows.
        if moments.means.iter().any(|mean| mean.is_nan()) {
            let all = Moments::of(values, &[], observer)?;
            if let Some(column) = (0..values.columns())
                .find(|&own| all.means[own].is_nan() && moments.means[own].is_nan())
            {
                return Err(Error::NotFinite { row: 0, column });
            }
            for (column, mean) in moments.means.iter_mut().enumerate().filter(|own| own.1.is_nan())
            {
                (*mean, moments.deviations[column]) = (all.means[column], all.deviations[column]);
            }
        }
        let weighs = params.weighs
            && (scale == Scale::Range || variables.iter().any(|own| own.sort == Sort::Categories));
        let sample =
            if weighs || scale == Scale::Range { sample(values, &wild) } else { Vec::new() };
        let profiles = Profile::of_each(&sample);
        let Ranges { mut knees, centers: mut center, spreads: mut spread } =
            scale.steps(&moments, variables, &profiles);
        if knees.iter().all(|&knee| knee == 0.0) {
            knees.clear();
        }
        let is_weighed = |own: &Variable| {
            weighs
                && (scale == Scale::Range || own.sort == Sort::Categories)
                && makes_slices(own, &profiles)
        };
        let mut weights = if variables.iter().any(is_weighed) {
            agreement::weights(variables, &sample, &profiles)
        } else {
            Vec::new()
        };
        // The other numbers share one weight, since a lone column with a gap is a finding too.
        let of_others =
            variables.iter().zip(&weights).filter(|own| !is_weighed(own.0)).map(|own| *own.1);
        let shared = if scale == Scale::Range { of_others.fold(0.0, f64::max) } else { 1.0 };
        for (variable, weight) in variables.iter().zip(&mut weights) {
            *weight = if is_weighed(variable) { *weight } else { shared };
            variable.columns.iter().for_each(|&column| spread[column] /= *weight);
        }
        observer.check()?;
        // A shift changes no distance, and would fill the matrix.
        let is_sparse = values.sparse().is_some();
        if is_sparse && !unit_length && !keep_origin {
            center.fill(0.0);
        }
        let (fill, origin, donors) =
            (moments.means.clone(), vec![0.0; values.columns()], Donors::default());
        let clamps = !wild.is_empty();
        let mut steps = Self {
            fill,
            knees,
            center,
            spread,
            donors,
            unit_length,
            origin,
            unit: 1.0,
            clamps,
            narrows,
            ..Self::default()
        };
        if params.fills_from_rows && values.columns() <= donors::MAX_COLUMNS {
            steps.donors = Donors(steps.find_donors(values, &wild));
        }
        if !keep_origin && !is_sparse {
            steps.origin = steps.find_origin(values);
        }
        steps.unit = steps.find_unit(values, &wild, observer)?;
        let dominant = moments.dominant().filter(|_| matches!(scale, Scale::None | Scale::Center));
        Ok((steps, Findings { wild, dominant, weights }))
    }

    /// Whether a zero stays zero, and so a sparse matrix sparse.
    pub fn keeps_zeros(&self) -> bool {
        self.center.iter().chain(&self.origin).all(|&shift| shift == 0.0)
    }

    #[inline]
    pub(crate) fn knee(&self, column: usize) -> f64 {
        self.knees.get(column).copied().unwrap_or(0.0)
    }

    /// All steps but the unit. Returns the length that the row was divided by.
    pub(crate) fn transform(&self, row: &mut [f64]) -> f64 {
        vectorized(
            #[inline(always)]
            || self.transform_inlined(row),
        )
    }

    /// Like [`transform`](Self::transform), with the same bits, for steps that keep zeros.
    pub(crate) fn transform_entries(&self, columns: &[u32], values: &[f32]) -> (Vec<f64>, f64) {
        let scaled = |(&column, &value): (&u32, &f32)| {
            let value = if value.is_nan() { self.fill[column as usize] } else { value.into() };
            shortened(value, self.knee(column as usize)) / self.spread[column as usize]
        };
        let mut cells = Vec::from_iter(columns.iter().zip(values).map(scaled));
        let length = if self.unit_length { to_unit_length(&mut cells) } else { 1.0 };
        (cells, length)
    }

    #[inline(always)]
    fn transform_inlined(&self, row: &mut [f64]) -> f64 {
        if self.narrows {
            row.iter_mut().for_each(|value| *value = rounded(*value));
        }
        self.scale(row);
        if row.iter().map(|value| u64::from(value.is_nan())).sum::<u64>() > 0 {
            self.fill_in(row);
        }
        let length = if self.unit_length { to_unit_length(row) } else { 1.0 };
        row.iter_mut().zip(&self.origin).for_each(|(value, origin)| *value -= origin);
        length
    }

    #[inline(always)]
    fn scale(&self, row: &mut [f64]) {
        row.iter_mut().zip(&self.knees).for_each(|(value, &knee)| *value = shortened(*value, knee));
        for (value, (center, spread)) in row.iter_mut().zip(self.center.iter().zip(&self.spread)) {
            *value = (*value - center) / spread;
        }
    }

    /// Of a scaled row.
    #[cold]
    fn fill_in(&self, row: &mut [f64]) {
        if !self.donors.0.is_empty() {
            donors::fill(row, &self.donors.0);
        }
        for (column, value) in row.iter_mut().enumerate().filter(|own| own.1.is_nan()) {
            *value = (shortened(self.fill[column], self.knee(column)) - self.center[column])
                / self.spread[column];
        }
    }

    fn find_donors(&self, values: &Values, wild: &[usize]) -> Vec<f64> {
        let rows = Rng::new(0).sample(values.rows(), donors::DONOR_ROWS);
        let scaled = |row: usize| {
            let mut cells = vec![0.0; values.columns()];
            values.read_row(row, &mut cells);
            self.scale(&mut cells);
            cells
        };
        rows.into_iter().filter(|row| wild.binary_search(row).is_err()).flat_map(scaled).collect()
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
        each_column(values.columns(), origin)
    }

    fn find_unit(&self, values: &Values, wild: &[usize], observer: &dyn Observer) -> Result<f64> {
        // Rows of length 1 cannot be too large, so one that is large enough settles it.
        if self.unit_length && COMFORTABLE.contains(&reach(&self.transformed(values, 0))) {
            return Ok(1.0);
        }
        // By range, a column's bulk is near 1, and a value that is not wild cannot be far beyond.
        if !self.knees.is_empty() {
            return Ok(1.0);
        }
        let keeps_zeros = self.keeps_zeros();
        let reach_of = |row: usize| match values.sparse().map(|matrix| matrix.row(row)) {
            Some((columns, values)) if keeps_zeros => {
                reach(&self.transform_entries(columns, values).0)
            }
            _ => reach(&self.transformed(values, row)),
        };
        let reaches = observer.map_blocks(values.rows(), 1024, |block| {
            block.filter(|row| wild.binary_search(row).is_err()).map(reach_of).fold(0.0, f64::max)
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
    // The squares are added in order, but only that need be done one by one.
    let square = |value: f64| (value / largest) * (value / largest);
    let ((groups, rest), mut sum) = (row.as_chunks::<8>(), 0.0);
    for group in groups {
        let mut squares = *group;
        squares.iter_mut().for_each(|value| *value = square(*value));
        std::hint::black_box(&squares).iter().for_each(|square| sum += square);
    }
    let length = largest * rest.iter().fold(sum, |sum, &value| sum + square(value)).sqrt();
    row.iter_mut().for_each(|value| *value /= length);
    length
}

/// The bits of a magnitude rise with it, and whole numbers vectorise.
#[inline(always)]
pub(crate) fn reach(values: &[f64]) -> f64 {
    // `max` takes NaN to 0.
    f64::from_bits(values.iter().map(|value| value.abs().max(0.0).to_bits()).fold(0, u64::max))
}

//! A source's values to rows that the methods take, with errors that name its lines and columns.

use std::borrow::Cow;

use numeric::{Matrix, Observer, Rows, Unobserved};
use preprocess::{Moments, PrepareParams, Prepared, Preprocessing, Scale, Values};

use crate::error::quoted;
use crate::{Error, Note, Result, Source, memory};

impl Source {
    /// Fits the preprocessing to the given rows, which must rise, and applies it. The values are
    /// used up, since two copies may not fit in memory.
    pub fn prepare(&mut self, rows: Vec<usize>, params: &PrepareParams) -> Result<Prepared> {
        self.check_rows(&self.values, &rows)?;
        let values = Cow::Owned(self.take_dense_values()?);
        let (prepared, note) = self.prepare_values(values, rows, params, &Unobserved)?;
        self.notes.extend(note);
        Ok(prepared)
    }

    /// Like [`prepare`](Self::prepare), with steps that were fitted on other rows.
    pub fn prepare_like(&mut self, rows: Vec<usize>, steps: Preprocessing) -> Result<Prepared> {
        self.check_steps(&steps)?;
        self.check_rows(&self.values, &rows)?;
        let values = Cow::Owned(self.take_dense_values()?);
        self.prepare_values_like(values, rows, steps, &Unobserved)
    }

    /// Puts each column's mean in the place of its missing values.
    #[doc(hidden)]
    pub fn fill_missing(&mut self) -> Result<()> {
        memory::require(8 * self.len * self.columns.len(), &self.path)?;
        let means =
            Moments::of(&self.values, &[], &Unobserved).map_err(|error| self.located(error))?.means;
        let filled = |row, column| {
            Some(self.values.get(row, column))
                .filter(|value| !value.is_nan())
                .unwrap_or(means[column])
        };
        self.values = Matrix::from_fn(self.len, means.len(), filled).into();
        Ok(())
    }

    /// A [`Prepared`] that a caller gets has its rows in its matrix.
    fn take_dense_values(&mut self) -> Result<Values> {
        let values = self.take_values();
        let Some(sparse) = values.sparse() else { return Ok(values) };
        memory::require(4 * sparse.rows() * sparse.columns(), &self.path)?;
        Ok(sparse.to_matrix().into())
    }

    #[doc(hidden)]
    pub fn take_values(&mut self) -> Values {
        std::mem::replace(&mut self.values, Matrix::<f32>::zeros(0, 0).into())
    }

    /// `values` are this source's, borrowed or taken. A note may warn of their scales.
    #[doc(hidden)]
    pub fn prepare_values(
        &self,
        values: Cow<'_, Values>,
        rows: Vec<usize>,
        params: &PrepareParams,
        observer: &dyn Observer,
    ) -> Result<(Prepared, Option<Note>)> {
        let (mut values, mut params) = (self.kept(values, &rows)?, params.clone());
        params.narrows = params.narrows && values.survive_narrowing();
        if params.narrows && values.precision() == 8 {
            values = Cow::Owned(values.narrowed());
        }
        params.categories = self.features.categories();
        let params = &params;
        let located = |error| self.located(error);
        let mut wild = params.wild_rows(&values, observer).map_err(located)?;
        let mut moments = Moments::of(&values, &wild, observer).map_err(located)?;
        // A column may have its only values in wild rows.
        if !wild.is_empty() && moments.means.iter().any(|mean| mean.is_nan()) {
            (wild, moments) = (Vec::new(), Moments::of(&values, &[], observer).map_err(located)?);
        }
        if let Some(column) = moments.means.iter().position(|mean| mean.is_nan()) {
            let problem =
                format!("column {} has no value in any row", quoted(&self.columns[column]));
            let error = Error::new(&self.path, problem, "leave it out of `columns`");
            return Err(error.in_column(&self.columns[column]));
        }
        let as_they_are = params.scale != Scale::Standard && !self.are_pixels;
        let note = as_they_are.then(|| self.drowning(&moments.deviations)).flatten();
        let steps =
            Preprocessing::fit(&values, &wild, &moments, params, observer).map_err(located)?;
        self.check_filling(&values, &steps)?;
        let mut prepared = steps.apply(values, rows, false, observer).map_err(located)?;
        prepared.wild = wild;
        Ok((prepared, note))
    }

    #[doc(hidden)]
    pub fn prepare_values_like(
        &self,
        values: Cow<'_, Values>,
        rows: Vec<usize>,
        steps: Preprocessing,
        observer: &dyn Observer,
    ) -> Result<Prepared> {
        self.check_steps(&steps)?;
        self.check_filling(&values, &steps)?;
        steps
            .apply(self.kept(values, &rows)?, rows, true, observer)
            .map_err(|error| self.located(error))
    }

    /// Refuses steps that would make a sparse matrix dense, where there is no room for that.
    fn check_filling(&self, values: &Values, steps: &Preprocessing) -> Result<()> {
        let is_filled = values.sparse().is_some() && !steps.keeps_zeros();
        let bytes = if is_filled { 4 * values.rows() * values.columns() } else { 0 };
        memory::require(bytes, &self.path).map_err(|mut error| {
            error.problem = format!("centring would make it dense, and {}", error.problem);
            error.with_remedy("leave out `scale`, or use the atlas under the Euclidean metric")
        })
    }

    fn check_steps(&self, steps: &Preprocessing) -> Result<()> {
        if steps.is_valid() && steps.fill.len() == self.columns.len() {
            return Ok(());
        }
        let (own, fitted) = (self.columns.len(), steps.fill.len());
        let problem = format!("it has {own} columns of values, but the model has {fitted}");
        let is_one_row = own == 1 && self.len == fitted;
        let remedy = if is_one_row {
            "if it is one vector, save it as a row"
        } else {
            "give the columns that the model was fitted on"
        };
        Err(Error::new(&self.path, problem, remedy))
    }

    fn check_rows(&self, values: &Values, rows: &[usize]) -> Result<()> {
        let refuse = |problem, remedy| Err(Error::new(&self.path, problem, remedy));
        match rows.last() {
            // One part of many may lose all its rows.
            None if self.first_row > 0 || !self.is_last => Ok(()),
            None => refuse(
                "no row has all its values",
                "set `missing` to mean, or choose fewer `columns`",
            ),
            Some(&last) if last >= values.rows() || !rows.is_sorted_by(|a, b| a < b) => {
                refuse("the rows to prepare do not rise, or are not there", "prepare a source once")
            }
            Some(_) => Ok(()),
        }
    }

    /// The values of `rows`, if there is memory to prepare them.
    fn kept<'a>(&self, values: Cow<'a, Values>, rows: &[usize]) -> Result<Cow<'a, Values>> {
        self.check_rows(&values, rows)?;
        let (is_whole, is_owned) = (rows.len() == values.rows(), matches!(values, Cow::Owned(_)));
        let copied = if is_whole || is_owned { 0 } else { values.precision() };
        let narrowed = if values.precision() == 4 && (is_owned || !is_whole) { 0 } else { 4 };
        let bytes = match values.sparse() {
            Some(sparse) => 8 * sparse.entries() * usize::from(!is_owned),
            None => values.rows() * values.columns() * (copied + narrowed),
        };
        memory::require(32 * values.rows() + bytes, &self.path)?;
        Ok(if is_whole { values } else { Cow::Owned(values.into_owned().keep_rows(rows)) })
    }

    fn located(&self, error: numeric::Error) -> Error {
        let numeric::Error::TooLarge { row, column } = error else {
            return Error::of_method(&self.path, &error);
        };
        let what = "is over 1e7 times as far out as any value that the model was fitted on";
        self.cell_error((row, column), what, "check its unit")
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

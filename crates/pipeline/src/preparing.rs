//! From a data set to rows that the methods can take, with errors that name its lines and columns.

use std::borrow::Cow;

use data::Source;
use numeric::{ErrorKind, Metric, Observer, Stage, Values};
use preprocess::{Prepared, Recipe, RecipeParams, Scale};

use crate::notes::Notes;
use crate::schema::Schema;
use crate::settings::{check_unchanged, name_of};
use crate::wording::{counted, listed, shortened};
use crate::{Dataset, Error, Loan, Method, Missing, Model, Result, Settings};

/// A data set with its prepared rows.
pub(crate) struct Ready<'a> {
    pub(crate) data: &'a Dataset,
    pub(crate) prepared: Prepared,
    /// The data set's row and the column of each value that was filled in.
    pub(crate) filled: Vec<(usize, usize)>,
}

impl Settings {
    /// The rows as the papers' methods take them. Beyond what `missing`, `scale` and `metric` ask, they are
    /// at most divided by the recipe's `unit`.
    pub fn prepare<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        observer: &dyn Observer,
    ) -> Result<Prepared> {
        let mut params =
            recipe_params(self.metric.unwrap_or_default(), self.scale.unwrap_or_default());
        (params.keep_origin, params.narrows) = (true, false);
        Ok(self.prepare_by(data.into(), params, &mut Notes::new(observer))?.prepared)
    }

    /// Fits the recipe that the method needs.
    pub(crate) fn prepare_for_method<'a>(
        &self,
        data: Loan<'a>,
        notes: &mut Notes<'_>,
    ) -> Result<(Ready<'a>, Schema)> {
        let (is_elmvis, scale) = (self.method == Method::Elmvis, self.scale.unwrap_or_default());
        let is_angular = is_elmvis || data.data().embedded.is_some();
        let metric =
            self.metric.unwrap_or(if is_angular { Metric::Cosine } else { Metric::Euclidean });
        // ELMVIS has no constant term, so the squared error needs centred columns.
        let needs_centring = is_elmvis && metric != Metric::Cosine && scale == Scale::None;
        let mut params = recipe_params(metric, if needs_centring { Scale::Center } else { scale });
        params.keep_origin = is_elmvis;
        let schema = Schema::new(data.data(), metric, scale);
        Ok((self.prepare_by(data, params, notes)?, schema))
    }

    fn prepare_by<'a>(
        &self,
        data: Loan<'a>,
        mut params: RecipeParams,
        notes: &mut Notes<'_>,
    ) -> Result<Ready<'a>> {
        let (source, observer) = (&data.data().source, notes.observer);
        let rows = usable_rows(source, self.missing, notes)?;
        let filled = filled_cells(data.data(), source, self.missing);
        let (data, values) = data.split();
        let source = &data.source;
        params.categories = source.features.categories();
        let (prepared, dominant) = observer.during(Stage::Preparing, || -> Result<_> {
            let mut values = kept(source, values, &rows)?;
            let (recipe, found) = Recipe::new(&mut values, &params, observer)
                .map_err(|error| located(source, error))?;
            Ok((
                take_steps(source, recipe, (values, rows), Some(found.wild), observer)?,
                found.dominant,
            ))
        })?;
        if let Some((column, share)) = dominant.filter(|_| !source.are_pixels) {
            let (name, percent) = (shortened(&source.columns[column], 40), 100.0 * share);
            notes.warn(
                format_args!("column {name:?} has {percent:.1}% of all variance, so its scale drowns the other columns"),
                "if the columns have different units, set `scale` to standard",
            );
        }
        Ok(Ready { data, prepared, filled })
    }
}

fn recipe_params(metric: Metric, scale: Scale) -> RecipeParams {
    let mut params = RecipeParams::default();
    (params.scale, params.unit_length, params.narrows) = (scale, metric == Metric::Cosine, true);
    params
}

impl Model {
    /// Checks that the settings agree with the model, as applying it does.
    pub fn check_applicable(&self, settings: &Settings) -> Result<()> {
        check_unchanged("metric", settings.metric, self.schema.metric, name_of)?;
        check_unchanged("scale", settings.scale, self.schema.scale, name_of)
    }

    /// Prepares new rows as the fitted ones were. If they are to be `learnt` from, the wild ones are sought.
    pub(crate) fn prepare<'a>(
        &self,
        data: Loan<'a>,
        settings: &Settings,
        learnt: bool,
        notes: &mut Notes<'_>,
    ) -> Result<Ready<'a>> {
        let (schema, observer) = (&self.schema, notes.observer);
        self.check_applicable(settings)?;
        self.check_embedded(data.data())?;
        let rearranged = self.with_own_columns(data.data())?;
        let source = rearranged.as_ref().unwrap_or(&data.data().source);
        let rows = usable_rows(source, settings.missing, notes)?;
        self.check_width(source)?;
        let filled = filled_cells(data.data(), source, settings.missing);
        let (data, values) = data.split();
        let (source, values) = match &rearranged {
            Some(source) => (source, Cow::Borrowed(&source.values)),
            None => (&data.source, values),
        };
        let prepared = observer.during(Stage::Preparing, || -> Result<_> {
            let (values, params) =
                (kept(source, values, &rows)?, recipe_params(schema.metric, schema.scale));
            let wild = learnt.then(|| params.wild_rows(&values, observer)).transpose()?;
            let mut prepared =
                take_steps(source, self.recipe.clone(), (values, rows), None, observer)?;
            prepared.wild = wild.unwrap_or_default();
            Ok(prepared)
        })?;
        if schema.has_header
            && source.columns != schema.columns
            && (!source.has_header || !schema.has_unique_names())
        {
            let text = format!(
                "columns are matched by position, not by name; they must be {}",
                listed(&schema.columns)
            );
            notes.warn(text, "");
        }
        let number =
            |name: &String| name.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok();
        let numbers: Option<Vec<u64>> = source.columns.iter().map(number).collect();
        if source.has_header
            && !schema.has_header
            && numbers.is_some_and(|numbers| !numbers.is_sorted())
        {
            let text = format!(
                "columns are matched by position, though their numbers do not rise: {}",
                listed(&source.columns)
            );
            notes.warn(text, "list them in the model's order in `columns`");
        }
        Ok(Ready { data, prepared, filled })
    }

    fn check_width(&self, source: &Source) -> Result<()> {
        let (own, fitted) = (source.columns.len(), self.columns().len());
        let remedy = match own {
            _ if own == fitted => return Ok(()),
            1 if source.rows() == fitted => "if it is one vector, save it as a row",
            _ => "give the columns that the model was fitted on",
        };
        let problem = format!("it has {own} columns of values, but the model has {fitted}");
        Err(Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy))
    }

    fn check_embedded(&self, data: &Dataset) -> Result<()> {
        let (found, wanted) = (data.columns().len(), self.columns().len());
        match (self.embedder(), &data.embedded) {
            (Some(own), Some(new)) => own.check_same(&new.embedder),
            (Some(own), None) if found != wanted => {
                let (what, remedy) = match own.columns.is_empty() {
                    true => (
                        "pictures",
                        "give a folder of pictures, or a table with that folder in `images`",
                    ),
                    false => ("texts", "give a table of texts, or their vectors"),
                };
                let problem = format!(
                    "it has {} of values, but the model was fitted on {what}, as vectors of {wanted}",
                    counted(found, "column")
                );
                Err(Error::of_file(ErrorKind::BadInput, &data.source.path, problem, remedy))
            }
            _ => Ok(()),
        }
    }

    /// The model's columns in its order, from data that was not read [like](crate::Reading::like) it.
    fn with_own_columns(&self, data: &Dataset) -> Result<Option<Source>> {
        let (schema, source) = (&self.schema, &data.source);
        let by_name = schema.has_header && source.has_header && schema.has_unique_names();
        let by_number = schema.selected && !schema.has_header && !source.has_header;
        if !schema.features.categories().is_empty() && source.columns != schema.columns {
            let problem = "its categories were not read as the model's";
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                problem,
                "read it like the model, and leave out `columns`",
            ));
        }
        let is_chosen = data.options.columns.is_some() || data.options.expected_columns.is_some();
        if is_chosen
            || source.columns == schema.columns
            || source.values.rows() == 0
            || !(by_name || by_number && source.columns.len() != schema.columns.len())
        {
            return Ok(None);
        }
        Ok(Some(
            source.with_columns(
                &schema.columns,
                "give it each column that the model was fitted on",
            )?,
        ))
    }
}

fn usable_rows(source: &Source, missing: Missing, notes: &mut Notes<'_>) -> Result<Vec<usize>> {
    if source.values.rows() != source.rows() {
        let remedy = "read it again, or pass it by reference";
        return Err(Error::of_file(
            ErrorKind::BadInput,
            &source.path,
            "its values are spent",
            remedy,
        ));
    }
    let (readable, complete) = (source.readable_rows(), source.complete_rows());
    if readable.len() == complete.len() {
        return Ok(complete);
    }
    let incomplete = readable.iter().filter(|row| complete.binary_search(row).is_err());
    let (count, ids) = (
        counted(readable.len() - complete.len(), "row"),
        listed(incomplete.map(|&row| source.id(row))),
    );
    match missing {
        Missing::Error => {
            source.require_complete("fill it in, or set `missing` to drop or mean")?
        }
        Missing::Drop => {
            notes.warn(format_args!("dropped {count} with missing values, by id: {ids}"), "")
        }
        Missing::Mean => notes.warn(
            format_args!("filled missing values with column means in {count}, by id: {ids}"),
            "",
        ),
    }
    Ok(if missing == Missing::Mean { readable } else { complete })
}

/// The row and column of each value that will be filled in, by row.
fn filled_cells(data: &Dataset, source: &Source, missing: Missing) -> Vec<(usize, usize)> {
    // An embedding's axes are never shown.
    if missing != Missing::Mean
        || source.features.lone_vector().is_some()
        || data.embedded.is_some()
    {
        return Vec::new();
    }
    let values = &source.values;
    let rest_of_row = |(row, first)| (first..values.columns()).map(move |column| (row, column));
    let cells = values.find(f64::is_nan).into_iter().flat_map(rest_of_row);
    cells.filter(|&(row, column)| values.get(row, column).is_nan()).collect()
}

/// The values of `rows`, if there is memory to prepare them.
fn kept<'a>(source: &Source, values: Cow<'a, Values>, rows: &[usize]) -> Result<Cow<'a, Values>> {
    // One part of many may lose all its rows.
    if rows.is_empty() && source.first_row == 0 && source.is_last {
        let remedy = "set `missing` to mean, or choose fewer `columns`";
        return Err(Error::of_file(
            ErrorKind::BadInput,
            &source.path,
            "no row has all its values",
            remedy,
        ));
    }
    let (is_whole, is_owned) = (rows.len() == values.rows(), matches!(values, Cow::Owned(_)));
    let copied = if is_whole || is_owned { 0 } else { values.precision() };
    let narrowed = if values.precision() == 4 && (is_owned || !is_whole) { 0 } else { 4 };
    let bytes = match values.sparse() {
        Some(sparse) => 8 * sparse.entries() * usize::from(!is_owned),
        None => values.rows() * values.columns() * (copied + narrowed),
    };
    data::memory::require(32 * values.rows() + bytes, &source.path)?;
    Ok(if is_whole { values } else { Cow::Owned(values.into_owned().keep_rows(rows)) })
}

/// Refuses steps that would make a sparse matrix dense, where there is no room for that.
fn take_steps(
    source: &Source,
    recipe: Recipe,
    (values, rows): (Cow<'_, Values>, Vec<usize>),
    wild: Option<Vec<usize>>,
    observer: &dyn Observer,
) -> Result<Prepared> {
    if values.sparse().is_some() && !recipe.keeps_zeros() {
        data::memory::require(4 * values.rows() * values.columns(), &source.path).map_err(
            |mut error| {
                error.problem = format!("centring would make it dense, and {}", error.problem);
                error.remedy =
                    "leave out `scale`, or use the atlas under the Euclidean metric".into();
                error
            },
        )?;
    }
    Prepared::new(recipe, values, rows, wild, observer).map_err(|error| located(source, error))
}

fn located(source: &Source, error: numeric::Error) -> Error {
    match error {
        numeric::Error::TooLarge { row, column } => {
            let what = "is over 1e7 times as far out as any value that the model was fitted on";
            source.cell_error((row, column), what, "check its unit").into()
        }
        numeric::Error::NotFinite { column, .. } => source
            .column_error(column, "has no value in any row", "leave it out of `columns`")
            .into(),
        other => Error::from(other).in_file(&source.path),
    }
}

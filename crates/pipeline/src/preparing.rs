//! From a data set to rows that the methods can take.

use std::borrow::Cow;

use data::{PrepareParams, Prepared, Scale, Source};
use numeric::{ErrorKind, Metric, Stage};

use crate::notes::Notes;
use crate::schema::Schema;
use crate::settings::{check_unchanged, name_of};
use crate::wording::{counted, listed};
use crate::{Dataset, Error, Loan, Method, Missing, Model, Result, Settings};

impl Settings {
    /// The row and column of each value that will be filled in, by row.
    pub(crate) fn filled_cells(&self, data: &Dataset) -> Vec<(usize, usize)> {
        let values = &data.source.values;
        let rows =
            if self.missing == Missing::Mean { values.find(f64::is_nan) } else { Vec::new() };
        let cells = rows
            .into_iter()
            .flat_map(|(row, first)| (first..values.columns()).map(move |column| (row, column)));
        // An embedding's axes are never shown.
        cells
            .filter(|&(row, column)| values.get(row, column).is_nan())
            .take_while(|_| data.source.features.lone_vector().is_none() && data.embedded.is_none())
            .collect()
    }

    /// Fits the preprocessing as the method needs it.
    pub(crate) fn prepare<'a>(
        &self,
        data: Loan<'a>,
        notes: &mut Notes<'_>,
    ) -> Result<(&'a Dataset, Prepared, Schema)> {
        let (is_elmvis, scale) = (self.method == Method::Elmvis, self.scale.unwrap_or_default());
        let metric = self.metric.unwrap_or(if is_elmvis || data.data().embedded.is_some() {
            Metric::Cosine
        } else {
            Metric::Euclidean
        });
        let mut params = PrepareParams::default();
        (params.unit_length, params.keep_origin) = (metric == Metric::Cosine, is_elmvis);
        params.narrows = true;
        // ELMVIS has no constant term, so the squared error needs centred columns.
        let needs_centring = is_elmvis && !params.unit_length && scale == Scale::None;
        params.scale = if needs_centring { Scale::Center } else { scale };

        let (rows, observer) =
            (usable_rows(&data.data().source, self.missing, notes)?, notes.observer);
        let (data, values) = data.split();
        let (prepared, note) = observer.during(Stage::Preparing, || -> Result<_> {
            Ok(data.source.prepare_values(values, rows, &params, observer)?)
        })?;
        note.inspect(|note| notes.pass_on(note));
        Ok((data, prepared, Schema::new(data, metric, scale)))
    }
}

impl Model {
    /// Checks that the settings agree with the model, as applying it does.
    #[doc(hidden)]
    pub fn check_applicable(&self, settings: &Settings) -> Result<()> {
        check_unchanged("metric", settings.metric, self.schema.metric, name_of)?;
        check_unchanged("scale", settings.scale, self.schema.scale, name_of)
    }

    /// Prepares new rows as the fitted ones were.
    pub(crate) fn prepare<'a>(
        &self,
        data: Loan<'a>,
        settings: &Settings,
        notes: &mut Notes<'_>,
    ) -> Result<(&'a Dataset, Prepared)> {
        let (schema, observer) = (&self.schema, notes.observer);
        self.check_applicable(settings)?;
        self.check_embedded(data.data())?;
        let rearranged = self.with_own_columns(data.data())?;
        let rows = usable_rows(
            rearranged.as_ref().unwrap_or(&data.data().source),
            settings.missing,
            notes,
        )?;
        let (data, values) = data.split();
        let (source, values) = match &rearranged {
            Some(source) => (source, Cow::Borrowed(&source.values)),
            None => (&data.source, values),
        };
        let prepared = observer.during(Stage::Preparing, || -> Result<_> {
            Ok(source.prepare_values_like(values, rows, self.preprocessing.clone(), observer)?)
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
        Ok((data, prepared))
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

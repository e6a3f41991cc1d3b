//! New rows, matched to a model's columns and prepared as its own were.

use std::borrow::Cow;

use data::Source;
use numeric::{ErrorKind, Metric, Stage};
use preprocess::RecipeParams;

use crate::missing::Lacking;
use crate::notes::Notes;
use crate::preparation::lines_on_gaps;
use crate::preparing::{Ready, take_steps};
use crate::settings::{check_unchanged, name_of};
use crate::variables::variables;
use crate::wording::{counted, listed};
use crate::{Dataset, Error, Loan, Model, Result, Settings, batches, counts};

impl Model {
    /// Checks that the settings agree with the model, as applying it does.
    pub fn check_applicable(&self, settings: &Settings) -> Result<()> {
        check_unchanged("kind", settings.kind, self.schema.preparation.kind, name_of)?;
        check_unchanged("metric", settings.metric, self.schema.metric, name_of)?;
        check_unchanged("scale", settings.scale, self.schema.scale, name_of)?;
        if settings.batch.is_some() && self.schema.batch.is_none() {
            let wording = "the model was fitted with no `batch`; leave it out, or fit anew with it";
            return Err(Error::of_setting("batch", wording));
        }
        let stored = &self.schema.preparation.gaps.codes;
        let is_stored = |code: &f64| stored.iter().any(|own| own.1 == *code);
        match &settings.missing_codes {
            Some(codes)
                if !codes.iter().all(is_stored)
                    || !stored.iter().all(|own| codes.contains(&own.1)) =>
            {
                Err(Error::of_setting(
                    "missing_codes",
                    "the model keeps the `missing_codes` that it was fitted with; leave them out",
                ))
            }
            _ => Ok(()),
        }
    }

    /// Prepares new rows as the fitted ones were. If they are to be `learnt` from, the wild ones are sought.
    pub(crate) fn prepare<'a>(
        &self,
        data: Loan<'a>,
        settings: &Settings,
        learnt: bool,
        notes: &mut Notes<'_>,
    ) -> Result<Ready<'a>> {
        self.check_applicable(settings)?;
        self.check_embedded(data.data())?;
        let (schema, observer) = (&self.schema, notes.observer);
        let (mut ready, absent) = match &self.recipe.depth {
            None => (self.take_steps(data, settings, learnt, notes)?, Vec::new()),
            Some(depth) => observer.during(Stage::Preparing, || -> Result<_> {
                let (data, values) = data.split()?;
                if !schema.has_header || !data.source.has_header {
                    self.check_width(&data.source)?;
                }
                let values = (values, settings.missing.unwrap_or(schema.preparation.missing));
                let (prepared, absent) = counts::prepare_new(
                    (schema, &self.recipe, depth),
                    &data.source,
                    values,
                    notes,
                )?;
                Ok((Ready { data, prepared, filled: Vec::new() }, absent))
            })?,
        };
        if let Some(components) = &self.recipe.components {
            let (prepared, source) = (&mut ready.prepared, &ready.data.source);
            let mut rows = components.project(prepared.data(), &absent, observer)?;
            let column = (schema.batch.as_deref(), settings.batch.as_deref());
            batches::remove_from_new(
                components,
                (source, &prepared.rows),
                column,
                &mut rows,
                notes,
            )?;
            components.finish(&mut rows);
            prepared.components = Some(rows);
        }
        Ok(ready)
    }

    fn take_steps<'a>(
        &self,
        data: Loan<'a>,
        settings: &Settings,
        learnt: bool,
        notes: &mut Notes<'_>,
    ) -> Result<Ready<'a>> {
        let (schema, observer) = (&self.schema, notes.observer);
        let rearranged = self.with_own_columns(data.data())?;
        self.check_width(rearranged.as_ref().unwrap_or(&data.data().source))?;
        let (data, values) = data.split()?;
        let (source, mut values) = match &rearranged {
            Some(source) => (source, Cow::Borrowed(&source.values)),
            None => (&data.source, values),
        };
        let rule =
            (&schema.preparation.gaps, settings.missing.unwrap_or(schema.preparation.missing));
        let Lacking { rows, filled, codes } =
            Lacking::find(source, &mut values, &variables(source), rule, notes)?;
        let mut counts = vec![0; source.columns.len()];
        filled.iter().for_each(|&(_, column)| {
            counts[column] += usize::from(!rule.0.empty.contains(&column))
        });
        let mut counts = Vec::from_iter(
            counts
                .into_iter()
                .enumerate()
                .filter(|own| own.1 > 0)
                .map(|(column, count)| (source.origin_of(column), count)),
        );
        counts.dedup_by_key(|own| own.0);
        let codes = codes.iter().map(|&(column, code)| (source.origin_of(column), code));
        lines_on_gaps(codes.collect(), counts).iter().for_each(|line| notes.detail(line));

        let prepared = observer.during(Stage::Preparing, || -> Result<_> {
            let mut params = RecipeParams::default();
            (params.scale, params.unit_length) = (schema.scale, schema.metric == Metric::Cosine);
            let wild = learnt.then(|| params.wild_rows(&values, observer)).transpose()?;
            let mut prepared =
                take_steps(source, self.recipe.clone(), (values, rows), None, observer)?;
            prepared.wild = wild.unwrap_or_default();
            Ok(prepared)
        })?;
        self.doubt_order(source, notes);
        Ok(Ready { data, prepared, filled })
    }

    fn doubt_order(&self, source: &Source, notes: &mut Notes<'_>) {
        let schema = &self.schema;
        if schema.has_header
            && source.columns != schema.columns
            && (!source.has_header || !schema.has_unique_names())
        {
            let text = format!(
                "columns are matched by position, not by name; they must be {}",
                listed(schema.inputs())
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
    }

    pub(crate) fn check_width(&self, source: &Source) -> Result<()> {
        let (own, fitted) = (source.columns.len(), self.columns().len());
        let remedy = match own {
            _ if own == fitted => return Ok(()),
            _ if self.schema.features.has_derived() => {
                "give a table, since the model was fitted on categories or dates"
            }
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
        if schema.features.has_derived() && source.columns != schema.columns {
            let problem = "the model was fitted on categories or dates, which it was not read for";
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                problem,
                "give a table whose header names the model's columns, and leave out `columns`",
            ));
        }
        // The readers of cells give all their genes, whatever is expected.
        let is_chosen = data.options.columns.is_some()
            || data.options.expected_columns.is_some() && source.genes.is_none();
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

//! Counts, from the values as read to their components, for a fit and for new rows.

use std::borrow::Cow;
use std::collections::HashMap;

use data::{Genes, Source};
use numeric::{ErrorKind, Metric, SparseMatrix, Values};
use preprocess::{
    Components, Depth, Form, Kind, Prepared, Recipe, Scale, TellingColumns, are_counts,
    least_entries,
};

use crate::batches::Grouping;
use crate::notes::Notes;
use crate::preparation::{Preparation, Treatment};
use crate::schema::Schema;
use crate::wording::{counted, figure, grouped, listed};
use crate::{Dataset, Error, Method, Missing, Result, Settings};

/// What the rows and the columns are called.
fn nouns(source: &Source) -> [&'static str; 2] {
    if source.genes.is_some() { ["cell", "gene"] } else { ["row", "column"] }
}

/// The entries, with 0 for a missing one unless that is an error. A negative one is.
fn entries(
    source: &Source,
    values: Cow<'_, Values>,
    missing: Missing,
    notes: &mut Notes<'_>,
) -> Result<SparseMatrix> {
    let odd = values.find(|value| value.is_nan() | (value < 0.0) | (value > f32::MAX.into()));
    let wrong = || values.find(|value| value < 0.0 || value > f32::MAX.into()).first().copied();
    if let Some(place) = odd.first().and_then(|_| wrong()) {
        let what = format!("holds {}, which is no count", figure(values.get(place.0, place.1)));
        let remedy = "give the counts or their logarithms, which `array` may choose; scaled values need a fit with `kind` set to vectors";
        return Err(source.cell_error(place, &what, remedy).into());
    }
    if missing == Missing::Error && !odd.is_empty() {
        return Err(source.missing_error(&odd, "write 0 there, or leave out `missing`").into());
    }
    let copied = match (&values, values.sparse()) {
        (Cow::Owned(_), Some(_)) => 0,
        (_, Some(matrix)) => matrix.entries(),
        (_, None) => values.rows() * values.columns() / 4,
    };
    data::memory::require(8 * copied, &source.path)?;
    let mut matrix = match values {
        Cow::Owned(values) => values.into_sparse(),
        Cow::Borrowed(values) => values.to_sparse(),
    };
    if !odd.is_empty() {
        let drops = missing == Missing::Drop;
        matrix.change_rows(|_, values| {
            let is_dropped = drops && values.iter().any(|value| value.is_nan());
            values
                .iter_mut()
                .filter(|value| is_dropped || value.is_nan())
                .for_each(|value| *value = 0.0)
        });
        let fate = if drops { "which are taken for empty" } else { "which count as 0" };
        notes.warn(
            format_args!("values are missing in {}, {fate}", counted(odd.len(), nouns(source)[0])),
            "",
        );
    }
    Ok(matrix)
}

/// Without the rows that are nearly empty, and the numbers of the others.
fn full_rows(
    source: &Source,
    matrix: SparseMatrix,
    least: usize,
    notes: &mut Notes<'_>,
) -> Result<(SparseMatrix, Vec<usize>)> {
    let is_full = |&row: &usize| {
        matrix.row(row).1.iter().filter(|&&own| own > 0.0).take(least).count() == least
    };
    let (rows, empty): (Vec<_>, Vec<_>) = (0..matrix.shape()[0]).partition(is_full);
    let [row, column] = nouns(source);
    let what =
        if least > 1 { format!("counts for under {least} {column}s") } else { "no counts".into() };
    if rows.is_empty() && source.is_last {
        let problem = format!("every {row} has {what}");
        return Err(Error::of_file(
            ErrorKind::BadInput,
            &source.path,
            problem,
            "check that it holds the counts",
        ));
    }
    if !empty.is_empty() {
        let (count, ids) = (
            counted(empty.len(), &format!("nearly empty {row}")),
            empty.iter().map(|&own| source.id(own)),
        );
        notes.warn(format_args!("left out {count} with {what}, by id: {}", listed(ids)), "");
    }
    Ok((matrix.keep_rows(&rows), rows))
}

impl Settings {
    /// Whether an input of no given kind is taken for counts. A scale or a metric says that it is not.
    pub(crate) fn finds_counts(&self, data: &Dataset, values: &Values) -> bool {
        let source = &data.source;
        let is_free = self.scale.is_none() && self.metric.is_none() && self.missing_codes.is_none();
        let is_expression = || {
            source.genes.is_some()
                && source.has_header
                && values.columns() >= Genes::MANY
                && values.find(|value| value < 0.0).is_empty()
        };
        let is_bare =
            data.embedded.is_none() && !source.are_pixels && !source.features.has_derived();
        is_free && is_bare && (is_expression() || are_counts(values))
    }

    pub(crate) fn prepare_counts(
        &self,
        data: &Dataset,
        values: Cow<'_, Values>,
        notes: &mut Notes<'_>,
    ) -> Result<(Prepared, Schema)> {
        let (source, observer, missing) =
            (&data.source, notes.observer, self.missing.unwrap_or(Missing::Fill));
        let matrix = entries(source, values, missing, notes)?;
        // The earlier map gives places to the rows that its own model uses.
        let earlier = self.earlier.as_ref().and_then(|model| model.recipe.depth.as_ref());
        let least = earlier.map_or_else(|| least_entries(&matrix), |depth| depth.least_entries);
        let (mut matrix, rows) = full_rows(source, matrix, least, notes)?;
        let (form, mut recipe) = (Form::of(&matrix), Recipe::unchanging(source.columns.len()));
        recipe.depth = Some(Depth::new(&mut matrix, form, least));

        let grouping = self.grouping(source, &rows)?;
        let batches = grouping
            .as_ref()
            .map_or_else(|| vec![Vec::from_iter(0..rows.len())], Grouping::members);
        let scale = self.scale.unwrap_or(Scale::Standard);
        let telling = TellingColumns::new(&matrix, &batches, scale == Scale::Standard, observer)?;
        let [row, column] = nouns(source);
        let chosen = match telling.columns.len() {
            count if count == source.columns.len() => format!("all {}", counted(count, column)),
            count => format!("{} that vary most", counted(count, column)),
        };
        data::memory::require(matrix.entries() + 2000 * rows.len().min(100_000), &source.path)?;
        let (components, places) =
            Components::of_counts(&matrix, telling, self.pca.filter(|&own| own > 0), observer)?;

        let scaled = if scale == Scale::Standard { "standardised and " } else { "" };
        let mut steps =
            vec![format!("{chosen} {scaled}taken to {}", counted(places.columns(), "component"))];
        if form != Form::Logarithms {
            steps.insert(0, format!("each {row}'s depth evened out, and logarithms taken"));
        }
        let verdict = match form {
            Form::Raw => "raw counts",
            Form::Scaled => "counts that are scaled or estimated",
            Form::Logarithms => "logarithms, which are normalised already",
        };
        let all = Treatment {
            column: format!("all {}", counted(source.columns.len(), column)),
            is_used: true,
            steps,
            ..Treatment::default()
        };
        let mut preparation = Preparation {
            kind: Kind::Counts,
            missing,
            verdict: verdict.into(),
            columns: vec![all],
            ..Preparation::default()
        };
        preparation.record_left_out(source);
        let metric = self.metric.unwrap_or(if self.method == Method::Elmvis {
            Metric::Cosine
        } else {
            Metric::Euclidean
        });
        let mut schema = Schema::new(data, metric, scale, preparation);
        let mut prepared = Prepared::of_counts(recipe, matrix, rows);
        self.take_components(&mut prepared, &mut schema, (components, places), grouping, notes)?;
        Ok((prepared, schema))
    }
}

/// Each column's place among the model's, by name. `None` if they go by position.
fn places(schema: &Schema, source: &Source) -> Option<Vec<Option<u32>>> {
    let known: HashMap<&String, u32> = schema.columns.iter().zip(0..).collect();
    let symbols = source.genes.as_ref().map(|genes| &genes.symbols);
    let place = |name: &String| known.get(name).or_else(|| known.get(symbols?.get(name)?)).copied();
    let by_name = schema.has_header && source.has_header && source.columns != schema.columns;
    by_name.then(|| source.columns.iter().map(place).collect())
}

/// Evens out new counts as the fitted ones were, in the model's columns. Gives those that they lack too.
pub(crate) fn prepare_new(
    (schema, recipe, depth): (&Schema, &Recipe, &Depth),
    source: &Source,
    (values, missing): (Cow<'_, Values>, Missing),
    notes: &mut Notes<'_>,
) -> Result<(Prepared, Vec<usize>)> {
    let (mut matrix, mut absent) = (entries(source, values, missing, notes)?, Vec::new());
    let form = Form::of(&matrix);
    if let Some(places) = places(schema, source) {
        let mut is_there = vec![false; schema.columns.len()];
        places.iter().flatten().for_each(|&place| is_there[place as usize] = true);
        absent.extend((0..is_there.len()).filter(|&column| !is_there[column]));
        let telling =
            recipe.components.iter().flat_map(|own| &own.telling).flat_map(|own| &own.columns);
        let lost = Vec::from_iter(
            telling.clone().filter(|&&own| !is_there[own]).map(|&own| &schema.columns[own]),
        );
        let (count, all) = (lost.len(), telling.count());
        let problem = format!(
            "it lacks {} of the {} that the model goes by: {}",
            grouped(count),
            counted(all, nouns(source)[1]),
            listed(lost)
        );
        if 2 * count > all {
            let problem = format!("{problem}; its own are {}", listed(&source.columns));
            return Err(Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                problem,
                "name them as the fitted ones were",
            ));
        } else if count > 0 {
            notes.warn(format_args!("{problem}; the others stand in for them"), "");
        }
        matrix = matrix.rearranged(&places, schema.columns.len());
    }
    let (mut matrix, rows) = full_rows(source, matrix, depth.least_entries, notes)?;
    depth.apply(&mut matrix, form, &absent);
    Ok((Prepared::of_counts(recipe.clone(), matrix, rows), absent))
}

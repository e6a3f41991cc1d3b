//! The shown rows' columns.

use data::{Carried, Written, WrittenColumn};
use pipeline::{Analysis, Cleaning, is_prose};
use serde_json::{Value, json};

use super::packing::Blobs;
use crate::palette::label_values;
use crate::tables;
use crate::tally::Tally;
use crate::text::{shortened, significant};
use pipeline::Neighborhoods;

/// The values of columns, and the bytes of texts, that a page holds at most. A browser has no longer strings.
pub(crate) const MAX_VALUES: usize = 20_000_000;
const MAX_TEXT_BYTES: usize = 300_000_000;
const MAX_COLUMNS: usize = 2000;
/// Of more genes, a page has only those that mark some cluster.
const MAX_GENES: usize = 200;
const MAX_CONFUSIONS: usize = 20;

/// How many characters of each text fit, if not all do.
fn text_length(analysis: &Analysis<'_>, rows: &[usize]) -> Option<usize> {
    let columns = &analysis.input.source.texts;
    let bytes = |most: usize| {
        columns
            .iter()
            .flat_map(|column| rows.iter().map(move |&row| column.cells[row].len().min(most)))
            .sum::<usize>()
    };
    (bytes(usize::MAX) > MAX_TEXT_BYTES).then(|| {
        (4..24).map(|power| 1 << power).rfind(|&most| bytes(most) <= MAX_TEXT_BYTES).unwrap_or(16)
    })
}

/// The input's own columns, under the names that the table of rows gives them too.
fn carried(
    analysis: &Analysis<'_>,
    all: Vec<WrittenColumn<'_>>,
    rows: &[usize],
    length: Option<usize>,
    blobs: &mut Blobs,
) -> Vec<Value> {
    let (input, mut columns) = (&analysis.input, Vec::new());
    for column in all.into_iter().skip(1) {
        let Written::Carried(cells) = column.cells else { continue };
        let is_label = columns.is_empty() && input.source.label.is_some();
        let (role, is_number) = match cells {
            _ if is_label => ("label", label_values(input).is_some()),
            Carried::Texts(texts) => {
                (if is_prose(texts, input.source) { "prose" } else { "text" }, false)
            }
            Carried::Numbers(numbers) => {
                ("number", !rows.iter().any(|&row| numbers.text(row).parse::<bool>().is_ok()))
            }
        };
        let blob = match length {
            Some(length) => blobs.texts(rows.iter().map(|&row| shortened(cells.text(row), length))),
            None => blobs.texts(rows.iter().map(|&row| cells.text(row))),
        };
        columns.push(json!({ "name": cells.name(), "key": column.name, "role": role, "isNumber": is_number, "texts": blob }));
    }
    columns
}

/// The values whose names mean something, and numbers that are not in the table of rows; if they are too
/// many, the most telling. Also how many there are in all.
fn values(
    analysis: &Analysis<'_>,
    shown: &Neighborhoods,
    rows: &[usize],
    blobs: &mut Blobs,
) -> (Vec<Value>, usize) {
    let (input, traits) = (&analysis.input, analysis.traits());
    let unwritten = std::collections::HashMap::<_, _>::from_iter(
        input
            .source
            .numbers
            .iter()
            .filter(|column| !column.is_written)
            .map(|column| (column.name.as_str(), column)),
    );
    let is_wanted = |&index: &usize| {
        traits[index].value_column().or(traits[index].gene()).is_some()
            || traits[index].category().is_none() && unwritten.contains_key(traits[index].name())
    };
    let (mut chosen, most) = (
        Vec::from_iter((0..traits.len()).filter(is_wanted)),
        MAX_COLUMNS.min(MAX_VALUES / rows.len().max(1)),
    );
    let count = chosen.len();
    // Of genes, only the markers are ranked.
    if count > most || count > MAX_GENES && traits.last().is_some_and(|own| own.gene().is_some()) {
        chosen = analysis.ranked_traits().iter().copied().filter(is_wanted).take(most).collect();
    }
    let genes = Vec::from_iter(chosen.iter().filter_map(|&own| traits[own].gene()));
    let expression = input.expression(&shown.rows, &genes);
    let column = |index: usize| {
        let name = traits[index].name();
        if let Some(place) =
            traits[index].gene().and_then(|gene| genes.iter().position(|&own| own == gene))
        {
            let cells =
                expression.iter_rows().map(|row| f64::from((row[place] * 100.0).round()) / 100.0);
            return json!({ "name": name, "role": "value", "floats": blobs.floats(cells) });
        }
        let Some(column) = traits[index].value_column() else {
            return json!({ "name": name, "role": "number", "floats": blobs.floats(rows.iter().map(|&row| unwritten[name].value(row))) });
        };
        let is_filled = |row: usize| analysis.filled().binary_search(&(row, column)).is_ok();
        let cells = shown.rows.iter().zip(rows).map(|(&used, &row)| {
            if is_filled(row) { f64::NAN } else { input.prepared.original(used, column) }
        });
        let (recipe, mut about) = (
            &input.prepared.recipe,
            json!({ "name": name, "role": "value", "floats": blobs.floats(cells) }),
        );
        if recipe.donors.0.is_empty() {
            about["fill"] = recipe.fill[column].into();
        }
        about
    };
    (chosen.into_iter().map(column).collect(), count)
}

pub(super) fn confusions(analysis: &Analysis<'_>, cleaning: &Cleaning) -> Value {
    let pairs = cleaning.confusions(&analysis.input).into_iter().take(MAX_CONFUSIONS);
    pairs.map(|own| json!({ "labels": own.labels, "size": own.sizes[0] + own.sizes[1] })).collect()
}

/// The doubt about each shown row's label, and the label that is suggested.
fn doubts(
    analysis: &Analysis<'_>,
    shown: &[usize],
    cleaning: &Cleaning,
    blobs: &mut Blobs,
) -> Option<Value> {
    let labels = analysis.input.labels.as_ref().filter(|_| !cleaning.doubts.is_empty())?;
    let all = || shown.iter().map(|&row| cleaning.doubts[row]);
    Some(json!({
        "values": blobs.floats(all().map(|own| own.map_or(f64::NAN, |own| (own.doubt * 1e6).round() / 1e6))),
        "suggested": blobs.texts(all().map(|own| own.map_or("", |own| &labels.names[own.suggested]))),
    }))
}

pub(super) fn to_json(
    analysis: &Analysis<'_>,
    shown: &Neighborhoods,
    (tally, cleaning): (&Tally, Option<&Cleaning>),
    blobs: &mut Blobs,
) -> Value {
    let (input, answers) = (&analysis.input, analysis.answers());
    let rows = Vec::from_iter(shown.rows.iter().map(|&row| input.prepared.rows[row]));
    let described = || shown.rows.iter().filter_map(|&row| answers.row_answers().get(row));
    let (has_gas, keeps_rows, length) = (
        analysis.model().atlas().is_some(),
        analysis.model().keeps_rows(),
        text_length(analysis, &rows),
    );
    let groups = shown
        .rows
        .iter()
        .filter_map(|&row| Some(answers.novel_groups().get(row)?.map_or(0, |group| group + 1)));
    let (carried, (values, value_count)) = (
        carried(analysis, tables::columns(analysis, tally, cleaning), &rows, length, blobs),
        values(analysis, shown, &rows, blobs),
    );
    // Sentences that serve as ids would stand twice in every list.
    let is_id = |column: &Value| {
        column["role"] == "prose"
            && input.source.ids.as_ref().is_some_and(|ids| column["name"] == ids.name)
    };
    let id_column = carried.iter().position(is_id);
    let id = |&row: &usize| {
        if id_column.is_some() { row.to_string().into() } else { input.source.id(row) }
    };
    let days = tally.timeline.as_ref().map(|own| own.days(input.source));
    let ranks = cleaning.map(|own| &own.sample_ranks).filter(|own| !own.is_empty());
    json!({
        "ids": blobs.texts(rows.iter().map(id)),
        "idColumn": id_column,
        "numbers": (rows.last() != Some(&(rows.len() - 1))).then(|| blobs.indices(rows.iter().copied())),
        "units": has_gas.then(|| blobs.indices(described().map(|row| row.unit))),
        "distances": has_gas.then(|| blobs.floats(described().map(|row| significant(row.distance)))),
        "outlierScores": has_gas.then(|| blobs.floats(described().map(|row| significant(row.outlier_score)))),
        "memberships": keeps_rows.then(|| blobs.floats(described().map(|row| (row.membership * 1e3).round() / 1e3))),
        "novelGroups": (!answers.novel_groups().is_empty()).then(|| blobs.indices(groups)),
        "trust": (!shown.trust.is_empty()).then(|| blobs.floats(shown.trust.iter().copied())),
        "days": days.map(|own| blobs.indices(rows.iter().map(|&row| own[row].map_or(0, |day| day.max(0) as usize)))),
        "sampleRanks": ranks.map(|own| blobs.indices(shown.rows.iter().map(|&row| own[row]))),
        "doubts": cleaning.and_then(|own| doubts(analysis, &shown.rows, own, blobs)),
        "isTrustExact": shown.is_trust_exact,
        "neighborCount": shown.neighbors.columns(),
        "areNeighborsByAllColumns": shown.are_by_all_columns,
        "neighbors": blobs.indices(shown.neighbors.values().iter().copied()),
        "duplicates": (!shown.duplicates.is_empty()).then(|| json!({
            "rows": blobs.indices(shown.duplicates.iter().flat_map(|group| group.rows.iter().copied())),
            "sizes": blobs.indices(shown.duplicates.iter().map(|group| group.rows.len())),
            "areExact": blobs.indices(shown.duplicates.iter().map(|group| usize::from(group.spread == 0.0))),
        })),
        "valuesLeftOut": value_count - values.len(),
        "columns": ([carried, values].concat()),
        "textLength": length,
    })
}

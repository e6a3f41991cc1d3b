//! The rows' batches: from their column to their removal, and a hint where none was asked for.

use std::collections::BTreeMap;

use atlas::RowAnswer;
use data::Source;
use numeric::indices::{count, renumbered};
use numeric::{Matrix, Metric};
use preprocess::{Batches, Components, LEAST_BATCH, Prepared};

use crate::notes::Notes;
use crate::schema::Schema;
use crate::wording::{counted, listed};
use crate::{Error, ErrorKind, Method, Result, Settings, Treatment};

/// The words by which a column of batches is known.
const WORDS: [&str; 24] = [
    "batch",
    "chemistry",
    "chip",
    "dataset",
    "donor",
    "individual",
    "lab",
    "lane",
    "lang",
    "language",
    "library",
    "orig",
    "patient",
    "plate",
    "platform",
    "protocol",
    "replicate",
    "run",
    "sample",
    "site",
    "study",
    "subject",
    "tech",
    "technology",
];
/// Clusters follow a column if they tell this share of it, beyond chance.
const TOLD: f64 = 0.3;

/// Whether a column is named as one of batches is, such as `donor_id` or `orig.ident`.
pub fn looks_like_batch(name: &str) -> bool {
    name.to_lowercase().split(|own: char| !own.is_alphabetic()).any(|word| WORDS.contains(&word))
}

/// Each batch's name, and its places among some rows.
pub(crate) struct Grouping(BTreeMap<String, Vec<usize>>);

impl Grouping {
    fn of(source: &Source, column: &str, rows: &[usize]) -> Option<Self> {
        let (cells, mut all) = (source.column_named(column)?.cells, BTreeMap::<_, Vec<_>>::new());
        for (place, &row) in rows.iter().enumerate() {
            all.entry(cells[row].trim().to_owned()).or_default().push(place);
        }
        Some(Self(all))
    }

    fn unknown(source: &Source, column: &str) -> Error {
        let names = Vec::from_iter(source.carried().into_iter().map(|own| own.name()));
        let (problem, remedy) = match names.is_empty() {
            _ if source.value_names().contains(&column) => (
                format!("column {column:?} is among the values, so it cannot be the batches"),
                "name it in `text_columns`",
            ),
            true => (
                format!("it has no column {column:?}"),
                "give the batches in a table of `metadata`",
            ),
            false => {
                (format!("it has no column {column:?}, but {}", listed(names)), "check `batch`")
            }
        };
        Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy).at_setting("batch")
    }

    /// Of the `rows` that are to be fitted.
    pub(crate) fn new(source: &Source, column: &str, rows: &[usize]) -> Result<Self> {
        let own = Self::of(source, column, rows).ok_or_else(|| Self::unknown(source, column))?;
        if 2 * own.small().map(|own| own.1.len()).sum::<usize>() <= rows.len() {
            return Ok(own);
        }
        let problem = format!(
            "column {column:?} has {} values, and most rows share theirs with fewer than {LEAST_BATCH}",
            own.0.len()
        );
        let remedy = "give `batch` a column such as the donor or the plate";
        Err(Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy).at_setting("batch"))
    }

    fn small(&self) -> impl Iterator<Item = (&String, &Vec<usize>)> {
        self.0.iter().filter(|own| own.1.len() < LEAST_BATCH)
    }

    fn warn_of_small(&self, is_known: impl Fn(&str) -> bool, notes: &mut Notes<'_>) {
        let names = Vec::from_iter(self.small().map(|own| own.0).filter(|own| !is_known(own)));
        if !names.is_empty() {
            let text =
                format!("batches of under {LEAST_BATCH} rows stay as they are: {}", listed(names));
            notes.warn(text, "give them the name of a batch that they resemble");
        }
    }

    fn without(&self, wild: &[usize]) -> Vec<(&str, Vec<usize>)> {
        let tame = |rows: &[usize]| {
            rows.iter().copied().filter(|row| wild.binary_search(row).is_err()).collect()
        };
        self.0.iter().map(|(name, rows)| (name.as_str(), tame(rows))).collect()
    }

    pub(crate) fn members(&self) -> Vec<Vec<usize>> {
        self.0.values().cloned().collect()
    }

    /// Fits the batches' shifts without the `wild` rows, and moves all rows.
    pub(crate) fn remove(
        &self,
        rows: &mut Matrix,
        wild: &[usize],
        notes: &mut Notes<'_>,
    ) -> Result<Batches> {
        self.warn_of_small(|_| false, notes);
        let batches = Batches::new(rows, &self.without(wild), notes.observer)?;
        batches.remove(rows, &self.without(&[]), notes.observer)?;
        Ok(batches)
    }

    /// What was done, in words.
    pub(crate) fn step(&self) -> String {
        match self.0.len() {
            1 => "only one batch, so nothing to remove".into(),
            count => format!("differences between {count} batches removed"),
        }
    }
}

/// Moves the `used` rows of a source as the fitted ones were. `column` is the model's, or else `given`.
pub(crate) fn remove_from_new(
    components: &Components,
    (source, used): (&Source, &[usize]),
    (column, given): (Option<&str>, Option<&str>),
    rows: &mut Matrix,
    notes: &mut Notes<'_>,
) -> Result<()> {
    let Some((batches, column)) = components.batches.as_ref().zip(given.or(column)) else {
        return Ok(());
    };
    let grouping = match Grouping::of(source, column, used) {
        Some(grouping) => grouping,
        None if given.is_some() => return Err(Grouping::unknown(source, column)),
        None => {
            notes.detail(format_args!(
                "there is no column {column:?}, so all rows are one new batch"
            ));
            // No cell of a column ends in a space.
            Grouping([("the new rows ".to_owned(), Vec::from_iter(0..used.len()))].into())
        }
    };
    let is_known = |name: &str| batches.known.iter().any(|own| own.0 == name);
    let new = grouping.0.iter().filter(|own| !is_known(own.0) && own.1.len() >= LEAST_BATCH);
    let new = Vec::from_iter(new.map(|own| own.0).filter(|own| !own.ends_with(' ')));
    if !new.is_empty() {
        notes.detail(format_args!("new batches, matched to the fitted rows: {}", listed(new)));
    }
    grouping.warn_of_small(is_known, notes);
    Ok(batches.remove(rows, &grouping.without(&[]), notes.observer)?)
}

/// The share of the batches' entropy that the clusters explain, less what chance would.
fn told(batches: &[usize], clusters: &[usize]) -> f64 {
    let entropy = |groups: &[usize]| {
        let mut sizes = vec![0.0; count(groups)];
        groups.iter().for_each(|&group| sizes[group] += 1.0 / groups.len() as f64);
        -sizes.iter().filter(|&&own| own > 0.0).map(|&own| own * libm::log(own)).sum::<f64>()
    };
    let width = count(clusters);
    let both = renumbered(batches.iter().zip(clusters).map(|own| own.0 * width + own.1));
    let chance = ((count(batches) - 1) * (count(clusters) - 1)) as f64 / (2 * batches.len()) as f64;
    (entropy(batches) + entropy(clusters) - entropy(&both) - chance) / entropy(batches)
}

/// Names the column of batches that the clusters of the `used` rows follow most, if they follow one.
pub(crate) fn hint(source: &Source, used: &[usize], found: &[RowAnswer], notes: &mut Notes<'_>) {
    let clusters = Vec::from_iter(found.iter().map(|row| row.cluster));
    let weigh = |name: &'_ str| {
        let grouping = Grouping::new(source, name, used).ok().filter(|own| own.0.len() > 1)?;
        let mut batches = vec![0; used.len()];
        for (batch, rows) in grouping.0.values().enumerate() {
            rows.iter().for_each(|&row| batches[row] = batch);
        }
        Some((told(&batches, &clusters), name.to_owned(), grouping.0.len()))
            .filter(|own| own.0 > TOLD)
    };
    let names =
        source.carried().into_iter().map(|own| own.name()).filter(|own| looks_like_batch(own));
    if let Some((_, name, count)) = names.filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0)) {
        let text =
            format!("the clusters follow column {name:?}, which has {}", counted(count, "value"));
        let remedy = "if these are batches, whose differences mean nothing, name it in `batch`";
        notes.warn(text, remedy);
    }
}

impl Settings {
    pub(crate) fn grouping(&self, source: &Source, rows: &[usize]) -> Result<Option<Grouping>> {
        self.batch.as_ref().map(|column| Grouping::new(source, column, rows)).transpose()
    }

    /// Removes any batches from the rows' components, which the methods then get.
    pub(crate) fn take_components(
        &self,
        prepared: &mut Prepared,
        schema: &mut Schema,
        (mut components, mut rows): (Components, Matrix),
        grouping: Option<Grouping>,
        notes: &mut Notes<'_>,
    ) -> Result<()> {
        if let Some((grouping, column)) = grouping.zip(self.batch.clone()) {
            components.batches = Some(grouping.remove(&mut rows, &prepared.wild, notes)?);
            let treatment = Treatment {
                column: column.clone(),
                steps: vec![grouping.step()],
                ..Treatment::default()
            };
            schema.preparation.columns.push(treatment);
            schema.batch = Some(column);
        }
        // Other rows had length 1 before, which only ELMVIS+ needs again.
        components.unit_length = schema.metric == Metric::Cosine
            && (components.telling.is_some() || self.method == Method::Elmvis);
        components.finish(&mut rows);
        (prepared.recipe.components, prepared.components) = (Some(components), Some(rows));
        Ok(())
    }

    /// For rows that are no counts, and so need components only to have batches removed.
    pub(crate) fn remove_batches(
        &self,
        source: &Source,
        prepared: &mut Prepared,
        schema: &mut Schema,
        notes: &mut Notes<'_>,
    ) -> Result<()> {
        let Some(grouping) = self.grouping(source, &prepared.rows)? else { return Ok(()) };
        let (data, wild) = (prepared.data(), &prepared.wild);
        let tame = Vec::from_iter((0..data.rows()).filter(|row| wild.binary_search(row).is_err()));
        let count = Some(self.atlas_params().resolved_components()).filter(|&count| count > 0);
        let count = count.unwrap_or(usize::MAX).min(data.columns());
        data::memory::require(8 * data.rows() * count, &source.path)?;
        let found = Components::of_rows(data, &tame, count, notes.observer)?;
        self.take_components(prepared, schema, found, Some(grouping), notes)
    }
}

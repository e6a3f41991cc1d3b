//! What rows can be described by: their texts, and their columns but for an embedding's axes.
//!
//! The label is neither, since it is what a description is checked against.

use std::collections::HashMap;

use data::{Shape, Source, TextColumn, is_label_name};

use crate::input::Input;

/// So many columns that are only numbered are the axes of an embedding.
const MANY_AXES: usize = 16;
/// What tools call their axes, before the number.
const AXIS_NAMES: [&str; 12] = [
    "pc",
    "pca",
    "x_pca",
    "umap",
    "tsne",
    "dim",
    "dimension",
    "component",
    "emb",
    "embed",
    "embedding",
    "vector",
];
/// Of a column with more categories, the most common count.
const MAX_CATEGORIES: usize = 100;
/// Longer texts are sentences even if they repeat.
const SENTENCE_BYTES: usize = 28;
const SAMPLE_ROWS: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Value(usize),
    Number(usize),
    /// A column of categories, and the number of this one.
    Mark(usize, u8),
}

/// A column that describes clusters: one of the values, carried numbers, or one category of a column.
#[derive(Clone, Debug, PartialEq)]
pub struct Trait {
    name: String,
    category: Option<String>,
    is_clustered: bool,
    origin: Origin,
}

impl Trait {
    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The category, whose mean is its share.
    pub fn category(&self) -> Option<&str> {
        self.category.as_deref()
    }

    /// Whether the clusters were found on it.
    pub fn is_clustered(&self) -> bool {
        self.is_clustered
    }

    /// Its column of values, if it is one.
    pub fn value_column(&self) -> Option<usize> {
        if let Origin::Value(column) = self.origin { Some(column) } else { None }
    }
}

/// `name=category`, or the name.
impl std::fmt::Display for Trait {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.name)?;
        self.category.iter().try_for_each(|category| write!(out, "={category}"))
    }
}

/// The columns of values whose names mean something.
fn named_values(input: &Input<'_>) -> Vec<usize> {
    let (features, names) = (&input.source.features, input.columns);
    if input.source.are_pixels {
        return Vec::new();
    }
    let mut columns = Vec::from_iter(0..names.len());
    for (_, span) in features.spans().filter(|(feature, _)| feature.shape != Shape::Number) {
        columns.retain(|column| !span.contains(column));
    }
    let stem = |column: usize| {
        let stem = names[column].trim_end_matches(|letter: char| letter.is_ascii_digit());
        (stem.len() < names[column].len())
            .then(|| stem.trim_end_matches(['_', ' ', '.', '-']).to_lowercase())
    };
    // Genes and wavelengths are numbered too, but not one after another from the start.
    let (mut runs, number) = (HashMap::<String, Vec<u64>>::new(), |column: usize| {
        names[column].rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    });
    for (stem, number) in columns.iter().filter_map(|&column| stem(column).zip(number(column))) {
        runs.entry(stem).or_default().push(number);
    }
    runs.retain(|stem, numbers| {
        let is_run = numbers.iter().all(|&number| number <= numbers.len() as u64);
        AXIS_NAMES.contains(&stem.as_str())
            || is_run
                && numbers.len() >= MANY_AXES
                && (stem.chars().count() <= 1
                    || stem.starts_with("feat")
                    || stem.starts_with("col"))
    });
    columns.retain(|&column| stem(column).is_none_or(|stem| !runs.contains_key(&stem)));
    columns
}

/// Whether a column holds sentences or names, and not categories, codes or dates.
pub fn is_prose(column: &TextColumn, source: &Source) -> bool {
    if source.embedded.contains(&column.name) {
        return true;
    }
    let cells = column
        .cells
        .iter()
        .step_by(column.cells.len().div_ceil(SAMPLE_ROWS).max(1))
        .filter(|cell| !cell.is_empty());
    let mut cells = Vec::from_iter(cells);
    let has_words = |cell: &&&String| {
        let letters = cell.chars().filter(|letter| letter.is_alphabetic());
        let is_spaced =
            cell.split(' ').filter(|word| word.contains(char::is_alphabetic)).count() > 1;
        is_spaced || letters.filter(|&letter| letter >= '\u{e00}').count() > 2
    };
    let (count, worded) = (cells.len(), cells.iter().filter(has_words).count());
    let are_long = cells.iter().map(|cell| cell.len()).sum::<usize>() > SENTENCE_BYTES * count;
    cells.sort_unstable();
    cells.dedup();
    3 * worded > count && (are_long || cells.len() > MAX_CATEGORIES || 4 * cells.len() > count)
}

/// The traits of some rows.
#[derive(Debug, Default)]
pub(crate) struct Traits {
    pub(crate) all: Vec<Trait>,
    /// For each column of categories, each used row's; beyond the known ones if it has none.
    codes: Vec<Vec<u8>>,
}

impl Traits {
    pub(crate) fn of(input: &Input<'_>) -> Self {
        let (source, mut traits) = (input.source, Self::default());
        for column in named_values(input) {
            let name = input.columns[column].clone();
            traits.all.push(Trait {
                name,
                category: None,
                is_clustered: true,
                origin: Origin::Value(column),
            });
        }
        for (index, column) in source.numbers.iter().enumerate() {
            let is_flag =
                |row: usize| matches!(column.text(row), "" | "0" | "1" | "true" | "false");
            if column.is_written && (0..source.rows()).all(is_flag) {
                traits.add_categories(&column.name, false, input, &|row| column.text(row));
            } else {
                traits.all.push(Trait {
                    name: column.name.clone(),
                    category: None,
                    is_clustered: false,
                    origin: Origin::Number(index),
                });
            }
        }
        for column in source
            .texts
            .iter()
            .filter(|column| !is_label_name(&column.name) && !is_prose(column, source))
        {
            let is_clustered = source.features.0.iter().any(|feature| feature.name == column.name);
            traits.add_categories(&column.name, is_clustered, input, &|row| &column.cells[row]);
        }
        traits
    }

    fn add_categories<'a>(
        &mut self,
        name: &str,
        is_clustered: bool,
        input: &Input<'_>,
        cell: &dyn Fn(usize) -> &'a str,
    ) {
        let (cells, mut counts) =
            (input.prepared.rows.iter().map(|&row| cell(row)), HashMap::<&str, usize>::new());
        cells
            .clone()
            .filter(|cell| !cell.is_empty())
            .for_each(|cell| *counts.entry(cell).or_default() += 1);
        let mut common = Vec::from_iter(counts.into_iter().filter(|&(_, count)| count > 2));
        common.sort_unstable_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
        let numbers: HashMap<&str, u8> =
            common.iter().take(MAX_CATEGORIES).map(|found| found.0).zip(0..).collect();
        for (category, number) in common.iter().take(MAX_CATEGORIES).map(|found| found.0).zip(0..) {
            let origin = Origin::Mark(self.codes.len(), number);
            self.all.push(Trait {
                name: name.to_owned(),
                category: Some(category.to_owned()),
                is_clustered,
                origin,
            });
        }
        self.codes.push(cells.map(|cell| numbers.get(cell).copied().unwrap_or(u8::MAX)).collect());
    }

    /// Overwrites `out` with a used row's traits.
    pub(crate) fn read(&self, input: &Input<'_>, row: usize, out: &mut [f64]) {
        let mut values = Vec::new();
        if self.all.first().is_some_and(|first| first.value_column().is_some()) {
            values.resize(input.columns.len(), 0.0);
            input.prepared.read_original(row, &mut values);
        }
        for (out, own) in out.iter_mut().zip(&self.all) {
            *out = match own.origin {
                Origin::Value(column) => values[column],
                Origin::Number(index) => {
                    input.source.numbers[index].value(input.prepared.rows[row])
                }
                Origin::Mark(column, number) => f64::from(self.codes[column][row] == number),
            };
        }
    }
}

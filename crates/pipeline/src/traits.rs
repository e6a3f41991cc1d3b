//! What rows can be described by: their texts, and their columns but for an embedding's axes.
//!
//! The label is neither, since it is what a description is checked against.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use data::{Dates, SENTENCE_BYTES, Source, TextColumn, WEEKDAYS, is_label_name};
use describe::Column;
use numeric::{Observer, Result};

use crate::conditions::{Subject, can_quote};
use crate::input::Input;
use crate::variables::{AXIS_NAMES, stem};

/// So many columns that are only numbered are the axes of an embedding.
const MANY_AXES: usize = 16;
const AXIS_LETTERS: [&str; 9] = ["", "c", "d", "e", "f", "h", "v", "x", "z"];
/// Of a column with more categories, the most common count.
const MAX_CATEGORIES: usize = 100;
const FEW_YEARS: usize = 3;
/// Six hours each, from midnight.
const PARTS_OF_DAY: [&str; 4] = ["night", "morning", "afternoon", "evening"];
/// The code of an empty cell.
const EMPTY: u8 = u8::MAX - 1;
const SAMPLE_ROWS: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Value(usize),
    Number(usize),
    /// A column of categories, and the number of this one.
    Mark(usize, u8),
    Gene(usize),
}

/// A column that describes clusters: one of the values, carried numbers, one category of a column, or a gene.
#[derive(Clone, Debug, PartialEq)]
pub struct Trait {
    name: String,
    category: Option<String>,
    is_clustered: bool,
    /// Whether it is a value that is only 0 or 1.
    pub(crate) is_flag: bool,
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

    /// Whether its name or its category has one of these words, which are in lower case.
    pub(crate) fn mentions(&self, words: &[String]) -> bool {
        let has = |text: &String| {
            let text = text.to_lowercase();
            let mut own = text.split(|letter: char| !letter.is_alphanumeric()).chain([&*text]);
            own.any(|own| words.iter().any(|word| word == own))
        };
        !words.is_empty() && self.category.iter().chain([&self.name]).any(has)
    }

    /// Whether the clusters were found on it.
    pub fn is_clustered(&self) -> bool {
        self.is_clustered
    }

    /// Its number among the genes, or other counts, if it is one. Its figures are of logarithms.
    pub fn gene(&self) -> Option<usize> {
        if let Origin::Gene(gene) = self.origin { Some(gene) } else { None }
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
    // Genes are traits of another kind.
    if input.source.are_pixels || !input.source.embedded.is_empty() || input.genes().is_some() {
        return Vec::new();
    }
    let mut columns = Vec::from_iter(0..names.len());
    for (_, span) in features.spans().filter(|(feature, _)| !feature.shape.is_number()) {
        columns.retain(|column| !span.contains(column));
    }
    let stem = |column: usize| stem(&names[column]);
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
                && (AXIS_LETTERS.contains(&stem.as_str())
                    || stem.starts_with("feat")
                    || stem.starts_with("col"))
    });
    columns.retain(|&column| stem(column).is_none_or(|stem| !runs.contains_key(&stem)));
    columns
}

fn is_flag(input: &Input<'_>, column: usize) -> bool {
    let mut cells = (0..input.rows()).map(|row| input.prepared.original(row, column));
    cells.all(|cell| cell.abs().min((cell - 1.0).abs()) < 1e-5)
}

/// Whether a column holds sentences or names, and not categories, codes or dates.
pub fn is_prose(column: &TextColumn, source: &Source) -> bool {
    if source.embedded.contains(&column.name) {
        return true;
    }
    if Dates::of(column.cells.iter().map(String::as_str)).is_some()
        || source.features.0.iter().any(|own| own.name == column.name)
    {
        return false;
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
    3 * worded > count && (are_long || 4 * cells.len() > count)
}

/// The traits of some rows.
#[derive(Debug, Default)]
pub(crate) struct Traits {
    pub(crate) all: Vec<Trait>,
    /// Where the genes begin, which come last.
    pub(crate) first_gene: usize,
    /// For each column of categories, each used row's; beyond the known ones if it has none.
    codes: Vec<Vec<u8>>,
    /// Likewise each code with its spellings, the most common first.
    spellings: Vec<Vec<(u8, String)>>,
    /// Those of them that are made from dates.
    of_dates: Vec<usize>,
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
                is_flag: is_flag(input, column),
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
                    is_flag: false,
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
            match Dates::of(column.cells.iter().map(String::as_str)) {
                Some(dates) => traits.add_dates(column, dates, is_clustered, input),
                None => traits
                    .add_categories(&column.name, is_clustered, input, &|row| &column.cells[row]),
            }
        }
        traits.first_gene = traits.all.len();
        traits.add_genes(input);
        traits
    }

    fn add_genes(&mut self, input: &Input<'_>) {
        let Some((names, _)) = input.genes() else { return };
        let telling =
            input.prepared.recipe.components.as_ref().and_then(|own| own.telling.as_ref());
        for (gene, name) in names.iter().enumerate() {
            let symbol = input.source.genes.as_ref().and_then(|genes| genes.symbols.get(name));
            self.all.push(Trait {
                name: symbol.unwrap_or(name).clone(),
                category: None,
                is_clustered: telling.is_some_and(|own| own.columns.binary_search(&gene).is_ok()),
                is_flag: false,
                origin: Origin::Gene(gene),
            });
        }
    }

    /// As categories: the year, or the month if the dates span under three years; the weekday; and the part of the day.
    fn add_dates(
        &mut self,
        column: &TextColumn,
        dates: Dates,
        is_clustered: bool,
        input: &Input<'_>,
    ) {
        let moments = Vec::from_iter(column.cells.iter().map(|cell| dates.read(cell)));
        let month = |row: usize| moments[row]?.month();
        let months = Vec::from_iter(BTreeSet::from_iter((0..moments.len()).filter_map(month)));
        let years = BTreeSet::from_iter(months.iter().map(|own| own.0));
        let by_year = years.len() >= FEW_YEARS || dates.are_ambiguous();
        let period = |&(year, month): &(i32, u32)| {
            if by_year { year.to_string() } else { format!("{year}-{month:02}") }
        };
        let periods = Vec::from_iter(months.iter().map(period));
        let mut add = |part: &dyn Fn(usize) -> Option<usize>, names: &[&str]| {
            self.of_dates.push(self.codes.len());
            self.add_categories(&column.name, is_clustered, input, &|row| {
                part(row).map_or("", |own| names[own])
            });
        };
        add(
            &|row| months.binary_search(&month(row)?).ok(),
            &Vec::from_iter(periods.iter().map(String::as_str)),
        );
        add(&|row| moments[row]?.weekday().filter(|_| !dates.are_ambiguous()), &WEEKDAYS);
        add(&|row| Some(moments[row]?.hour()? as usize / 6 % 4), &PARTS_OF_DAY);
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
        // Spellings that were clustered on as one are one here too.
        let mut all = HashMap::<String, Vec<_>>::new();
        for (spelling, count) in counts {
            let key = if is_clustered {
                data::folded(spelling, input.taking)
            } else {
                spelling.to_owned()
            };
            all.entry(key).or_default().push((Reverse(count), spelling));
        }
        let size = |spellings: &[(Reverse<usize>, &str)]| {
            spellings.iter().map(|own| own.0.0).sum::<usize>()
        };
        let mut common = Vec::from_iter(all.into_values().filter(|own| size(own) > 2));
        common.iter_mut().for_each(|own| own.sort_unstable());
        common.sort_by_cached_key(|own| (Reverse(size(own)), own[0].1));
        let mut spellings = Vec::new();
        for (own, number) in common.iter().take(MAX_CATEGORIES).zip(0..) {
            spellings.extend(own.iter().map(|own| (number, own.1.to_owned())));
            self.all.push(Trait {
                name: name.to_owned(),
                category: Some(own[0].1.to_owned()),
                is_clustered,
                is_flag: false,
                origin: Origin::Mark(self.codes.len(), number),
            });
        }
        let numbers = HashMap::<&str, u8>::from_iter(spellings.iter().map(|own| (&*own.1, own.0)));
        let other = |cell: &str| if cell.is_empty() { EMPTY } else { u8::MAX };
        self.codes
            .push(cells.map(|cell| numbers.get(cell).copied().unwrap_or(other(cell))).collect());
        self.spellings.push(spellings);
    }

    /// The columns of the `chosen` traits in some used rows, without the values that were `filled` in.
    pub(crate) fn columns(
        &self,
        chosen: &[usize],
        (input, filled): (&Input<'_>, &[(usize, usize)]),
        rows: &[usize],
        observer: &dyn Observer,
    ) -> Result<Vec<(Subject, Column)>> {
        let mut chosen = Vec::from_iter(chosen.iter().map(|&own| &self.all[own]));
        chosen.dedup_by(|a, b| matches!((&a.origin, &b.origin), (Origin::Mark(a, _), Origin::Mark(b, _)) if a == b));
        let of_trait = |own: &Trait| {
            let (name, is_flag, used) = (own.name.clone(), own.is_flag, &input.prepared.rows);
            let mut subject = Subject {
                name,
                is_flag,
                is_for_rules: own.is_clustered && can_quote(&own.name),
                ..Subject::default()
            };
            let numbers = |value: &dyn Fn(usize) -> f64| {
                Column::Numbers(rows.iter().map(|&row| value(row)).collect())
            };
            let column = match own.origin {
                Origin::Value(column) => {
                    numbers(&|row| match filled.binary_search(&(used[row], column)) {
                        Ok(_) => f64::NAN,
                        Err(_) => input.prepared.original(row, column),
                    })
                }
                Origin::Number(index) => {
                    numbers(&|row| input.source.numbers[index].value(used[row]))
                }
                Origin::Mark(column, _) => {
                    subject.categories.clone_from(&self.spellings[column]);
                    subject.is_for_rules &= !self.of_dates.contains(&column);
                    Column::Categories(rows.iter().map(|&row| self.codes[column][row]).collect())
                }
                Origin::Gene(_) => return None,
            };
            Some((subject, column))
        };
        let all = observer.map_blocks(chosen.len(), 1, |own| of_trait(chosen[own.start]))?;
        Ok(all.into_iter().flatten().collect())
    }

    /// Overwrites `out` with a used row's traits, but for the genes.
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
                Origin::Gene(_) => break,
            };
        }
    }
}

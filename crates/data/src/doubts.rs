//! What is read as it stands, but may not be what its owner meant.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::error::quoted;
use crate::key::key;
use crate::{Note, Source};

/// With fewer rows, a column may count them or add up by chance.
const MIN_ROWS: usize = 4;
/// So many do not rise, or lie among the years, by chance.
const MANY_ROWS: usize = 20;
const MAX_COLUMN_DOUBTS: usize = 5;
const YEAR_NAMES: [&str; 8] = ["year", "yr", "jahr", "année", "annee", "año", "ano", "anno"];

/// Whether the last value is the sum of the others, as rounded for print.
pub(crate) fn is_total(mut values: impl DoubleEndedIterator<Item = f64>) -> bool {
    let total = values.next_back().unwrap_or(0.0);
    (values.filter(|value| !value.is_nan()).sum::<f64>() - total).abs() < 1e-3 * total.abs()
}

impl Source {
    /// Warns of repeated ids, of labels that may be one, of values that are years or count the rows, and of
    /// a last row that is the sum of the others. Ask before the values are prepared.
    pub fn doubts(&self) -> Vec<Note> {
        let repeated = self.ids.as_ref().and_then(|_| self.id_index().err());
        let repeated = repeated
            .map(|text| Note::warning(text, "to join by id, make them unique or set `id_column`"));
        let mut doubts = Vec::from_iter([repeated, self.similar_labels()].into_iter().flatten());
        if self.origins.len() > 0 && self.values.rows() >= MIN_ROWS {
            let judged = if self.are_found { 0..self.columns.len() } else { 0..0 };
            doubts.extend(
                judged.filter_map(|column| self.no_measurement(column)).take(MAX_COLUMN_DOUBTS),
            );
            doubts.extend(self.sum_row());
        }
        doubts
    }

    fn similar_labels(&self) -> Option<Note> {
        let mut spellings = HashMap::new();
        let distinct: BTreeSet<&String> = self.label.as_ref()?.cells.iter().collect();
        distinct.into_iter().find_map(|label| {
            let plain: String = label.nfkc().flat_map(char::to_lowercase).collect();
            let other = spellings.insert(plain.trim_end_matches('.').to_owned(), label)?;
            let text =
                format!("the labels {} and {} count as different", quoted(other), quoted(label));
            // Single letters in both cases are classes of their own.
            (key(other) != key(label) && label.chars().count() > 1)
                .then(|| Note::warning(text, "if they are one, spell them alike"))
        })
    }

    /// A warning if a column's whole numbers count the rows or are years.
    fn no_measurement(&self, column: usize) -> Option<Note> {
        let cells =
            (0..self.len).map(|row| self.values.get(row, column)).filter(|cell| !cell.is_nan());
        let mut numbers: Vec<i64> = cells
            .map(|cell| (cell.fract() == 0.0).then_some(cell as i64))
            .collect::<Option<_>>()?;
        let (is_rising, name) = (numbers.is_sorted_by(|a, b| a < b), &self.columns[column]);
        numbers.sort_unstable();
        let (low, high, is_many) =
            (*numbers.first()?, *numbers.last()?, numbers.len() >= MANY_ROWS);
        let has_no_gap = numbers.len() == self.len
            && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let is_named_year = name
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| YEAR_NAMES.contains(&word));
        let (what, remedy) = if low < high
            && (is_named_year && low >= 1000 && high <= 2200
                || is_many && low >= 1900 && high <= 2100)
        {
            ("holds years", "if it is no measurement, name it in `text_columns`")
        } else if has_no_gap && (is_many || is_rising && (0..=1).contains(&low)) {
            ("only counts the rows", "if it is an index, name it in `id_column`")
        } else if is_rising && is_many {
            (
                "rises from each row to the next, like a running number",
                "if it is no measurement, name it in `id_column` or `text_columns`",
            )
        } else {
            return None;
        };
        Some(Note::warning(
            format!("column {} {what}, but is used as values", quoted(name)),
            remedy,
        ))
    }

    fn sum_row(&self) -> Option<Note> {
        let adds_up =
            |column: usize| is_total((0..self.len).map(|row| self.values.get(row, column)));
        let text = format!(
            "{} is the sum of the other rows, but is used as a row",
            self.origins.name(self.len - 1)?
        );
        (!self.columns.is_empty() && (0..self.columns.len()).all(adds_up))
            .then(|| Note::warning(text, "if it holds totals, remove it"))
    }
}

//! What is read as it stands, but may not be what its owner meant.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::error::quoted;
use crate::key::key;
use crate::{Note, Source};

/// With fewer rows, a column may add up by chance.
const MIN_ROWS: usize = 4;

/// Whether the last value is the sum of the others, as rounded for print.
pub(crate) fn is_total(mut values: impl DoubleEndedIterator<Item = f64>) -> bool {
    let total = values.next_back().unwrap_or(0.0);
    (values.filter(|value| !value.is_nan()).sum::<f64>() - total).abs() < 1e-3 * total.abs()
}

impl Source {
    /// Warns of repeated ids, of labels that may be one, and of
    /// a last row that is the sum of the others. Ask before the values are prepared.
    pub fn doubts(&self) -> Vec<Note> {
        let repeated = self.ids.as_ref().and_then(|_| self.id_index().err());
        let repeated = repeated
            .map(|text| Note::warning(text, "to join by id, make them unique or set `id_column`"));
        let mut doubts = Vec::from_iter([repeated, self.similar_labels()].into_iter().flatten());
        if self.origins.len() > 0 && self.values.rows() >= MIN_ROWS {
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

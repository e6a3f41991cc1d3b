//! Columns of categories, which become a column of values for each.

use std::collections::{BTreeSet, HashMap};

use super::numbers::is_missing;
use crate::Note;
use crate::error::{preview, quoted};
use crate::key::key;
use crate::packed::Packed;

const MAX_CATEGORIES: usize = 1000;
/// Fewer rows may well all differ.
const MANY_ROWS: usize = 20;

/// "None" and a dash often name a category.
fn is_unknown(cell: &str) -> bool {
    is_missing(cell) && !cell.eq_ignore_ascii_case("none") && cell != "-"
}

/// A column's categories in order, or what it holds instead and the remedy.
pub(super) fn find(cells: &Packed) -> Result<Vec<String>, (String, &'static str)> {
    let names = BTreeSet::from_iter(cells.iter().filter(|cell| !is_unknown(cell)).map(key));
    let names = Vec::from_iter(names.into_iter().map(String::from));
    if let Some(example) = super::near_numbers::with_unit(&names).filter(|_| names.len() > 10) {
        return Err((
            format!("holds numbers with a unit, such as {}", quoted(example)),
            "remove the unit",
        ));
    }
    if names.len() > MAX_CATEGORIES || cells.len() >= MANY_ROWS && 2 * names.len() > cells.len() {
        let problem = format!(
            "has {} different texts in {} rows, which are too many for categories",
            names.len(),
            cells.len()
        );
        return Err((problem, "leave it out of `columns`"));
    }
    Ok(names)
}

/// Each row's category: `Some(None)` for one that is not among the `names`, and `None` if it is missing.
pub(super) fn assign(
    cells: &Packed,
    column: &str,
    names: &[String],
) -> (Vec<Option<Option<usize>>>, Option<Note>) {
    let numbers: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let number = |cell: &str| (!is_unknown(cell)).then(|| numbers.get(key(cell).as_ref()).copied());
    let found = Vec::from_iter(cells.iter().map(number));
    let new = BTreeSet::from_iter(
        cells.iter().zip(&found).filter(|(_, own)| **own == Some(None)).map(|(cell, _)| cell),
    );
    let text = format!(
        "column {} has categories that the model was not fitted on: {}",
        quoted(column),
        preview(new.iter().map(|name| quoted(name)))
    );
    (
        found,
        (!new.is_empty()).then(|| {
            Note::warning(text, "they count as none of the known ones, so check their spelling")
        }),
    )
}

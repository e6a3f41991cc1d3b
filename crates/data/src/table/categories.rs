//! Columns of categories, which become a column of values for each.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::error::{preview, quoted};
use crate::key::key;
use crate::missing::is_missing;
use crate::packed::Packed;
use crate::{Note, Taking};

const MAX_CATEGORIES: usize = 1000;
/// Fewer rows may well all differ.
const MANY_ROWS: usize = 20;

/// "None" and a dash often name a category.
pub(super) fn is_unknown(cell: &str) -> bool {
    is_missing(cell) && !cell.eq_ignore_ascii_case("none") && cell != "-"
}

/// What the spellings of one category share. Single letters in both cases are codes of their own.
pub fn folded(cell: &str, taking: Taking) -> String {
    if taking == Taking::Plain || cell.chars().count() == 1 {
        return key(cell).into_owned();
    }
    let plain = String::from_iter(cell.nfkc().flat_map(char::to_lowercase));
    Vec::from_iter(plain.trim_end_matches('.').split_whitespace()).join(" ")
}

/// A column's categories in order, or what it holds instead and the remedy.
pub(super) fn find(cells: &Packed, taking: Taking) -> Result<Vec<String>, (String, &'static str)> {
    let mut counts = HashMap::<&str, usize>::new();
    cells.iter().for_each(|cell| *counts.entry(cell).or_default() += 1);
    let mut spellings = Vec::from_iter(counts.into_iter().filter(|own| !is_unknown(own.0)));
    let has_gaps = spellings.iter().map(|own| own.1).sum::<usize>() < cells.len();
    spellings.sort_unstable_by_key(|&(cell, count)| (count, cell));
    // The most common spelling comes last, and stays.
    let names =
        HashMap::<_, _>::from_iter(spellings.iter().map(|own| (folded(own.0, taking), key(own.0))));
    let mut names = Vec::from_iter(names.into_values().map(String::from));
    names.sort_unstable();
    if names.len() > MAX_CATEGORIES || cells.len() >= MANY_ROWS && 2 * names.len() > cells.len() {
        let problem = format!(
            "has {} different texts in {} rows, which are too many for categories",
            names.len(),
            cells.len()
        );
        return Err((problem, "leave it out of `columns`"));
    }
    // Who leaves a question open is often alike in more.
    names.extend((has_gaps && taking != Taking::Plain && !names.is_empty()).then(String::new));
    Ok(names)
}

/// Each row's category: `Some(None)` for one that is not among the `names`, and `None` if it is missing
/// and they have no empty one for that.
pub(super) fn assign(
    cells: &Packed,
    column: &str,
    names: &[String],
    taking: Taking,
) -> (Vec<Option<Option<usize>>>, Option<Note>) {
    let look_up =
        |cell: &str| {
            if is_unknown(cell) {
                return names.iter().position(String::is_empty).map(Some);
            }
            let exact = names.iter().position(|name| *name == key(cell));
            Some(exact.or_else(|| {
                names.iter().position(|name| folded(name, taking) == folded(cell, taking))
            }))
        };
    let mut known = HashMap::new();
    let found = Vec::from_iter(
        cells.iter().map(|cell| *known.entry(cell).or_insert_with(|| look_up(cell))),
    );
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

//! Columns of text that were probably meant as values.

use super::numbers::{is_missing, is_number, is_word};
use crate::error::quoted;
use crate::{Note, TextColumn};

pub(super) fn warning(column: &TextColumn) -> Option<Note> {
    unit_warning(column).or_else(|| mixed_warning(column))
}

/// An example, if the cells are all numbers with one unit, such as `12 kg`, `5%` or `$3`.
pub(super) fn with_unit(cells: &[String]) -> Option<&String> {
    let unit = |cell: &String| {
        let number = cell
            .trim_start_matches(['$', '€', '£', '¥', '-', ' '])
            .trim_end_matches(|c: char| !c.is_ascii_digit());
        is_number(number).then(|| cell.replace(number, "").replace('-', ""))
    };
    let mut cells = cells.iter().filter(|cell| !is_missing(cell));
    let example = cells.next()?;
    let first = unit(example)?;
    cells.all(|cell| unit(cell).as_ref() == Some(&first)).then_some(example)
}

fn unit_warning(column: &TextColumn) -> Option<Note> {
    let text = format!(
        "column {} holds numbers with a unit, such as {}, which are text and not values",
        quoted(&column.name),
        quoted(with_unit(&column.cells)?)
    );
    Some(Note::warning(text, "remove the unit, or name the column in `text_columns`"))
}

/// Text with many numbers among it may be values that are often written in an unknown way.
fn mixed_warning(column: &TextColumn) -> Option<Note> {
    let numbers = column.cells.iter().filter(|cell| is_number(cell)).count();
    let words: Vec<&String> = column.cells.iter().filter(|cell| is_word(cell)).collect();
    let example = quoted(words.first().filter(|_| 10 * numbers > words.len())?);
    let text = format!(
        "column {} has {numbers} numbers but {} other texts, such as {example}, so it is text and not values",
        quoted(&column.name),
        words.len()
    );
    Some(Note::warning(text, "correct those, or name the column in `text_columns`"))
}

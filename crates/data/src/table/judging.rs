//! What a column of texts holds, by all its cells.

use std::collections::HashMap;

use super::categories::is_unknown;
use super::identifiers::{is_code, names_a_code, names_an_identifier};
use super::numbers::{is_number, parse};
use super::{amounts, vectors};
use crate::missing::is_missing;
use crate::packed::Packed;
use crate::{Dates, DecimalMark, LeftOut, Shape};

/// More different texts are names, and no categories, unless `columns` says so.
const MAX_CATEGORIES: usize = 50;
/// Longer texts are sentences even if they repeat.
pub const SENTENCE_BYTES: usize = 28;
/// A column with more different texts is judged by a sample of so many.
const SAMPLE_CELLS: usize = 5000;
/// So few different words among numbers stand for "not known", however often they come.
const FEW_WORDS: usize = 3;
/// So few different numbers beside a common word are categories, as in 2, 4 and "more".
const FEW_NUMBERS: usize = 10;
/// One word in so many cells is a slip.
const RARITY: usize = 20;

/// Each different cell with its count, of all cells or of a sample.
fn tally(cells: &Packed) -> HashMap<&str, usize> {
    let count = |step: usize| {
        let mut counts = HashMap::new();
        for row in (0..cells.len()).step_by(step) {
            *counts.entry(cells.get(row)).or_default() += 1;
            if counts.len() > SAMPLE_CELLS {
                return None;
            }
        }
        Some(counts)
    };
    count(1).or_else(|| count(cells.len().div_ceil(SAMPLE_CELLS))).unwrap_or_default()
}

/// How many cells are of some sort, and how many of those differ.
#[derive(Clone, Copy, Default)]
struct Count {
    cells: usize,
    different: usize,
}

impl Count {
    fn of<'a>(counts: impl Iterator<Item = &'a usize>) -> Self {
        counts.fold(Self::default(), |all, count| Self {
            cells: all.cells + count,
            different: all.different + 1,
        })
    }
}

/// The unit of most amounts among the cells.
pub(super) fn usual_unit<'a>(
    cells: impl Iterator<Item = (&'a str, usize)>,
) -> Option<(String, usize)> {
    let mut units = std::collections::BTreeMap::<String, usize>::new();
    for (cell, count) in cells.filter(|(cell, _)| !is_number(cell)) {
        if let Some((_, unit)) = amounts::split(cell) {
            *units.entry(unit).or_default() += count;
        }
    }
    units.into_iter().max_by_key(|(_, count)| *count)
}

/// What a column gives as values, or why it gives none. `is_text` says that its type is text.
pub(super) fn judge(
    name: &str,
    cells: &Packed,
    is_text: bool,
    mark: Option<DecimalMark>,
) -> Result<Shape, LeftOut> {
    let counts = tally(cells);
    let those = |test: &dyn Fn(&str) -> bool| {
        Count::of(counts.iter().filter(|own| test(own.0)).map(|own| own.1))
    };
    let (all, known) = (those(&|_| true), those(&|cell| !is_unknown(cell)));
    if 2 * known.cells < all.cells {
        return Err(LeftOut::MostlyEmpty);
    }
    if Dates::of((0..cells.len()).map(|row| cells.get(row))).is_some() {
        return Err(LeftOut::Dates);
    }
    let is_long_code = |cell: &str| cell.len() >= 3 && cell.contains(|c: char| c.is_ascii_digit());
    if names_an_identifier(name)
        && 10 * those(&is_long_code).cells > 9 * known.cells
        && those(&|cell| cell.contains(['$', '€', '£'])).cells == 0
    {
        return Err(LeftOut::Identifiers);
    }
    let bytes: usize = counts.iter().map(|(cell, count)| cell.len() * count).sum();
    let are_few = bytes <= SENTENCE_BYTES * known.cells
        && known.different <= MAX_CATEGORIES
        && 2 * known.different <= all.cells;
    let categories_or = |reason| match known.different {
        1 => Err(LeftOut::Constant),
        _ if are_few && vectors::look(&Vec::from_iter(counts.keys().copied())).is_none() => {
            Ok(Shape::Categories(Vec::new()))
        }
        _ => Err(reason),
    };

    let reads = |text: &str| {
        mark.map_or_else(
            || is_number(text),
            |mark| !is_missing(text) && parse(text, mark).is_some(),
        )
    };
    let bare = those(&reads);
    // A rare letter after a number is a slip, or makes it a code.
    let unit = usual_unit(counts.iter().map(|(cell, count)| (*cell, *count)))
        .filter(|(unit, count)| *count >= bare.cells || !unit.contains(char::is_alphabetic));
    let is_amount = |cell: &str| {
        amounts::split(cell).is_some_and(|(number, own)| {
            unit.as_ref().is_some_and(|unit| unit.0 == own) && reads(&number)
        })
    };
    let numbers = those(&|cell| reads(cell) || is_amount(cell));
    let words = those(&|cell| !is_missing(cell) && !reads(cell) && !is_amount(cell));
    if numbers.cells < words.cells.max(1) {
        // Their unit or their decimal mark may be another than the table's.
        let amounts = those(&|cell| amounts::split(cell).is_some());
        let is_mixed =
            !is_text && 10 * numbers.cells > words.cells || 2 * amounts.cells > known.cells;
        return categories_or(if is_mixed { LeftOut::Mixed } else { LeftOut::Texts });
    }
    let are_digits = those(&|cell| {
        cell.trim_start_matches('+').bytes().all(|byte| byte.is_ascii_digit()) && !cell.is_empty()
    })
    .cells
        == numbers.cells;
    if are_digits
        && (is_text && words.cells == 0 || names_a_code(name) || those(&is_code).cells > 0)
    {
        return categories_or(LeftOut::Identifiers);
    }
    let stand_for_gaps =
        words.different <= FEW_WORDS && (!are_few || numbers.different > FEW_NUMBERS);
    match unit {
        _ if RARITY * words.cells > numbers.cells && !stand_for_gaps => {
            categories_or(LeftOut::Mixed)
        }
        _ if 2 * numbers.cells < all.cells => Err(LeftOut::MostlyEmpty),
        Some((unit, _)) => Ok(Shape::Amount(unit)),
        None => Ok(Shape::Number),
    }
}

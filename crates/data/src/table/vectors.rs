//! Vectors in a cell, as JSON, Python, NumPy, PyTorch and PostgreSQL print them.

use super::numbers::is_number;
use crate::error::quoted;
use crate::missing::is_missing;

/// Without square brackets, fewer numbers are more likely a place, a date or a size.
const MIN_LOOSE_LENGTH: usize = 8;

pub(super) enum Fault {
    CutShort,
    Word(String),
}

impl Fault {
    /// What is wrong with the cell, and the remedy.
    pub(super) fn explained(&self) -> (String, &'static str) {
        match self {
            Self::CutShort => (
                "holds a vector that was cut short when it was printed".to_owned(),
                "save the vectors whole: as Parquet, or as lists with .tolist()",
            ),
            Self::Word(word) => {
                (format!("holds {} in a vector", quoted(word)), "correct it, or remove the row")
            }
        }
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b' ' | b'\n' | b'\t' | b';' | b'[' | b']' | b'(' | b')' | b'{' | b'}')
}

/// Adds a cell's numbers to `values`, with NaN for a missing one.
pub(super) fn read(cell: &str, values: &mut Vec<f64>) -> Result<(), Fault> {
    let (mut start, mut depth) = (0, 0i64);
    for piece in cell.as_bytes().split(|&byte| is_separator(byte)) {
        let word = cell[start..start + piece.len()].trim_matches(['"', '\'']);
        start += piece.len() + 1;
        let after = cell.as_bytes().get(start - 1);
        depth += i64::from(matches!(after, Some(b'[' | b'(' | b'{')))
            - i64::from(matches!(after, Some(b']' | b')' | b'}')));
        match word.parse() {
            Ok(value) => values.push(value),
            _ if word.is_empty() => {}
            _ if word.ends_with("...") || word.ends_with('…') => return Err(Fault::CutShort),
            // What follows in `array([…], shape=(3,), dtype=float32)` is no value.
            _ if word.contains('=') && cell[..start - 1].contains(']') => {
                return Ok(());
            }
            _ if after == Some(&b'(')
                && (["array", "tensor"].contains(&word) || word.starts_with("np.")) => {}
            _ if is_missing(word) && word.len() > 1 => values.push(f64::NAN),
            _ => return Err(Fault::Word(word.to_owned())),
        }
    }
    if depth == 0 { Ok(()) } else { Err(Fault::CutShort) }
}

/// Whether it is one list in square brackets that starts with a number.
pub(crate) fn is_bracketed(cell: &[u8]) -> bool {
    let inner =
        cell.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]")).unwrap_or_default();
    matches!(inner.trim_ascii_start(), [b'0'..=b'9' | b'-' | b'.', ..]) && !inner.contains(&b'[')
}

/// A vector's length, which is 0 if it is cut short, and whether it has fractions.
fn measure(cell: &str) -> Option<(usize, bool)> {
    if !cell.bytes().any(is_separator) || is_number(cell) {
        return None;
    }
    let mut values = Vec::new();
    let is_whole = match read(cell, &mut values) {
        Err(Fault::Word(_)) => return None,
        outcome => outcome.is_ok(),
    };
    let least = if cell.starts_with('[') || cell.contains("([") { 2 } else { MIN_LOOSE_LENGTH };
    let length = if is_whole { values.len() } else { 0 };
    (values.len() >= least).then(|| (length, values.iter().any(|value| value.fract().abs() > 0.0)))
}

/// Whether a cell is a number or a vector.
pub(crate) fn holds_numbers(cell: &str) -> bool {
    is_number(cell) || measure(cell).is_some()
}

pub(crate) fn holds_words(cell: &str) -> bool {
    !is_missing(cell) && !holds_numbers(cell)
}

pub(super) fn is_absent(cell: &str) -> bool {
    is_missing(cell) || cell == "[]"
}

/// What the first cells of a column of vectors look like.
#[derive(Clone, Copy)]
pub(super) struct Look {
    /// The most common one.
    pub(super) length: usize,
    pub(super) is_even: bool,
}

/// Lists of whole numbers that differ in length are tags or tokens. Any with fractions are vectors,
/// so that a fault in them is told and no other columns are used in their place.
pub(super) fn look(cells: &[&str]) -> Option<Look> {
    let present = cells.iter().filter(|cell| !is_absent(cell)).count();
    let found = Vec::from_iter(cells.iter().filter_map(|cell| measure(cell)));
    let mut lengths = Vec::from_iter(found.iter().map(|found| found.0));
    lengths.sort_unstable();
    let usual = lengths.chunk_by(PartialEq::eq).max_by_key(|run| run.len())?;
    let is_even = 10 * usual.len() >= 9 * present;
    (2 * found.len() > present && (is_even || found.iter().any(|found| found.1)))
        .then_some(Look { length: usual[0].max(1), is_even })
}

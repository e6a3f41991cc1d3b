//! Which byte parts the fields: the one that frees the most digits into numbers.

use std::collections::BTreeMap;
use std::path::Path;

use super::decoded::Text;
use super::records::Records;
use crate::table::Record;
use crate::table::vectors::{holds_numbers, is_bracketed};

/// Of equally good ones the last wins. A comma is the most likely to be something else.
pub(super) const PUNCTUATION: [u8; 4] = *b"|,;\t";

/// Stands for the delimiter of a file with one bare list or text on each line.
pub(super) const NONE: u8 = 0x1f;

/// The most common length among the records that look most like rows.
pub(super) fn usual_length(records: &[Record]) -> usize {
    let rank = |record: &Record| (!record.is_marked(), record.cells().any(holds_numbers));
    let best = records.iter().map(rank).max();
    let mut counts = BTreeMap::new();
    for (index, record) in
        records.iter().enumerate().filter(|(_, record)| Some(rank(record)) == best)
    {
        let (count, last) = counts.entry(record.len()).or_insert((0, 0));
        (*count, *last) = (*count + 1, index);
    }
    counts.into_iter().max_by_key(|&(_, found)| found).map_or(0, |(length, _)| length)
}

struct Trial {
    delimiter: u8,
    records: usize,
    digits: usize,
    numeric_share: f64,
}

fn attempt(start: &[u8], delimiter: u8) -> Option<Trial> {
    let mut reader = Records::new(start, delimiter, Path::new(""), 0);
    let (mut records, mut record) = (Vec::new(), Record::default());
    // The sample may end within a quote. Real faults are met again when the table is read.
    while reader.next(&mut record).unwrap_or(false) {
        records.push(record.clone());
    }
    let length = usual_length(&records);
    records.retain(|record| record.len() == length || !record.is_marked());
    let lengths = Vec::from_iter(records.iter().map(Record::len));
    records.retain(|record| record.len() == length);
    let numbers: Vec<&str> =
        records.iter().flat_map(Record::cells).filter(|cell| holds_numbers(cell)).collect();
    let numeric_share = numbers.len() as f64 / (length * records.len()) as f64;
    // A single column of sentences has spaces, and here and there other marks, but no even rows.
    let from_first_row = lengths.iter().skip_while(|&&own| own != length).count();
    let is_even = match (delimiter, numeric_share >= 0.5) {
        (b' ', true) => 4 * records.len() >= from_first_row,
        (b' ', false) => lengths.first() != Some(&1) && 2 * records.len() > lengths.len(),
        (_, true) => true,
        (_, false) => {
            2 * lengths.iter().filter(|&&own| own > 1).count() >= lengths.len()
                || from_first_row == records.len()
        }
    };
    (length >= 2 && is_even).then(|| Trial {
        delimiter,
        records: records.len(),
        digits: numbers.iter().flat_map(|cell| cell.bytes()).filter(u8::is_ascii_digit).count(),
        numeric_share,
    })
}

/// The delimiter of a text. Without `spaces`, a space is never taken for one.
pub(crate) fn find(text: &Text<'_>, spaces: bool) -> u8 {
    let start = &text.start[..];
    // Excel reads and writes this hint.
    if let [b's', b'e', b'p', b'=', delimiter, b'\n', ..] = start {
        return *delimiter;
    }
    if text.first_lines().skip(1).all(is_bracketed) && text.first_lines().nth(1).is_some() {
        return NONE;
    }
    let attempt =
        |delimiter: u8| attempt(start, Some(delimiter).filter(|byte| start.contains(byte))?);
    let best = PUNCTUATION.into_iter().filter_map(attempt).max_by_key(|trial| trial.digits);
    let spaced = attempt(b' ').filter(|spaced| {
        let beats = |best: &Trial| {
            spaced.records >= best.records
                && spaced.digits >= best.digits
                && spaced.numeric_share > best.numeric_share
        };
        spaces && spaced.digits > 0 && best.as_ref().is_none_or(beats)
    });
    spaced.or(best).map_or(b',', |trial| trial.delimiter)
}

//! Files whose texts will be embedded. With no numbers to go by, the names of the wanted columns
//! tell the delimiter and the header.

use std::path::Path;

use super::decoded::Text;
use super::delimiter::{NONE, PUNCTUATION};
use super::json;
use super::records::Records;
use crate::sink::Sink;
use crate::table::{Head, Record, find_columns};
use crate::{Error, ReadOptions, Result};

/// A header is looked for below so many lines of titles.
const MOST_TITLES: usize = 20;

/// The first record that has all the names.
pub(super) fn header_among(records: &[Record], wanted: &[String]) -> Option<usize> {
    records.iter().take(MOST_TITLES).position(|record| {
        find_columns(&Vec::from_iter(record.cells().map(str::to_owned)), wanted).is_ok()
    })
}

/// The delimiter with which a line at the top has all the names.
pub(super) fn delimiter(text: &Text<'_>, wanted: &[String]) -> Option<u8> {
    let attempt = |delimiter: u8| {
        let mut reader = Records::new(&text.start[..], delimiter, Path::new(""), 0);
        let (mut records, mut record) = (Vec::new(), Record::default());
        while records.len() < MOST_TITLES && reader.next(&mut record).unwrap_or(false) {
            records.push(record.clone());
        }
        let index = header_among(&records, wanted)?;
        Some((records[index].line, std::cmp::Reverse(records[index].len()), delimiter))
    };
    // In a single column, a comma belongs to the text.
    let (_, length, delimiter) = PUNCTUATION.into_iter().filter_map(attempt).min()?;
    Some(if length.0 == 1 { NONE } else { delimiter })
}

/// Whether a file is no table but a list of texts: a JSON array, or a line each. Only its name or
/// the user can tell that its first line is no header with other names.
pub(crate) fn is_list(text: &Text<'_>, path: &Path, options: &ReadOptions) -> bool {
    let Some(wanted @ [_]) = options.prose().filter(|_| options.delimiter.is_none()) else {
        return false;
    };
    match has_lines(path, options) {
        true => !json::is_json(text) && delimiter(text, wanted).is_none_or(|found| found == NONE),
        false => json::is_list(text),
    }
}

fn has_lines(path: &Path, options: &ReadOptions) -> bool {
    // The columns of a table without a header go by their numbers.
    let is_named = options.prose().is_some_and(|names| names[0].parse::<usize>().is_err());
    let name = path.to_string_lossy().to_lowercase();
    is_named && (options.header == Some(false) || name.trim_end_matches(".gz").ends_with(".txt"))
}

/// Reads a list as one column. A blank line is a row, so that rows keep the numbers of their lines.
pub(crate) fn read_list(text: Text<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let names = sink.options.prose().unwrap_or_default();
    if !has_lines(path, sink.options) {
        sink.begin_table(path, &Head::typed(names, &[], Vec::new()))?;
        let mut entries = json::read_list(text, path)?.into_iter().zip(0..);
        return entries.try_for_each(|(entry, row)| sink.push(&Record::new([entry], row)));
    }
    sink.begin_table(path, &Head { line: Some(1), ..Head::typed(names, &[], Vec::new()) })?;
    let (mut lines, mut line) = (text.lines(path), String::new());
    let (mut last, mut is_first) = (lines.number, true);
    while lines.read(&mut line)? {
        let record = Record::new([&line], lines.number);
        if record.filled_len() == 0 {
            continue;
        }
        let is_named = || header_among(std::slice::from_ref(&record), names).is_some();
        if !(is_first && sink.options.header.unwrap_or_else(is_named)) {
            (last + 1..record.line).try_for_each(|blank| sink.push(&Record::new([""], blank)))?;
            sink.push(&record)?;
        }
        (last, is_first) = (record.line, false);
    }
    match is_first && !sink.is_shard(path) {
        true => Err(Error::new(path, "it is empty", "give it a text on each line")),
        false => Ok(()),
    }
}

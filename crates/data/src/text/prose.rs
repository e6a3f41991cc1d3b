//! Files whose texts will be embedded. With no numbers to go by, the names of the wanted columns
//! tell the delimiter and the header, and else how evenly a delimiter parts the lines.

use std::path::Path;

use prose::count_words;

use super::decoded::Text;
use super::delimiter::{NONE, PUNCTUATION, find};
use super::json;
use super::records::Records;
use crate::sink::Sink;
use crate::table::numbers::is_number;
use crate::table::{Head, Record, find_columns, names_texts};
use crate::{Error, ReadOptions, Result};

/// A header is looked for below so many lines of titles.
const MOST_TITLES: usize = 20;
/// The column that a list or a folder of texts gives.
pub(crate) const TEXT_COLUMN: &str = "text";
/// A line of so many words is seldom a column's name.
pub(super) const SENTENCE_WORDS: usize = 3;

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

/// How many fields the lines have under a delimiter, if nearly all have so many. Some may have more, by a slip.
fn even_length(text: &Text<'_>, delimiter: u8) -> Option<usize> {
    let mut reader = Records::new(&text.start[..], delimiter, Path::new(""), 0);
    let (mut records, mut record) = (Vec::new(), Record::default());
    while reader.next(&mut record).unwrap_or(false) {
        records.extend((!record.is_marked() || record.len() > 1).then(|| record.clone()));
    }
    let count = |length: usize| records.iter().filter(|own| own.len() == length).count();
    let length = records
        .iter()
        .map(Record::len)
        .max_by_key(|&own| (count(own), own > 1, std::cmp::Reverse(own)))?;
    let first = records.iter().take(MOST_TITLES).position(|own| own.len() == length)?;
    let rows = &records[first..];
    let most = |test: &dyn Fn(&Record) -> bool| {
        10 * rows.iter().filter(|own| test(own)).count() >= 9 * (rows.len() - 1)
    };
    // In a sentence a mark has a space after it.
    let is_punctuation = delimiter != b'\t'
        && text
            .start
            .windows(2)
            .all(|pair| pair[0] != delimiter || !pair[1].is_ascii_alphabetic() && pair[1] != b'"')
        && rows[0].cells().any(|cell| count_words(cell) >= SENTENCE_WORDS)
        && text
            .first_lines()
            .skip(first)
            .take(1)
            .all(|line| line.windows(2).all(|pair| pair[0] != delimiter || pair[1] == b' '));
    let is_table = match delimiter {
        b' ' => most(&|own| own.len() == length && own.cells().any(is_number)),
        _ => most(&|own| own.len() >= length) && 2 * count(length) >= rows.len() && !is_punctuation,
    };
    (length > 1 && is_table).then_some(length)
}

/// The delimiter of a file that is mostly letters, which is [`NONE`] if it has only one column.
pub(super) fn delimiter_among_words(text: &Text<'_>) -> Option<u8> {
    let letters =
        text.start.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count();
    if 2 * letters <= text.start.len() || text.start.starts_with(b"sep=") {
        return None;
    }
    let is_even = |delimiter: &u8| even_length(text, *delimiter).is_some();
    let other =
        || PUNCTUATION.into_iter().max_by_key(|&own| even_length(text, own)).filter(is_even);
    Some(Some(find(text, true)).filter(is_even).or_else(other).unwrap_or(NONE))
}

/// Whether a file is no table but a list of texts: a JSON array, or a line each.
pub(crate) fn is_list(text: &Text<'_>, path: &Path, options: &ReadOptions) -> bool {
    let has_one_column = || match options.prose() {
        Some(wanted) => delimiter(text, wanted).is_none_or(|found| found == NONE),
        None => delimiter_among_words(text) == Some(NONE),
    };
    match options.prose() {
        _ if options.delimiter.is_some() => false,
        Some([_, _, ..]) => false,
        None if !options.seeks() => false,
        _ if is_json_list(text) => true,
        _ => has_lines(text, path, options) && !json::is_json(text) && has_one_column(),
    }
}

fn is_json_list(text: &Text<'_>) -> bool {
    json::is_list(text)
        && text
            .start
            .trim_ascii_start()
            .strip_prefix(b"[")
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

/// Only its name, its first line or the user can tell that a file has no header and no quoting.
fn has_lines(text: &Text<'_>, path: &Path, options: &ReadOptions) -> bool {
    // The columns of a table without a header go by their numbers.
    let is_named = options.prose().is_none_or(|names| names[0].parse::<usize>().is_err());
    let name = path.to_string_lossy().to_lowercase();
    let ends_with = |ending| name.trim_end_matches(".gz").ends_with(ending);
    let starts_with_a_text = options.header.is_none()
        && !ends_with(".csv")
        && !ends_with(".tsv")
        && text.first_lines().all(|line| line[0] != b'"')
        && text
            .first_lines()
            .take(1)
            .any(|line| count_words(&String::from_utf8_lossy(line)) >= SENTENCE_WORDS);
    is_named && (options.header == Some(false) || ends_with(".txt") || starts_with_a_text)
}

/// Reads a list as one column. A blank line is a row, so that rows keep the numbers of their lines.
pub(crate) fn read_list(text: Text<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let usual = [TEXT_COLUMN.to_owned()];
    let names = sink.options.prose().unwrap_or(&usual);
    let head = Head { is_text_list: true, ..Head::typed(names, &[], Vec::new()) };
    if is_json_list(&text) {
        sink.begin_table(path, &head)?;
        let mut entries = json::read_list(text, path)?.into_iter().zip(0..);
        return entries.try_for_each(|(entry, row)| sink.push(&Record::new([entry], row)));
    }
    sink.begin_table(path, &Head { line: Some(1), ..head })?;
    let (mut lines, mut line) = (text.lines(path), String::new());
    let (mut last, mut is_first) = (lines.number, true);
    while lines.read(&mut line)? {
        let record = Record::new([&line], lines.number);
        if record.filled_len() == 0 {
            continue;
        }
        let is_named = || {
            header_among(std::slice::from_ref(&record), names).is_some()
                || names_texts(record.cell(0))
        };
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

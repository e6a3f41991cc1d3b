//! Delimited text.
//!
//! The first lines settle the delimiter, the header and each column's use. All lines are then held
//! to that, so a later surprise is an error and never a different reading.

mod columns;
pub(crate) mod delimiter;
mod header;
mod names;
mod near_numbers;
mod numbers;
mod records;
mod roles;

use std::path::Path;

use self::columns::Columns;
pub(crate) use self::names::{is_id_name, is_label_name};
use self::numbers::Numbers;
use self::numbers::is_number;
pub(crate) use self::records::{Record, Text};
use self::roles::Roles;
pub(crate) use self::roles::{Purpose, find_columns};
use crate::bytes::Bytes;
use crate::error::{preview, quoted};
use crate::limits::beyond_limits;
use crate::memory::{self, reserve};
use crate::{DecimalMark, Error, Note, ReadOptions, Result, Source};

pub(crate) fn read(
    bytes: Bytes<'_>,
    path: &Path,
    options: &ReadOptions,
    purpose: Purpose,
) -> Result<Source> {
    let length = bytes.length;
    let text = Text::new(bytes, path, options)?;
    let samples_in_file = length.map_or(0, |length| length as usize / text.start.len().max(1));
    let delimiter = options.delimiter.unwrap_or_else(|| match delimiter::find(&text, true) {
        // A decimal comma can stand between commas only in quotes.
        b',' if options.decimal == Some(DecimalMark::Comma) && !text.start.contains(&b'"') => b';',
        found => found,
    });
    let sample_lines = text.start.split(|&byte| byte == b'\n').count();
    let mut records = text.records(delimiter, path);
    let sample = records.take(sample_lines)?;
    let longest = sample.iter().map(Record::len).max();
    let longest =
        longest.ok_or_else(|| Error::new(path, "it is empty", "give it rows of numbers"))?;
    if let Some((problem, remedy)) = beyond_limits(0, longest) {
        return Err(Error::new(path, problem, remedy));
    }

    let top = header::find(&sample, delimiter == b' ', path, options)?;
    let rows = &sample[top.titles + usize::from(top.header.is_some())..];
    let roles = Roles::new(&top, rows, options, purpose)
        .map_err(|(problem, remedy)| Error::at(path, sample[top.titles].line, problem, remedy))?;
    let cells = rows.iter().flat_map(|row| roles.features.iter().map(|&column| row.cell(column)));
    let numbers = Numbers::new(options.decimal, delimiter, cells);
    let mut columns = Columns::new(path, &top.names, roles, numbers);
    // The first lines may be unlike the rest, so only what is far too large is refused by them.
    memory::require(columns.bytes_for(rows).saturating_mul(samples_in_file) / 2, path)?;

    let (mut remarks, mut spanning) = (Vec::new(), Vec::new());
    let mut visit = |record: &Record| {
        let width = top.names.len();
        let repeats_header =
            |header: &Record| record.cell(0) == header.cell(0) && record.cells().eq(header.cells());
        if record.is_marked()
            && record.filled_len() == 1
            && (width > 1 || record.cell(0).starts_with("# "))
            || record.cell(0) == "#" && record.len() != width
            || top.header.as_ref().is_some_and(repeats_header) && !record.cells().any(is_number)
        {
            reserve(&mut remarks, 1, path)?;
            remarks.push(record.line);
            return Ok(());
        }
        if record.len() < width || record.filled_len() > width {
            let others = if top.header.is_some() { "the header has" } else { "other rows have" };
            let problem = format!("its number of fields is {}, but {others} {width}", record.len());
            let remedy = "complete or remove the line, and check its quotes and `delimiter`";
            return Err(Error::at(path, record.line, problem, remedy));
        }
        reserve(&mut spanning, 1, path)?;
        spanning.extend((record.line_breaks > 0).then_some(record.line));
        columns.push(record)
    };
    rows.iter().try_for_each(&mut visit)?;
    let mut record = Record::default();
    while records.read(&mut record)? {
        visit(&record)?;
    }

    let mut source = columns.finish()?;
    source.has_header = top.header.is_some();
    let among_rows = source.lines[0]..source.lines[source.len - 1];
    records.empty.retain(|(line, length)| among_rows.contains(line) && *length >= top.names.len());
    if !records.empty.is_empty() {
        let text = format!(
            "lines passed over as all their cells are empty: {}",
            preview(records.empty.iter().map(|empty| empty.0))
        );
        let remedy = "later rows are numbered without them, so write NA in those that are rows, and remove the others";
        source.notes.push(if source.ids.is_some() {
            Note::info(text)
        } else {
            Note::warning(text, remedy)
        });
    }
    let mut note =
        |applies: bool, text: String| source.notes.extend(applies.then(|| Note::info(text)));
    let titles = preview(sample[..top.titles].iter().map(|title| title.line));
    note(
        top.titles > 0,
        format!("lines passed over as titles, from {} on: {titles}", quoted(sample[0].cell(0))),
    );
    note(top.header.is_none(), "there is no header, so the columns are named 1, 2, …".to_owned());
    note(
        !remarks.is_empty(),
        format!("lines passed over as comments or repeated headers: {}", preview(&remarks)),
    );
    note(
        !spanning.is_empty(),
        format!("lines where a quoted text goes on to the next: {}", preview(&spanning)),
    );
    Ok(source)
}

//! Lines of cells, from delimited text or a sheet: their titles, header, remarks and rows.

use std::path::Path;

use super::decoded::Text;
use super::records::Records;
use super::{delimiter, header, prose};
use crate::error::{preview, quoted};
use crate::limits::beyond_limits;
use crate::memory::reserve;
use crate::missing::is_missing;
use crate::sink::Sink;
use crate::table::numbers::is_number;
use crate::table::vectors::{holds_numbers, holds_words, is_bracketed};
use crate::table::{Head, Record};
use crate::{DecimalMark, Error, Note, Result};

/// Where lines of cells come from.
pub(crate) trait Sheet {
    /// Reads the next line that is not blank, and returns whether there was one.
    fn read(&mut self, record: &mut Record) -> Result<bool>;

    /// The line and length of each one so far whose cells were all empty.
    fn empty_lines(&self) -> &[(u64, usize)];

    /// Up to `count` more lines.
    fn take(&mut self, count: usize, path: &Path) -> Result<Vec<Record>> {
        let (mut records, mut record) = (Vec::new(), Record::default());
        while records.len() < count && self.read(&mut record)? {
            reserve(&mut records, 1, path)?;
            records.push(record.clone());
        }
        Ok(records)
    }
}

impl Sheet for Records<'_> {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        self.next(record)
    }

    fn empty_lines(&self) -> &[(u64, usize)] {
        &self.empty
    }
}

/// Lines that were read before.
impl Sheet for std::vec::IntoIter<Record> {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        Ok(self.next().map(|next| *record = next).is_some())
    }

    fn empty_lines(&self) -> &[(u64, usize)] {
        &[]
    }
}

/// The first lines of a sheet, and what is known of the others.
pub(crate) struct Start {
    pub(crate) sample: Vec<Record>,
    /// `None` for a workbook, whose lines may end early.
    pub(crate) delimiter: Option<u8>,
    /// How many times as long the whole is, or 0 if that is not known.
    pub(crate) samples_in_file: usize,
}

pub(crate) fn read(text: Text<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let options = sink.options;
    let samples_in_file = text.length.map_or(0, |length| length as usize / text.start.len().max(1));
    let may_be_prose = options.seeks() || options.prose().is_some();
    let given = options.delimiter.or_else(|| prose::delimiter(&text, options.prose()?));
    let given =
        given.or_else(|| options.seeks().then(|| prose::delimiter_among_words(&text)).flatten());
    let delimiter =
        given.unwrap_or_else(|| match delimiter::find(&text, options.prose().is_none()) {
            // A decimal comma can stand between commas only in quotes.
            b',' if options.decimal == Some(DecimalMark::Comma) && !text.start.contains(&b'"') => {
                b';'
            }
            found => found,
        });
    let sample_lines = text
        .start
        .split(|&byte| byte == b'\n')
        .count()
        .min(2 * Head::SAMPLE_ROWS + text.first_lines().filter(|line| line[0] == b'#').count());
    let mut records = Records::of(text.lines(path), delimiter);
    records.keeps_empty = may_be_prose && given == Some(delimiter::NONE);
    let sample = records.take(sample_lines, path)?;
    read_sheet(
        Start { sample, delimiter: Some(delimiter), samples_in_file },
        &mut records,
        path,
        sink,
    )
}

/// The lines that deserve a word.
#[derive(Default)]
struct Remarks {
    empty: Vec<u64>,
    passed_over: Vec<u64>,
    spanning: Vec<u64>,
    swallowing: Vec<u64>,
    has_rows: bool,
}

/// Whether a quoted text holds what would be whole rows, had its quotes been meant as letters.
fn swallows_rows(record: &Record, delimiter: u8) -> bool {
    let (breaks, numbers) =
        (record.line_breaks as usize, record.cells().filter(|cell| is_number(cell)).count());
    record.cells().filter(|cell| cell.contains('\n') && !is_bracketed(cell.as_bytes())).any(
        |cell| {
            let pieces = Vec::from_iter(cell.split([char::from(delimiter), '\n']));
            let held = pieces.iter().filter(|piece| holds_numbers(piece.trim())).count();
            pieces.len() >= breaks * record.len() && held >= breaks * numbers.max(1)
        },
    )
}

/// Whether the first line has words, and no number, above columns of bare numbers.
fn begins_with_units(rows: &[Record]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let is_numeric = |&column: &usize| {
        2 * below.iter().filter(|row| is_number(row.cell(column))).count() > below.len()
    };
    if first.cells().any(holds_numbers) || first.is_marked() && first.filled_len() == 1 {
        return false;
    }
    let above =
        Vec::from_iter((0..first.len()).filter(is_numeric).map(|column| first.cell(column)));
    let is_unit =
        |cell: &&&str| holds_words(cell) && !cell.starts_with(|c: char| c.is_ascii_digit());
    let units = above.iter().filter(is_unit).count();
    // A row of "unknown" is a row.
    units > 0
        && 2 * units >= above.len()
        && !below
            .iter()
            .any(|row| row.cells().any(|cell| holds_words(cell) && above.contains(&cell)))
}

pub(crate) fn read_sheet(
    start: Start,
    rest: &mut dyn Sheet,
    path: &Path,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let Start { sample, delimiter, samples_in_file } = start;
    // A shard may be empty, or have only its header.
    if sink.is_shard(path)
        && sample.len() <= 1
        && !sample.iter().flat_map(Record::cells).any(holds_numbers)
    {
        return Ok(());
    }
    let longest = sample.iter().map(Record::len).max();
    let longest =
        longest.ok_or_else(|| Error::new(path, "it is empty", "give it at least one row"))?;
    if let Some((problem, remedy)) = beyond_limits(0, longest) {
        return Err(Error::new(path, problem, remedy));
    }
    let top = header::find(&sample, delimiter == Some(b' '), path, sink.options)?;
    let (rows, width) =
        (&sample[top.titles + usize::from(top.header.is_some())..], top.names.len());
    let has_units =
        top.header.is_some() && sink.options.prose().is_none() && begins_with_units(rows);
    let (units, rows) = rows.split_at(usize::from(has_units));
    let (has_header, line) = (top.header.is_some(), Some(sample[top.titles].line));
    sink.begin_table(
        path,
        &Head {
            has_header,
            line,
            delimiter,
            is_guarded: true,
            ..Head::typed(&top.names, rows, Vec::new())
        },
    )?;
    // The first lines may be unlike the rest, so only what is far too large is refused by them.
    let bytes = sink.table().bytes_for(rows).saturating_mul(samples_in_file) / 2;
    sink.expect(path, [0, 0], bytes)?;

    let (mut remarks, is_prose) = (Remarks::default(), !sink.table().embedded.is_empty());
    // In a table that has no other gaps, a line of empty cells only parts its rows.
    let has_gaps = |column: usize| {
        (1..rows.len()).contains(&rows.iter().filter(|row| is_missing(row.cell(column))).count())
    };
    let (mut keeps_empty, mut empty_seen) = (None, 0);
    let mut visit = |record: &Record, empty: &[(u64, usize)]| {
        let repeats_header =
            |header: &Record| record.cell(0) == header.cell(0) && record.cells().eq(header.cells());
        let is_comment = record.is_marked()
            && record.filled_len() == 1
            && (width > 1 || record.cell(0).starts_with("# "))
            || record.cell(0) == "#" && record.len() != width;
        let is_header =
            top.header.as_ref().is_some_and(repeats_header) && !record.cells().any(is_number);
        // A text may start with a hashtag, or be the name of its column.
        if is_comment && !(is_prose && (record.len() == width || delimiter.is_none()))
            || is_header && !(is_prose && width == 1)
        {
            return remember(&mut remarks.passed_over, record, path);
        }
        if record.len() < width && delimiter.is_some() || record.filled_len() > width {
            let others = if has_header { "the header has" } else { "other rows have" };
            let problem = format!("its number of fields is {}, but {others} {width}", record.len());
            let remedy = match delimiter {
                Some(_) => "complete or remove the line, and check its quotes and `delimiter`",
                None => "name every column, or clear the cells beside the table",
            };
            return Err(Error::at(path, record.line, problem, remedy));
        }
        if let (1.., Some(delimiter)) = (record.line_breaks, delimiter) {
            if swallows_rows(record, delimiter) {
                remember(&mut remarks.swallowing, record, path)?;
            } else if record
                .cells()
                .any(|cell| cell.contains('\n') && !is_bracketed(cell.as_bytes()))
            {
                remember(&mut remarks.spanning, record, path)?;
            }
        }
        // Rows without ids are known by their order, so one that lacks every value keeps its place.
        for &(line, length) in empty[empty_seen..].iter().take_while(|empty| empty.0 < record.line)
        {
            empty_seen += 1;
            if !remarks.has_rows || length < width {
                continue;
            }
            match *keeps_empty
                .get_or_insert_with(|| (0..width).any(has_gaps) && sink.table().takes_empty_rows())
            {
                true => sink.push(&Record::new([""], line))?,
                false => remember(&mut remarks.empty, &Record::new([""], line), path)?,
            }
        }
        remarks.has_rows = true;
        sink.push(record)
    };
    rows.iter().try_for_each(|row| visit(row, rest.empty_lines()))?;
    let mut record = Record::default();
    while rest.read(&mut record)? {
        visit(&record, rest.empty_lines())?;
    }

    let mut notes = Vec::new();
    let titles = Vec::from_iter(sample[..top.titles].iter().map(|title| title.line));
    let renumbered = "later rows are numbered without them, so write NA in those that are rows, and remove the others";
    let lists = [
        (
            remarks.empty,
            "lines passed over as all their cells are empty".to_owned(),
            (!sink.table().has_ids()).then_some(renumbered),
        ),
        (
            titles,
            format!("lines passed over as titles, from {} on", quoted(sample[0].cell(0))),
            None,
        ),
        (
            Vec::from_iter(units.iter().map(|own| own.line)),
            "line passed over as it holds units".to_owned(),
            None,
        ),
        (remarks.passed_over, "lines passed over as comments or repeated headers".to_owned(), None),
        (
            if is_prose { Vec::new() } else { remarks.spanning },
            "lines where a quoted text goes on to the next".to_owned(),
            None,
        ),
        (
            remarks.swallowing,
            "lines where a quoted text takes in what looks like the next rows".to_owned(),
            Some("if they are rows, put the text in quotes and write its own quote twice"),
        ),
    ];
    for (lines, what, remedy) in lists.into_iter().filter(|list| !list.0.is_empty()) {
        notes.push(Note {
            text: format!("{what}: {}", preview(lines)),
            remedy: remedy.map(str::to_owned),
        });
    }
    if !has_header {
        notes.push(Note::info("there is no header, so the columns are named 1, 2, …"));
    }
    let is_sentence = |name: &String| ::prose::count_words(name) >= prose::SENTENCE_WORDS;
    if is_prose
        && sink.options.seeks()
        && sink.options.header.is_none()
        && top.names.iter().all(is_sentence)
    {
        let (line, name) = (sample[top.titles].line, quoted(&top.names[0]));
        let text = format!("line {line} ({name}) is taken for a header, but may be a text");
        notes.push(Note::warning(text, "set `header` to true or false"));
    }
    if top.is_doubtful {
        let (line, names) = (sample[top.titles].line, top.names.join(", "));
        let text = format!(
            "line {line} ({names}) is taken for a header, as pandas writes one, but may be a row"
        );
        notes.push(Note::warning(text, "set `header` to true or false"));
    }
    sink.add_notes(path, notes);
    Ok(())
}

fn remember(lines: &mut Vec<u64>, record: &Record, path: &Path) -> Result<()> {
    reserve(lines, 1, path).map(|()| lines.push(record.line))
}

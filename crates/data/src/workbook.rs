//! A sheet of an `.xlsx` workbook, read as its CSV would be.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use crate::archives::Zip;
use crate::carried::shortest;
use crate::error::{preview, quoted};
use crate::guarded::guarded;
use crate::sink::Sink;
use crate::table::{Head, Record};
use crate::text::delimited::{Sheet, Start, read_sheet};
use crate::{Error, Note, Result, memory};

const WHAT: &str = "a workbook";
const MAX_UNPACKED_BYTES: u64 = 4_000_000_000;
/// Excel's own.
const MAX_COLUMNS: u32 = 16_384;

/// The decoder holds all shared texts, and the longest run of any part's XML.
fn check_size(zip: &mut Zip, path: &Path, sink: &Sink<'_>) -> Result<()> {
    let (damaged, mut total) = (|error| Error::damaged(path, WHAT, error), 0u64);
    for index in 0..zip.archive.len() {
        total = total.saturating_add(zip.archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if total > MAX_UNPACKED_BYTES {
        let problem = format!(
            "it unpacks to {} MB, and the limit is {} MB",
            total / 1_000_000,
            MAX_UNPACKED_BYTES / 1_000_000
        );
        return Err(Error::new(path, problem, "save the sheet as CSV"));
    }
    memory::require(3 * total as usize, path)
        .map_err(|error| error.with_remedy("save the sheet as CSV, or allow more memory"))?;
    // A size may be a lie.
    (0..zip.archive.len()).try_for_each(|index| {
        sink.check()?;
        let member = zip.archive.by_index(index).map_err(damaged)?;
        let size = member.size();
        match io::copy(&mut member.take(size + 1), &mut io::sink()) {
            Ok(found) if found == size => Ok(()),
            Ok(_) => Err(Error::damaged(path, WHAT, "a part is not of the size that it claims")),
            Err(error) => Err(Error::damaged(path, WHAT, error)),
        }
    })
}

fn fraction(thousandths: u64) -> String {
    if thousandths == 0 { String::new() } else { format!(".{thousandths:03}") }
}

/// A cell's text, and whether it is a date.
fn text(cell: &DataRef<'_>) -> (String, bool) {
    let plain = match cell {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => shortest(*number),
        DataRef::String(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
        DataRef::DateTimeIso(text) => return (text.replace('T', " "), true),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let thousandths = (time.as_f64() * 86_400_000.0).round() as i64;
            let (sign, seconds) =
                (if thousandths < 0 { "-" } else { "" }, thousandths.unsigned_abs() / 1000);
            let fraction = fraction(thousandths.unsigned_abs() % 1000);
            format!(
                "{sign}{:02}:{:02}:{:02}{fraction}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            )
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, thousandths) = time.to_ymd_hms_milli();
            let fraction = fraction(thousandths.into());
            return (
                format!(
                    "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}{fraction}"
                ),
                true,
            );
        }
    };
    (plain, false)
}

/// A cell's line from 1, its column, and what [`text`] gives.
type Cell = (u64, u32, (String, bool));

struct Lines<'a> {
    next_cell: &'a mut dyn FnMut() -> Result<Option<Cell>>,
    ahead: Option<Cell>,
    path: &'a Path,
    /// The empty columns to the left of the table.
    margin: usize,
    /// The columns of the table, and the lines with notes to the right of them.
    width: usize,
    noted: Vec<u64>,
    last_line: u64,
    empty: Vec<(u64, usize)>,
    dated: BTreeSet<usize>,
}

impl Sheet for Lines<'_> {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        while self.next(record)? {
            if record.filled_len() > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn empty_lines(&self) -> &[(u64, usize)] {
        &self.empty
    }
}

impl Lines<'_> {
    fn next(&mut self, record: &mut Record) -> Result<bool> {
        let (Some(&(line, ..)), mut cells) = (self.ahead.as_ref(), Vec::new()) else {
            return Ok(false);
        };
        while let Some((_, column, (text, is_date))) = self.ahead.take_if(|cell| cell.0 == line) {
            let column = (column as usize).checked_sub(self.margin).ok_or_else(|| {
                Error::at(
                    self.path,
                    line,
                    "it has a cell to the left of the table",
                    "clear that cell",
                )
            })?;
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
            self.dated.extend(is_date.then_some(column + self.margin));
            self.ahead = (self.next_cell)()?;
        }
        self.noted.extend((cells.len() > self.width && self.noted.len() < 1000).then_some(line));
        cells.truncate(self.width);
        self.empty.extend((self.last_line + 1..line).take(100).map(|line| (line, usize::MAX)));
        (*record, self.last_line) = (Record::new(cells, line), line);
        Ok(true)
    }
}

pub(crate) fn read(mut zip: Zip, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    check_size(&mut zip, path, sink)?;
    let mut book = guarded(path, WHAT, || Xlsx::new(zip.archive.into_inner()))?;
    let sheets = Vec::from_iter(
        book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned(),
    );
    let mut is_filled = |name: &str| {
        guarded(path, WHAT, || -> Result<bool, XlsxError> {
            let mut cells = book.worksheet_cells_reader(name)?;
            while let Some(cell) = cells.next_cell()? {
                if *cell.get_value() != DataRef::Empty {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    };
    let mut has_others = false;
    let name = match &sink.options.sheet {
        Some(wanted) => {
            let found =
                sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
            found.map(|sheet| sheet.name.clone()).ok_or_else(|| {
                let names = preview(sheets.iter().map(|sheet| quoted(&sheet.name)));
                Error::new(
                    path,
                    format!("no sheet is named {}; the names are {names}", quoted(wanted)),
                    "check `sheet`",
                )
            })?
        }
        None => {
            let mut filled = Vec::new();
            for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
                filled.extend(is_filled(&sheet.name)?.then_some(sheet.name));
            }
            let (first, others) = filled.split_first().ok_or_else(|| {
                Error::new(
                    path,
                    "its sheets are all empty or hidden",
                    "name a hidden one in `sheet`",
                )
            })?;
            has_others = !others.is_empty();
            if has_others {
                let text = format!(
                    "only the sheet {} is read, and not {}",
                    quoted(first),
                    preview(others.iter().map(|name| quoted(name)))
                );
                sink.notes.push(Note::warning(text, "choose one with `sheet`"));
            }
            first.clone()
        }
    };

    sink.sheet = Some((name.clone(), has_others));
    let mut cells = guarded(path, WHAT, || book.worksheet_cells_reader(&name))?;
    let (skipped, observer) = (sink.options.skip_lines as u64, sink.observer);
    let mut next_cell = || loop {
        observer.check().map_err(|error| Error::of_method(path, &error))?;
        let found = |cell: calamine::Cell<DataRef<'_>>| {
            (u64::from(cell.get_position().0) + 1, cell.get_position().1, text(cell.get_value()))
        };
        match guarded(path, WHAT, || cells.next_cell().map(|cell| cell.map(found)))? {
            Some((_, MAX_COLUMNS.., _)) => {
                return Err(Error::damaged(path, WHAT, "a cell lies beyond the last column"));
            }
            Some((line, _, (text, _))) if line <= skipped || text.trim().is_empty() => {}
            cell => return Ok(cell),
        }
    };
    let (ahead, dated) = (next_cell()?, BTreeSet::new());
    let mut lines = Lines {
        next_cell: &mut next_cell,
        ahead,
        path,
        margin: 0,
        width: usize::MAX,
        noted: Vec::new(),
        last_line: skipped,
        empty: Vec::new(),
        dated,
    };
    let sample = lines.take(Head::SAMPLE_ROWS, path).map_err(|error| sink.in_sheet(error))?;
    // A title may start further left than the table, and a line ends with its last cell.
    let start = |record: &Record| record.cells().take_while(|cell| cell.is_empty()).count();
    let width = sample.iter().map(Record::len).max().unwrap_or(0);
    lines.margin = sample
        .iter()
        .filter(|record| record.len() > start(record) + 1)
        .map(start)
        .min()
        .or(sample.iter().map(start).min())
        .unwrap_or(0);
    // A few cells beyond an empty column are notes.
    let filled =
        |column: usize| sample.iter().filter(|record| !record.cell(column).is_empty()).count();
    let last = (0..width).rfind(|&column| 4 * filled(column) > sample.len()).unwrap_or(width);
    let gap = (last.max(lines.margin)..width).find(|&column| filled(column) == 0);
    let width = gap.unwrap_or(width);
    lines.width = gap.map_or(usize::MAX, |gap| gap - lines.margin);
    lines
        .noted
        .extend(sample.iter().filter(|record| record.len() > width).map(|record| record.line));
    let squared = |record: &Record| {
        let first = start(record).min(lines.margin);
        Record::new(
            (first..first + width - lines.margin).map(|column| record.cell(column)),
            record.line,
        )
    };
    let start = Start {
        sample: sample.iter().map(squared).filter(|record| record.filled_len() > 0).collect(),
        delimiter: None,
        samples_in_file: 0,
    };
    read_sheet(start, &mut lines, path, sink).map_err(|error| sink.in_sheet(error))?;
    if !lines.noted.is_empty() {
        sink.notes.push(Note::info(format!(
            "lines whose cells to the right of the table are passed over: {}",
            preview(&lines.noted)
        )));
    }
    for column in lines.dated.iter().filter_map(|column| column.checked_sub(lines.margin)) {
        sink.table().columns.get_mut(column).into_iter().for_each(|column| column.has_times = true);
    }
    Ok(())
}

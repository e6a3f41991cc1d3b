//! Text to records that know their lines.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use csv::StringRecord;
use encoding_rs::Encoding;

use crate::bytes::Bytes;
use crate::error::quoted;
use crate::memory::{self, reserve};
use crate::{Error, ReadOptions, Result};

/// Follows the text. If it never comes out as a record, an open quote has swallowed it.
const END: &str = "\n\u{1}end\u{1}\n";
/// The dialect is judged by so many lines, or by fewer if they are long.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;
const MIN_SAMPLE_LINES: usize = 12;
/// The bytes that are read between two looks at the free memory, and how many times as much they
/// may take once they are cut into cells.
const RATION: usize = 2 << 20;
const MAX_GROWTH: usize = 16;
const ENCODING_REMEDY: &str =
    "set `encoding`, such as windows-1252 or utf-16le, or save it as UTF-8";

/// Turns CRLF and CR into LF, so that line numbers and quoted texts are the same for all three.
struct LineFeeds<R> {
    inner: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            if length == 0 || !self.after_return && !buffer[..length].contains(&b'\r') {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                if !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// Stops a text before it fills the memory, which the many small allocations for it cannot do.
struct Rationed<'a, R> {
    inner: R,
    path: &'a Path,
    unchecked: usize,
    /// The bytes that have not yet come out as a record.
    pending: Rc<Cell<usize>>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.pending.set(self.pending.get() + length);
        self.unchecked += length;
        if self.unchecked > RATION {
            self.unchecked = 0;
            let most = MAX_GROWTH * (RATION + self.pending.get());
            memory::require(most, self.path).map_err(io::Error::other)?;
        }
        Ok(length)
    }
}

/// Decoded text, with its first lines at hand.
pub(crate) struct Text<'a> {
    pub(super) start: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    pending: Rc<Cell<usize>>,
    pub(super) skipped: u64,
}

impl<'a> Text<'a> {
    pub(crate) fn new(bytes: Bytes<'a>, path: &'a Path, options: &ReadOptions) -> Result<Self> {
        let named = |label: &String| {
            // Python's spellings, such as latin-1 and utf-16-le, are not WHATWG's.
            let spellings = [
                label.clone(),
                label.replace("-le", "le").replace("-be", "be").replace("n-1", "n1"),
            ];
            let known = spellings
                .iter()
                .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
            known.ok_or_else(|| {
                Error::new(path, format!("no encoding is named {}", quoted(label)), ENCODING_REMEDY)
            })
        };
        let encoding = options.encoding.as_ref().map(named).transpose()?;
        let inner = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(encoding.filter(|&encoding| encoding != encoding_rs::UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes.all);
        let pending = Rc::<Cell<usize>>::default();
        let inner = Rationed { inner, path, unchecked: 0, pending: pending.clone() };
        let mut rest = BufReader::with_capacity(1 << 16, LineFeeds { inner, after_return: false });
        let failed = |error| Error::io(path, error);
        let (mut start, mut lines, mut skipped) = (Vec::new(), 0, 0);
        while skipped < options.skip_lines as u64 && rest.skip_until(b'\n').map_err(failed)? > 0 {
            skipped += 1;
            pending.set(0);
        }
        while lines < MIN_SAMPLE_LINES || lines < SAMPLE_LINES && start.len() < SAMPLE_BYTES {
            let from = start.len();
            if rest.read_until(b'\n', &mut start).map_err(failed)? == 0 {
                break;
            }
            lines += usize::from(!matches!(start[from..].trim_ascii(), [] | [b'#', ..]));
        }
        if start.iter().take(8).filter(|&&byte| byte == 0).count() > 1 {
            return Err(Error::new(
                path,
                "it is no .npy or IDX array, and no UTF-8 text",
                ENCODING_REMEDY,
            ));
        }
        Ok(Self { start, rest: Box::new(rest), pending, skipped })
    }

    pub(crate) fn records(self, delimiter: u8, path: &'a Path) -> Records<'a> {
        let text = Cursor::new(self.start).chain(self.rest);
        Records { pending: self.pending, ..Records::new(text, delimiter, path, self.skipped) }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    fields: StringRecord,
    /// Where it starts.
    pub(crate) line: u64,
    pub(super) line_breaks: u64,
}

impl Record {
    pub(crate) fn len(&self) -> usize {
        self.fields.len()
    }

    /// The length without empty cells at the end.
    pub(crate) fn filled_len(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A trimmed field; empty beyond the record's end.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        let field = self.fields.get(column).unwrap_or_default();
        let plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        if plain(field.as_bytes().first()) && plain(field.as_bytes().last()) {
            return field;
        }
        let trimmed =
            field.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}'));
        // After `, ` the csv crate leaves a quote as it is.
        let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.filter(|_| field.starts_with(' ')).unwrap_or(trimmed)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.cell(column))
    }

    /// A remark, unless it has the fields of a row.
    pub(super) fn is_marked(&self) -> bool {
        self.cell(0).starts_with('#') || self.cell(0).starts_with("```")
    }

    /// NumPy writes `# ` before a header.
    pub(super) fn without_mark(&self, spaced: bool) -> Self {
        let mut cells: Vec<&str> = self.cells().collect();
        match cells[0].strip_prefix("# ") {
            Some(rest) => cells[0] = rest,
            None if spaced && cells[0] == "#" => drop(cells.remove(0)),
            None => {}
        }
        Self { fields: cells.into(), ..*self }
    }
}

pub(crate) struct Records<'a> {
    reader: csv::Reader<Box<dyn Read + 'a>>,
    path: &'a Path,
    spaced: bool,
    skipped: u64,
    ended: bool,
    pending: Rc<Cell<usize>>,
    /// The line and length of each record whose fields were all empty.
    pub(super) empty: Vec<(u64, usize)>,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: impl Read + 'a, delimiter: u8, path: &'a Path, skipped: u64) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 16)
            .from_reader(Box::new(text.chain(END.as_bytes())) as Box<dyn Read>);
        Self {
            reader,
            path,
            spaced: delimiter == b' ',
            skipped,
            ended: false,
            pending: Rc::default(),
            empty: Vec::new(),
        }
    }

    /// Reads the next record that is not blank, and returns whether there was one.
    pub(crate) fn read(&mut self, record: &mut Record) -> Result<bool> {
        while !self.ended {
            let outcome = self.reader.read_record(&mut record.fields);
            self.pending.set(0);
            let last_line = self.skipped + self.reader.position().line() - 1;
            self.ended = !outcome.map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => Error::io(self.path, error),
                _ => Error::at(self.path, last_line, "this is not UTF-8 text", ENCODING_REMEDY),
            })?;
            let text = record.fields.as_slice();
            record.line_breaks =
                if text.contains('\n') { text.matches('\n').count() as u64 } else { 0 };
            record.line = last_line.saturating_sub(record.line_breaks);
            if text.ends_with(END) {
                let remedy = "close it; a quote within a text is written twice, inside quotes";
                return Err(Error::at(
                    self.path,
                    record.line + 1,
                    "a quote is never closed",
                    remedy,
                ));
            }
            self.ended |= text == END.trim();
            if self.spaced {
                record.fields = record.fields.iter().filter(|field| !field.is_empty()).collect();
            }
            if !self.ended && record.filled_len() > 0 {
                return Ok(true);
            }
            reserve(&mut self.empty, 1, self.path)?;
            self.empty.push((record.line, record.len()));
        }
        Ok(false)
    }

    /// Up to `count` more records.
    pub(crate) fn take(&mut self, count: usize) -> Result<Vec<Record>> {
        let (mut records, mut record) = (Vec::new(), Record::default());
        while records.len() < count && self.read(&mut record)? {
            reserve(&mut records, 1, self.path)?;
            records.push(record.clone());
        }
        Ok(records)
    }
}

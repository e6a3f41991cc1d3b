//! Bytes to UTF-8 text with plain line ends.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use super::encodings::{self, ENCODING_REMEDY};
use crate::bytes::Bytes;
use crate::error::quoted;
use crate::{Error, ReadOptions, Result, memory};

/// The dialect is judged by so many lines, or by fewer if they are long.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;
const MIN_SAMPLE_LINES: usize = 12;
const MAX_SAMPLE_BYTES: usize = 48_000_000;
/// The bytes that are read between two looks at the free memory, and how many times as much they
/// may take once they are cut into cells.
const RATION: usize = 2 << 20;
const MAX_GROWTH: usize = 16;
/// Of a format that has a line for each row.
const MAX_LINE_BYTES: u64 = 64_000_000;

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
    pub(crate) start: Vec<u8>,
    /// The bytes of the whole file, where that is known.
    pub(super) length: Option<u64>,
    rest: Box<dyn BufRead + 'a>,
    pending: Rc<Cell<usize>>,
    skipped: u64,
}

impl<'a> Text<'a> {
    pub(crate) fn new(bytes: Bytes<'a>, path: &'a Path, options: &ReadOptions) -> Result<Self> {
        let named = |label: &String| {
            encodings::named(label).ok_or_else(|| {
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
        let mut is_quoted = false;
        while lines < MIN_SAMPLE_LINES && start.len() < MAX_SAMPLE_BYTES
            || lines < SAMPLE_LINES && start.len() < SAMPLE_BYTES
        {
            let from = start.len();
            if (&mut rest).take(MAX_LINE_BYTES).read_until(b'\n', &mut start).map_err(failed)? == 0
            {
                break;
            }
            // One array as NumPy prints it may take hundreds of lines.
            is_quoted ^= start[from..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            let counts = !is_quoted || start.len() > SAMPLE_BYTES;
            lines += usize::from(counts && !matches!(start[from..].trim_ascii(), [] | [b'#', ..]));
        }
        if start.iter().take(8).filter(|&&byte| byte == 0).count() > 1 {
            return Err(Error::new(
                path,
                "it is no UTF-8 text, and of no other format that gasmap reads",
                ENCODING_REMEDY,
            ));
        }
        Ok(Self { start, length: bytes.length, rest: Box::new(rest), pending, skipped })
    }

    /// The first lines that are not blank.
    pub(super) fn first_lines(&self) -> impl Iterator<Item = &[u8]> {
        self.start
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
    }

    pub(crate) fn lines(self, path: &'a Path) -> Lines<'a> {
        let text = Box::new(Cursor::new(self.start).chain(self.rest));
        Lines { text, path, number: self.skipped, pending: self.pending }
    }
}

/// A text, line by line.
pub(crate) struct Lines<'a> {
    pub(super) text: Box<dyn BufRead + 'a>,
    pub(super) path: &'a Path,
    /// Of the line that was read last.
    pub(crate) number: u64,
    pub(super) pending: Rc<Cell<usize>>,
}

impl Lines<'_> {
    /// Reads the next line that is not blank, and returns whether there was one.
    pub(crate) fn read(&mut self, line: &mut String) -> Result<bool> {
        loop {
            let mut bytes = std::mem::take(line).into_bytes();
            bytes.clear();
            let length = (&mut self.text).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
            let length = length.map_err(|error| Error::io(self.path, error))?;
            self.pending.set(0);
            self.number += 1;
            if length as u64 == MAX_LINE_BYTES {
                let problem = format!("it is over {MAX_LINE_BYTES} bytes long");
                return Err(Error::at(self.path, self.number, problem, "give each row a line"));
            }
            *line = String::from_utf8(bytes).map_err(|_| {
                Error::at(self.path, self.number, "this is not UTF-8 text", ENCODING_REMEDY)
            })?;
            if length == 0 || !line.trim_ascii().is_empty() {
                return Ok(length > 0);
            }
        }
    }
}

//! Delimited text to records that know their lines.

use std::cell::Cell;
use std::io::{BufRead, Read};
use std::path::Path;
use std::rc::Rc;

use super::decoded::Lines;
use super::encodings::ENCODING_REMEDY;
use super::tabs::Requoted;
use crate::memory::reserve;
use crate::table::Record;
use crate::{Error, Result};

/// Follows the text. If it never comes out as a record, an open quote has swallowed it.
const END: &str = "\n\u{1}end\u{1}\n";

pub(crate) struct Records<'a> {
    reader: csv::Reader<Box<dyn Read + 'a>>,
    path: &'a Path,
    spaced: bool,
    skipped: u64,
    ended: bool,
    /// Whether `""` alone is a row, as it is in a single column of texts.
    pub(super) keeps_empty: bool,
    pending: Rc<Cell<usize>>,
    /// The line and length of each record whose fields were all empty.
    pub(super) empty: Vec<(u64, usize)>,
}

impl<'a> Records<'a> {
    pub(crate) fn of(Lines { text, path, number, pending }: Lines<'a>, delimiter: u8) -> Self {
        Self { pending, ..Self::new(text, delimiter, path, number) }
    }

    pub(super) fn new(
        text: impl BufRead + 'a,
        delimiter: u8,
        path: &'a Path,
        skipped: u64,
    ) -> Self {
        let text: Box<dyn Read> =
            if delimiter == b'\t' { Box::new(Requoted::new(text)) } else { Box::new(text) };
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
            keeps_empty: false,
            pending: Rc::default(),
            empty: Vec::new(),
        }
    }

    /// Reads the next record that is not blank, and returns whether there was one.
    pub(super) fn next(&mut self, record: &mut Record) -> Result<bool> {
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
            if !self.ended && (record.filled_len() > 0 || self.keeps_empty) {
                return Ok(true);
            }
            reserve(&mut self.empty, 1, self.path)?;
            self.empty.push((record.line, record.len()));
        }
        Ok(false)
    }
}

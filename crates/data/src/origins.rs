//! Where in its files each row stands, for messages.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::{Error, Result, memory};

/// Empty for a single array, whose rows need no telling.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Origins {
    numbers: Vec<u64>,
    /// Whether the numbers count rows from 0, and not lines from 1.
    are_rows: bool,
    /// Each file, after its first row.
    files: Vec<(usize, PathBuf)>,
}

impl Origins {
    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The rows from now on are this file's.
    pub(crate) fn begin(&mut self, file: &Path, are_rows: bool) {
        self.are_rows = are_rows;
        self.files.push((self.len(), file.to_owned()));
    }

    /// The file that is being read.
    pub(crate) fn file(&self) -> &Path {
        self.files.last().map_or(Path::new(""), |(_, file)| file)
    }

    pub(crate) fn push(&mut self, number: u64) -> Result<()> {
        let file = self.files.last().map_or(Path::new(""), |(_, file)| file);
        memory::reserve(&mut self.numbers, 1, file)?;
        self.numbers.push(number);
        Ok(())
    }

    pub(crate) fn pop(&mut self) {
        self.numbers.pop();
    }

    /// Hands over the rows so far, and goes on in the same file.
    pub(crate) fn take(&mut self) -> Self {
        let files = vec![(0, self.file().to_owned())];
        std::mem::replace(self, Self { numbers: Vec::new(), are_rows: self.are_rows, files })
    }

    /// `rows` must rise.
    pub(crate) fn keep_rows(&mut self, rows: &[usize]) {
        self.numbers = rows.iter().filter_map(|&row| self.numbers.get(row).copied()).collect();
        for (first, _) in &mut self.files {
            *first = rows.partition_point(|row| row < first);
        }
    }

    /// Such as "line 7", if the row's place is known.
    pub(crate) fn name(&self, row: usize) -> Option<String> {
        let number = self.numbers.get(row)?;
        Some(if self.are_rows {
            format!("row {number} (from 0)")
        } else {
            format!("line {number}")
        })
    }

    pub(crate) fn file_of(&self, row: usize) -> Option<&Path> {
        let after = self.files.partition_point(|(first, _)| *first <= row);
        Some(&self.files[after.checked_sub(1)?].1)
    }

    /// An error about a row, if its place is known.
    pub(crate) fn error(&self, row: usize, problem: impl Display, remedy: &str) -> Option<Error> {
        let file = self.file_of(row)?;
        Some(match self.are_rows {
            true => Error::new(file, format!("in {}, {problem}", self.name(row)?), remedy),
            false => Error::at(file, *self.numbers.get(row)?, problem, remedy),
        })
    }
}

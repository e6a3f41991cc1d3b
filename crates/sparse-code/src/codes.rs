use std::borrow::Borrow;

use numeric::{Error, Result, Rows, check_length};

/// Sparse rows in compressed (CSR) form. As [`Rows`], they can train a gas directly.
#[derive(Clone, Debug, PartialEq)]
pub struct Codes {
    columns: usize,
    starts: Vec<usize>,
    indices: Vec<usize>,
    values: Vec<f32>,
}

impl Codes {
    pub(crate) fn empty(columns: usize) -> Self {
        Self { columns, starts: vec![0], indices: Vec::new(), values: Vec::new() }
    }

    /// Appends a row from entries in rising column order, leaving out zeros.
    pub(crate) fn push(&mut self, entries: impl IntoIterator<Item = (usize, f32)>) {
        for (index, value) in entries.into_iter().filter(|&(_, value)| value != 0.0) {
            self.indices.push(index);
            self.values.push(value);
        }
        self.starts.push(self.indices.len());
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = (usize, f32)> {
        let (indices, values) = self.row(row);
        indices.iter().copied().zip(values.iter().copied())
    }

    /// A row's non-zero columns in rising order, and their values. Panics if there is no such row.
    pub fn row(&self, row: usize) -> (&[usize], &[f32]) {
        let range = self.starts[row]..self.starts[row + 1];
        (&self.indices[range.clone()], &self.values[range])
    }

    /// Copies the given rows, in the given order. Panics if one does not exist.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let mut selected = Self::empty(self.columns);
        rows.iter().for_each(|&row| selected.push(self.entries(row)));
        selected
    }

    /// Puts several codes of the same rows side by side, as one feature vector for each row.
    pub fn join(parts: &[impl Borrow<Self>]) -> Result<Self> {
        let parts: Vec<&Self> = parts.iter().map(Borrow::borrow).collect();
        let rows = parts.first().ok_or(Error::NoColumns)?.rows();
        let mut offsets = Vec::new();
        let mut columns = 0;
        for part in &parts {
            check_length("rows", rows, part.rows())?;
            offsets.push(columns);
            columns += part.columns;
        }
        let mut joined = Self::empty(columns);
        for row in 0..rows {
            joined.push(parts.iter().zip(&offsets).flat_map(|(part, offset)| {
                part.entries(row).map(move |(index, value)| (offset + index, value))
            }));
        }
        Ok(joined)
    }
}

impl Rows for Codes {
    fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    fn columns(&self) -> usize {
        self.columns
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        out.fill(0.0);
        for (index, value) in self.entries(row) {
            out[index] = value;
        }
    }
}

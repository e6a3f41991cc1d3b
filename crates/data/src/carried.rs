//! The columns that are carried along with the values.

use crate::packed::Packed;
use crate::typed::Typed;

/// A text for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextColumn {
    /// The column's name; empty for the index that pandas or R writes.
    pub name: String,
    /// One for each row.
    pub cells: Vec<String>,
    pub(crate) typed: Typed,
}

impl TextColumn {
    /// A named column.
    pub fn new(name: impl Into<String>, cells: Vec<String>) -> Self {
        Self { name: name.into(), cells, typed: Typed::default() }
    }

    /// Whether these ids are more than an unnamed count of the rows.
    pub(crate) fn are_real_ids(&self) -> bool {
        !self.name.is_empty() || !self.counts_rows()
    }

    pub(crate) fn counts_rows(&self) -> bool {
        counts_rows(self.cells.iter().map(String::as_str))
    }

    /// The given rows, with an empty cell for `None`.
    pub(crate) fn select(&self, rows: &[Option<usize>]) -> Self {
        let cell = |row: &Option<usize>| row.map(|row| self.cells[row].clone()).unwrap_or_default();
        let typed = self.typed.select(self.cells.len(), rows);
        Self { name: self.name.clone(), cells: rows.iter().map(cell).collect(), typed }
    }
}

/// Whether the cells are 0, 1, 2, … or 1, 2, 3, …
pub(crate) fn counts_rows<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from = |first: usize| cells.clone().zip(first..).all(|(cell, n)| cell.parse() == Ok(n));
    from(0) || from(1)
}

/// Numbers, or truth values, that are not among the values. They keep all their digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumberColumn {
    /// The column's name.
    pub name: String,
    /// Whether the table of rows is to have it.
    pub is_written: bool,
    /// How many of the source's texts come before it.
    pub(crate) after: usize,
    pub(crate) cells: Packed,
    pub(crate) typed: Typed,
}

impl NumberColumn {
    /// A column that comes after all others. A missing value is NaN.
    pub fn new(name: &str, values: &[f64]) -> Self {
        let cell = |value: &f64| if value.is_nan() { String::new() } else { shortest(*value) };
        let (cells, typed) = (values.iter().map(cell).collect(), Typed::default());
        Self { name: name.to_owned(), is_written: true, after: usize::MAX, cells, typed }
    }

    /// A row's number as text, which is empty if it is missing.
    pub fn text(&self, row: usize) -> &str {
        self.cells.get(row)
    }

    /// A row's number; NaN if it is missing or infinite.
    pub fn value(&self, row: usize) -> f64 {
        match self.text(row) {
            truth @ ("true" | "false") => f64::from(truth == "true"),
            text => text.parse().ok().filter(|value: &f64| value.is_finite()).unwrap_or(f64::NAN),
        }
    }

    pub(crate) fn select(&self, rows: &[Option<usize>]) -> Self {
        let cells = rows.iter().map(|row| row.map_or("", |row| self.text(row))).collect();
        let typed = self.typed.select(self.cells.len(), rows);
        Self { name: self.name.clone(), cells, typed, ..*self }
    }

    pub(crate) fn into_texts(self) -> TextColumn {
        let cells = self.cells.iter().map(str::to_owned).collect();
        TextColumn { name: self.name, cells, typed: self.typed }
    }
}

/// The shortest text that reads back as the same number.
pub fn shortest(value: f64) -> String {
    // Adding 0 turns −0 into 0.
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

/// Either kind of column.
#[derive(Clone, Copy, Debug)]
pub enum Carried<'a> {
    /// Words, dates, codes.
    Texts(&'a TextColumn),
    /// Quantities.
    Numbers(&'a NumberColumn),
}

impl<'a> Carried<'a> {
    /// The column's name.
    pub fn name(self) -> &'a str {
        match self {
            Self::Texts(column) => &column.name,
            Self::Numbers(column) => &column.name,
        }
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn typed(self) -> &'a Typed {
        match self {
            Self::Texts(column) => &column.typed,
            Self::Numbers(column) => &column.typed,
        }
    }

    /// A row's cell.
    pub fn text(self, row: usize) -> &'a str {
        match self {
            Self::Texts(column) => &column.cells[row],
            Self::Numbers(column) => column.text(row),
        }
    }
}

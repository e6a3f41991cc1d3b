use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::quoted;
use crate::limits::MAX_VALUE;
use crate::{Dataset, Error, Labels, Note, Pictures, Result, Scale, Values};

/// A text for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextColumn {
    /// The column's name; empty for the index that pandas or R writes.
    pub name: String,
    /// One for each row.
    pub cells: Vec<String>,
}

impl TextColumn {
    /// A named column.
    pub fn new(name: impl Into<String>, cells: Vec<String>) -> Self {
        Self { name: name.into(), cells }
    }

    /// Whether these ids are more than an unnamed count of the rows.
    pub(crate) fn are_real_ids(&self) -> bool {
        !self.name.is_empty() || !self.counts_rows()
    }

    /// Whether the cells are 0, 1, 2, … or 1, 2, 3, …
    pub(crate) fn counts_rows(&self) -> bool {
        let from =
            |first: usize| self.cells.iter().zip(first..).all(|(cell, n)| cell.parse() == Ok(n));
        from(0) || from(1)
    }
}

/// Everything that an input holds, before any row is dropped or any value scaled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// The name of the input, for messages.
    pub path: PathBuf,
    /// A row for each sample, until [`prepare`](Self::prepare) takes them.
    pub values: Values,
    /// The name of each column of values. Without a header these count from 1.
    pub columns: Vec<String>,
    /// Whether the names come from a header.
    pub has_header: bool,
    /// The user's ids, if there are any.
    pub ids: Option<TextColumn>,
    /// Known classes. An empty cell is an unknown one.
    pub label: Option<TextColumn>,
    /// The other columns of text.
    pub texts: Vec<TextColumn>,
    /// A picture for each row, where rows are images.
    pub pictures: Option<Pictures>,
    /// What the reader found or passed over.
    pub notes: Vec<Note>,
    /// Whether the values are the pictures' pixels.
    pub are_pixels: bool,
    /// The number of rows, which outlasts the values.
    pub(crate) len: usize,
    /// Each row's line, in a table.
    pub(crate) lines: Vec<u64>,
    /// Rows whose image could not be read, in rising order.
    pub(crate) unreadable: Vec<usize>,
}

impl Source {
    /// Values in memory, under a name. A missing one is NaN.
    #[doc(hidden)]
    pub fn new(path: &Path, values: impl Into<Values>) -> Self {
        let values = values.into();
        Self {
            path: path.to_owned(),
            columns: (1..=values.columns()).map(|number| number.to_string()).collect(),
            len: values.rows(),
            values,
            has_header: false,
            ids: None,
            label: None,
            texts: Vec::new(),
            pictures: None,
            notes: Vec::new(),
            are_pixels: false,
            lines: Vec::new(),
            unreadable: Vec::new(),
        }
    }

    /// Built-in or generated data, under a name.
    pub fn from_dataset(name: &str, dataset: Dataset) -> Self {
        let mut source = Self::new(name.as_ref(), dataset.values);
        source.label = dataset.labels.map(|Labels { names, classes }| {
            TextColumn::new("label", classes.iter().map(|&class| names[class].clone()).collect())
        });
        source.show_pixels(dataset.image_size.map(|size| (size, 1)));
        source
    }

    pub(crate) fn show_pixels(&mut self, shape: Option<([usize; 2], usize)>) {
        if let Some((size, channels)) = shape {
            self.pictures = Some(Pictures::from_values(&self.values, size, channels));
            self.are_pixels = true;
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.len
    }

    /// A row's id: the user's, or else its number from 0. Panics if there is no such row.
    pub fn id(&self, row: usize) -> Cow<'_, str> {
        self.ids
            .as_ref()
            .map_or_else(|| row.to_string().into(), |ids| ids.cells[row].as_str().into())
    }

    /// An error about one value.
    pub(crate) fn cell_error(
        &self,
        (row, column): (usize, usize),
        what: &str,
        remedy: &str,
    ) -> Error {
        let id = self.ids.as_ref().map(|ids| format!(" (id {})", quoted(&ids.cells[row])));
        let (id, name) = (id.unwrap_or_default(), quoted(&self.columns[column]));
        let error = match self.lines.get(row) {
            Some(&line) => Error::at(&self.path, line, format!("column {name}{id} {what}"), remedy),
            None => {
                let place = format!("row {row}, column {column} (both from 0){id}");
                Error::new(&self.path, format!("{place} {what}"), remedy)
            }
        };
        error.in_cell(row, &self.columns[column])
    }

    #[doc(hidden)]
    pub fn check_magnitudes(&self) -> Result<()> {
        let Some(&(row, column)) = self.values.find(|value| value.abs() > MAX_VALUE).first() else {
            return Ok(());
        };
        let what =
            format!("holds {:e}, which is beyond ±{MAX_VALUE:e}", self.values.get(row, column));
        Err(self.cell_error(
            (row, column),
            &what,
            "rescale the column, or make the value a missing one",
        ))
    }

    /// The rows that could be read and have every value.
    pub fn complete_rows(&self) -> Vec<usize> {
        let mut incomplete = self.values.find(f64::is_nan).into_iter().peekable();
        let rows = 0..self.values.rows();
        rows.filter(|&row| incomplete.next_if(|&(other, _)| other == row).is_none()).collect()
    }

    /// All rows but those of unreadable images.
    pub fn readable_rows(&self) -> Vec<usize> {
        (0..self.values.rows()).filter(|row| self.unreadable.binary_search(row).is_err()).collect()
    }

    /// Fails at the first missing value of a readable row, with the given remedy.
    pub fn require_complete(&self, remedy: &str) -> Result<()> {
        let mut missing = self.values.find(f64::is_nan);
        missing.retain(|(row, _)| self.unreadable.binary_search(row).is_err());
        let Some(&first) = missing.first() else { return Ok(()) };
        let others = match missing.len() - 1 {
            0 => String::new(),
            1 => ", and 1 later row lacks a value too".to_owned(),
            count => format!(", and {count} later rows lack values too"),
        };
        Err(self.cell_error(first, &format!("has a missing value{others}"), remedy))
    }

    /// The values as `f32` with their labels, for work that has no place for a lost row or a
    /// warning. Any gap in the input is an error.
    pub fn into_dataset(self, scale: Scale) -> Result<Dataset> {
        self.require_complete("fill it or remove the row")?;
        if let Some(Note { text, remedy: Some(remedy) }) =
            self.notes.iter().find(|note| note.remedy.is_some())
        {
            return Err(Error::new(&self.path, text, remedy));
        }
        let mut dataset = Dataset::new(scale.apply(&self.values));
        if let Some(column) = preprocess::blurred_column(&self.values, &dataset.values) {
            let problem = format!(
                "the values of column {} are too large, or too close together, for 32-bit floats",
                quoted(&self.columns[column])
            );
            return Err(Error::new(
                &self.path,
                problem,
                "set `scale` to \"center\" or \"standard\"",
            ));
        }
        if let Some(label) = self.label {
            if let Some(row) = label.cells.iter().position(String::is_empty) {
                let problem = format!("column {} has no label", quoted(&label.name));
                let line = self.lines.get(row).copied();
                return Err(Error::new(&self.path, problem, "fill it or remove the row")
                    .on_line(line)
                    .in_cell(row, &label.name));
            }
            dataset.labels = Some(Labels::from_texts(label.cells));
        }
        let size = self.pictures.map(|pictures| pictures.size());
        dataset.image_size =
            size.filter(|[width, height]| width * height == dataset.values.columns());
        Ok(dataset)
    }
}

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::quoted;
use crate::limits::MAX_VALUE;
use crate::origins::Origins;
use crate::{
    Carried, Dataset, Error, Features, Labels, Note, NumberColumn, Pictures, Result, Scale,
    TextColumn, Values,
};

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
    /// The numbers that are not among the values.
    #[doc(hidden)]
    pub numbers: Vec<NumberColumn>,
    #[doc(hidden)]
    pub features: Features,
    /// The names of those `texts` from which the values are made.
    #[doc(hidden)]
    pub embedded: Vec<String>,
    /// In a part of an input, the rows before it and whether it ends the input.
    #[doc(hidden)]
    pub first_row: usize,
    #[doc(hidden)]
    pub is_last: bool,
    /// Whether the values are those of a table's columns that held numbers, with no one's say.
    pub(crate) are_found: bool,
    /// Whether the rows were dealt into folders by their values, which has lost their order.
    pub(crate) is_partitioned: bool,
    /// The number of rows, which outlasts the values.
    pub(crate) len: usize,
    pub(crate) origins: Origins,
    /// Rows whose image could not be read, or that had nothing to embed, in rising order.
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
            numbers: Vec::new(),
            features: Features::default(),
            embedded: Vec::new(),
            first_row: 0,
            is_last: true,
            are_found: false,
            is_partitioned: false,
            origins: Origins::default(),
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
        self.ids.as_ref().map_or_else(
            || (self.first_row + row).to_string().into(),
            |ids| ids.cells[row].as_str().into(),
        )
    }

    /// The texts and the numbers, in the order of their files.
    #[doc(hidden)]
    pub fn carried(&self) -> Vec<Carried<'_>> {
        let texts =
            self.texts.iter().enumerate().map(|(index, text)| ((index, 1), Carried::Texts(text)));
        let numbers =
            self.numbers.iter().map(|column| ((column.after, 0), Carried::Numbers(column)));
        let mut all = Vec::from_iter(texts.chain(numbers));
        all.sort_by_key(|&(place, _)| place);
        all.into_iter().map(|(_, column)| column).collect()
    }

    /// Whether the ids are only a first column of text that happens to be unique.
    pub(crate) fn are_ids_guessed(&self) -> bool {
        self.ids.as_ref().is_some_and(|ids| self.texts.iter().any(|text| text.name == ids.name))
    }

    /// An error about one value.
    pub(crate) fn cell_error(
        &self,
        (row, column): (usize, usize),
        what: &str,
        remedy: &str,
    ) -> Error {
        let id = self.ids.as_ref().map(|ids| format!(" (id {})", quoted(&ids.cells[row])));
        let own = self.features.lone_vector().unwrap_or(&self.columns[column]);
        let (id, name) = (id.unwrap_or_default(), quoted(own));
        let error = self
            .origins
            .error(row, format!("column {name}{id} {what}"), remedy)
            .unwrap_or_else(|| {
                let place =
                    format!("row {}, column {column} (both from 0){id}", self.first_row + row);
                Error::new(&self.path, format!("{place} {what}"), remedy)
            });
        error.in_cell(row, own)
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
        let kind = if self.origins.error(first.0, "", "").is_none() { " (NaN)" } else { "" };
        Err(self.cell_error(first, &format!("has a missing value{kind}{others}"), remedy))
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
        crate::memory::require(4 * self.len * self.columns.len(), &self.path)?;
        let mut dataset = Dataset::new(scale.apply_with(&self.values, &self.features.categories()));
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
                let remedy = "fill it or remove the row";
                let error = self.origins.error(row, &problem, remedy);
                return Err(error
                    .unwrap_or_else(|| Error::new(&self.path, problem, remedy))
                    .in_cell(row, &label.name));
            }
            dataset.labels = Some(Labels::from_texts(label.cells));
        }
        let size = self.pictures.filter(|_| self.are_pixels).map(|pictures| pictures.size());
        dataset.image_size =
            size.filter(|[width, height]| width * height == dataset.values.columns());
        Ok(dataset)
    }
}

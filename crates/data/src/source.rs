use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::quoted;
use crate::limits::MAX_VALUE;
use crate::origins::Origins;
use crate::{
    Carried, Error, Features, Genes, Labels, LeftOut, Note, NumberColumn, Pictures, Result,
    Samples, TextColumn, Values,
};

/// Everything that an input holds, before any row is dropped or any value scaled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// The name of the input, for messages.
    pub path: PathBuf,
    /// A row for each sample, until they are [taken](Self::take_values).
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
    pub numbers: Vec<NumberColumn>,
    /// Which columns of values came from which column of the file.
    pub features: Features,
    /// The names of those `texts` from which the values are made.
    pub embedded: Vec<String>,
    /// In a part of an input, the rows before it.
    pub first_row: usize,
    /// Whether no part follows.
    pub is_last: bool,
    /// The columns of a table that were looked at and give no values.
    pub left_out: Vec<(String, LeftOut)>,
    /// Set if the rows are known to be cells.
    pub genes: Option<Genes>,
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
            left_out: Vec::new(),
            genes: None,
            is_partitioned: false,
            origins: Origins::default(),
            unreadable: Vec::new(),
        }
    }

    /// Built-in or generated data, under a name.
    pub fn from_samples(name: &str, samples: Samples) -> Self {
        let mut source = Self::new(name.as_ref(), samples.values);
        source.label = samples.labels.map(|Labels { names, classes }| {
            TextColumn::new("label", classes.iter().map(|&class| names[class].clone()).collect())
        });
        source.show_pixels(samples.image_size.map(|size| (size, 1)));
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

    /// The input's column that a column of values comes from. Panics if there is no such one.
    pub fn origin_of(&self, column: usize) -> &str {
        let feature = self.features.spans().find(|(_, span)| span.contains(&column));
        feature.map_or(&self.columns[column], |(feature, _)| &feature.name)
    }

    /// The input's columns that give values.
    pub fn value_names(&self) -> Vec<&str> {
        match self.features.is_plain() {
            true => self.columns.iter().map(String::as_str).collect(),
            false => self.features.0.iter().map(|feature| feature.name.as_str()).collect(),
        }
    }

    /// An error about a column of values. `what` ends a sentence that begins with its name.
    pub fn column_error(&self, column: usize, what: &str, remedy: &str) -> Error {
        let name = self.origin_of(column);
        Error::new(&self.path, format!("column {} {what}", quoted(name)), remedy).in_column(name)
    }

    /// An error about one value, by its row and column. `what` ends a sentence that begins with its place.
    pub fn cell_error(&self, (row, column): (usize, usize), what: &str, remedy: &str) -> Error {
        let id = self.ids.as_ref().map(|ids| format!(" (id {})", quoted(&ids.cells[row])));
        let own = self.origin_of(column);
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

    /// Refuses values whose squares would overflow.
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

    /// All rows but those of unreadable images.
    pub fn readable_rows(&self) -> Vec<usize> {
        (0..self.len).filter(|row| self.unreadable.binary_search(row).is_err()).collect()
    }

    /// An error about the first of some rows that lack a value, each with such a column. Panics if there is none.
    pub fn missing_error(&self, missing: &[(usize, usize)], remedy: &str) -> Error {
        let others = match missing.len() - 1 {
            0 => String::new(),
            1 => ", and 1 later row lacks a value too".to_owned(),
            count => format!(", and {count} later rows lack values too"),
        };
        let kind = if self.origins.name(missing[0].0).is_none() { " (NaN)" } else { "" };
        self.cell_error(missing[0], &format!("has a missing value{kind}{others}"), remedy)
    }

    /// Fails at the first row that has no label, where there are labels.
    pub fn require_labels(&self, rows: &[usize]) -> Result<()> {
        let Some(TextColumn { name, cells, .. }) = &self.label else { return Ok(()) };
        let Some(&row) = rows.iter().find(|&&row| cells[row].is_empty()) else { return Ok(()) };
        let (problem, remedy) =
            (format!("column {} has no label", quoted(name)), "fill it or remove the row");
        let error = self.origins.error(row, &problem, remedy);
        Err(error.unwrap_or_else(|| Error::new(&self.path, problem, remedy)).in_cell(row, name))
    }

    /// Hands the values over, and keeps all else.
    pub fn take_values(&mut self) -> Values {
        std::mem::replace(&mut self.values, numeric::Matrix::<f32>::zeros(0, 0).into())
    }
}

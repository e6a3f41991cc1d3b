//! What a source gives a model to embed, and how it takes the vectors.

use std::path::Path;

use numeric::Matrix;

use crate::{Features, Source, TextColumn};

impl Source {
    /// The columns of text that are embedded.
    pub fn embedded_columns(&self) -> Vec<&TextColumn> {
        let named = |name: &String| self.texts.iter().find(|column| column.name == *name);
        self.embedded.iter().filter_map(named).collect()
    }

    /// Each row's picture file, if the pictures come from files.
    pub fn photos_to_embed(&self) -> Option<Vec<Option<&Path>>> {
        let files = &self.pictures.as_ref().filter(|pictures| pictures.have_files())?.files;
        let is_readable = |row: usize| self.unreadable.binary_search(&row).is_err();
        Some((0..self.len).map(|row| files[row].as_deref().filter(|_| is_readable(row))).collect())
    }

    /// Makes `vectors` the values. A row of NaN takes no part, whatever is done with missing values.
    pub fn take_vectors(&mut self, vectors: Matrix) {
        self.unreadable = (0..self.len).filter(|&row| vectors.row(row)[0].is_nan()).collect();
        self.columns = (1..=vectors.columns()).map(|number| number.to_string()).collect();
        (self.values, self.features) = (vectors.into(), Features::default());
        (self.has_header, self.are_pixels) = (false, false);
    }
}

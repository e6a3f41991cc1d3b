//! Options for an input that is no table, and a choice among a source's columns.

use crate::{Error, Note, ReadOptions, Result, Source, Values, table};

impl Source {
    /// Applies the options to an input that is no table, which only `columns` can change.
    pub fn with_options(mut self, options: &ReadOptions) -> Result<Self> {
        if let Some(option) = options.column_option() {
            let remedy = format!("leave out `{option}`, which is for tables");
            return Err(Error::new(&self.path, "it has no named columns", &remedy));
        }
        if let Some(wanted) = &options.columns {
            (self.columns, self.values) = self.chosen(wanted, "check `columns`")?;
            self.notes.extend((!self.has_header).then(|| Note::info("columns are counted from 1")));
            self.are_pixels = false;
        }
        Ok(self)
    }

    /// A source of the named columns, with the same ids and lines.
    pub fn with_columns(&self, wanted: &[String], remedy: &str) -> Result<Self> {
        let (columns, values) = self.chosen(wanted, remedy)?;
        Ok(Self {
            columns,
            has_header: self.has_header,
            ids: self.ids.clone(),
            origins: self.origins.clone(),
            unreadable: self.unreadable.clone(),
            ..Self::new(&self.path, values)
        })
    }

    fn chosen(&self, wanted: &[String], remedy: &str) -> Result<(Vec<String>, Values)> {
        let chosen = table::find_columns(&self.columns, wanted)
            .map_err(|problem| Error::new(&self.path, problem, remedy))?;
        crate::memory::require(8 * self.rows() * chosen.len(), &self.path)?;
        let names = chosen.iter().map(|&column| self.columns[column].clone()).collect();
        Ok((names, self.values.select_columns(&chosen).into()))
    }

    /// Shows each row's values as a picture, if a size is given.
    pub(crate) fn show_as(&mut self, size: Option<[usize; 2]>) -> Result<()> {
        let Some([width, height]) = size else { return Ok(()) };
        let columns = self.values.columns();
        let fits =
            |channels: &usize| width.saturating_mul(height).saturating_mul(*channels) == columns;
        let channels = [1, 3].into_iter().find(fits).ok_or_else(|| {
            let problem =
                format!("{width} by {height} pixels do not match its {columns} columns of values");
            Error::new(&self.path, problem, "check `image_size`")
        })?;
        crate::memory::require(self.len * columns, &self.path)?;
        self.show_pixels(Some(([width, height], channels)));
        Ok(())
    }
}

//! The rows of one or more arrays of one shape.

use std::path::Path;

use crate::growing::Growing;
use crate::origins::Origins;
use crate::{Error, Pictures, Result, Source, TextColumn};

/// Shorter axes are more likely to be a few series than a picture.
const MIN_PICTURE_SIDE: usize = 8;

pub(crate) struct Stack {
    /// Of one row.
    shape: Vec<usize>,
    pub(super) values: Growing,
    /// Only shards need them.
    origins: Option<Origins>,
    rows_in_file: u64,
    /// The files' names are then the ids.
    pub(super) has_file_for_each_row: bool,
}

impl Stack {
    pub(crate) fn new(shape: &[usize], has_shards: bool) -> Self {
        let origins = has_shards.then(Origins::default);
        Self {
            shape: shape.to_vec(),
            values: Growing::default(),
            origins,
            rows_in_file: 0,
            has_file_for_each_row: has_shards,
        }
    }

    pub(crate) fn begin(&mut self, file: &Path, shape: &[usize]) -> Result<()> {
        if shape != self.shape {
            let problem =
                format!("its rows have the shape {shape:?}, but those before it {:?}", self.shape);
            return Err(Error::new(
                file,
                problem,
                "keep only the shards of one array in the folder",
            ));
        }
        self.rows_in_file = 0;
        self.origins.iter_mut().for_each(|origins| origins.begin(file, true));
        Ok(())
    }

    pub(crate) fn columns(&self) -> usize {
        self.shape.iter().product()
    }

    pub(crate) fn rows(&self) -> usize {
        self.values.len() / self.columns()
    }

    /// Notes that so many rows were added to the values.
    pub(super) fn count(&mut self, rows: usize) -> Result<()> {
        let mut numbers = self.rows_in_file..self.rows_in_file + rows as u64;
        self.rows_in_file = numbers.end;
        self.origins
            .as_mut()
            .map_or(Ok(()), |origins| numbers.try_for_each(|row| origins.push(row)))
    }

    /// `rows` must rise.
    pub(crate) fn keep_rows(&mut self, rows: &[usize]) {
        self.values.keep_rows(rows, self.shape.iter().product());
        self.origins.iter_mut().for_each(|origins| origins.keep_rows(rows));
    }

    pub(crate) fn take(&mut self, path: &Path) -> Source {
        let mut source = Source::new(path, self.values.take(self.rows(), self.columns()));
        source.origins = self.origins.as_mut().map(Origins::take).unwrap_or_default();
        if self.has_file_for_each_row {
            let name = |row: usize| {
                let file = source
                    .origins
                    .file_of(row)
                    .and_then(|file| file.strip_prefix(path).ok())
                    .unwrap_or(path);
                Vec::from_iter(
                    file.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()),
                )
                .join("/")
            };
            source.ids = Some(TextColumn::new("file", (0..source.len).map(name).collect()));
        }
        let large = |[width, height]: [usize; 2]| width.min(height) >= MIN_PICTURE_SIDE;
        match self.shape[..] {
            [height, width] | [1, height, width] if large([width, height]) => {
                source.show_pixels(Some(([width, height], 1)));
            }
            [height, width, channels @ (1 | 3)] if large([width, height]) => {
                source.show_pixels(Some(([width, height], channels)));
            }
            [3, height, width] if large([width, height]) => {
                source.show_pixels(Some(([width, height], 3)));
                source.pictures.iter_mut().for_each(Pictures::interleave_planes);
            }
            _ => {}
        }
        source
    }
}

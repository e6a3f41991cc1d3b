//! From bytes to the reader that they call for.

use std::path::Path;

use crate::arrays::{self, Array, Found};
use crate::bytes::Bytes;
use crate::table::{self, Purpose};
use crate::{Error, Note, ReadOptions, Result, Source, Values};

/// What people may well hand over, though it is none of our formats.
const FOREIGN: [(&[u8], &str, &str); 7] = [
    (
        b"PK\x03\x04",
        "a zip archive, such as .xlsx or .npz",
        "save the table as CSV, or the array as .npy",
    ),
    (b"\xd0\xcf\x11\xe0", "an Excel file", "save the table as CSV"),
    (b"PAR1\x15", "a Parquet file", "save the table as CSV or .npy"),
    (b"\x89HDF", "an HDF5 file", "save the array as .npy"),
    (b"\x89PNG", "a single picture", "give the folder that holds the pictures"),
    (b"\xff\xd8\xff", "a single picture", "give the folder that holds the pictures"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd", "unpack it, or use gzip"),
];

pub(crate) enum Content<'a> {
    Array(Array),
    List(Vec<String>),
    Text(Bytes<'a>),
}

impl<'a> Content<'a> {
    pub(crate) fn new(mut bytes: Bytes<'a>, path: &Path) -> Result<Self> {
        if let Some((_, kind, remedy)) =
            FOREIGN.iter().find(|(magic, ..)| bytes.start.starts_with(magic))
        {
            return Err(Error::new(path, format!("it is {kind}"), remedy));
        }
        Ok(match arrays::read(&mut bytes, path)? {
            Some(Found::Numbers(array)) => Self::Array(array),
            Some(Found::Texts(texts)) => Self::List(texts),
            None => Self::Text(bytes),
        })
    }

    pub(crate) fn into_source(
        self,
        path: &Path,
        options: &ReadOptions,
        purpose: Purpose,
    ) -> Result<Source> {
        let mut source = match self {
            Self::Text(bytes) => table::read(bytes, path, options, purpose)?,
            Self::List(_) => {
                return Err(Error::new(
                    path,
                    "it holds texts and no numbers",
                    "use it for `ids` or `labels`",
                ));
            }
            Self::Array(array) => array.into_source(path).with_options(options)?,
        };
        source.check_magnitudes()?;
        if let Some([width, height]) = options.image_size {
            let columns = source.values.columns();
            let fits = |channels: &usize| {
                width.saturating_mul(height).saturating_mul(*channels) == columns
            };
            let channels = [1, 3].into_iter().find(fits).ok_or_else(|| {
                let problem = format!(
                    "{width} by {height} pixels do not match its {columns} columns of values"
                );
                Error::new(path, problem, "check `image_size`")
            })?;
            source.show_pixels(Some(([width, height], channels)));
        }
        Ok(source)
    }
}

impl Source {
    /// Applies the options to an input that is no table, which only `columns` can change.
    pub fn with_options(mut self, options: &ReadOptions) -> Result<Self> {
        if let Some(option) = options.column_option() {
            let remedy = format!("leave out `{option}`, which is for tables");
            return Err(Error::new(&self.path, "it has no named columns", &remedy));
        }
        if let Some(wanted) = &options.columns {
            (self.columns, self.values) = self.chosen(wanted, "check `columns`")?;
            self.notes.push(Note::info("columns are counted from 1"));
            self.are_pixels = false;
        }
        Ok(self)
    }

    /// A source of the named columns, with the same ids and lines.
    #[doc(hidden)]
    pub fn with_columns(&self, wanted: &[String], remedy: &str) -> Result<Self> {
        let ((columns, values), Self { ids, lines, unreadable, .. }) =
            (self.chosen(wanted, remedy)?, self);
        let (ids, lines, unreadable) = (ids.clone(), lines.clone(), unreadable.clone());
        Ok(Self {
            columns,
            has_header: self.has_header,
            ids,
            lines,
            unreadable,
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
}

//! From a path to the reader that its content calls for.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::arrays::{self, Array};
use crate::table::{self, Purpose};
use crate::{Error, Note, ReadOptions, Result, Source, images, mnist};

pub(crate) type Bytes<'a> = Box<dyn BufRead + 'a>;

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

/// The first bytes, and all bytes again. A pipe may hand them over one at a time.
fn peek<'a>(mut bytes: impl Read + 'a, path: &Path) -> Result<(Vec<u8>, Bytes<'a>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(8).read_to_end(&mut start).map_err(|error| Error::io(path, error))?;
    Ok((
        start.clone(),
        Box::new(BufReader::with_capacity(1 << 16, Cursor::new(start).chain(bytes))),
    ))
}

/// The bytes, unpacked if they are gzipped, and the first few of them.
pub(crate) fn unpacked<'a>(bytes: impl Read + 'a, path: &Path) -> Result<(Vec<u8>, Bytes<'a>)> {
    let (start, bytes) = peek(bytes, path)?;
    if start.starts_with(b"\x1f\x8b") {
        peek(MultiGzDecoder::new(bytes), path)
    } else {
        Ok((start, bytes))
    }
}

impl<'a> Content<'a> {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(std::fs::File::open(path).map_err(|error| Error::io(path, error))?, path)
    }

    pub(crate) fn new(bytes: impl Read + 'a, path: &Path) -> Result<Self> {
        let (start, mut bytes) = unpacked(bytes, path)?;
        if let Some((_, kind, remedy)) = FOREIGN.iter().find(|(magic, ..)| start.starts_with(magic))
        {
            return Err(Error::new(path, format!("it is {kind}"), remedy));
        }
        Ok(arrays::read(&start, &mut bytes, path)?.unwrap_or(Self::Text(bytes)))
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
    /// Reads delimited text, `.npy` or IDX, plain or gzipped; a folder of PNG and JPEG files; or a
    /// folder of IDX files under MNIST's names. The content tells which it is, not the name.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        if !path.is_dir() {
            return Content::open(path)?.into_source(path, options, Purpose::Data);
        }
        let source = match mnist::FILES.iter().any(|(name, _)| mnist::find(path, name).is_some()) {
            true => {
                Self { path: path.to_owned(), ..Self::from_dataset("", mnist::read_folder(path)?) }
            }
            false => images::read_folder(path)?,
        };
        source.with_options(options)
    }

    /// Reads a stream as [`read`](Self::read) reads a file. `name` is for messages.
    pub fn from_reader(bytes: impl Read, name: &Path, options: &ReadOptions) -> Result<Self> {
        Content::new(bytes, name)?.into_source(name, options, Purpose::Data)
    }

    /// Applies the options to an input that is no table, which only `columns` can change.
    pub fn with_options(mut self, options: &ReadOptions) -> Result<Self> {
        if let Some(option) = options.column_option() {
            let remedy = format!("leave out `{option}`, which is for tables");
            return Err(Error::new(&self.path, "it has no named columns", &remedy));
        }
        if let Some(wanted) = &options.columns {
            let chosen = table::find_columns(&self.columns, wanted)
                .map_err(|problem| Error::new(&self.path, problem, "check `columns`"))?;
            self.values = self.values.select_columns(&chosen).into();
            self.columns = chosen.iter().map(|&column| self.columns[column].clone()).collect();
            self.notes.push(Note::info("columns are counted from 1"));
            self.are_pixels = false;
        }
        Ok(self)
    }
}

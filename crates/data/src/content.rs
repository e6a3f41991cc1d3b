//! From bytes to the reader that they call for.

use std::path::Path;

use crate::archives::{self, Zip};
use crate::bytes::Bytes;
use crate::sink::Sink;
use crate::text::{Text, delimited, json, prose, word_vectors};
use crate::{Error, Result, arrays, sparse};

/// What people may well hand over, though it is none of our formats.
const FOREIGN: [(&[u8], &str, &str); 9] = [
    (
        b"\xd0\xcf\x11\xe0",
        "an Excel file of the old kind, or one with a password",
        "save it as .xlsx without a password, or as CSV",
    ),
    (b"\x89PNG", "a single picture", "give the folder that holds the pictures"),
    (b"\xff\xd8\xff", "a single picture", "give the folder that holds the pictures"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd", "unpack it, or use gzip"),
    (b"\xfd7zXZ", "packed with xz", "unpack it, or use gzip"),
    (b"\x80\x04\x95", "a pickle, which only Python can read", "save it as Parquet or .npy"),
    (b"\x80\x05\x95", "a pickle, which only Python can read", "save it as Parquet or .npy"),
    (b"FEA1", "a Feather file of version 1", "save it as version 2, or as Parquet"),
    (
        b"version https://git-lfs",
        "a pointer of Git LFS, and not the file",
        "get the file with git lfs pull",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Array,
    Tensors,
    Zip,
    Hdf5,
    Parquet,
    ArrowFile,
    ArrowStream,
    Text,
}

impl Format {
    pub(crate) fn of(start: &[u8], path: &Path) -> Result<Self> {
        if let Some((_, kind, remedy)) = FOREIGN.iter().find(|(magic, ..)| start.starts_with(magic))
        {
            return Err(Error::new(path, format!("it is {kind}"), remedy));
        }
        Ok(match start {
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Self::Tensors,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] | [0, 0, 8..=14, 1..=32, ..] => Self::Array,
            [0x89, b'H', b'D', b'F', ..] => Self::Hdf5,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [b'P', b'A', b'R', b'1', 0..=8 | 0x0e..=0x1f | 0x80.., ..] => Self::Parquet,
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => Self::ArrowFile,
            [0xff, 0xff, 0xff, 0xff, ..] => Self::ArrowStream,
            _ => Self::Text,
        })
    }
}

/// Puts one file's rows into the sink.
pub(crate) fn read(mut bytes: Bytes<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let (format, options) = (Format::of(&bytes.start, path)?, sink.options);
    if format != Format::Zip {
        let has_arrays = matches!(format, Format::Tensors | Format::Hdf5);
        options.check_part(path, has_arrays.then_some("array"))?;
    }
    match format {
        Format::Array => {
            let header = arrays::header(&mut bytes.all, path)?;
            header.read_into(&mut bytes.all, bytes.length, path, sink)
        }
        Format::Tensors => {
            archives::read(&mut archives::Tensors::open(bytes.into_file(path)?, path)?, path, sink)
        }
        Format::Zip => {
            let mut zip = Zip::open(bytes.into_file(path)?, path)?;
            options.check_part(path, Some(if zip.is_workbook() { "sheet" } else { "array" }))?;
            match zip.is_workbook() {
                #[cfg(feature = "xlsx")]
                true => crate::workbook::read(zip, path, sink),
                #[cfg(not(feature = "xlsx"))]
                true => Err(Error::not_built(path, "xlsx")),
                false if sparse::scipy::is_matrix(&zip) => {
                    sparse::scipy::read(&mut zip, path, sink)
                }
                false => archives::read(&mut zip, path, sink),
            }
        }
        #[cfg(feature = "hdf5")]
        Format::Hdf5 => crate::cells::read_hdf5(bytes.into_file(path)?, path, sink),
        #[cfg(not(feature = "hdf5"))]
        Format::Hdf5 => Err(Error::not_built(path, "hdf5")),
        #[cfg(feature = "parquet")]
        Format::Parquet => crate::columnar::parquet::read(bytes.into_file(path)?, path, sink),
        #[cfg(feature = "parquet")]
        Format::ArrowFile => crate::columnar::ipc::read_file(bytes.into_file(path)?, path, sink),
        #[cfg(feature = "parquet")]
        Format::ArrowStream => crate::columnar::ipc::read_stream(&mut bytes.all, path, sink),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet | Format::ArrowFile | Format::ArrowStream => {
            Err(Error::not_built(path, "parquet"))
        }
        Format::Text => read_text(Text::new(bytes, path, options)?, path, sink),
    }
}

fn read_text(text: Text<'_>, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let is_open = sink.options.delimiter.is_none();
    if sparse::market::is_matrix(&text) {
        sink.push_sparse(sparse::market::read(text.lines(path), path, false)?)
    } else if prose::is_list(&text, path, sink.options) {
        prose::read_list(text, path, sink)
    } else if is_open && json::is_json(&text) {
        json::read(text, path, sink)
    } else if let Some(layout) =
        word_vectors::Layout::of(&text, sink).filter(|_| sink.options.embedded.is_none())
    {
        layout.read(text.lines(path), path, sink)
    } else {
        delimited::read(text, path, sink)
    }
}

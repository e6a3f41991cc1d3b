//! What a format says of its array.

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    /// The upper half of an `f32`.
    Brain,
    /// Unsigned bytes that stand for 0 to 1.
    Pixel,
    /// Padded with zeros, in characters of so many bytes.
    Text(usize),
}

pub(crate) struct Header {
    pub(crate) shape: Vec<usize>,
    pub(crate) kind: Kind,
    pub(crate) bytes: usize,
    pub(crate) big_endian: bool,
    /// Whether the first axis runs fastest.
    pub(crate) fortran_order: bool,
}

pub(crate) fn header_bytes(bytes: &mut dyn Read, length: usize, path: &Path) -> Result<Vec<u8>> {
    let mut header = vec![0; length];
    bytes.read_exact(&mut header).map_err(|error| {
        Error::new(path, format!("its header cannot be read ({error})"), "get the file again")
    })?;
    Ok(header)
}

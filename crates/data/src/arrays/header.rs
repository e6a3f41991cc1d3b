//! What either format says of its array.

use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    /// Unsigned bytes that stand for 0 to 1.
    Pixel,
    /// Padded with zeros, in characters of so many bytes.
    Text(usize),
}

pub(super) struct Header {
    pub(super) shape: Vec<usize>,
    pub(super) kind: Kind,
    pub(super) bytes: usize,
    pub(super) big_endian: bool,
    /// Whether the first axis runs fastest.
    pub(super) fortran_order: bool,
}

pub(super) fn header_bytes(bytes: &mut dyn Read, length: usize, path: &Path) -> Result<Vec<u8>> {
    let mut header = vec![0; length];
    bytes.read_exact(&mut header).map_err(|error| {
        Error::new(path, format!("its header cannot be read ({error})"), "get the file again")
    })?;
    Ok(header)
}

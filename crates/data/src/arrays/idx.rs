//! IDX, the format of MNIST: two zeros, a type, the number of axes, and their big-endian sizes.

use std::io::Read;
use std::path::Path;

use super::header::{Header, Kind, header_bytes};
use crate::{Error, Result};

pub(super) fn header(bytes: &mut dyn Read, path: &Path) -> Result<Header> {
    let start = header_bytes(bytes, 4, path)?;
    let axes = usize::from(start[3]);
    let (kind, size) = match start[2] {
        0x08 if axes >= 3 => (Kind::Pixel, 1),
        0x08 => (Kind::Unsigned, 1),
        0x09 => (Kind::Signed, 1),
        0x0b => (Kind::Signed, 2),
        0x0c => (Kind::Signed, 4),
        0x0d => (Kind::Float, 4),
        0x0e => (Kind::Float, 8),
        other => {
            return Err(Error::new(
                path,
                format!("IDX has no type {other:#04x}"),
                "get the file again",
            ));
        }
    };
    let sizes = header_bytes(bytes, 4 * axes, path)?;
    let shape = sizes.as_chunks::<4>().0.iter().map(|&size| u32::from_be_bytes(size) as usize);
    Ok(Header { shape: shape.collect(), kind, bytes: size, big_endian: true, fortran_order: false })
}

//! NumPy's header.

use std::io::Read;
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::header::{Header, Kind, header_bytes};
use crate::error::quoted;
use crate::{Error, Result};

const MAX_HEADER_BYTES: usize = 1 << 20;
/// The parser's time doubles with each level of brackets. Plain arrays have two.
const MAX_DEPTH: i32 = 6;

/// The whole header, unless it is too long or too deep to be handed to the parser.
fn bounded(bytes: &mut dyn Read, path: &Path) -> Result<Option<Vec<u8>>> {
    let magic = header_bytes(bytes, 8, path)?;
    let field = header_bytes(bytes, if magic[6] == 1 { 2 } else { 4 }, path)?;
    let length = field.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > MAX_HEADER_BYTES {
        return Ok(None);
    }
    let (mut text, mut depth) = (header_bytes(bytes, length, path)?, 0);
    for index in 0..length {
        match text[index] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = (depth - 1).max(0),
            // Python 2 wrote long integers as 10L.
            b'L' if index > 0 && text[index - 1].is_ascii_digit() => text[index] = b' ',
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Ok(None);
        }
    }
    Ok(Some([magic, field, text].concat()))
}

pub(super) fn header(bytes: &mut dyn Read, path: &Path) -> Result<Header> {
    let header = bounded(bytes, path)?.and_then(|header| NpyHeader::from_reader(&header[..]).ok());
    let header = header.ok_or_else(|| {
        Error::new(path, "its .npy header is damaged", "save it again with numpy.save")
    })?;
    let DType::Plain(plain) = header.dtype() else {
        let remedy = "convert it with numpy.lib.recfunctions.structured_to_unstructured";
        return Err(Error::new(path, "it is an array of records", remedy));
    };
    let (kind, size) = match (plain.type_char(), plain.size_field() as usize) {
        (TypeChar::Bool, 1) => (Kind::Bool, 1),
        (TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => (Kind::Unsigned, size),
        (TypeChar::Int, size @ (1 | 2 | 4 | 8)) => (Kind::Signed, size),
        (TypeChar::Float, size @ (2 | 4 | 8)) => (Kind::Float, size),
        (TypeChar::ByteStr, length @ 1..=100_000) => (Kind::Text(1), length),
        (TypeChar::UnicodeStr, length @ 1..=100_000) => (Kind::Text(4), 4 * length),
        _ => {
            let name = quoted(&plain.to_string());
            let problem =
                format!("its type is {name}, not booleans or real numbers of up to 64 bits");
            let remedy = "save numbers with .astype(float), and texts with .astype(str)";
            return Err(Error::new(path, problem, remedy));
        }
    };
    Ok(Header {
        shape: header.shape().iter().map(|&size| size as usize).collect(),
        kind,
        bytes: size,
        big_endian: plain.endianness() == Endianness::Big,
        fortran_order: header.order() == Order::Fortran,
    })
}

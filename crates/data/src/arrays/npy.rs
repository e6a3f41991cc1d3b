//! NumPy's header: a Python dictionary of three keys. The crates that parse it need a C compiler.

use std::io::Read;
use std::path::Path;

use super::{Header, Kind, header_bytes};
use crate::error::quoted;
use crate::{Error, Result};

const MAX_HEADER_BYTES: usize = 1 << 20;

pub(super) fn header(bytes: &mut dyn Read, path: &Path) -> Result<Header> {
    let damaged =
        || Error::new(path, "its .npy header is damaged", "save it again with numpy.save");
    let length_bytes = match header_bytes(bytes, 8, path)?[6] {
        1 => 2,
        2 | 3 => 4,
        _ => return Err(damaged()),
    };
    let length = header_bytes(bytes, length_bytes, path)?;
    let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > MAX_HEADER_BYTES {
        return Err(damaged());
    }
    let text = String::from_utf8_lossy(&header_bytes(bytes, length, path)?)
        .replace('"', "'")
        .replace(char::is_whitespace, "");
    let value = |key: &str| Some(text.split_once(&format!("'{key}':"))?.1);
    let between = |key: &str, open: char, close: char| {
        Some(value(key)?.strip_prefix(open)?.split_once(close)?.0)
    };

    if value("descr").is_some_and(|value| value.starts_with('[')) {
        let remedy = "convert it with numpy.lib.recfunctions.structured_to_unstructured";
        return Err(Error::new(path, "it is an array of records", remedy));
    }
    let description = between("descr", '\'', '\'').ok_or_else(damaged)?;
    let code = description.trim_start_matches(['<', '>', '|', '=']);
    let (kind, size) =
        match (code.get(..1), code.get(1..).and_then(|size| size.parse::<usize>().ok())) {
            (Some("b"), Some(1)) => (Kind::Bool, 1),
            (Some("u"), Some(size @ (1 | 2 | 4 | 8))) => (Kind::Unsigned, size),
            (Some("i"), Some(size @ (1 | 2 | 4 | 8))) => (Kind::Signed, size),
            (Some("f"), Some(size @ (2 | 4 | 8))) => (Kind::Float, size),
            (Some("S"), Some(length @ 1..=100_000)) => (Kind::Text(1), length),
            (Some("U"), Some(length @ 1..=100_000)) => (Kind::Text(4), 4 * length),
            _ => {
                let problem = format!(
                    "its type is {}, not booleans or real numbers of up to 64 bits",
                    quoted(description)
                );
                return Err(Error::new(
                    path,
                    problem,
                    "save numbers with .astype(float), and texts with .astype(str)",
                ));
            }
        };
    let fortran_order = match value("fortran_order") {
        Some(value) if value.starts_with("True") => true,
        Some(value) if value.starts_with("False") => false,
        _ => return Err(damaged()),
    };
    // Python 2 wrote long integers as 10L.
    let sizes = between("shape", '(', ')').ok_or_else(damaged)?.split_terminator(',');
    let shape = sizes.map(|size| size.trim_end_matches('L').parse().map_err(|_| damaged()));
    Ok(Header {
        shape: shape.collect::<Result<_>>()?,
        kind,
        bytes: size,
        big_endian: description.starts_with('>'),
        fortran_order,
    })
}

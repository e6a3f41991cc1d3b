//! Formats that are text.

mod decoded;
pub(crate) mod delimited;
pub(crate) mod delimiter;
mod encodings;
mod header;
pub(crate) mod json;
pub(crate) mod prose;
mod records;
mod tabs;
pub(crate) mod word_vectors;

pub(crate) use self::decoded::{Lines, Text};
pub(crate) use self::records::Records;
pub(crate) use encodings::ENCODING_REMEDY;

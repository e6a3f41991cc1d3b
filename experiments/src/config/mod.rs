//! From TOML text to checked descriptions, keeping the place of every key.

mod document;
mod sweep;
mod values;

pub(crate) use document::{Document, Located, Source};
pub(crate) use sweep::{Point, Where, expand};
pub(crate) use values::{Either, names, one_or_many};

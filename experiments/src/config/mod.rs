//! From TOML text to checked row_answers, keeping the place of every key.

mod document;
mod reader;
mod sweep;
mod values;

pub(crate) use document::{Document, Located, Source};
pub(crate) use sweep::{Point, Where, expand};
pub(crate) use values::{Either, Named, one_or_many};

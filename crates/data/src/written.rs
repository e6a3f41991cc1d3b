//! The columns of a table that is to be written.

use crate::Carried;

/// A cell for each row, where `None` is an empty one.
pub enum Written<'a> {
    /// Whole numbers.
    Counts(Vec<Option<usize>>),
    /// Other numbers.
    Numbers(Vec<Option<f64>>),
    /// Words.
    Texts(Vec<Option<&'a str>>),
    /// The input's own, with the type that they had.
    Carried(Carried<'a>),
}

/// Cells under a name.
pub struct WrittenColumn<'a> {
    /// As in the header.
    pub name: String,
    /// One for each row.
    pub cells: Written<'a>,
}

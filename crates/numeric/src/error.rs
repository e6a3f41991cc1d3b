use std::fmt::Display;

/// The result of any fallible operation in the method crates.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why data or parameters were refused. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data has fewer rows than the method needs.
    #[error("too few rows: found {found}, but at least {needed} are needed")]
    TooFewRows {
        /// The least that would do.
        needed: usize,
        /// The rows given.
        found: usize,
    },
    /// The data has no columns.
    #[error("the data has no columns; give each row at least one value")]
    NoColumns,
    /// Rows are not as wide as the ones that a model was fitted on.
    #[error("expected rows of {expected} columns, found {found}; use the same columns throughout")]
    WrongWidth {
        /// The width that fits.
        expected: usize,
        /// The width given.
        found: usize,
    },
    /// Two things that must be equally long are not.
    #[error("expected {expected} {what}, found {found}")]
    WrongLength {
        /// What was counted, in the plural.
        what: &'static str,
        /// The count that fits.
        expected: usize,
        /// The count given.
        found: usize,
    },
    /// A value is NaN or infinite.
    #[error("the value at row {row}, column {column} (from 0) is not finite; drop or fill it")]
    NotFinite {
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
    },
    /// A value exceeds [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE).
    #[error(
        "the value at row {row}, column {column} (from 0) is beyond ±1e15, \
         where squared distances overflow; rescale the data"
    )]
    TooLarge {
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
    },
    /// A parameter is out of range.
    #[error("`{name}` must be {expected}, but is {found}")]
    Parameter {
        /// The field or argument.
        name: &'static str,
        /// The values that it may take.
        expected: String,
        /// The value given.
        found: String,
    },
    /// Stored state contradicts itself, or comes from a newer version.
    #[error("the stored state cannot be used: {0}")]
    InvalidState(String),
}

/// Returns [`Error::Parameter`] unless `holds`. State the condition positively, so that NaN fails.
pub fn require(
    holds: bool,
    name: &'static str,
    expected: impl Display,
    found: impl Display,
) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Error::Parameter { name, expected: expected.to_string(), found: found.to_string() })
}

/// Returns [`Error::WrongLength`] unless the two counts of `what` are equal.
pub fn check_length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::WrongLength { what, expected, found }) }
}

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
    /// An [`Observer`](crate::Observer) asked the work to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// There is no GPU, or it cannot take the work or has failed: the cause, and a remedy.
    #[error("{0}; {1}")]
    Device(String, &'static str),
    /// The GPU of this name has too little memory.
    #[error("the GPU, {0}, has too little free memory")]
    DeviceMemory(String),
}

/// What went wrong, in the same terms for the errors of every gasmap crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file is missing, or cannot be read.
    Unreadable,
    /// A file or folder cannot or must not be written.
    Unwritable,
    /// The data cannot be used as it is.
    BadInput,
    /// A setting is out of range, or contradicts another or the model.
    BadSetting,
    /// A saved model is damaged, or is none.
    BadModel,
    /// A saved model needs a later release.
    NewerModel,
    /// The work would not fit in the free memory.
    OutOfMemory,
    /// An [`Observer`](crate::Observer) asked the work to stop.
    Cancelled,
    /// There is no GPU, or it cannot take the work or has failed.
    Device,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Parameter { .. } => ErrorKind::BadSetting,
            Self::InvalidState(_) => ErrorKind::BadModel,
            Self::Cancelled => ErrorKind::Cancelled,
            Self::Device(..) => ErrorKind::Device,
            Self::DeviceMemory(_) => ErrorKind::OutOfMemory,
            _ => ErrorKind::BadInput,
        }
    }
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

/// Checks that rows are as wide as a model expects.
pub fn check_width(expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::WrongWidth { expected, found }) }
}

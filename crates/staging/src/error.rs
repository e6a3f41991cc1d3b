use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file or folder that could not be written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// Where it was to be.
    pub path: PathBuf,
    /// Why not.
    pub cause: io::Error,
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self { path: path.to_owned(), cause }
    }

    /// The cause and the remedy, without the path.
    pub fn problem(&self) -> String {
        format!("cannot be written: {}; make room or choose another place", self.cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.path.display(), self.problem())
    }
}

impl std::error::Error for Error {}

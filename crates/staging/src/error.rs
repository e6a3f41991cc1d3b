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

    pub(crate) fn busy(folder: &Path) -> Self {
        let problem =
            "another run is writing to this folder; wait for it, or write to another folder";
        Self::at(folder)(io::Error::new(io::ErrorKind::ResourceBusy, problem))
    }

    pub(crate) fn foreign(folder: &Path, names: &[&str]) -> Self {
        let (names, them) = (names.join(", "), if names.len() == 1 { "it" } else { "them" });
        let problem = format!(
            "the results would replace {names}, which gasmap did not write or which changed since; move {them}, or write to another folder"
        );
        Self::at(folder)(io::Error::new(io::ErrorKind::AlreadyExists, problem))
    }

    /// The cause and the remedy, without the path.
    pub fn problem(&self) -> String {
        let is_own =
            matches!(self.cause.kind(), io::ErrorKind::ResourceBusy | io::ErrorKind::AlreadyExists);
        match self.cause.raw_os_error() {
            None if is_own => self.cause.to_string(),
            _ => format!("cannot be written: {}; make room or choose another place", self.cause),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.path.display(), self.problem())
    }
}

impl std::error::Error for Error {}

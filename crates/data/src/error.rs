use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of reading data.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, where there is one.
    pub line: Option<u64>,
    /// The cause and the remedy.
    pub problem: String,
}

impl Error {
    pub(crate) fn new(path: &Path, problem: impl Display) -> Self {
        Self { path: path.to_owned(), line: None, problem: problem.to_string() }
    }

    pub(crate) fn at(path: &Path, line: u64, problem: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, problem) }
    }
}

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The result of reading data.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, where there is one.
    pub line: Option<u64>,
    /// The cause, which may quote the file.
    pub problem: String,
    /// What to do, if that is known. It quotes nothing, and names options as `` `label_column` ``.
    pub remedy: String,
}

impl Error {
    pub(crate) fn new(path: &Path, problem: impl Display, remedy: &str) -> Self {
        let (problem, remedy) = (problem.to_string(), remedy.to_owned());
        Self { path: path.to_owned(), line: None, problem, remedy }
    }

    pub(crate) fn at(path: &Path, line: u64, problem: impl Display, remedy: &str) -> Self {
        Self { line: Some(line), ..Self::new(path, problem, remedy) }
    }

    pub(crate) fn io(path: &Path, error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
        let remedy = match error.kind() {
            NotFound => "check the path",
            InvalidData | InvalidInput | UnexpectedEof => "the file is damaged, so get it again",
            _ => "",
        };
        Self::new(path, format!("cannot be read: {error}"), remedy)
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let pause = if self.remedy.is_empty() { "" } else { "; " };
        write!(out, "{}{line}: {}{pause}{}", self.path.display(), self.problem, self.remedy)
    }
}

/// Something about an input that its owner should hear.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What was found or done.
    pub text: String,
    /// Set for a warning, and written like an [`Error::remedy`].
    pub remedy: Option<String>,
}

impl Note {
    pub(crate) fn info(text: impl Display) -> Self {
        Self { text: text.to_string(), remedy: None }
    }

    pub(crate) fn warning(text: impl Display, remedy: &str) -> Self {
        Self { text: text.to_string(), remedy: Some(remedy.to_owned()) }
    }
}

/// A user's text in quotes, with control characters escaped and a long tail cut off.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of a list.
pub(crate) fn preview(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(12).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use numeric::{ErrorKind, Message};

/// The result of reading data.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, where there is one.
    pub line: Option<u64>,
    /// The row and the column of one value, where there is one.
    cell: Option<Box<(Option<usize>, String)>>,
    /// The cause, which may quote the file.
    pub problem: String,
    /// What to do, if that is known. It quotes nothing, and names options as `` `label_column` ``.
    pub remedy: String,
}

impl Error {
    pub(crate) fn new(path: &Path, problem: impl Display, remedy: &str) -> Self {
        let (problem, remedy) = (problem.to_string(), remedy.to_owned());
        Self {
            kind: ErrorKind::BadInput,
            path: path.to_owned(),
            line: None,
            cell: None,
            problem,
            remedy,
        }
    }

    /// The row, from 0, where the fault is one value's and the row is known.
    pub fn row(&self) -> Option<usize> {
        self.cell.as_ref()?.0
    }

    /// The name of the column, where the fault is in one.
    pub fn column(&self) -> Option<&str> {
        Some(&self.cell.as_ref()?.1)
    }

    /// The whole text, with the options that it names kept apart.
    pub fn message(&self) -> Message {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let text = format_args!("{}{line}: {}", self.path.display(), self.problem);
        Message::plain(text).with_remedy(&self.remedy)
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn with_remedy(self, remedy: &str) -> Self {
        Self { remedy: remedy.to_owned(), ..self }
    }

    /// `what` is the file's format, with its article.
    pub(crate) fn damaged(path: &Path, what: &str, cause: impl Display) -> Self {
        let cause = String::from_iter(cause.to_string().chars().take(200));
        let problem = format!("it cannot be read as {what} ({})", cause.trim());
        Self::new(path, problem, "the file is damaged or cut short, so get it again")
    }

    #[cfg(not(all(feature = "hdf5", feature = "parquet", feature = "xlsx")))]
    pub(crate) fn not_built(path: &Path, feature: &str) -> Self {
        let problem =
            format!("its format needs the Cargo feature \"{feature}\", which this build lacks");
        Self::new(path, problem, "build with that feature, or use CSV")
    }

    /// Ends the reading of parts for a reason that the caller keeps.
    pub fn stopped(path: &Path) -> Self {
        Self::of_method(path, &numeric::Error::Cancelled)
    }

    pub(crate) fn on_line(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    pub(crate) fn in_column(self, name: &str) -> Self {
        Self { cell: Some(Box::new((None, name.to_owned()))), ..self }
    }

    pub(crate) fn in_cell(self, row: usize, column: &str) -> Self {
        Self { cell: Some(Box::new((Some(row), column.to_owned()))), ..self }
    }

    pub(crate) fn of_method(path: &Path, error: &numeric::Error) -> Self {
        Self::new(path, error, "").of_kind(error.kind())
    }

    pub(crate) fn at(path: &Path, line: u64, problem: impl Display, remedy: &str) -> Self {
        Self::new(path, problem, remedy).on_line(Some(line))
    }

    pub(crate) fn io(path: &Path, error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
        // A reader within the stream has stopped it.
        let error = match error.downcast::<Self>() {
            Ok(own) => return own,
            Err(error) => error,
        };
        let remedy = match error.kind() {
            NotFound => "check the path",
            InvalidData | InvalidInput | UnexpectedEof => "the file is damaged, so get it again",
            _ => "",
        };
        Self::new(path, format!("cannot be read: {error}"), remedy).of_kind(ErrorKind::Unreadable)
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(out)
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
    /// The whole text, with the options that it names kept apart.
    pub fn message(&self) -> Message {
        Message::plain(&self.text).with_remedy(self.remedy.as_deref().unwrap_or_default())
    }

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

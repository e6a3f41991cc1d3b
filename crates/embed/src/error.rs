use std::fmt::{self, Display};
use std::path::Path;

use numeric::{ErrorKind, Message};

/// Why texts or photos could not be embedded, and what to do about it.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
}

impl Error {
    /// `remedy` names settings in backticks. `problem` is taken as it is.
    pub(crate) fn new(kind: ErrorKind, problem: impl Display, remedy: &str) -> Self {
        let message = Message::plain(problem).with_remedy(remedy);
        Self { kind, message }
    }

    pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Unwritable,
            format!("{}: cannot be written: {cause}", path.display()),
            "make room on the disk, and check that you may write there",
        )
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::new(
            ErrorKind::Unreadable,
            format!("{}: cannot be read: {cause}", path.display()),
            "check that it is there, and that you may read it",
        )
    }

    pub(crate) fn of_engine(cause: impl Display) -> Self {
        let problem = format!("the embedding model cannot be run: {cause}");
        Self::new(ErrorKind::BadModel, problem, "choose another `model`")
    }

    /// The sort of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause and the remedy.
    pub fn message(&self) -> Message {
        self.message.clone()
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<numeric::Error> for Error {
    fn from(error: numeric::Error) -> Self {
        Self { kind: error.kind(), message: Message::plain(error) }
    }
}

impl From<data::Error> for Error {
    fn from(error: data::Error) -> Self {
        Self { kind: error.kind, message: error.message() }
    }
}

impl From<staging::Error> for Error {
    fn from(error: staging::Error) -> Self {
        Self::unwritable(&error.path, &error.cause)
    }
}

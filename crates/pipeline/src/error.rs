use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use numeric::{ErrorKind, Message};

/// The result of anything that gasmap does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where a fault lies, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file or folder, or the name of data in memory.
    pub path: Option<PathBuf>,
    /// The line of a text file, from 1.
    pub line: Option<u64>,
    /// The row, from 0.
    pub row: Option<usize>,
    /// The column's name.
    pub column: Option<String>,
    /// The setting, named like its method on [`Settings`](crate::Settings).
    pub setting: Option<&'static str>,
}

/// Why work was refused or stopped. Its kind and place are for programs, and its message for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    place: Box<Place>,
    message: Message,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Where.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The place, the cause and the remedy in words. `Display` writes the same.
    pub fn message(&self) -> &Message {
        &self.message
    }
}

impl Error {
    /// With no place.
    pub fn new(kind: ErrorKind, message: Message) -> Self {
        Self { kind, place: Box::default(), message }
    }

    /// `remedy` is a [`Message::template`].
    pub fn of_file(kind: ErrorKind, path: &Path, problem: impl Display, remedy: &str) -> Self {
        Self::new(kind, Message::plain(problem).with_remedy(remedy)).in_file(path)
    }

    /// `wording` is a [`Message::template`].
    pub fn of_setting(setting: &'static str, wording: &str) -> Self {
        Self::new(ErrorKind::BadSetting, Message::template(wording)).at_setting(setting)
    }

    /// Names the setting at fault.
    pub fn at_setting(mut self, setting: &'static str) -> Self {
        self.place.setting = Some(setting);
        self
    }

    /// Begins the message with the file's name.
    pub fn in_file(self, path: &Path) -> Self {
        let message = Message::plain(format_args!("{}: ", path.display())).then(self.message);
        Self { message, ..self }.about(path)
    }

    /// For a message that names the file itself.
    pub fn about(mut self, path: &Path) -> Self {
        self.place.path = Some(path.to_owned());
        self
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(out)
    }
}

impl std::error::Error for Error {}

impl From<numeric::Error> for Error {
    fn from(error: numeric::Error) -> Self {
        let (kind, with) =
            (error.kind(), |problem, remedy| Message::plain(problem).with_remedy(remedy));
        let (name, expected, found) = match error {
            numeric::Error::Parameter { name, expected, found } => (name, expected, found),
            numeric::Error::Device(problem, remedy) => {
                return Self::new(kind, with(problem, remedy)).at_setting("device");
            }
            numeric::Error::DeviceMemory(_) => {
                let remedy = "end other work on it, use fewer rows, or set `device` to cpu";
                return Self::new(kind, with(error.to_string(), remedy)).at_setting("device");
            }
            _ => return Self::new(kind, Message::plain(error)),
        };
        let named = Self::of_setting(name, &format!("`{name}`"));
        let rest = Message::plain(format_args!(" must be {expected}, but is {found}"));
        Self { message: named.message.then(rest), ..named }
    }
}

impl From<data::Error> for Error {
    fn from(error: data::Error) -> Self {
        let (message, row, column) =
            (error.message(), error.row(), error.column().map(str::to_owned));
        let place = Place { path: Some(error.path), line: error.line, row, column, setting: None };
        Self { kind: error.kind, place: Box::new(place), message }
    }
}

impl From<staging::Error> for Error {
    fn from(error: staging::Error) -> Self {
        // What was being written may have been cancelled.
        match error.cause.get_ref().and_then(|cause| cause.downcast_ref::<numeric::Error>()) {
            Some(cause) => cause.clone().into(),
            None => Self::of_file(ErrorKind::Unwritable, &error.path, error.problem(), ""),
        }
    }
}

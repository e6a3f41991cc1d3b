use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of loading, running or writing an experiment.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an experiment could not be loaded, run or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in the config, or a step that could not do what the config asks.
    #[error("{place}: {problem}")]
    Config {
        /// The file and line, or the override.
        place: String,
        /// The cause and the remedy.
        problem: String,
    },
    /// A file that could not be read or written.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        problem: String,
    },
    /// An observer asked the run to stop.
    #[error("the work was cancelled")]
    Cancelled,
}

impl From<staging::Error> for Error {
    fn from(error: staging::Error) -> Self {
        Self::file(&error.path, error.problem())
    }
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// Where a table of the config and each of its keys stand, for errors found after parsing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub(crate) table: String,
    pub(crate) keys: Vec<(String, String)>,
}

impl Origin {
    /// An error at `key`, or at the table if the key is not written there.
    pub(crate) fn error(&self, key: &str, problem: impl Display) -> Error {
        let place =
            self.keys.iter().find(|(name, _)| name == key).map_or(&self.table, |(_, place)| place);
        Error::Config { place: place.clone(), problem: problem.to_string() }
    }

    /// A method's error, at the parameter that it names.
    pub(crate) fn method_error(&self, error: impl Into<pipeline::Error>) -> Error {
        let error = error.into();
        if error.kind() == pipeline::ErrorKind::Cancelled {
            return Error::Cancelled;
        }
        let key_of = |setting: &str| match setting {
            "pca" => "components".to_owned(),
            "pin" => "pins".to_owned(),
            same => same.to_owned(),
        };
        let problem = error.message().spelled(|setting| format!("`{}`", key_of(setting)));
        self.error(&key_of(error.place().setting.unwrap_or("input")), problem)
    }

    pub(crate) fn ensure(&self, holds: bool, key: &str, problem: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(key, problem)) }
    }

    /// The item called `name`, or an error that suggests the nearest name.
    pub(crate) fn find<'a, T>(
        &self,
        key: &str,
        kind: &str,
        name: &str,
        items: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Result<T> {
        let mut others = Vec::new();
        for (other, item) in items {
            if other == name {
                return Ok(item);
            }
            others.push(other);
        }
        Err(self.error(key, unknown(kind, name, &others)))
    }
}

/// Says that `name` is not among `valid`, and which is nearest.
pub(crate) fn unknown(kind: &str, name: &str, valid: &[&str]) -> String {
    let likeness = |other: &str| {
        strsim::jaro_winkler(name, other) + strsim::normalized_damerau_levenshtein(name, other)
    };
    match valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => format!("unknown {kind} `{name}`; there is none to choose from here"),
        Some(nearest) if valid.len() == 1 => {
            format!("unknown {kind} `{name}`; did you mean `{nearest}`?")
        }
        Some(nearest) => format!(
            "unknown {kind} `{name}`; did you mean `{nearest}`? The choices are {}",
            valid.join(", ")
        ),
    }
}

//! Edits, as the estimators give them.

use std::path::PathBuf;

use gasmap::{Destination, Edits};
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub(crate) enum Target {
    Cluster(usize),
    Name(String),
}

impl From<Target> for Destination {
    fn from(target: Target) -> Self {
        match target {
            Target::Cluster(number) => Self::Cluster(number),
            Target::Name(name) => Self::Name(name),
        }
    }
}

/// A dict, which its first key tells.
#[derive(FromPyObject)]
pub(crate) enum Edit {
    #[pyo3(from_item_all)]
    File { path: PathBuf },
    #[pyo3(from_item_all)]
    Merge { merge: Vec<usize>, name: Option<String> },
    #[pyo3(from_item_all)]
    Split { split: usize },
    #[pyo3(from_item_all)]
    Junk { junk: Vec<usize>, rows: Vec<usize> },
    #[pyo3(from_item_all)]
    Move { rows: Vec<usize>, to: Target },
    #[pyo3(from_item_all)]
    Adopt { adopt: usize, to: Option<Target> },
}

impl Edit {
    pub(crate) fn edits(self) -> gasmap::Result<Edits> {
        let none = Edits::default();
        Ok(match self {
            Self::File { path } => Edits::read(path)?,
            Self::Merge { merge, name } => {
                let named = name.into_iter().zip(merge.first());
                named.fold(none.merge(&merge), |all, (name, &first)| all.rename(first, name))
            }
            Self::Split { split } => none.split(split),
            Self::Junk { junk, rows } => {
                junk.into_iter().fold(none, Edits::junk).move_rows(&rows, Destination::Junk)
            }
            Self::Move { rows, to } => none.move_rows(&rows, to),
            Self::Adopt { adopt, to } => none.adopt(adopt, to.map(Into::into)),
        })
    }
}

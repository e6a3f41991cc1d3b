//! The names of clusters that a model keeps.

use std::path::{Path, PathBuf};

use data::NameLine;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Name {
    /// From 1.
    pub(crate) level: usize,
    pub(crate) cluster: usize,
    #[serde(rename = "name")]
    pub(crate) text: String,
    /// Whether the user gave it.
    pub(crate) is_own: bool,
}

/// In the order of their levels and clusters.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Kept(pub(crate) Vec<Name>);

impl Kept {
    fn find(&self, level: usize, cluster: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(level, cluster), |name| (name.level, name.cluster))
    }

    pub(crate) fn get(&self, level: usize, cluster: usize) -> Option<&Name> {
        self.find(level, cluster).ok().map(|index| &self.0[index])
    }

    pub(crate) fn set(&mut self, name: Name) {
        match self.find(name.level, name.cluster) {
            Ok(index) => self.0[index] = name,
            Err(index) => self.0.insert(index, name),
        }
    }
}

/// Your own names for clusters, to give to [`Model::rename`](crate::Model::rename).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Names {
    pub(crate) path: Option<PathBuf>,
    pub(crate) entries: Vec<NameLine>,
}

impl Names {
    /// Reads a table of `level`, `cluster` and `name`, such as an edited `levels.csv`. Without `level`, the
    /// names are for the level that is `cluster`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { entries: data::read_names(path.as_ref())?, path: Some(path.as_ref().to_owned()) })
    }

    /// Adds one. The level is from 1, and `None` is the one that is `cluster`.
    pub fn with(
        mut self,
        level: impl Into<Option<usize>>,
        cluster: usize,
        name: impl Into<String>,
    ) -> Self {
        self.entries.push(NameLine { level: level.into(), cluster, name: name.into(), size: None });
        self
    }
}

//! The names of clusters that a model keeps.

use std::path::{Path, PathBuf};

use atlas::Atlas;
use data::NameLine;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Name {
    /// From 1.
    pub(crate) level: usize,
    pub(crate) cluster: usize,
    #[serde(rename = "name")]
    pub(crate) text: String,
    /// Whether the user gave it.
    pub(crate) is_own: bool,
    /// Whether a namer did.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_worded: bool,
    /// Where it stands on the model's map.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) place: Option<[f32; 2]>,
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

    /// Gives a cluster of a level the user's own name.
    pub(crate) fn give(&mut self, (level, cluster): (usize, usize), text: String) {
        let old = self.get(level, cluster).cloned().unwrap_or_default();
        self.set(Name { level, cluster, text, is_own: true, is_worded: false, ..old });
    }

    /// Drops those of vacant numbers and of junk.
    pub(crate) fn keep_those_in(&mut self, atlas: &Atlas) {
        self.0.retain(|name| {
            let level = atlas.levels().get(name.level.wrapping_sub(1));
            level
                .and_then(|own| own.clusters().get(name.cluster))
                .is_some_and(|own| own.size > 0 && !own.is_junk)
        });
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
    pub(crate) stop_words: Option<Vec<String>>,
}

impl Names {
    /// Reads a table of `level`, `cluster` and `name`, such as an edited `levels.csv`. Without `level`, the
    /// names are for the level that is `cluster`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (entries, path) = (data::read_names(path.as_ref())?, Some(path.as_ref().to_owned()));
        Ok(Self { entries, path, stop_words: None })
    }

    /// Whether each has the size that its cluster had, by which a fit can tell that it is meant.
    pub fn have_sizes(&self) -> bool {
        self.entries.iter().all(|own| own.size.is_some())
    }

    /// The same for a fit that does not know its clusters' sizes yet, as that of a sample.
    pub fn without_sizes(mut self) -> Self {
        self.entries.iter_mut().for_each(|own| own.size = None);
        self
    }

    /// Bars these words from the names and keywords that are found, in place of any earlier ones.
    pub fn stop_words(self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let words = words.into_iter().map(|own| own.as_ref().trim().to_lowercase());
        Self { stop_words: Some(words.filter(|own| !own.is_empty()).collect()), ..self }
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

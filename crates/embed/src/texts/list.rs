//! The steps of a sentence-transformers model, and where their files lie.

use serde::Deserialize;

use crate::Result;
use crate::files::Files;

#[derive(Deserialize)]
pub(super) struct Entry {
    path: String,
    r#type: String,
}

impl Entry {
    pub(super) fn class(&self) -> &str {
        let known = self.r#type.strip_prefix("sentence_transformers.");
        known.and_then(|path| path.rsplit('.').next()).unwrap_or(&self.r#type)
    }

    pub(super) fn file(&self, name: &str) -> String {
        if self.path.is_empty() { name.into() } else { format!("{}/{name}", self.path) }
    }
}

/// The entries of modules.json. A plain encoder has none.
pub(super) struct List(pub(super) Vec<Entry>);

impl List {
    pub(super) fn read(files: &Files<'_>) -> Result<Self> {
        let entries: Vec<Entry> = files.json_if_any("modules.json")?.unwrap_or_default();
        let odd = entries.iter().enumerate().find(|(place, entry)| match place {
            0 => entry.class() != "Transformer",
            1 => entry.class() != "Pooling",
            _ => !matches!(entry.class(), "Dense" | "Normalize"),
        });
        match odd {
            Some((_, entry)) => {
                Err(files.unsupported(format!("its modules.json has a step \"{}\"", entry.class())))
            }
            None => Ok(Self(entries)),
        }
    }

    pub(super) fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn of_encoder(&self, name: &str) -> String {
        self.0.first().map_or_else(|| name.into(), |entry| entry.file(name))
    }
}

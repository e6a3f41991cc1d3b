use std::path::PathBuf;

use data::{Positions, ReadOptions};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Context, Input, MapRun};
use crate::config::Document;
use crate::error::Origin;

/// A `[layout.NAME]` table: a map that another tool has made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LayoutSpec {
    pub(super) input: Input,
    file: PathBuf,
    #[serde(skip_deserializing)]
    sha256: String,
    #[serde(skip)]
    path: PathBuf,
}

impl LayoutSpec {
    /// Finds the file, and notes its checksum.
    pub(super) fn complete(&mut self, part: &Document<'_>, origin: &Origin) -> crate::Result<()> {
        origin.ensure(
            self.input.data().is_some(),
            "input",
            "a layout is of data, not of codes; name the data",
        )?;
        self.path = part.folder().join(&self.file);
        let unreadable = |error| {
            let path = self.path.display();
            origin.error(
                "file",
                format!("{path} cannot be read: {error}; paths start at the config's folder"),
            )
        };
        self.sha256 = hex::encode(Sha256::digest(std::fs::read(&self.path).map_err(unreadable)?));
        // The manifest must not depend on the machine.
        self.file = self.file.file_name().unwrap_or_default().into();
        Ok(())
    }

    pub(super) fn run(&self, context: &Context<'_>) -> pipeline::Result<MapRun> {
        let (source, mut options) = (context.data.input.source(), ReadOptions::default());
        options.id_column = source.ids.as_ref().map(|ids| ids.name.clone());
        let file = Positions::read(&self.path, &options, context.observer)?;
        Ok(MapRun::new(file.of_rows(source, &context.data.rows)?))
    }
}

//! Values that a pretrained model makes of an input's texts or photos.

#[cfg(feature = "embed")]
mod running;

use std::path::{Path, PathBuf};

use data::Source;
use numeric::{ErrorKind, Matrix, Message};
#[cfg(feature = "embed")]
pub use running::{Items, embed_items};
use serde::{Deserialize, Serialize};

use crate::notes::Notes;
use crate::{Error, Result};

/// The name of the file in which a folder keeps vectors for later runs.
#[cfg(feature = "embed")]
const CACHE_FILE: &str = "embeddings.cache";

/// The name of a run's vectors in its folder.
pub const VECTORS_FILE: &str = "embeddings.npy";

/// Which pretrained model made the vectors of some rows, and of what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Embedder {
    /// Its name on the Hugging Face hub, or the whole path of its folder.
    pub model: String,
    /// Its commit on the hub. A folder has none.
    pub revision: Option<String>,
    /// SHA-256 of the files that were used.
    pub digest: String,
    /// The columns of text that it read. There are none if it looked at pictures.
    pub columns: Vec<String>,
}

impl Embedder {
    /// What to ask for to get this very model again.
    pub fn pinned(&self) -> String {
        self.revision.iter().fold(self.model.clone(), |name, commit| format!("{name}@{commit}"))
    }

    /// Refuses the vectors of another model, which would be near or far by mere chance.
    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        if self.digest == other.digest {
            return Ok(());
        }
        let (own, other) = (self.pinned(), other.pinned());
        let problem = match own == other {
            true => {
                format!("the files of {own} have changed since the model was fitted on its vectors")
            }
            false => {
                format!("the model was fitted on the vectors of {own}, and {other} gives others")
            }
        };
        let remedy = "embed with that one, by leaving out `model` or giving it a folder with its files; or fit anew";
        Err(Error::new(ErrorKind::BadSetting, Message::plain(problem).with_remedy(remedy))
            .at_setting("model"))
    }
}

/// A data set's vectors as the model gave them, with a row of NaN where it gave none.
#[doc(hidden)]
#[derive(Debug)]
pub struct Embedded {
    pub embedder: Embedder,
    pub vectors: Matrix,
}

/// What a [`Reading`](crate::Reading) was told about embedding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Columns of text, or none for pictures.
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) model: Option<String>,
    /// That of the model which the rows are read for, or else of the run whose results they go with.
    pub(crate) fitted: Option<Embedder>,
    pub(crate) is_for_model: bool,
    pub(crate) cache: Option<PathBuf>,
    /// Folders whose caches are only read.
    pub(crate) earlier: Vec<PathBuf>,
}

impl Request {
    /// Rows that go with an earlier run's results are embedded as that run's were, unless the user says how.
    pub(crate) fn completed(&self) -> Self {
        let mut request = self.clone();
        let is_open = self.columns.is_none() && self.fitted.is_none() && self.model.is_none();
        if is_open && !self.is_for_model {
            request.fitted = self.earlier.iter().find_map(|folder| embedder_in(folder));
        }
        request
    }

    /// Refuses the vectors of an earlier run if a model was fitted on those of another embedder.
    pub(crate) fn check_ready_vectors(&self, input: &Path) -> Result<()> {
        let other = input.ends_with(VECTORS_FILE).then(|| embedder_in(&folder_of(input))).flatten();
        let both = self.fitted.as_ref().filter(|_| self.is_for_model).zip(other);
        both.map_or(Ok(()), |(own, other)| {
            own.check_same(&other).map_err(|error| error.in_file(input))
        })
    }
}

/// The one that the run in a folder of results used.
fn embedder_in(folder: &Path) -> Option<Embedder> {
    let summary: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("summary.json")).ok()?).ok()?;
    Embedder::deserialize(&summary["input"]["embedder"]).ok()
}

/// Embeds the parts of one input, and loads the model when the first needs it.
pub(crate) struct Run<'a> {
    request: &'a Request,
    /// What is to be embedded, if the input has it.
    pub(crate) columns: Option<&'a [String]>,
    #[cfg(feature = "embed")]
    loaded: Option<running::Loaded>,
}

impl<'a> Run<'a> {
    /// A model that has an embedder still takes ready vectors: an array, or chosen columns.
    pub(crate) fn new(request: &'a Request, options: &data::ReadOptions) -> Result<Self> {
        let values =
            [("columns", options.columns.is_some()), ("image_size", options.image_size.is_some())];
        let chosen = values.into_iter().find(|(_, is_set)| *is_set);
        if let Some((other, _)) = chosen.filter(|_| request.columns.is_some()) {
            let wording = format!("`embed` makes the values, so leave out `{other}`");
            return Err(Error::of_setting("embed", &wording));
        }
        let fitted = request.fitted.as_ref().filter(|_| chosen.is_none());
        let columns = request.columns.as_deref().or(fitted.map(|fitted| &fitted.columns[..]));
        if columns.is_none() && request.model.is_some() {
            return Err(Error::of_setting(
                "model",
                "`model` names a model that embeds, so say in `embed` what: a column of texts, or images",
            ));
        }
        Ok(Self {
            request,
            columns,
            #[cfg(feature = "embed")]
            loaded: None,
        })
    }

    /// Whether `source` is to be embedded, which it must be able to if the user asked.
    pub(crate) fn wants(&self, source: &Source) -> Result<bool> {
        let Some(columns) = self.columns else { return Ok(false) };
        let has_photos = source.pictures.as_ref().is_some_and(data::Pictures::have_files);
        let (problem, remedy) = match (columns, self.request.columns.is_some()) {
            ([], _) if has_photos => return Ok(true),
            ([_, ..], _) if !source.embedded.is_empty() => return Ok(true),
            ([_, ..], true) if has_photos => {
                ("it holds pictures, and no column of texts", "set `embed` to images")
            }
            ([_, ..], false) if has_photos && source.are_pixels => {
                ("it holds pictures, but the model was fitted on texts", "give it a table of texts")
            }
            (_, false) => return Ok(false),
            ([], true) => (
                "it has no picture files",
                "give a folder of pictures, or a table with that folder in `images`; for texts, name their column in `embed`",
            ),
            (_, true) => ("it holds numbers, and no column of texts", "leave out `embed`"),
        };
        Err(Error::of_file(ErrorKind::BadInput, &source.path, problem, remedy))
    }

    #[cfg(not(feature = "embed"))]
    pub(crate) fn embed(&mut self, source: &mut Source, _: &mut Notes<'_>) -> Result<Embedded> {
        let problem = "embedding needs the Cargo feature \"embed\", which this build lacks";
        let remedy = "build with --features embed, use the Python package or a release archive, or give vectors from another tool";
        Err(Error::of_file(ErrorKind::BadSetting, &source.path, problem, remedy)
            .at_setting("embed"))
    }

    #[cfg(feature = "embed")]
    pub(crate) fn embed(&mut self, source: &mut Source, notes: &mut Notes<'_>) -> Result<Embedded> {
        let loaded = match &mut self.loaded {
            Some(loaded) => loaded,
            None => {
                self.loaded.insert(running::Loaded::new(self.request, &source.embedded, notes)?)
            }
        };
        loaded.embed(source, notes)
    }
}

/// The folder of results that holds `file`.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}

//! What is to be embedded and with which model, and the record of that which results keep.

use std::path::{Path, PathBuf};

use numeric::{ErrorKind, Matrix, Message};
use prose::Cleaning;
use serde::{Deserialize, Serialize};

use crate::{Error, Kind, Quality, Result};

/// The name of the file in which a folder keeps vectors for later runs.
#[cfg(feature = "embed")]
pub(super) const CACHE_FILE: &str = "embeddings.cache";

/// The name of a run's vectors in its folder.
pub const VECTORS_FILE: &str = "embeddings.npy";

/// Which pretrained model made the vectors of some rows, and of what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EmbedderId {
    /// Its name on the Hugging Face hub, or the whole path of its folder.
    pub model: String,
    /// Its commit on the hub. A folder has none.
    pub revision: Option<String>,
    /// SHA-256 of the files that were used.
    pub digest: String,
    /// The columns of text that it read. There are none if it looked at pictures.
    pub columns: Vec<String>,
    /// Without it, texts are embedded as they are written, as far as the model reads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) texts: Option<TextRecipe>,
}

/// How texts are prepared for a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TextRecipe {
    pub(crate) cleaning: Cleaning,
    pub(super) prefix: String,
    /// The most that are embedded of one text.
    pub(super) passages: std::num::NonZeroU8,
    /// Whether the model multiplies bytes, and not floats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_rounded: bool,
}

impl EmbedderId {
    /// What to ask for to get this very model again.
    pub fn pinned(&self) -> String {
        self.revision.iter().fold(self.model.clone(), |name, commit| format!("{name}@{commit}"))
    }

    /// Refuses the vectors of another model, which would be near or far by mere chance.
    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        let prefix =
            |own: &Self| own.texts.as_ref().map(|texts| texts.prefix.clone()).unwrap_or_default();
        if self.digest == other.digest {
            let wording = "the texts got another prefix than those that the model was fitted on; read them like the model's, with no `embed`";
            return (prefix(self) == prefix(other))
                .then_some(())
                .ok_or_else(|| Error::of_setting("embed", wording));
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
#[derive(Debug)]
#[non_exhaustive]
pub struct Embedded {
    /// What made them.
    pub embedder: EmbedderId,
    /// A row for each of the data set, of NaN where there is none.
    pub vectors: Matrix,
    /// The rows that were set apart as junk or non-answers, if such were looked for.
    pub junk: Option<Vec<usize>>,
    /// The texts' languages, the most common first.
    pub(crate) languages: Vec<&'static str>,
    /// What was done, in words.
    pub(crate) steps: Vec<String>,
}

/// What of an input is embedded.
#[derive(Clone, Debug)]
pub(crate) enum Subject {
    /// The columns with these names.
    Texts(Vec<String>),
    Pictures,
}

impl Subject {
    pub(crate) fn of(columns: &[String]) -> Self {
        if columns.is_empty() { Self::Pictures } else { Self::Texts(columns.to_vec()) }
    }

    pub(crate) fn columns(&self) -> Vec<String> {
        match self {
            Self::Texts(columns) => columns.clone(),
            Self::Pictures => Vec::new(),
        }
    }
}

/// What the rows go with, and so must be embedded like.
#[derive(Clone, Debug, Default)]
pub(crate) enum Precedent {
    #[default]
    Nothing,
    /// The model that they are read for, which may have no embedder.
    Model(Option<EmbedderId>),
    /// An earlier run's results.
    Run(EmbedderId),
}

impl Precedent {
    pub(super) fn embedder(&self) -> Option<&EmbedderId> {
        match self {
            Self::Nothing => None,
            Self::Model(embedder) => embedder.as_ref(),
            Self::Run(embedder) => Some(embedder),
        }
    }
}

/// What a [`Reading`](crate::Reading) was told about embedding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub(crate) asked: Option<Subject>,
    pub(crate) kind: Option<Kind>,
    pub(crate) quality: Quality,
    /// Whether the user has settings for numbers, so that nothing is embedded unasked.
    pub(crate) wants_numbers: bool,
    pub(crate) model: Option<String>,
    pub(crate) precedent: Precedent,
    pub(crate) cache: Option<PathBuf>,
    /// Folders whose caches are only read.
    pub(crate) earlier: Vec<PathBuf>,
}

impl Request {
    /// Rows that go with an earlier run's results are embedded as that run's were, unless the user says how.
    pub(crate) fn completed(&self) -> Self {
        let mut request = self.clone();
        if self.kind == Some(Kind::Photos) {
            request.asked.get_or_insert(Subject::Pictures);
        }
        if let (None, None, Precedent::Nothing) = (&self.asked, &self.model, &self.precedent) {
            let embedder = self.earlier.iter().find_map(|folder| embedder_in(folder));
            request.precedent = embedder.map_or(Precedent::Nothing, Precedent::Run);
        }
        request
    }

    /// Refuses the vectors of an earlier run if a model was fitted on those of another embedder.
    pub(crate) fn check_ready_vectors(&self, input: &Path) -> Result<()> {
        let Precedent::Model(Some(own)) = &self.precedent else { return Ok(()) };
        let other = input.ends_with(VECTORS_FILE).then(|| embedder_in(&folder_of(input))).flatten();
        other.map_or(Ok(()), |other| own.check_same(&other).map_err(|error| error.in_file(input)))
    }
}

/// The one that the run in a folder of results used.
fn embedder_in(folder: &Path) -> Option<EmbedderId> {
    let summary: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("summary.json")).ok()?).ok()?;
    EmbedderId::deserialize(&summary["input"]["embedder"]).ok()
}

/// The folder of results that holds `file`.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}

use serde::{Deserialize, Serialize};

/// The model on the hub that gasmap uses for texts that are not all English.
pub const MULTILINGUAL_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// What a model embeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// Sentences and paragraphs.
    Text,
    /// Photos and drawings.
    Images,
}

/// In which numbers a model of texts multiplies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Precision {
    /// As the model's own library does.
    #[default]
    Floats,
    /// Faster, and nearly the same.
    Bytes,
}

impl Kind {
    /// The model on the hub that gasmap uses unless it is told another; for texts, if they are English.
    pub fn default_model(self) -> &'static str {
        match self {
            Self::Text => "sentence-transformers/all-MiniLM-L6-v2",
            Self::Images => "facebook/dinov2-small",
        }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Text => "texts",
            Self::Images => "photos",
        }
    }
}

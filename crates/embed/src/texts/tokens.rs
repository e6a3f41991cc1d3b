//! From a text to the ids of its tokens, as the model's files ask.

use numeric::ErrorKind;
use serde::Deserialize;
use serde_json::Value;
use tokenizers::{EncodeOptions, Override, TruncationParams};

use super::list::List;
use super::settings::Settings;
use crate::files::Files;
use crate::store::Doubts;
use crate::{Error, Result};

/// A start of this many bytes for each token nearly always fills the model.
const BYTES_PER_TOKEN: usize = 32;

pub(crate) struct Tokens {
    pub(crate) ids: Vec<u32>,
    pub(crate) doubts: Doubts,
}

/// The little of tokenizer.json that tells its case, and which token stands for all that the model lacks.
#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    added_tokens: Vec<Value>,
    #[serde(default)]
    normalizer: Value,
    model: Unknown,
}

#[derive(Deserialize)]
struct Unknown {
    unk_id: Option<u64>,
    unk_token: Option<String>,
}

impl Outline {
    fn unknown_id(&self) -> Option<u64> {
        let named = |name: &str| {
            self.added_tokens.iter().find(|token| token["content"] == name)?["id"].as_u64()
        };
        self.model.unk_id.or_else(|| named(self.model.unk_token.as_ref()?))
    }
}

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    prompt: String,
    lowers_case: bool,
    vocabulary: usize,
    unknown: Option<u64>,
    pub(crate) most_tokens: usize,
    /// How many tokens at the start of each text come from the prompt.
    pub(super) prompt_tokens: usize,
}

impl Tokenizer {
    pub(super) fn read(files: &Files<'_>, list: &List, settings: &Settings) -> Result<Self> {
        let file = list.of_encoder("tokenizer.json");
        let damaged = |cause: &dyn std::fmt::Display| files.damaged(&file, cause);
        let mut json = files.bytes(&file)?;
        let outline: Outline = serde_json::from_slice(&json).map_err(|cause| damaged(&cause))?;
        let overrules = |&lowers: &bool| {
            outline.normalizer["type"] == "BertNormalizer"
                && outline.normalizer["lowercase"] != lowers
        };
        if let Some(lowers) = settings.tokenizer_lowers_case.filter(overrules)
            && files.follows("do_lower_case")
        {
            let mut all: Value = serde_json::from_slice(&json).map_err(|cause| damaged(&cause))?;
            all["normalizer"]["lowercase"] = lowers.into();
            json = all.to_string().into();
        }
        Ok(Self {
            unknown: outline.unknown_id(),
            inner: tokenizers::from_bytes(json).map_err(|cause| damaged(&cause))?,
            prompt: settings.prompt.clone(),
            lowers_case: settings.lowers_case,
            vocabulary: usize::MAX,
            most_tokens: settings.most_tokens.unwrap_or(usize::MAX),
            prompt_tokens: 0,
        })
    }

    /// Keeps within the words and the positions that the model has weights for.
    pub(super) fn fit(
        &mut self,
        files: &Files<'_>,
        vocabulary: usize,
        positions: usize,
    ) -> Result<()> {
        self.vocabulary = vocabulary;
        self.most_tokens = self.most_tokens.min(positions);
        if self.most_tokens < 3 {
            return Err(files.unsupported("it has room for no word of a text"));
        }
        if !self.prompt.is_empty() {
            // Less the token that ends a text.
            self.prompt_tokens = self.tokens("")?.ids.len().saturating_sub(1);
        }
        Ok(())
    }

    pub(crate) fn tokens(&self, text: &str) -> Result<Tokens> {
        let start = &text[..text.floor_char_boundary(self.most_tokens * BYTES_PER_TOKEN)];
        let mut part = start;
        let mut ids = self.ids(part, self.most_tokens + 1)?;
        if ids.len() <= self.most_tokens && start.len() < text.len() {
            part = text;
            ids = self.ids(part, self.most_tokens + 1)?;
        }
        let is_cut = ids.len() > self.most_tokens;
        if is_cut {
            ids = self.ids(part, self.most_tokens)?;
        }
        let unknown = ids.iter().filter(|&&id| Some(id.into()) == self.unknown).count();
        // Two tokens only mark the ends.
        let is_foreign =
            2 * unknown >= ids.len().saturating_sub(self.prompt_tokens.max(1) + 1).max(1);
        Ok(Tokens { ids, doubts: Doubts { is_cut, is_foreign } })
    }

    /// How many tokens a short text has, with those that mark its ends.
    pub(crate) fn count(&self, text: &str) -> Result<usize> {
        Ok(self.ids(text, 2 * text.len() + self.prompt.len() + 8)?.len())
    }

    fn ids(&self, text: &str, most: usize) -> Result<Vec<u32>> {
        let failure = |cause: &dyn std::fmt::Display| {
            let problem = format!("the embedding model's tokenizer.json does not work: {cause}");
            Error::new(
                ErrorKind::BadModel,
                problem,
                "copy or save the model again, or choose another `model`",
            )
        };
        let mut text = format!("{}{text}", self.prompt);
        if self.lowers_case {
            text = text.to_lowercase();
        }
        let mut options = EncodeOptions::default();
        (options.padding, options.truncation) =
            (Override::Off, Override::With(TruncationParams::new(most)));
        let encodings =
            self.inner.encode(text.as_str(), &options).wait().map_err(|cause| failure(&cause))?;
        let ids: Vec<u32> =
            encodings.iter().take(1).flat_map(|encoding| encoding.ids().to_vec()).collect();
        match ids.iter().find(|&&id| id as usize >= self.vocabulary) {
            Some(id) => Err(failure(&format!(
                "it gives the token {id}, which the model has no weights for"
            ))),
            None => Ok(ids),
        }
    }
}

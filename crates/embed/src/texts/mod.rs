//! A model of texts: from tokens to one vector.

mod list;
mod modules;
mod settings;
mod tokens;

use modules::Modules;
use settings::Settings;
use tokens::Tokenizer;
pub(crate) use tokens::Tokens;

use crate::files::Files;
use crate::network::{Architecture, Family, Network, Weights};
use crate::workers::Core;
use crate::{Kind, Precision, Result};

/// MPNet sorts the distances between tokens into this many buckets, half for each direction.
const BUCKETS: usize = 32;

pub(crate) struct TextModel {
    pub(crate) tokenizer: Tokenizer,
    /// What texts that are compared with each other should start with.
    pub(crate) prefix: String,
    modules: Modules,
    network: Network,
    hidden: usize,
    words: Vec<f32>,
    /// What is added to the first token, the second, and so on.
    positions: Vec<f32>,
    /// For each bucket and head, what is added to the attention.
    distance_bias: Option<Vec<f32>>,
}

impl TextModel {
    pub(crate) fn read(files: &Files<'_>, precision: Precision) -> Result<Self> {
        let list = list::List::read(files)?;
        let architecture = Architecture::read(files, &list.of_encoder("config.json"), Kind::Text)?;
        let (family, config) = (architecture.family, &architecture.config);
        let hidden = config.hidden_size;
        let mut modules = Modules::read(files, &list, hidden)?;
        let settings = Settings::read(files, &list)?;
        modules.follow(files, &settings);
        let mut tokenizer = Tokenizer::read(files, &list, &settings)?;

        let file = list.of_encoder("model.safetensors");
        let bytes = files.bytes(&file)?;
        let weights = Weights::parse(&bytes, files, &file)?;
        let table =
            |name: &str| weights.rows(&format!("embeddings.{name}_embeddings.weight"), hidden);
        // These families count positions from after the id of the padding token.
        let first = match family {
            Family::Roberta | Family::MpNet => config.pad_token_id.unwrap_or(1).saturating_add(1),
            _ => 0,
        };
        let mut positions: Vec<f32> =
            table("position")?.into_iter().skip(first.saturating_mul(hidden)).collect();
        if matches!(family, Family::Bert | Family::Roberta) {
            let types = table("token_type")?;
            positions
                .iter_mut()
                .zip(types[..hidden].iter().cycle())
                .for_each(|(value, added)| *value += added);
        }
        let words = table("word")?;
        tokenizer.fit(files, words.len() / hidden, positions.len() / hidden)?;
        let distance_bias = (family == Family::MpNet)
            .then(|| {
                weights.vector(
                    "encoder.relative_attention_bias.weight",
                    BUCKETS * config.num_attention_heads,
                )
            })
            .transpose()?;
        let network = Network::of_texts(&architecture, &weights, precision)?;
        Ok(Self {
            tokenizer,
            prefix: settings.prefix,
            modules,
            network,
            hidden,
            words,
            positions,
            distance_bias,
        })
    }

    pub(crate) fn width(&self) -> usize {
        self.modules.width
    }

    /// The texts have equally many tokens, so nothing is padded, and none affects another.
    pub(crate) fn embed(&self, texts: &[&Tokens], core: &Core) -> Result<Vec<Vec<f32>>> {
        let (count, hidden) = (texts[0].ids.len(), self.hidden);
        let mut input = Vec::with_capacity(texts.len() * count * hidden);
        for text in texts {
            for (&id, position) in text.ids.iter().zip(self.positions.chunks_exact(hidden)) {
                let word = &self.words[id as usize * hidden..][..hidden];
                input.extend(word.iter().zip(position).map(|(word, position)| word + position));
            }
        }
        let bias = self.distance_bias.as_ref().map(|table| bias_of_pairs(table, count));
        let states = self.network.run([texts.len(), count, hidden], input, bias, core)?;
        let pooled = |states| self.modules.vector(states, hidden, self.tokenizer.prompt_tokens);
        Ok(states.chunks_exact(count * hidden).map(pooled).collect())
    }
}

fn bias_of_pairs(table: &[f32], count: usize) -> Vec<f32> {
    let heads = table.len() / BUCKETS;
    // Eight buckets hold one distance each, and eight more grow by √2 up to 128.
    let bucket = |distance: usize| {
        if distance < 8 { distance } else { (2 + (distance * distance).ilog2() as usize).min(15) }
    };
    let mut bias = Vec::with_capacity(heads * count * count);
    for head in 0..heads {
        for query in 0..count {
            bias.extend((0..count).map(|key| {
                let side = if key > query { BUCKETS / 2 } else { 0 };
                table[(side + bucket(query.abs_diff(key))) * heads + head]
            }));
        }
    }
    bias
}

//! What a sentence-transformers model does after its encoder: pooling, dense layers and scaling.

use serde_json::Value;

use super::list::List;
use super::settings::Settings;
use crate::Result;
use crate::files::Files;
use crate::network::{Linear, Weights};

#[derive(Clone, Copy)]
enum Pooling {
    First,
    Largest,
    Mean,
    SumByRoot,
    WeightedMean,
    Last,
}

/// Each pooling with its name, and its older flag, in the order in which flags are joined.
const POOLINGS: [(Pooling, &str, &str); 6] = [
    (Pooling::First, "cls", "pooling_mode_cls_token"),
    (Pooling::Largest, "max", "pooling_mode_max_tokens"),
    (Pooling::Mean, "mean", "pooling_mode_mean_tokens"),
    (Pooling::SumByRoot, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    (Pooling::WeightedMean, "weightedmean", "pooling_mode_weightedmean_tokens"),
    (Pooling::Last, "lasttoken", "pooling_mode_lasttoken"),
];

enum Step {
    Dense { linear: Linear, has_tanh: bool, residual: Residual },
    Normalize,
}

/// What of a dense layer's input is added to its output.
enum Residual {
    Nothing,
    Itself,
    Projected(Linear),
}

pub(super) struct Modules {
    poolings: Vec<Pooling>,
    pools_prompt: bool,
    is_first_after_prompt: bool,
    steps: Vec<Step>,
    pub(super) width: usize,
}

impl Modules {
    pub(super) fn read(files: &Files<'_>, list: &List, hidden: usize) -> Result<Self> {
        let (mut poolings, mut pools_prompt) = (vec![Pooling::Mean], true);
        if let Some(entry) = list.0.get(1) {
            let file = entry.file("config.json");
            let config: Value = files.json(&file)?;
            poolings = poolings_of(&config)
                .ok_or_else(|| files.unsupported(format!("its {file} names no known pooling")))?;
            pools_prompt = config["include_prompt"] != false;
        }
        let mut width = hidden * poolings.len();
        let mut steps = Vec::new();
        for entry in list.0.iter().skip(2) {
            if entry.class() == "Normalize" {
                steps.push(Step::Normalize);
                continue;
            }
            let config: Value = files.json(&entry.file("config.json"))?;
            let activation = config["activation_function"].as_str().unwrap_or("Tanh");
            let has_tanh = activation.ends_with("Tanh");
            if !has_tanh && !activation.ends_with("Identity") {
                return Err(
                    files.unsupported(format!("a dense layer's activation is \"{activation}\""))
                );
            }
            let file = entry.file("model.safetensors");
            let bytes = files.bytes(&file)?;
            let weights = Weights::parse(&bytes, files, &file)?;
            let linear = weights.linear("linear", width)?;
            let residual = match config["use_residual"] == true && files.follows("use_residual") {
                false => Residual::Nothing,
                true if linear.outputs() == width => Residual::Itself,
                true => Residual::Projected(weights.linear("residual", width)?),
            };
            width = linear.outputs();
            steps.push(Step::Dense { linear, has_tanh, residual });
        }
        Ok(Self { poolings, pools_prompt, is_first_after_prompt: false, steps, width })
    }

    /// Follows the settings that are read with the tokenizer's.
    pub(super) fn follow(&mut self, files: &Files<'_>, settings: &Settings) {
        if let Some(width) = settings.most_values.filter(|most| (1..self.width).contains(most))
            && files.follows("truncate_dim")
        {
            self.width = width;
        }
        let takes_first = self.poolings.iter().any(|own| matches!(own, Pooling::First));
        self.is_first_after_prompt = takes_first
            && !self.pools_prompt
            && !settings.prompt.is_empty()
            && files.follows("include_prompt");
    }

    /// `states` has `hidden` values for each token, of which the first are the prompt's.
    pub(super) fn vector(&self, states: &[f32], hidden: usize, prompt_tokens: usize) -> Vec<f32> {
        let count = states.len() / hidden;
        let first = if self.pools_prompt { 0 } else { prompt_tokens.min(count - 1) };
        let pooled = |pooling: Pooling, place: usize| {
            let values = (first..count).map(|token| states[token * hidden + place]);
            match pooling {
                Pooling::First if self.is_first_after_prompt => states[first * hidden + place],
                Pooling::First => states[place],
                Pooling::Last => states[(count - 1) * hidden + place],
                Pooling::Largest => values.fold(f32::MIN, f32::max),
                Pooling::Mean => values.sum::<f32>() / (count - first) as f32,
                Pooling::SumByRoot => values.sum::<f32>() / ((count - first) as f32).sqrt(),
                Pooling::WeightedMean => {
                    let weights = (first + 1..=count).map(|weight| weight as f32);
                    values.zip(weights.clone()).map(|(value, weight)| value * weight).sum::<f32>()
                        / weights.sum::<f32>()
                }
            }
        };
        let mut vector: Vec<f32> = self
            .poolings
            .iter()
            .flat_map(|&pooling| (0..hidden).map(move |place| pooled(pooling, place)))
            .collect();
        for step in &self.steps {
            match step {
                Step::Dense { linear, has_tanh, residual } => {
                    let added = match residual {
                        Residual::Nothing => Vec::new(),
                        Residual::Itself => vector.clone(),
                        Residual::Projected(projection) => projection.apply(&vector),
                    };
                    vector = linear.apply(&vector);
                    if *has_tanh {
                        vector.iter_mut().for_each(|value| *value = value.tanh());
                    }
                    vector.iter_mut().zip(added).for_each(|(value, added)| *value += added);
                }
                Step::Normalize => {
                    let length =
                        vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
                    vector.iter_mut().for_each(|value| *value /= length);
                }
            }
        }
        vector.truncate(self.width);
        vector
    }
}

fn poolings_of(config: &Value) -> Option<Vec<Pooling>> {
    let named = |name: &Value| POOLINGS.iter().find(|known| name == known.1).map(|known| known.0);
    let poolings: Vec<Pooling> = match &config["pooling_mode"] {
        Value::Null => {
            POOLINGS.iter().filter(|known| config[known.2] == true).map(|known| known.0).collect()
        }
        Value::Array(names) => names.iter().map(named).collect::<Option<_>>()?,
        name => vec![named(name)?],
    };
    Some(poolings).filter(|poolings| !poolings.is_empty())
}

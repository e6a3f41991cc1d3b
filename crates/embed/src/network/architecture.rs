//! What a model's config.json says of its layers, and what each family calls their weights.

use serde::Deserialize;

use crate::files::Files;
use crate::{Kind, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Bert,
    Roberta,
    DistilBert,
    MpNet,
    Vit,
    Dinov2,
    Clip,
}

const FAMILIES: [(&str, Family); 10] = [
    ("bert", Family::Bert),
    ("roberta", Family::Roberta),
    ("xlm-roberta", Family::Roberta),
    ("camembert", Family::Roberta),
    ("distilbert", Family::DistilBert),
    ("mpnet", Family::MpNet),
    ("vit", Family::Vit),
    ("dinov2", Family::Dinov2),
    ("clip", Family::Clip),
    ("clip_vision_model", Family::Clip),
];

/// The names of the parts of a layer.
pub(super) struct Parts {
    pub(super) layers: &'static str,
    /// Query, key, value and output.
    pub(super) attention: [&'static str; 4],
    pub(super) feed_forward: [&'static str; 2],
    pub(super) norms: [&'static str; 2],
}

impl Family {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Bert | Self::Roberta | Self::DistilBert | Self::MpNet => Kind::Text,
            Self::Vit | Self::Dinov2 | Self::Clip => Kind::Images,
        }
    }

    pub(super) fn parts(self) -> Parts {
        let bert = Parts {
            layers: "encoder.layer",
            attention: [
                "attention.self.query",
                "attention.self.key",
                "attention.self.value",
                "attention.output.dense",
            ],
            feed_forward: ["intermediate.dense", "output.dense"],
            norms: ["attention.output.LayerNorm", "output.LayerNorm"],
        };
        let vit = Parts {
            attention: [
                "attention.attention.query",
                "attention.attention.key",
                "attention.attention.value",
                "attention.output.dense",
            ],
            norms: ["layernorm_before", "layernorm_after"],
            ..bert
        };
        match self {
            Self::Bert | Self::Roberta => bert,
            Self::MpNet => Parts {
                attention: [
                    "attention.attn.q",
                    "attention.attn.k",
                    "attention.attn.v",
                    "attention.attn.o",
                ],
                norms: ["attention.LayerNorm", "output.LayerNorm"],
                ..bert
            },
            Self::DistilBert => Parts {
                layers: "transformer.layer",
                attention: [
                    "attention.q_lin",
                    "attention.k_lin",
                    "attention.v_lin",
                    "attention.out_lin",
                ],
                feed_forward: ["ffn.lin1", "ffn.lin2"],
                norms: ["sa_layer_norm", "output_layer_norm"],
            },
            Self::Vit => vit,
            Self::Dinov2 => {
                Parts { feed_forward: ["mlp.fc1", "mlp.fc2"], norms: ["norm1", "norm2"], ..vit }
            }
            Self::Clip => Parts {
                layers: "encoder.layers",
                attention: [
                    "self_attn.q_proj",
                    "self_attn.k_proj",
                    "self_attn.v_proj",
                    "self_attn.out_proj",
                ],
                feed_forward: ["mlp.fc1", "mlp.fc2"],
                norms: ["layer_norm1", "layer_norm2"],
            },
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Activation {
    Gelu,
    TanhGelu,
    QuickGelu,
    Relu,
}

#[derive(Deserialize)]
pub(crate) struct Config {
    #[serde(alias = "dim")]
    pub(crate) hidden_size: usize,
    #[serde(alias = "n_layers")]
    pub(super) num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    pub(crate) num_attention_heads: usize,
    #[serde(alias = "activation")]
    hidden_act: Option<String>,
    layer_norm_eps: Option<f32>,
    position_embedding_type: Option<String>,
    pub(crate) pad_token_id: Option<usize>,
    pub(crate) patch_size: Option<usize>,
    #[serde(default)]
    is_decoder: bool,
    #[serde(default)]
    use_swiglu_ffn: bool,
}

pub(crate) struct Architecture {
    pub(crate) family: Family,
    pub(crate) config: Config,
    pub(super) activation: Activation,
    pub(super) epsilon: f32,
}

impl Architecture {
    pub(crate) fn read(files: &Files<'_>, file: &str, kind: Kind) -> Result<Self> {
        let json: serde_json::Value = files.json(file)?;
        let name = json["model_type"].as_str().unwrap_or("unnamed");
        let of_kind = || FAMILIES.iter().filter(|(_, family)| family.kind() == kind);
        let Some(&(_, family)) = of_kind().find(|(known, _)| *known == name) else {
            let known: Vec<&str> = of_kind().map(|(known, _)| *known).collect();
            return Err(files.unsupported(format!(
                "its architecture is \"{name}\", and for {} gasmap has {}",
                kind.plural(),
                known.join(", ")
            )));
        };
        if json.get("auto_map").is_some() {
            return Err(files.unsupported("it brings Python code of its own"));
        }
        let config = Config::deserialize(json.get("vision_config").unwrap_or(&json))
            .map_err(|cause| files.damaged(file, cause))?;
        if config.hidden_size == 0 || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        {
            return Err(files.damaged(file, "its heads do not divide its hidden size"));
        }
        if let Some(positions) =
            config.position_embedding_type.as_ref().filter(|name| *name != "absolute")
        {
            return Err(
                files.unsupported(format!("its positions are \"{positions}\", not absolute"))
            );
        }
        if config.is_decoder || config.use_swiglu_ffn {
            let option = if config.is_decoder { "is_decoder" } else { "use_swiglu_ffn" };
            return Err(files.unsupported(format!("its {file} sets {option}")));
        }
        let (activation, epsilon) = match family {
            Family::Clip => ("quick_gelu", 1e-5),
            Family::Dinov2 => ("gelu", 1e-6),
            _ => ("gelu", 1e-12),
        };
        let activation = match config.hidden_act.as_deref().unwrap_or(activation) {
            "gelu" => Activation::Gelu,
            "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Activation::TanhGelu,
            "quick_gelu" => Activation::QuickGelu,
            "relu" => Activation::Relu,
            other => return Err(files.unsupported(format!("its activation is \"{other}\""))),
        };
        Ok(Self { family, activation, epsilon: config.layer_norm_eps.unwrap_or(epsilon), config })
    }
}

//! What a model's files say about its texts, beside the tokenizer and the modules.

use serde_json::Value;

use super::list::List;
use crate::Result;
use crate::files::Files;

pub(super) struct Settings {
    pub(super) most_tokens: Option<usize>,
    pub(super) most_values: Option<usize>,
    /// What the model's own library puts before every text.
    pub(super) prompt: String,
    /// What its makers put before texts that are compared with each other, if there is no `prompt`.
    pub(super) prefix: String,
    /// Whether texts are put in lower case before the tokenizer sees them.
    pub(super) lowers_case: bool,
    /// Whether a tokenizer of BERT's kind does so itself, whatever its own file says.
    pub(super) tokenizer_lowers_case: Option<bool>,
}

fn count(value: &Value) -> Option<usize> {
    value.as_f64().map(|count| count as usize)
}

/// The E5 models declare their prefix only in prose, so their name must tell.
fn prefix_by_name(name: &str) -> &'static str {
    let name = name.to_lowercase();
    let name = name.split("/snapshots/").next().unwrap_or_default().trim_end_matches(['/', '\\']);
    let mut parts = name.rsplit(['/', '\\']).next().unwrap_or_default().split(['-', '_']);
    match (parts.clone().any(|part| part == "e5"), parts.any(|part| part == "instruct")) {
        (true, true) => "Instruct: Identify the topic of the text\nQuery: ",
        (true, false) => "query: ",
        _ => "",
    }
}

impl Settings {
    pub(super) fn read(files: &Files<'_>, list: &List) -> Result<Self> {
        let optional = |file: &str| files.json_if_any::<Value>(file).map(Option::unwrap_or_default);
        let (mut encoder, mut whole) = (Value::Null, Value::Null);
        if !list.is_plain() {
            encoder = optional(&list.of_encoder("sentence_bert_config.json"))?;
            whole = optional("config_sentence_transformers.json")?;
        }
        let (file, stated) =
            (list.of_encoder("tokenizer_config.json"), count(&encoder["max_seq_length"]));
        let tokenizer = if stated.is_some() { files.json_aside(&file) } else { optional(&file) }?;
        let calls = &encoder["processing_kwargs"];
        let of_calls =
            count(&calls["text"]["max_length"]).or(count(&calls["common"]["max_length"]));
        let of_calls = of_calls.filter(|_| files.follows("max_length"));

        let prompt = |name: &str| whole["prompts"][name].as_str().filter(|own| !own.is_empty());
        let default = whole["default_prompt_name"].as_str().and_then(prompt);
        let declared = ["clustering", "Clustering"].into_iter().find_map(prompt);
        let prefix = declared.unwrap_or_else(|| prefix_by_name(&files.name));
        Ok(Self {
            most_tokens: of_calls.or(stated).or(count(&tokenizer["model_max_length"])),
            most_values: count(&whole["truncate_dim"]),
            prompt: default.unwrap_or_default().to_owned(),
            prefix: if default.is_some() { "" } else { prefix }.to_owned(),
            lowers_case: encoder["do_lower_case"] == true,
            tokenizer_lowers_case: tokenizer["do_lower_case"].as_bool(),
        })
    }
}

use std::fs;

use gasmap_embed::{Kind, Store};
use numeric::{ErrorKind, Unobserved};
use serde_json::{Value, json};

use crate::{assert_says, copy, open, reference, try_open};

fn changed(
    name: &str,
    file: &str,
    change: impl FnOnce(Vec<u8>) -> Option<Vec<u8>>,
) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy(&reference(name), folder.path());
    let path = folder.path().join(file);
    match change(fs::read(&path).unwrap()) {
        Some(bytes) => fs::write(path, bytes),
        None => fs::remove_file(path),
    }
    .unwrap();
    folder
}

fn with_value(name: &str, file: &str, pointer: &str, value: Value) -> tempfile::TempDir {
    changed(name, file, |bytes| {
        let mut json: Value = serde_json::from_slice(&bytes).unwrap();
        match json.pointer_mut(pointer) {
            Some(old) => *old = value,
            None => json[&pointer[1..]] = value,
        }
        Some(json.to_string().into())
    })
}

#[test]
fn what_gasmap_cannot_follow_is_refused_by_name() {
    let cases = [
        (
            "bert",
            "config.json",
            "/model_type",
            json!("t5"),
            "is \"t5\", and for texts gasmap has bert",
        ),
        ("bert", "config.json", "/auto_map", json!({}), "code of its own"),
        ("bert", "config.json", "/position_embedding_type", json!("alibi"), "\"alibi\""),
        ("bert", "config.json", "/hidden_act", json!("silu"), "\"silu\""),
        ("bert", "config.json", "/num_attention_heads", json!(0), "heads do not divide"),
        ("bert", "config.json", "/hidden_size", json!(4), "does not fit"),
        ("bert", "config.json", "/num_hidden_layers", json!(3), "has no \"encoder.layer.2"),
        ("bert", "modules.json", "/2/type", json!("other.Splade"), "\"other.Splade\""),
        ("bert", "modules.json", "/1/path", json!("../up"), "outside its folder"),
        ("bert", "1_Pooling/config.json", "/pooling_mode", json!("median"), "no known pooling"),
        ("dinov2", "config.json", "/patch_size", json!(0), "patch_size"),
        ("dinov2", "preprocessor_config.json", "/do_center_crop", json!(false), "to one size"),
    ];
    for (name, file, pointer, value, words) in cases {
        let kind = if name == "bert" { Kind::Text } else { Kind::Images };
        let error =
            try_open(with_value(name, file, pointer, value).path(), kind).err().expect(words);
        assert_says(&error, &[words]);
        assert_eq!(error.kind(), ErrorKind::BadModel);
    }
    assert_says(
        &try_open(&reference("bert"), Kind::Images).err().unwrap(),
        &["for photos gasmap has vit"],
    );
    let outcome = open("vit", Kind::Images).embed_texts(&["a"], &mut Store::default(), &Unobserved);
    assert_says(&outcome.unwrap_err(), &["does not embed texts"]);
}

#[test]
fn a_missing_or_cut_file_is_named() {
    for file in ["config.json", "model.safetensors", "tokenizer.json", "1_Pooling/config.json"] {
        let error =
            |folder: tempfile::TempDir| try_open(folder.path(), Kind::Text).err().expect(file);
        assert_says(&error(changed("bert", file, |_| None)), &["has no", file]);
        assert_says(
            &error(changed("bert", file, |bytes| Some(bytes[..bytes.len() / 2].into()))),
            &[file, "again"],
        );
        let pointer = b"version https://git-lfs.github.com/spec/v1";
        assert_says(
            &error(changed("bert", file, |_| Some(pointer.into()))),
            &[file, "git lfs pull"],
        );
    }
}

#[test]
fn older_files_ask_for_the_same_in_other_words() {
    let flags = json!({ "pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true });
    let old = with_value("bert", "1_Pooling/config.json", "", flags);
    fs::write(old.path().join("sentence_bert_config.json"), r#"{"max_seq_length": 5}"#).unwrap();
    let (old, new) = (try_open(old.path(), Kind::Text).unwrap(), open("bert", Kind::Text));
    assert_eq!(crate::embed(&old, &["a a a a"]).vectors, crate::embed(&new, &["a a a"]).vectors);
}

#[test]
fn the_digest_follows_the_files_and_not_their_place() {
    let digest = |folder: tempfile::TempDir| {
        try_open(folder.path(), Kind::Text).unwrap().identity().digest.clone()
    };
    let own = open("bert", Kind::Text).identity().digest.clone();
    assert_eq!(digest(changed("bert", "config.json", Some)), own);
    assert_ne!(
        digest(with_value("bert", "1_Pooling/config.json", "/pooling_mode", json!("cls"))),
        own
    );
}

fn vector(folder: &std::path::Path, text: &str) -> Vec<f32> {
    crate::embed(&try_open(folder, Kind::Text).unwrap(), &[text]).vectors.row(0).to_vec()
}

#[test]
fn the_settings_of_sentence_transformers_are_followed() {
    let (whole, encoder) = ("config_sentence_transformers.json", "sentence_bert_config.json");
    let usual = |text| vector(&reference("bert"), text);
    let cut = with_value("bert", whole, "/truncate_dim", json!(3));
    assert_eq!(vector(cut.path(), "my card"), usual("my card")[..3]);
    let short =
        with_value("bert", encoder, "/processing_kwargs", json!({ "text": { "max_length": 4 } }));
    assert_eq!(vector(short.path(), "my card fee"), usual("my card"));
    let cased = with_value("bert", "tokenizer_config.json", "/do_lower_case", json!(false));
    assert_eq!(usual("MY card"), usual("my card"));
    assert_ne!(vector(cased.path(), "MY card"), usual("my card"));
    let mut config: Value =
        serde_json::from_slice(&fs::read(cased.path().join(encoder)).unwrap()).unwrap();
    config["do_lower_case"] = true.into();
    fs::write(cased.path().join(encoder), config.to_string()).unwrap();
    assert_eq!(vector(cased.path(), "MY card"), usual("my card"));
}

#[test]
fn without_its_prompt_the_first_token_is_the_first_of_the_text() {
    let pooled = |mode: &str, has_prompt: bool| {
        let folder = with_value(
            "bert",
            "1_Pooling/config.json",
            "",
            json!({ "pooling_mode": mode, "include_prompt": has_prompt }),
        );
        let prompts = json!({ "prompts": { "own": "my " }, "default_prompt_name": "own" });
        fs::write(folder.path().join("config_sentence_transformers.json"), prompts.to_string())
            .unwrap();
        let steps = fs::read(folder.path().join("modules.json")).unwrap();
        let steps = &serde_json::from_slice::<Vec<Value>>(&steps).unwrap()[..2];
        fs::write(folder.path().join("modules.json"), json!(steps).to_string()).unwrap();
        vector(folder.path(), "card")
    };
    // After the prompt there are two tokens: the word, and the end.
    let (first, mean, last) =
        (pooled("cls", false), pooled("mean", false), pooled("lasttoken", false));
    assert!((0..first.len()).all(|at| (first[at] + last[at] - 2.0 * mean[at]).abs() < 1e-5));
    assert_ne!(first, pooled("cls", true));
}

#[test]
fn a_dense_layer_adds_its_input_if_it_is_told_to() {
    use safetensors::tensor::TensorView;
    let dense = |tensors: &[(&str, usize)], is_residual: bool| {
        let folder =
            with_value("distilbert", "2_Dense/config.json", "/use_residual", json!(is_residual));
        let width = fs::read(folder.path().join("2_Dense/config.json")).unwrap();
        let width = serde_json::from_slice::<Value>(&width).unwrap()["in_features"]
            .as_u64()
            .unwrap() as usize;
        // Each is the start of an identity matrix.
        let ones = Vec::from_iter(
            (0..width * width).flat_map(|at| f32::from(at % (width + 1) == 0).to_le_bytes()),
        );
        let view = |&(name, fewer): &(&str, usize)| {
            let (rows, name) = (width - fewer, format!("{name}.weight"));
            (
                name,
                TensorView::new(
                    safetensors::Dtype::F32,
                    vec![rows, width],
                    &ones[..4 * rows * width],
                )
                .unwrap(),
            )
        };
        let bytes = safetensors::serialize(tensors.iter().map(view), None).unwrap();
        fs::write(folder.path().join("2_Dense/model.safetensors"), bytes).unwrap();
        vector(folder.path(), "my card")
    };
    let (plain, added) = (dense(&[("linear", 0)], false), dense(&[("linear", 0)], true));
    assert!(
        plain
            .iter()
            .zip(&added)
            .all(|(plain, added)| ((added - plain).tanh() - plain).abs() < 1e-5)
    );
    assert_eq!(dense(&[("linear", 1), ("residual", 1)], true), added[..added.len() - 1]);
}

#[test]
fn a_processor_may_hold_the_settings_for_pictures() {
    let folder = changed("clip", "preprocessor_config.json", |_| None);
    let own: Value =
        serde_json::from_slice(&fs::read(reference("clip/preprocessor_config.json")).unwrap())
            .unwrap();
    fs::write(
        folder.path().join("processor_config.json"),
        json!({ "image_processor": own }).to_string(),
    )
    .unwrap();
    let photo = reference("photos/wide.png");
    let vectors = [folder.path(), &reference("clip")].map(|folder| {
        let embedder = try_open(folder, Kind::Images).unwrap();
        embedder.embed_photos(&[Some(&photo)], &mut Store::default(), &Unobserved).unwrap().vectors
    });
    assert_eq!(vectors[0], vectors[1]);
}

#[test]
fn a_prefix_is_declared_or_known_by_the_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, prefix) in
        [("e5-small-v2", "query: "), ("multilingual-e5-base", "query: "), ("run-3e5", "")]
    {
        copy(&reference("bert"), &folder.path().join(name));
        assert_eq!(try_open(&folder.path().join(name), Kind::Text).unwrap().prefix(), prefix);
    }
    let declared = with_value(
        "bert",
        "config_sentence_transformers.json",
        "/prompts",
        json!({ "clustering": "my " }),
    );
    let embedder = try_open(declared.path(), Kind::Text).unwrap();
    let found = embedder.embed_passages(
        &["card", "my card"],
        (embedder.prefix(), 4),
        &mut Store::default(),
        &Unobserved,
    );
    assert_eq!(found.unwrap().vectors, crate::embed(&embedder, &["my card"; 2]).vectors);
}

#[test]
fn vectors_that_were_stored_without_a_setting_get_more_like_them() {
    use sha2::{Digest, Sha256};
    let whole = "config_sentence_transformers.json";
    let folder = with_value("bert", whole, "/truncate_dim", json!(3));
    // So the digest of format version 2 came about.
    let files = [
        "modules.json",
        "config.json",
        "1_Pooling/config.json",
        "sentence_bert_config.json",
        whole,
        "tokenizer_config.json",
        "tokenizer.json",
        "model.safetensors",
    ];
    let with_name =
        |file: &str| [file.into(), fs::read(folder.path().join(file)).unwrap()].concat();
    let stored = hex::encode(Sha256::digest(files.map(with_name).concat()));
    let reopened = |digest: &str| {
        let kind = (Kind::Text, gasmap_embed::Precision::Floats);
        gasmap_embed::Embedder::open_like(
            folder.path().to_str().unwrap(),
            kind,
            Some(digest),
            &Unobserved,
        )
        .unwrap()
    };
    assert_eq!(reopened(&stored).identity().digest, stored);
    assert_eq!(
        crate::embed(&reopened(&stored), &["my card"]).vectors.row(0),
        vector(&reference("bert"), "my card")
    );
    assert_eq!(reopened("another").width(), 3);
}

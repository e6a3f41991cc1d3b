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

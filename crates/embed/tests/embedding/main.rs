//! Tiny models with random weights stand in for real ones: `reference/make.py` wrote them.

mod hub;
mod models;
mod store;
mod vectors;

use std::fs;
use std::path::{Path, PathBuf};

use gasmap_embed::{Embedded, Embedder, Kind, Store};
use numeric::Unobserved;

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)
}

fn try_open(folder: &Path, kind: Kind) -> Result<Embedder, gasmap_embed::Error> {
    Embedder::open(folder.to_str().unwrap(), kind, &Unobserved)
}

fn open(name: &str, kind: Kind) -> Embedder {
    try_open(&reference(name), kind).unwrap()
}

fn embed(embedder: &Embedder, texts: &[&str]) -> Embedded {
    embedder.embed_texts(texts, &mut Store::default(), &Unobserved).unwrap()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

#[track_caller]
fn assert_says(error: &gasmap_embed::Error, parts: &[&str]) {
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}

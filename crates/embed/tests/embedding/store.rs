use std::fs;
use std::path::Path;

use gasmap_embed::{Embedded, Embedder, Kind, Store};
use numeric::Unobserved;

use crate::{assert_says, embed, open, reference};

const TEXTS: [&str; 3] =
    ["my card", "the fee", "a a a a a a a a a a a a a a a a a a a a a a a a a"];

fn through(path: &Path, embedder: &Embedder, texts: &[&str]) -> Embedded {
    embedder.embed_texts(texts, &mut Store::open(path).unwrap(), &Unobserved).unwrap()
}

#[test]
fn only_new_texts_and_other_models_are_computed() {
    let (folder, bert) = (tempfile::tempdir().unwrap(), open("bert", Kind::Text));
    let path = folder.path().join("new/cache");
    assert_eq!(through(&path, &bert, &TEXTS).reused, 0);
    let changed = [TEXTS[2], "the new fee", TEXTS[0]];
    let again = through(&path, &bert, &changed);
    assert_eq!(
        (again.reused, again.cut, again.vectors),
        (2, vec![0], embed(&bert, &changed).vectors)
    );
    assert_eq!(through(&path, &open("roberta", Kind::Text), &TEXTS).reused, 0);
}

#[test]
fn a_file_that_is_cut_or_damaged_anywhere_loses_only_what_follows() {
    let (folder, bert) = (tempfile::tempdir().unwrap(), open("bert", Kind::Text));
    let path = folder.path().join("cache");
    let (vectors, whole) = (through(&path, &bert, &TEXTS).vectors, fs::read(&path).unwrap());
    let (header, record) = (20, 21 + 4 * 8 + 4);
    assert_eq!(whole.len(), header + 3 * record);
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x40;
        for bytes in
            [Some(&whole[..place]), (place >= header).then_some(&flipped[..])].into_iter().flatten()
        {
            fs::write(&path, bytes).unwrap();
            let found = through(&path, &bert, &TEXTS);
            assert_eq!(
                (found.reused, &found.vectors),
                (place.saturating_sub(header) / record, &vectors)
            );
            assert_eq!(fs::metadata(&path).unwrap().len() as usize, whole.len());
        }
    }
}

#[test]
fn a_consulted_file_stays_as_it_is_and_gives_copies() {
    let (folder, bert) = (tempfile::tempdir().unwrap(), open("bert", Kind::Text));
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    through(&old, &bert, &TEXTS[..2]);
    let (before, mut store) = (fs::read(&old).unwrap(), Store::open(&new).unwrap());
    store.consult(&old);
    assert_eq!(bert.embed_texts(&TEXTS, &mut store, &Unobserved).unwrap().reused, 2);
    assert_says(&Store::open(&new).err().unwrap(), &["another run"]);
    drop(store);
    assert_eq!((fs::read(&old).unwrap(), through(&new, &bert, &TEXTS).reused), (before, 3));
}

#[test]
fn another_kind_of_file_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), "my notes").unwrap();
    assert_says(&Store::open(file.path()).err().unwrap(), &["not a cache", "move or delete"]);
    assert_eq!(fs::read(file.path()).unwrap(), b"my notes");
}

/// The keys hold the model's digest, which saved models hold too, so neither may ever change.
#[test]
fn a_stored_file_of_version_1_is_used() {
    let (mut store, bert) = (Store::default(), open("bert", Kind::Text));
    store.consult(&reference("../stored/embeddings-1.cache"));
    let found = bert.embed_texts(&TEXTS, &mut store, &Unobserved).unwrap();
    assert_eq!((found.reused, found.cut), (3, vec![2]));
    let fresh = embed(&bert, &TEXTS).vectors;
    assert!(
        found
            .vectors
            .values()
            .iter()
            .zip(fresh.values())
            .all(|(old, new)| (old - new).abs() < 1e-5)
    );
}

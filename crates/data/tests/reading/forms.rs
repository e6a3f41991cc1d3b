//! One data set as Python's libraries save it. crates/cli/tests/python/forms.py writes the files.
#![cfg(all(feature = "parquet", feature = "xlsx"))]

use std::collections::BTreeMap;

use gasmap_data::Source;

use crate::{read_with, values};

fn forms() -> BTreeMap<String, Vec<u8>> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/forms")).unwrap();
    let file = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
    };
    entries.map(Result::unwrap).map(file).collect()
}

fn read(name: &str, bytes: &[u8]) -> Result<Source, String> {
    read_with(bytes, |options| {
        options.array = (name == "vectors.npz").then(|| "vectors".to_owned())
    })
}

fn carried(source: &Source) -> String {
    let cells = |column: gasmap_data::Carried<'_>| {
        format!("{}: {:?}", column.name(), Vec::from_iter((0..6).map(|row| column.text(row))))
    };
    Vec::from_iter(
        source.label.iter().map(gasmap_data::Carried::Texts).chain(source.carried()).map(cells),
    )
    .join("\n")
}

#[test]
fn every_form_reads_alike() {
    let forms = forms();
    let expected = read("", &forms["lists.csv"]).unwrap();
    insta::assert_snapshot!(format!(
        "{:?}\n{}\n{:?}",
        expected.ids.as_ref().unwrap().cells,
        carried(&expected),
        values(&expected)
    ));
    let mut counts = [0; 3];
    for (name, bytes) in &forms {
        let source = read(name, bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(
            (values(&source), &source.columns),
            (values(&expected), &expected.columns),
            "{name}"
        );
        assert!(
            source.ids.as_ref().is_none_or(|ids| ids.cells == expected.ids.as_ref().unwrap().cells),
            "{name}"
        );
        assert!(
            source.label.is_none() || carried(&source) == carried(&expected),
            "{name}: {}",
            carried(&source)
        );
        assert!(
            source.notes.iter().all(|note| note.remedy.is_none()),
            "{name}: {:?}",
            source.notes
        );
        counts[usize::from(source.ids.is_some()) + usize::from(source.label.is_some())] += 1;
    }
    assert_eq!(counts, [6, 3, 25]);
}

#[test]
fn damaged_forms_never_panic() {
    for (name, original) in forms() {
        let mut refused = 0;
        for bytes in conformance::damaged_copies(&[original], 300) {
            let outcome =
                std::panic::catch_unwind(|| read(&name, &bytes).map(|source| source.doubts()));
            if let Err(message) =
                outcome.unwrap_or_else(|_| panic!("{name}: {}", bytes.escape_ascii()))
            {
                assert!(message.starts_with('t') && message.contains("; "), "{name}: {message}");
                refused += 1;
            }
        }
        assert!(refused > 30, "{name}: {refused}");
    }
}

#[test]
fn a_binary_form_that_is_cut_short_is_never_read() {
    let is_text = |name: &str| {
        [".csv", ".jsonl", ".txt", ".mtx", "jsonl.gz"].iter().any(|end| name.ends_with(end))
    };
    for (name, bytes) in forms().into_iter().filter(|(name, _)| !is_text(name)) {
        for length in (12..bytes.len() - 1).step_by(8) {
            assert!(read(&name, &bytes[..length]).is_err(), "{name} at {length}");
        }
    }
}

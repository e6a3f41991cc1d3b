//! Writing results, and holding them against stored ones.

use std::fs;

use crate::{SMALL, run};

#[test]
fn differences_name_the_cell_and_stray_files() {
    let folder = tempfile::tempdir().unwrap();
    let results = run(SMALL, &[]).unwrap();
    results.write(folder.path()).unwrap();
    assert_eq!(results.differences(folder.path()), [""; 0]);

    fs::write(folder.path().join("old.csv"), "").unwrap();
    // A slightly wrong update formula would have the effect of a slightly wrong rate.
    let differences =
        run(SMALL, &["gas.r.winner_rate=0.0501"]).unwrap().differences(folder.path()).join("\n");
    assert!(
        differences.contains("networks.csv: line 4 (r), quantization_error: stored "),
        "{differences}"
    );
    assert!(
        differences.contains("old.csv: the config does not produce it")
            && !differences.contains("(h)")
    );
}

#[test]
fn a_rerun_removes_only_its_own_stale_files() {
    let folder = tempfile::tempdir().unwrap();
    run(SMALL, &[]).unwrap().write(folder.path()).unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    run(&SMALL.replace("table.networks", "table.gases"), &[])
        .unwrap()
        .write(folder.path())
        .unwrap();
    let exists =
        ["networks.csv", "gases.csv", "notes.txt"].map(|name| folder.path().join(name).exists());
    assert_eq!(exists, [false, true, true]);
}

#[test]
fn other_peoples_files_and_inputs_are_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let readme = folder.path().join("README.md");
    fs::write(&readme, "mine").unwrap();
    let results = run(SMALL, &[]).unwrap();
    assert!(
        results
            .write(folder.path())
            .unwrap_err()
            .to_string()
            .contains("which gasmap did not write")
    );
    assert_eq!(
        (
            fs::read_to_string(&readme).unwrap().as_str(),
            fs::read_dir(folder.path()).unwrap().count()
        ),
        ("mine", 1)
    );

    fs::remove_file(readme).unwrap();
    results.write(folder.path()).unwrap();
    let source = format!("data.moons.source={}", folder.path().join("networks.csv").display());
    let reread =
        run(SMALL, &[&source, "data.moons.rows=4", "data.moons.label_column=network"]).unwrap();
    assert!(reread.write(folder.path()).unwrap_err().to_string().contains("is an input"));
}

/// The stored manifest is never regenerated: users hold others like it.
#[test]
fn a_manifest_of_version_1_still_tells_which_files_are_a_runs() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = include_str!("../version-1/manifest.json");
    fs::write(folder.path().join("manifest.json"), manifest).unwrap();
    let listed: serde_json::Value = serde_json::from_str(manifest).unwrap();
    for name in listed["files"].as_array().unwrap() {
        fs::write(folder.path().join(name.as_str().unwrap()), "old").unwrap();
    }
    let results = run(SMALL, &[]).unwrap();
    results.write(folder.path()).unwrap();
    assert_eq!(results.differences(folder.path()), [""; 0]);
}

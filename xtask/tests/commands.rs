//! The commands, in a repository of their own.

use std::fs;
use std::path::Path;
use std::process::Command;

const CONFIG: &str = r#"
title = "Tiny"
data.disc = { source = "disc", rows = 100 }
gas.h = { input = "disc", max_units = 4, steps = 3000 }
table.networks = { of = "h", measures = ["units", "quantization_error"] }
claim = [{ says = "It has four units", value = "networks.h.units", equals = 4 }]
"#;

fn repository() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("configs")).unwrap();
    fs::write(root.path().join("configs/tiny.toml"), CONFIG).unwrap();
    root
}

/// The exit status, and all that was printed.
fn xtask(root: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command
        .args(arguments.split(' '))
        .current_dir(root)
        .env("CARGO_MANIFEST_DIR", root.join("xtask"));
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn the_check_shows_what_differs_and_writes_nothing() {
    let root = repository();
    assert_eq!(xtask(root.path(), "results").0, 0);
    assert_eq!(xtask(root.path(), "results --check").0, 0);

    let table = root.path().join("results/tiny/networks.csv");
    let tampered = fs::read_to_string(&table).unwrap().replace("h,0,4,", "h,0,5,");
    fs::write(&table, &tampered).unwrap();
    fs::create_dir(root.path().join("results/gone")).unwrap();
    let (status, output) = xtask(root.path(), "results --check");
    assert!(
        status == 1
            && output.contains("units: stored 5, fresh 4")
            && output.contains("no config produces it"),
        "{output}"
    );
    assert_eq!(fs::read_to_string(&table).unwrap(), tampered);
}

#[test]
fn overrides_never_reach_the_committed_results() {
    let root = repository();
    let (status, output) = xtask(root.path(), "run configs/tiny.toml --set gas.h.max_units=3");
    assert!(status == 1 && output.contains("FAILS: It has four units"), "{output}");
    assert!(root.path().join("target/runs/tiny/networks.csv").exists());
    let (status, output) =
        xtask(root.path(), "run configs/tiny.toml --set seeds=7 -o configs/../results/tiny");
    assert!(status == 1 && output.contains("choose another folder"), "{output}");
    assert!(!root.path().join("results").exists());
}

#[test]
fn a_mistake_in_any_config_stops_all_of_them() {
    let root = repository();
    fs::write(root.path().join("bad.toml"), CONFIG.replace("quantization_error", "nmi")).unwrap();
    let (status, output) = xtask(root.path(), "run configs/tiny.toml bad.toml -o out");
    assert!(
        status == 1 && output.starts_with("error: bad.toml, line 5: `nmi` needs labels"),
        "{output}"
    );
    assert!(!root.path().join("out").exists());
    assert_eq!(xtask(root.path(), "run").0, 2);
}

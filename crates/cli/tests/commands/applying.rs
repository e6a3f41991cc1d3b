use crate::{Desk, blobs, package};

const KINDS: [(&str, &str); 4] = [
    ("clusters", "cluster --metric cosine"),
    ("free-map", "map --layout free --pca 2"),
    ("fixed-map", "map --scale standard"),
    ("elmvis", "map --method elmvis --neurons 6"),
];

const STORED: [(u8, &str); 10] = [
    (1, "clusters"),
    (1, "free-map"),
    (1, "fixed-map"),
    (1, "elmvis"),
    (2, "clusters"),
    (2, "free-map"),
    (2, "wild-map"),
    (2, "named"),
    (3, "free-map"),
    (3, "clusters"),
];

fn stored(version: u8, name: &str) -> Vec<u8> {
    std::fs::read(package().join(format!("tests/version-{version}/{name}"))).unwrap()
}

#[test]
fn a_row_gets_the_same_answer_alone_in_a_batch_and_at_fitting() {
    let desk = Desk::new();
    let table = blobs(150);
    let fields: Vec<&str> = table.lines().nth(42).unwrap().split(',').collect();
    desk.write(
        "one.csv",
        format!("c;extra;b;id;a\n{};9;{};{};{}\n", fields[3], fields[2], fields[0], fields[1]),
    );
    for (name, command) in KINDS {
        desk.ok(&format!("{command} t.csv -o {name} --tables-only"));
        desk.ok(&format!("apply {name}/model.safetensors t.csv -o all"));
        desk.ok(&format!("apply {name} one.csv -o one"));
        let (mut all, mut one) = (desk.table("all/rows.csv"), desk.table("one/rows.csv").remove(0));
        assert_eq!(one.remove("extra").unwrap(), "9");
        assert!(
            one.len() >= 3 && one.iter().all(|(column, value)| all[41][column] == *value),
            "{name}: {one:?}"
        );
        if name != "elmvis" {
            all.iter_mut().for_each(|row| {
                assert_eq!(
                    ["novel", "novel_group"].map(|name| row.remove(name).unwrap()),
                    ["0", ""]
                )
            });
            let mut fitted = desk.table(&format!("{name}/rows.csv"));
            fitted
                .iter_mut()
                .for_each(|row| row.retain(|column, _| !crate::OF_FITS.contains(&&**column)));
            assert_eq!(all, fitted, "{name}");
            assert_eq!(desk.read("all/codes.npz"), desk.read(&format!("{name}/codes.npz")));
        }
    }
}

#[test]
fn resuming_equals_an_unbroken_run() {
    let desk = Desk::new();
    desk.ok("cluster t.csv -o whole --scale standard --seed 3 --steps 9000 --tables-only");
    assert!(
        desk.ok("cluster t.csv -o half --scale standard --seed 3 --steps 1700 --tables-only")
            .contains("only 19 of its 30")
    );
    desk.ok("cluster t.csv -o resumed --resume half/model.safetensors --steps 9000 --tables-only");
    assert!(desk.table("resumed/changes.csv").iter().all(|line| line["change"] == "kept"));
    let [whole, half, resumed] = ["whole", "half", "resumed"].map(|folder| {
        let mut files = desk.files(folder);
        files.retain(|name, _| name != "changes.csv" && name != "summary.json");
        files
    });
    assert!(resumed == whole && half != whole);
}

#[test]
fn resuming_with_many_clusters_equals_an_unbroken_run() {
    let desk = Desk::new();
    let changes = [
        ("", "--clusters 40"),
        ("--clusters 40", "--clusters 3"),
        ("--units 45", "--clusters 40"),
        ("--units 30", "--clusters 25 --units 30"),
    ];
    for (first, then) in changes {
        let run = |flags: String| desk.ok(format!("cluster t.csv --tables-only {flags}").trim());
        run(format!("-o half --steps 6000 {first}"));
        run(format!("-o resumed --resume half --steps 9000 {then}"));
        run(format!(
            "-o whole --steps 9000 {then} {}",
            if first == "--units 45" { first } else { "" }
        ));
        assert!(desk.files("resumed") == desk.files("whole"), "{first}, then {then}");
    }
}

#[test]
fn every_kind_of_model_refuses_a_value_that_is_absurdly_far_out() {
    let desk = Desk::new();
    desk.write("far.csv", "a,b,c\n1.5,2,3\n1,1e150,3\n");
    desk.write("long.csv", "a,b,c\n1.5e9,2e9,3e9\n");
    for (name, command) in KINDS {
        desk.ok(&format!("{command} t.csv -o {name} --tables-only"));
        let message = desk.error(&format!("apply {name} far.csv -o out"));
        assert!(
            message.contains("far.csv, line 3: column \"b\" is over 1e7 times as far out"),
            "{name}: {message}"
        );
        desk.ok(&format!("apply {name} long.csv -o out"));
    }
}

#[test]
fn mismatches_and_damaged_models_are_refused() {
    let desk = Desk::new();
    desk.ok("cluster t.csv -o m --tables-only");
    desk.write("short.csv", "a,b\n1,2\n");
    desk.write("wide.txt", "1.5 2 7 4\n");
    let model = desk.read("m/model.safetensors");
    let changed = |from: &str, to: &str| {
        let start = model.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        [&model[..start], to.as_bytes(), &model[start + to.len()..]].concat()
    };
    desk.write("cut", &model[..model.len() / 2]);
    desk.write("newer", changed("format_version\\\":3", "format_version\\\":7"));
    desk.write("partial", changed("units.clusters", "units.clutters"));
    desk.write("narrow", changed("\\\"a\\\",\\\"b\\\"", "\\\"a_____b\\\""));
    let lines = [
        "apply m short.csv -o out",
        "apply m wide.txt -o out",
        "apply m t.csv -o out --metric cosine",
        "apply m t.csv -o m",
        "cluster t.csv -o m --resume m",
        "cluster t.csv -o out --resume m --units 9",
        "cluster t.csv -o out --resume m --steps 10",
        "apply cut t.csv -o out",
        "apply newer t.csv -o out",
        "apply partial t.csv -o out",
        "apply narrow t.csv -o out",
        "apply t.csv t.csv -o out",
    ];
    insta::assert_snapshot!(lines.map(|line| desk.error(line)).concat());
    assert!(desk.read("m/model.safetensors") == model);
}

/// These files are never regenerated: users hold others like them.
#[test]
fn models_of_every_version_answer_as_they_did() {
    let desk = Desk::new();
    for (version, name) in STORED {
        let stored = |name: &str| stored(version, name);
        desk.write("new.csv", stored("new.csv"));
        desk.write("model", stored(&format!("{name}.safetensors")));
        desk.ok("apply model new.csv -o out --missing mean");
        desk.write("wanted.csv", stored(&format!("{name}.csv")));
        let (mut found, wanted) = (desk.table("out/rows.csv"), desk.table("wanted.csv"));
        // Later releases may add columns.
        found.iter_mut().for_each(|row| row.retain(|column, _| wanted[0].contains_key(column)));
        assert_eq!(crate::as_stored(found), crate::as_stored(wanted), "{name}");
        if name != "elmvis" {
            desk.ok("cluster t.csv --resume model --steps 9000 -o resumed --tables-only");
            assert_eq!(desk.json("resumed/summary.json")["settings"]["steps"], 9000);
        }
    }
}

#[test]
fn a_damaged_model_never_crashes_the_command() {
    let desk = Desk::new();
    desk.write("few.csv", blobs(5));
    let models = STORED.map(|(version, name)| stored(version, &format!("{name}.safetensors")));
    for (case, bytes) in conformance::damaged_copies(&models, 160).enumerate() {
        desk.write("model", bytes);
        let output = desk.command("apply model few.csv -o out -q").output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "case {case}: {output:?}");
    }
}

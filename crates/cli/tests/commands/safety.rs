//! Earlier results, inputs and the user's text come to no harm.

use crate::{Desk, blobs};

#[test]
fn a_bad_input_or_a_kill_leaves_earlier_results_whole() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    let before = desk.files("out");
    desk.write("bad.csv", blobs(20) + "r,1,two,3,ant,x\n");
    assert!(
        desk.error("map bad.csv -o out").contains("bad.csv, line 22: column \"b\" holds \"two\"")
    );

    let mut endless = desk
        .command("map t.csv -o out --steps 2000000000")
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    std::io::Read::read_exact(endless.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    endless.kill().unwrap();
    assert!(!endless.wait().unwrap().success() && desk.files("out") == before);
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_midway_leaves_earlier_results_whole() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    let before = desk.files("out");
    // The tables fit under this limit, and the pictures and the report do not.
    let full = desk.shell("trap '' XFSZ; ulimit -f 64; gasmap map t.csv -o out --seed 1");
    assert!(String::from_utf8(full.stderr).unwrap().contains("cannot be written"));
    assert!(full.status.code() == Some(1) && desk.files("out") == before);
}

#[cfg(target_os = "linux")]
#[test]
fn work_that_would_not_fit_in_memory_is_refused_at_once() {
    let desk = Desk::new();
    desk.write("long.idx", [&[0, 0, 8, 1, 0, 64, 0, 0][..], &vec![1; 1 << 22]].concat());
    let capped = desk.shell("ulimit -v 1000000; gasmap map long.idx -o out --threads 2");
    let message = String::from_utf8(capped.stderr).unwrap();
    assert!(
        capped.status.code() == Some(1)
            && message.contains("more memory")
            && message.contains("apply"),
        "{message}"
    );
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = Desk::new();
    desk.write("out/rows.csv", blobs(20));
    desk.write("pics/a.png", "");
    let lines = [
        "map out/rows.csv -o out",
        "map t.csv -o new/../out --labels out/rows.csv",
        "score t.csv out/rows.csv --per-row ./t.csv",
        "map pics -o pics/out",
        "map t.csv -o t.csv",
    ];
    insta::assert_snapshot!(lines.map(|line| desk.error(line)).concat());
    assert_eq!(
        (desk.read("out/rows.csv"), desk.read("t.csv")),
        (blobs(20).into(), blobs(150).into())
    );
}

#[test]
fn only_an_earlier_runs_own_files_are_removed() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    desk.write("out/mosaic.png", "the user's");
    desk.ok("cluster t.csv -o out");
    assert!(!desk.path("out/map.png").exists() && desk.read("out/mosaic.png") == b"the user's");
}

#[test]
fn formulas_stay_text_and_still_join() {
    let desk = Desk::new();
    let table = blobs(30)
        .replace("r1,", "=1+1,")
        .replace("r2,", "-5,")
        .replace("bee", "@<bee>&")
        .replace("note\n", "X\n");
    desk.write("t.csv", table);
    desk.ok("map t.csv -o out");
    let rows = desk.table("out/rows.csv");
    assert_eq!(
        [&rows[1]["id"], &rows[2]["id"], &rows[1]["label"], &rows[1]["input_X"]],
        ["'=1+1", "-5", "'@<bee>&", "note 1"]
    );
    assert!(
        String::from_utf8(desk.read("out/gas.graphml")).unwrap().contains("@&#60;bee&#62;&#38;")
    );

    let text = String::from_utf8(desk.read("out/rows.csv")).unwrap();
    let mut lines: Vec<&str> = text.lines().collect();
    lines[1..].reverse();
    desk.write("reversed.csv", lines.join("\n"));
    let scores: serde_json::Value =
        serde_json::from_str(&desk.ok("score t.csv reversed.csv --json -q")).unwrap();
    assert_eq!(scores[0]["continuity"], desk.json("out/summary.json")["scores"]["continuity"]);
}

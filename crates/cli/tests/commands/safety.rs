//! Earlier results, inputs and the user's text come to no harm.

use crate::{Desk, blobs};

#[test]
fn a_bad_input_or_a_kill_leaves_earlier_results_whole() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    let before = desk.files("out");
    desk.write("bad.csv", blobs(20) + "r,1,1e200,3,ant,x\n");
    assert!(
        desk.error("map bad.csv -o out")
            .contains("bad.csv, line 22: column \"b\" (id \"r\") holds 1e200")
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
fn a_disk_that_fills_leaves_earlier_results_whole_or_the_new_fit() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    desk.ok("map t.csv -o tables --seed 1 --layout grid --kind plain --tables-only");
    let before = desk.files("out");
    let fill_at = |blocks: u32| {
        let full = desk.shell(&format!(
            "trap '' XFSZ; ulimit -f {blocks}; gasmap map t.csv -o out --seed 1 --layout grid --kind plain"
        ));
        assert!(String::from_utf8(full.stderr).unwrap().contains("cannot be written"));
        assert_eq!(full.status.code(), Some(1));
        desk.files("out")
    };
    assert!(fill_at(16) == before);
    // The tables fit under this limit, and the pictures and the report do not.
    let mut left = fill_at(64);
    assert!(left.remove("UNFINISHED.txt").is_some() && left == desk.files("tables"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_while_writing_ends_the_run_and_leaves_a_mark() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    // Laying out so many rows takes seconds, and comes after the tables.
    desk.write("long.csv", blobs(40_000));
    let mut run = desk.command("cluster long.csv -o out -q --units 20").spawn().unwrap();
    while !desk.path("out/UNFINISHED.txt").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    desk.shell(&format!("kill -INT {}", run.id()));
    assert_eq!(run.wait().unwrap().signal(), Some(2));
    assert_eq!(
        desk.names("out"),
        "UNFINISHED.txt clusters.csv codes.npz confusions.csv gas.graphml levels.csv markers.csv model.safetensors rows.csv summary.json"
    );
    assert_eq!(desk.json("out/summary.json")["counts"]["rows"], 40_000);
}

#[cfg(unix)]
#[test]
fn a_link_among_the_outputs_becomes_a_file_like_the_others() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::new();
    desk.write("out/elsewhere", "kept");
    for name in ["out/rows.csv", "out/each.csv"] {
        symlink("elsewhere", desk.path(name)).unwrap();
    }
    desk.ok("map t.csv -o out --tables-only");
    desk.ok("score t.csv out/rows.csv --per-row out/each.csv");
    let mode =
        |name: &str| desk.path("out").join(name).symlink_metadata().unwrap().permissions().mode();
    assert_eq!(["rows.csv", "each.csv"].map(mode), [mode("summary.json"); 2]);
    assert_eq!(desk.read("out/elsewhere"), b"kept");
}

#[test]
fn no_file_tells_where_the_inputs_were() {
    let desk = Desk::new();
    desk.write("secret/t.csv", blobs(30));
    desk.write("secret/labels.csv", "id,label\nr1,a\nr2,b\n");
    desk.write("secret/pins.csv", "id,x,y\nr1,0,0\n");
    let within = desk.path("secret");
    let run = |line: &str| {
        let words = line.split(' ').map(|word| word.replace('~', within.to_str().unwrap()));
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gasmap"));
        assert!(command.args(words).output().unwrap().status.success());
    };
    run("map ~/t.csv --labels=~/labels.csv --pin ~/pins.csv -o ~/map");
    run("cluster ~/t.csv --resume ~/map/ --output=~/more");
    let texts = ["secret/map", "secret/more"].map(|folder| {
        String::from_utf8_lossy(&Vec::from_iter(desk.files(folder).into_values().flatten()))
            .into_owned()
    });
    assert!(texts.iter().all(|text| !text.contains("secret")));
    assert!(texts[0].contains("gasmap map t.csv --labels=labels.csv --pin pins.csv -o DIR"));
    assert!(texts[0].contains("labels.csv has no label") && texts[1].contains("--resume map -o"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_input_that_would_not_fit_in_memory_is_refused() {
    let desk = Desk::new();
    let header =
        format!("{:<117}\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (9000000, 64), }");
    desk.write("head.npy", [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes()].concat());
    desk.write("head.csv", blobs(300));
    // A PNG's first bytes say that it has 10,000 by 10,000 pixels.
    desk.write("pics/large.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x27\x10\0\0\x27\x10\x08\x02\0\0\0\x35\x2c\xf5\x70\0\0\0\x10IDAT");
    let endless = [
        "truncate -s 5G head.npy; gasmap map head.npy",
        "truncate -s 5G head.csv; gasmap map head.csv",
        "yes 1.5,2,a,b,c,d,e,f | gasmap map -",
        "yes 1.5, | tr -d '\\n' | gasmap map -",
        "(head -300 head.csv; echo '\"'; yes) | gasmap map -",
        "gasmap map t.csv --labels /dev/zero",
        "gasmap map pics",
        "gasmap map t.csv --mask pics/large.png",
        "gasmap apply head.npy t.csv",
    ];
    for line in endless {
        let capped = desk.shell(&format!("ulimit -v 400000; {line} -o out --threads 2"));
        let message = String::from_utf8(capped.stderr).unwrap();
        assert!(
            capped.status.code() == Some(1) && message.contains("does not fit in memory"),
            "{line}: {message}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn work_that_would_not_fit_in_memory_is_refused_at_once() {
    let desk = Desk::new();
    desk.write("long.idx", [&[0, 0, 8, 1, 0, 64, 0, 0][..], &vec![1; 1 << 22]].concat());
    let capped =
        desk.shell("ulimit -v 1000000; gasmap map long.idx -o out --threads 2 --layout grid");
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
        .replace("r3,", "x;=1+1,")
        .replace("bee", "@<bee>&")
        .replace("note\n", "X\n");
    desk.write("t.csv", table);
    desk.ok("map t.csv -o out");
    let rows = desk.table("out/rows.csv");
    assert_eq!(
        [&rows[1]["id"], &rows[2]["id"], &rows[1]["label"], &rows[1]["input_X"]],
        ["'=1+1", "-5", "'@<bee>&", "note 1"]
    );
    assert_eq!(rows[3]["id"], "x;'=1+1");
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

#[test]
fn files_of_others_are_refused_before_any_work_and_named() {
    let desk = Desk::new();
    desk.write("listing/summary.json", r#"{"version": "2", "files": ["rows.csv", "poster.png"]}"#);
    desk.write("marked/UNFINISHED.txt", "my notes");
    for name in
        ["listing/poster.png", "own/model.safetensors", "own/clusters.csv", "own/report.html"]
    {
        desk.write(name, "the user's");
    }
    desk.ok("cluster t.csv -o edited --tables-only");
    desk.write("edited/levels.csv", "level,cluster,name\n1,0,an evening's work\n");
    let refuse = |folder: &str| {
        let before = desk.files(folder);
        // The input is not even opened.
        let error = desk.error(&format!("map absent.csv -o {folder}"));
        assert!(desk.files(folder) == before);
        error
    };
    insta::assert_snapshot!(["listing", "marked", "own", "edited"].map(refuse).concat());
    desk.ok("apply edited t.csv -o own --tables-only");
    assert_eq!(desk.read("own/model.safetensors"), b"the user's");
}

#[test]
fn a_folder_from_before_the_checksums_is_still_gasmaps() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out");
    let mut summary = desk.json("out/summary.json");
    summary.as_object_mut().unwrap().remove("checksums").unwrap();
    desk.write("out/summary.json", summary.to_string());
    let printed = desk.ok("cluster t.csv -o out");
    assert!(
        printed.contains("Removed what only the earlier run wrote: map.png, map.svg\n"),
        "{printed}"
    );
}

#[test]
fn a_second_run_into_a_folder_is_refused_until_the_first_has_ended() {
    let desk = Desk::new();
    let mut endless = desk.command("map t.csv -o out --steps 2000000000");
    let mut endless = endless.stderr(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(endless.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    let second = desk.command("map t.csv -o out").output().unwrap();
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("out: another run is writing"));
    desk.ok("map t.csv -o out --tables-only");
}

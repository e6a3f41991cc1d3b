//! Inputs that are fitted on a sample, and then answered in parts.

use numeric::Rng;

use crate::{Desk, OF_FITS, numbers};

const ROWS: usize = 9000;
const RARE: std::ops::Range<usize> = 5000..5015;

/// Three blobs one after another, and a few rows that a sample of a tenth would all but miss.
fn desk() -> Desk {
    let (desk, mut rng) = (Desk::new(), Rng::new(1));
    let line = |row: usize| {
        let kind = if RARE.contains(&row) { 3 } else { row / 3000 };
        let value = |axis| format!("{:.3}", rng.normal() + 14.0 * f64::from(axis == kind));
        format!("{},{kind}\n", Vec::from_iter((0..5).map(value)).join(","))
    };
    desk.write(
        "long.csv",
        "a,b,c,d,e,label\n".to_owned() + &(0..ROWS).map(line).collect::<String>(),
    );
    desk
}

#[test]
fn a_sample_keeps_a_rare_group_and_the_files_count_all_rows() {
    let desk = desk();
    let said = desk.ok("map long.csv -o out --sample 900 --units 20");
    assert!(
        said.contains("drawn from 9,000 rows") && said.contains("3000, 3000, 2985, 15"),
        "{said}"
    );
    let rows = desk.table("out/rows.csv");
    assert_eq!(numbers(&rows, "id"), Vec::from_iter(0..ROWS));
    assert!(!rows[0].contains_key("novel") && !rows[0].contains_key(OF_FITS[0]));
    for cluster in desk.table("out/clusters.csv") {
        let own = Vec::from_iter(rows.iter().filter(|row| row["cluster"] == cluster["cluster"]));
        assert_eq!(own.len().to_string(), cluster["size"]);
        assert!(own.iter().all(|row| row["label"] == cluster["label"]));
        assert!(own.iter().all(|row| row["cluster_name"] == cluster["name"]));
        let typical =
            cluster["typical_rows"].split("; ").map(|id| &rows[id.parse::<usize>().unwrap()]);
        assert!(typical.into_iter().all(|row| row["cluster"] == cluster["cluster"]));
    }
    let page = String::from_utf8(desk.read("out/report.html")).unwrap();
    assert!(page.contains(r#""size":2985"#));
    let counts = &desk.json("out/summary.json")["counts"];
    assert!(
        counts["rows"] == ROWS && (900..=1000).contains(&counts["sampled_rows"].as_u64().unwrap())
    );

    desk.ok("apply out long.csv -o applied --tables-only");
    for (row, applied) in rows.iter().zip(desk.table("applied/rows.csv")) {
        assert!(["cluster", "unit", "x", "y"].iter().all(|&own| row[own] == applied[own]));
    }
    desk.ok("map long.csv -o again --sample 900 --units 20 --threads 1");
    assert_eq!(desk.read("out/model.safetensors"), desk.read("again/model.safetensors"));
}

#[test]
fn names_are_checked_against_the_sizes_among_all_rows() {
    let (desk, line) = (desk(), "cluster long.csv --sample 900 --tables-only --names names.csv -o");
    desk.ok("cluster long.csv --sample 900 --tables-only -o out");
    let third = desk.table("out/rows.csv").swap_remove(3000).remove("cluster").unwrap();
    desk.write("names.csv", format!("cluster,size,name\n{third},2985,Third\n"));
    desk.ok(&format!("{line} out"));
    assert_eq!(desk.table("out/rows.csv")[3000]["cluster_name"], "Third");
    desk.write("names.csv", format!("cluster,size,name\n{third},300,Other\n"));
    let error = desk.error(&format!("{line} out"));
    assert!(error.contains("has 2985 rows, but was named when it had 300"), "{error}");
    assert_eq!(desk.table("out/rows.csv")[3000]["cluster_name"], "Third");
}

#[test]
fn a_row_that_is_left_out_is_named_though_it_was_not_drawn() {
    let desk = desk();
    desk.write("long.csv", [&desk.read("long.csv")[..], b",,,,1.5,0\n"].concat());
    let said = desk.run("cluster long.csv -o out --sample 900 --tables-only -q", 0).concat();
    assert_eq!(
        said.matches(r#"1 row with most values missing, by id: "9000""#).count(),
        1,
        "{said}"
    );
}

#[test]
fn the_drawn_rows_keep_the_ids_and_texts_of_another_file() {
    let desk = desk();
    let line =
        |row: usize| format!("r{row},about the {} here\n", ["apples", "boats", "cats"][row / 3000]);
    desk.write("more.csv", "id,text\n".to_owned() + &(0..ROWS).map(line).collect::<String>());
    desk.ok("cluster long.csv -o out --sample 900 --clusters 4 --metadata more.csv --tables-only");
    let rows = desk.table("out/rows.csv");
    for cluster in &desk.table("out/clusters.csv")[..3] {
        let row = &rows
            [cluster["typical_rows"][1..].split(';').next().unwrap().parse::<usize>().unwrap()];
        assert!(
            row["cluster"] == cluster["cluster"] && cluster["name"].contains(&row["text"]),
            "{row:?} {cluster:?}"
        );
    }
}

#[test]
fn what_a_sample_cannot_give_is_refused() {
    let desk = desk();
    desk.write("t.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 1\n1 1 1\n");
    let lines = ["map long.csv --layout grid", "cluster t.mtx", "cluster -", "cluster none.csv"];
    let errors = lines.map(|line| desk.error(&format!("{line} -o out --sample 900")));
    insta::assert_snapshot!(errors.concat());
}

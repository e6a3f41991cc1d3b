//! Free layouts in two and three dimensions, maps from earlier ones, and other tools' layouts.

use numeric::Rng;

use crate::{Desk, Row, places};

/// Groups at equal distances, which any arrangement would suit.
fn week(groups: usize, seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let line = |row: usize| {
        let value =
            |column| format!("{:.3}", rng.normal() + f64::from(row % groups == column) * 12.0);
        format!("{},g{}\n", Vec::from_iter((0..8).map(value)).join(","), row % groups)
    };
    "a,b,c,d,e,f,g,h,label\n".to_owned() + &(0..80 * groups).map(line).collect::<String>()
}

/// Of the first six groups.
fn centers(rows: &[Row]) -> Vec<[f64; 2]> {
    let center = |group| {
        let own = rows.iter().filter(move |row| row["label"] == format!("g{group}"));
        ["x", "y"].map(|axis| {
            own.clone().map(|row| row[axis].parse::<f64>().unwrap()).sum::<f64>() / 80.0
        })
    };
    (0..6).map(center).collect()
}

#[test]
fn a_map_from_an_earlier_one_keeps_its_groups_in_place_and_gathers_a_new_one() {
    let desk = Desk::new();
    desk.write("before.csv", week(6, 1));
    desk.write("after.csv", week(7, 2));
    for layout in ["--layout free", "--grid 26x26"] {
        desk.ok(&format!("map before.csv -o old {layout} --scale standard --tables-only"));
        let old = centers(&desk.table("old/rows.csv"));
        let gap = |a: &[f64; 2], b: &[f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
        let stayed = |flags: &str| {
            desk.ok(&format!("map after.csv -o new {layout} --seed 5 {flags}"));
            let new = centers(&desk.table("new/rows.csv"));
            (0..6)
                .filter(|&own| {
                    old.iter().all(|other| gap(&new[own], other) >= gap(&new[own], &old[own]))
                })
                .count()
        };
        assert!(stayed("--scale standard --tables-only") < 4, "{layout}");
        assert_eq!(stayed("--from old"), 6, "{layout}");
        let summary = desk.json("new/summary.json");
        assert!(
            summary["scores"]["hit"].as_f64().unwrap() > 0.85
                && summary["settings"]["scale"] == "standard",
            "{summary}"
        );
    }
}

#[test]
fn a_free_layout_has_three_dimensions_if_asked_and_keeps_them() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out --layout free --dimensions 3");
    desk.ok("apply out t.csv -o applied");
    desk.ok("map t.csv -o next --layout free --from out --tables-only");
    let [rows, applied, next] =
        ["out", "applied", "next"].map(|folder| desk.table(&format!("{folder}/rows.csv")));
    assert!(
        places(&rows).len() == 150
            && places(&rows) == places(&applied)
            && next[0].contains_key("z")
    );
    let depths = std::collections::BTreeSet::from_iter(rows.iter().map(|row| &row["z"]));
    assert!(
        depths.len() == 150
            && desk.json("out/summary.json")["scores"]["q_nx"].as_f64().unwrap() > 0.75
    );
}

#[test]
fn a_start_that_cannot_serve_is_refused_with_its_cause() {
    let desk = Desk::new();
    desk.ok("cluster t.csv -o clusters --tables-only");
    desk.ok("map t.csv -o swapped --method elmvis --tables-only");
    desk.ok("map t.csv -o solid --layout free --dimensions 3 --tables-only");
    desk.write("narrow.csv", "a,b\n1,2\n3,5\n");
    let refused = [
        "t.csv --from clusters",
        "t.csv --from swapped",
        "t.csv --from solid --layout grid",
        "t.csv --from solid --layout free --metric cosine",
        "t.csv --from solid --method elmvis",
        "narrow.csv --from solid --layout free",
    ];
    let misused = desk.run("map t.csv -o out --dimensions 3 --layout hex", 2)[1]
        .lines()
        .next()
        .unwrap()
        .to_owned();
    insta::assert_snapshot!(
        refused.map(|words| desk.error(&format!("map {words} -o out"))).concat() + &misused
    );
}

#[test]
fn a_config_scores_another_tools_layout_as_score_does_and_runs_k_means() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out --layout free --tables-only");
    let line = |row: &Row| format!("{},{},{}\n", row["id"], row["x"], row["y"]);
    desk.write(
        "other.csv",
        "id,x,y\n".to_owned()
            + &desk.table("out/rows.csv").iter().rev().map(line).collect::<String>(),
    );
    let config = "title = 'T'\ndata.t.source = 't.csv'\nlayout.other = { input = 't', file = 'other.csv' }\n\
        kmeans.k = { input = 't', clusters = 3 }\n\
        table.s = { of = ['other', 'k'], measures = ['continuity', 'triplets', 'distance_correlation', 'ami'] }";
    desk.write("e.toml", config);
    desk.ok("run e.toml");
    let (table, scored) = (
        desk.table("results/e/s.csv"),
        desk.ok("score t.csv other.csv --measures triplets,distance_correlation --json -q"),
    );
    let scored: serde_json::Value = serde_json::from_str(&scored).unwrap();
    for measure in ["continuity", "triplets", "distance_correlation"] {
        assert!(
            (table[0][measure].parse::<f64>().unwrap() - scored[0][measure].as_f64().unwrap())
                .abs()
                < 1e-5
        );
    }
    assert_eq!([&table[0]["ami"][..], &table[1]["ami"]], ["", "1"]);

    desk.write("short.csv", "x,y\n1,2\n");
    let refused =
        ["layout.other.file=short.csv", "layout.other.file=none.csv", "kmeans.k.clusters=151"];
    let refused = refused.map(|change| desk.error(&format!("run e.toml -o bad --set {change}")));
    insta::assert_snapshot!(
        refused
            .concat()
            .replace("The system cannot find the file specified.", "No such file or directory")
    );
}

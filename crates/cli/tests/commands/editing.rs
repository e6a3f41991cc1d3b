//! `gasmap edit`.

use std::collections::BTreeMap;

use crate::tickets::{desk, edits, ids, tickets, usual};
use crate::{Desk, package, places};

/// Every level is nested in the one before, and its table counts the rows as rows.csv has them.
fn assert_consistent(desk: &Desk, folder: &str) {
    let (rows, mut sizes) = (desk.table(&format!("{folder}/rows.csv")), BTreeMap::new());
    for row in rows.iter().filter(|row| !row["cluster"].is_empty()) {
        let mut parent = "";
        for (level, own) in
            (1..).map_while(|level| Some((level, row.get(&format!("cluster_{level}"))?)))
        {
            *sizes.entry([level.to_string(), own.clone(), parent.to_owned()]).or_insert(0) += 1;
            parent = own;
        }
    }
    let lines = desk.table(&format!("{folder}/levels.csv"));
    let line = |own: &crate::Row| {
        (["level", "cluster", "parent"].map(|name| own[name].clone()), own["size"].parse().unwrap())
    };
    assert_eq!(sizes, lines.iter().map(line).collect());
    let shares = desk
        .table(&format!("{folder}/clusters.csv"))
        .into_iter()
        .map(|own| own["share"].parse::<f64>().unwrap());
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-5);
}

#[test]
fn any_edits_leave_nested_levels_with_true_sizes() {
    let desk = desk();
    let table = String::from_utf8(desk.read("m1.csv")).unwrap();
    // Copies make one known row stand for several.
    let copies = table.lines().skip(1).take(60).map(|line| format!("copy-{line}\n"));
    desk.write("m1.csv", table.clone() + &copies.collect::<String>());
    desk.ok("map m1.csv -o 0 --layout grid --tables-only");
    let mut rng = numeric::Rng::new(1);
    for round in 1..=6 {
        let lines = desk.table(&format!("{}/clusters.csv", round - 1));
        let [a, b, c] = rng
            .sample(lines.len(), 3)
            .try_into()
            .map(|own: [usize; 3]| own.map(|at| &lines[at]["cluster"]))
            .unwrap();
        let mut text = format!("merge,{a},,Both {round}\nmerge,{b},,Both {round}\n");
        for turn in 0..12 {
            let row = rng.below(if turn % 2 == 0 { 60 } else { 900 });
            text += &[
                format!("move,{c},t1-{row},\n"),
                format!("junk,,t1-{row},\n"),
                format!("move,,t1-{row},New {round}\n"),
            ][turn % 3];
        }
        text += [format!("split,{b},,"), format!("junk,{c},,"), String::new()][round % 3].as_str();
        desk.write("e.csv", edits(&text));
        desk.ok(&format!("edit {} m1.csv --edits e.csv -o {round} --tables-only", round - 1));
        assert_consistent(&desk, &round.to_string());
    }
    assert_eq!(places(&desk.table("6/rows.csv")), places(&desk.table("0/rows.csv")));
    desk.ok("map m1.csv --from 6 -o again --seed 3");
    assert_consistent(&desk, "again");
}

#[test]
fn a_moved_row_draws_new_rows_like_it_along_and_no_others() {
    let desk = desk();
    let first = desk.table("first/rows.csv");
    let moved = Vec::from_iter(ids(&first, "truth", &["refund"]).into_iter().take(3));
    let target = usual(&first, "invoice", "cluster");
    let lines = format!("move,{target},{},\nmove,,{},Odd\njunk,,{},", moved[0], moved[1], moved[2]);
    desk.write("e.csv", edits(&lines));
    desk.ok("edit first m1.csv --edits e.csv -o edited --tables-only");
    let edited = desk.table("edited/rows.csv");
    let changed = edited.iter().zip(&first).filter(|(a, b)| a["cluster"] != b["cluster"]);
    assert_eq!(
        std::collections::BTreeSet::from_iter(changed.map(|own| &*own.0["id"])),
        moved.iter().copied().collect()
    );

    // Each new row is an old one with one value a little larger.
    let table = String::from_utf8(desk.read("m1.csv")).unwrap();
    desk.write("near.csv", table.replace("]\"", "9]\""));
    desk.ok("apply edited near.csv -o near --tables-only");
    desk.ok("map near.csv --from edited -o refit --tables-only");
    for folder in ["near", "refit"] {
        let rows = desk.table(&format!("{folder}/rows.csv"));
        let cell = |id: &str, column: &str| {
            rows.iter().find(|row| row["id"] == id).unwrap()[column].clone()
        };
        assert_eq!(
            [cell(moved[0], "cluster"), cell(moved[1], "cluster_name"), cell(moved[2], "junk")],
            [target, "Odd", "1"]
        );
        assert_eq!(
            ids(&rows, "cluster", &[usual(&first, "refund", "cluster")]).len(),
            170 - 3,
            "{folder}"
        );
    }
}

#[test]
fn a_wrong_line_is_an_error_that_names_it() {
    let desk = desk();
    let cases = [
        ("fuse,1,,A", "line 2: \"fuse\" is no action"),
        ("rename,1,,A\nrename,88,,B", "line 3: the model has no cluster 88"),
        ("rename,one,,A", "line 2: \"one\" is not the number of a cluster"),
        ("rename,1,,", "line 2: rename needs a cluster and a name"),
        (
            "merge,1,,Refund\nmerge,2,,Refunds",
            "line 2: no other line or cluster has the name \"Refund\"",
        ),
        ("move,1,nobody,", "line 2: m1.csv has no row with the id \"nobody\""),
        ("move,88,t1-3,", "line 2: the model has no cluster 88"),
        ("move,1,t1-3,A", "line 2: move needs an id, and a cluster or a name but not both"),
        ("junk,1,t1-3,", "line 2: junk needs either a cluster or an id"),
        ("split,0,,\nrename,0,,A", "line 3: cluster 0 was split on an earlier line"),
        ("junk,1,,\nmove,1,t1-3,", "line 3: cluster 1 was marked as junk on an earlier line"),
        ("adopt,0,,A", "line 2: m1.csv has no novel group 0"),
        (
            &(0..8).map(|own| format!("junk,{own},,\n")).collect::<String>(),
            "line 9: nothing but junk is left",
        ),
    ];
    for (lines, expected) in cases {
        desk.write("e.csv", edits(lines));
        let said = desk.error("edit first m1.csv --edits e.csv -o wrong");
        assert!(
            said.contains("e.csv") && said.contains(expected) && !desk.path("wrong").exists(),
            "{said}"
        );
    }
    desk.write("e.csv", edits("rename,1,,A"));
    assert!(
        desk.error("edit first m1.csv --edits e.csv -o first").contains("this file is an input")
    );
}

#[test]
fn edits_as_spreadsheets_and_pandas_save_them_do_the_same() {
    let desk = Desk::new();
    desk.write("m1.csv", tickets(1, [60, 50, 40, 30, 0, 0, 0, 0, 0, 0]).replace("t1-", ""));
    desk.ok("cluster m1.csv -o first --tables-only");
    let forms = [
        "action,cluster,id,name\nmerge,0,,=Both\nmerge,1,,=Both\nmove,2,10,\nmove,,10,007\njunk,,20,\n",
        "\u{feff}Action;Cluster;ID;Name\r\nMerge;0;;'=Both\r\n;;;\r\n MERGE ;1;;'=Both\r\nmove;;10;007\r\njunk;;20;\r\n",
        ",name,action,cluster,id,why\n0,=Both,merge,0.0,,same\n1,=Both,merge,1.0,,\n2,007,move,,10.0,\n3,,junk,,20.0,\n",
    ];
    let tables = forms.map(|form| {
        desk.write("e.csv", form);
        desk.ok("edit first m1.csv --edits e.csv -o out --tables-only");
        desk.table("out/rows.csv")
    });
    assert!(tables[0] == tables[1] && tables[0] == tables[2]);
    assert_eq!([&tables[0][10]["cluster_name"], &tables[0][20]["junk"]], ["007", "1"]);
}

#[test]
fn models_of_every_release_can_be_edited_or_say_why_not() {
    let desk = Desk::new();
    let edit = |model: &str, lines: &str| {
        for (name, own) in [
            ("model.safetensors", format!("{model}.safetensors")),
            ("new.csv", format!("{}/new.csv", &model[..9])),
        ] {
            desk.write(name, std::fs::read(package().join("tests").join(own)).unwrap());
        }
        desk.write("e.csv", edits(lines));
        "edit model.safetensors new.csv --edits e.csv -o out --missing mean"
    };
    let both = "merge,0,,Both\nmerge,1,,Both";
    for model in
        ["version-2/clusters", "version-2/free-map", "version-2/named", "version-3/free-map"]
    {
        desk.ok(edit(model, both));
        desk.ok("apply model.safetensors new.csv -o before --missing mean --tables-only");
        desk.ok("apply out new.csv -o after --missing mean --tables-only");
        let [before, after] = ["before", "after"].map(|own| desk.table(&format!("{own}/rows.csv")));
        assert_eq!(ids(&after, "cluster", &["0"]), ids(&before, "cluster", &["0", "1"]), "{model}");
    }
    desk.ok(edit("version-1/free-map", "rename,0,,First"));
    assert_eq!(gasmap::Model::load(desk.path("out")).unwrap().name(1, 0), Some("First"));
    assert!(
        desk.error(edit("version-1/clusters", both)).contains("of format 1, which keeps no rows")
    );
    assert!(desk.error(edit("version-1/elmvis", both)).contains("has no clusters to edit"));
}

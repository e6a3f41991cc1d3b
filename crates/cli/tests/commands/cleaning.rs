//! The columns of rows.csv that help to clean a data set.

use std::collections::BTreeSet;

use numeric::Rng;

use crate::tickets::{desk, ids, tickets};
use crate::{Desk, numbers};

#[test]
fn texts_that_differ_only_in_their_form_are_duplicates() {
    let (desk, table) = (Desk::new(), tickets(1, [60, 50, 40, 0, 0, 0, 0, 0, 0, 0]));
    let lines = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.splitn(5, ','))));
    // Their vectors are another month's, and so nowhere near.
    let others = tickets(2, [3, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let vectors = others.lines().skip(1).map(|line| line.splitn(5, ',').last().unwrap());
    let texts = [
        lines[1][2].to_uppercase(),
        lines[1][2].replace(' ', "  ") + "?!",
        format!("{} 2", lines[2][2]),
    ];
    let added = (0..)
        .zip(texts)
        .zip(vectors)
        .map(|((row, text), vector)| format!("x{row},2024-01-01,{text},refund,{vector}\n"));
    let copy = format!("x9,2024-01-01,Other words for that one,refund,{}\n", lines[3][4]);
    desk.write("d.csv", table.clone() + &added.collect::<String>() + &copy);
    desk.ok("cluster d.csv -o out --tables-only");
    let rows = desk.table("out/rows.csv");
    assert_eq!(ids(&rows, "duplicate_group", &["0"]), ["t1-0", "x0", "x1"].into());
    assert_eq!(ids(&rows, "duplicate_group", &["1"]), ["t1-2", "x9"].into());
    assert_eq!(ids(&rows, "duplicate_group", &[""]).len(), rows.len() - 5);
    assert_eq!(ids(&rows, "sample_rank", &["151", "152", "153"]), ["x0", "x1", "x9"].into());
}

#[test]
fn the_first_rows_to_label_cover_every_topic() {
    let rows = desk().table("first/rows.csv");
    let mut ranks = numbers(&rows, "sample_rank");
    let topics = rows.iter().zip(&ranks).filter(|own| *own.1 < 10).map(|own| &own.0["truth"]);
    assert_eq!(BTreeSet::from_iter(topics).len(), 9);
    ranks.sort_unstable();
    assert_eq!(ranks, Vec::from_iter(0..rows.len()));
}

#[test]
fn changed_labels_are_doubted_and_change_no_cluster_or_place() {
    let desk = desk();
    let first = desk.table("first/rows.csv");
    let wrong = BTreeSet::from_iter(ids(&first, "truth", &["refund"]).into_iter().take(12));
    let label = |row: &crate::Row| match &*row["id"] {
        id if wrong.contains(id) => format!("{id},invoice\n"),
        id if id.ends_with("77") => format!("{id},\n"),
        id => format!("{id},{}\n", row["truth"]),
    };
    desk.write(
        "labels.csv",
        "id,label\n".to_owned() + &first.iter().map(label).collect::<String>(),
    );
    desk.ok("map m1.csv -o out --clusters 8 --labels labels.csv --tables-only");
    let rows = desk.table("out/rows.csv");
    for (row, unlabelled) in rows.iter().zip(&first) {
        assert!(
            ["cluster", "x", "y", "sample_rank"].iter().all(|&own| row[own] == unlabelled[own])
        );
        assert_eq!(row["label_doubt"].is_empty(), row["label"].is_empty());
        if !row["label"].is_empty() && !["stolen", "lost"].contains(&&*row["truth"]) {
            assert_eq!(row["suggested_label"], row["truth"]);
        }
    }
    let mut doubted = rows.iter().filter(|row| !row["label"].is_empty()).collect::<Vec<_>>();
    doubted.retain(|row| !["stolen", "lost"].contains(&&*row["truth"]));
    doubted
        .sort_by_key(|row| std::cmp::Reverse(row["label_doubt"].parse::<f64>().unwrap().to_bits()));
    assert_eq!(BTreeSet::from_iter(doubted[..12].iter().map(|row| &*row["id"])), wrong);
    let pair = &desk.table("out/confusions.csv")[0];
    assert_eq!(
        ["label", "other_label", "to_other", "from_other"].map(|own| &pair[own]),
        ["invoice", "refund", "12", "0"]
    );
}

#[test]
fn labels_are_said_to_be_in_doubt_only_if_some_are() {
    let (desk, mut rng) = (Desk::new(), Rng::new(1));
    let mut line = |row: usize| {
        let (label, x, y) = (["left", "right"][row % 2], rng.normal(), rng.normal());
        format!("{label},{:.3},{y:.3}\n", x + (row % 2) as f64)
    };
    let overlapping = String::from_iter((0..400).map(&mut line));
    desk.write("d.csv", format!("label,x,y\n{overlapping}"));
    let said = desk.ok("cluster d.csv -o out --tables-only");
    assert!(!desk.table("out/confusions.csv").is_empty());
    assert!(!said.contains("in doubt"), "{said}");

    let apart = (0..400).map(|row| {
        let label = ["left", "right"][(row + usize::from(row < 3)) % 2];
        format!("{label},{:.3},{:.3}\n", rng.normal() + 12.0 * (row % 2) as f64, rng.normal())
    });
    desk.write("d.csv", format!("label,x,y\n{}", String::from_iter(apart)));
    let said = desk.ok("cluster d.csv -o out --tables-only");
    assert!(
        said.contains(r#"3 labels in doubt; most often confused are "right" and "left""#),
        "{said}"
    );
}

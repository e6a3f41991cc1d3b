//! Generated support tickets, with vectors in place of a pretrained model's.

use std::collections::BTreeSet;

use numeric::Rng;

use crate::{Desk, Row};

/// The last two stand close together, and so make one cluster with two parts.
pub(crate) const TOPICS: [&str; 10] = [
    "refund",
    "chargeback",
    "password",
    "delivery",
    "invoice",
    "lottery",
    "voucher",
    "crypto",
    "stolen card",
    "lost card",
];
const WIDTH: usize = 24;

/// So many tickets of each topic in a month of 2024. The column `truth` has the topic's first word.
pub(crate) fn tickets(month: usize, sizes: [usize; 10]) -> String {
    let (mut rng, mut lines) = (Rng::new(month as u64), Vec::new());
    for (topic, &size) in sizes.iter().enumerate() {
        for _ in 0..size {
            let center = |axis| {
                14.0 * f64::from(axis == topic.min(8)) + 6.0 * f64::from(axis == 12 && topic == 9)
            };
            let vector = Vec::from_iter(
                (0..WIDTH).map(|axis| format!("{:.3}", center(axis) + rng.normal())),
            );
            let (day, order, words) = (1 + rng.below(28), rng.below(1_000_000), TOPICS[topic]);
            let truth = words.split(' ').next().unwrap();
            lines.push(format!(
                "2024-{month:02}-{day:02},About the {words} for my order {order},{truth},\"[{}]\"",
                vector.join(",")
            ));
        }
    }
    rng.shuffle(&mut lines);
    let lines = lines.iter().enumerate().map(|(row, line)| format!("t{month}-{row},{line}\n"));
    "id,created,text,truth,vector\n".to_owned() + &lines.collect::<String>()
}

/// Of tables with one header.
pub(crate) fn joined(tables: &[&str]) -> String {
    let rest = tables[1..].iter().map(|table| table.split_once('\n').unwrap().1);
    tables[0].to_owned() + &rest.collect::<String>()
}

/// With the first month in `m1.csv`, and its map in `first`.
pub(crate) fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("m1.csv", tickets(1, [170, 150, 130, 110, 90, 77, 60, 0, 100, 100]));
    desk.ok("map m1.csv -o first --clusters 8 --tables-only");
    desk
}

/// The cell that most rows of a topic have in a column.
pub(crate) fn usual<'a>(rows: &'a [Row], topic: &str, column: &str) -> &'a str {
    let cells =
        Vec::from_iter(rows.iter().filter(|row| row["truth"] == topic).map(|row| &row[column]));
    cells.iter().max_by_key(|&cell| cells.iter().filter(|&other| other == cell).count()).unwrap()
}

pub(crate) fn ids<'a>(rows: &'a [Row], column: &str, cells: &[&str]) -> BTreeSet<&'a str> {
    rows.iter().filter(|row| cells.contains(&&*row[column])).map(|row| &*row["id"]).collect()
}

pub(crate) fn overlap(one: &BTreeSet<&str>, other: &BTreeSet<&str>) -> f64 {
    one.intersection(other).count() as f64 / one.union(other).count() as f64
}

pub(crate) fn edits(lines: &str) -> String {
    format!("action,cluster,id,name\n{lines}\n")
}

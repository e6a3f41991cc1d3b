//! A support team's work over three months: fit, correct, apply, adopt, and fit again.

use std::collections::BTreeMap;

use crate::tickets::{desk, edits, ids, joined, overlap, tickets, usual};
use crate::{Desk, Row};

fn size_by_name(rows: &[Row]) -> BTreeMap<&str, usize> {
    let mut sizes = BTreeMap::new();
    rows.iter().for_each(|row| *sizes.entry(&*row["cluster_name"]).or_default() += 1);
    sizes
}

/// The clusters that have one fate.
fn fates(desk: &Desk, folder: &str, fate: &str) -> Vec<String> {
    let lines = desk.table(&format!("{folder}/changes.csv"));
    lines.iter().filter(|line| line["change"] == fate).map(|line| line["cluster"].clone()).collect()
}

#[test]
fn corrections_last_through_three_months() {
    let desk = desk();
    let first = desk.table("first/rows.csv");
    let [refund, chargeback, password, lottery, cards] =
        ["refund", "chargeback", "password", "lottery", "stolen"]
            .map(|own| usual(&first, own, "cluster"));
    assert_eq!(cards, usual(&first, "lost", "cluster"));
    let lines = format!(
        "merge,{refund},,Money back\nmerge,{chargeback},,Money back\nrename,{password},,Logins\njunk,{lottery},,\nsplit,{cards},,"
    );
    desk.write("edits.csv", edits(&lines));
    let before = desk.files("first");
    desk.ok("edit first m1.csv --edits edits.csv -o jan");
    assert!(before == desk.files("first"));
    let jan = desk.table("jan/rows.csv");
    assert_eq!(
        ids(&jan, "cluster_name", &["Money back"]),
        ids(&first, "cluster", &[refund, chargeback])
    );
    assert_eq!(ids(&jan, "junk", &["1"]), ids(&first, "cluster", &[lottery]));
    assert_eq!(ids(&jan, "junk", &["1"]), ids(&jan, "cluster", &[""]));
    assert_ne!(usual(&jan, "stolen", "cluster"), usual(&jan, "lost", "cluster"));
    assert!(jan.iter().zip(&first).all(|(a, b)| (&a["x"], &a["y"]) == (&b["x"], &b["y"])));

    // February brings a new topic.
    let february = tickets(2, [170, 150, 130, 110, 90, 77, 60, 80, 100, 100]);
    desk.write("m2.csv", &february);
    desk.ok("apply first m2.csv -o unedited --tables-only");
    desk.ok("apply jan m2.csv -o feb");
    let [unedited, feb] = ["unedited", "feb"].map(|own| desk.table(&format!("{own}/rows.csv")));
    let parts = ids(&unedited, "cluster", &[refund, chargeback]);
    assert!(ids(&feb, "cluster", &[refund]).intersection(&parts).count() * 100 >= 97 * parts.len());
    assert_eq!(usual(&feb, "lottery", "junk"), "1");
    let (sizes, groups) = (size_by_name(&feb), desk.table("feb/novel_groups.csv"));
    let shown = desk.json("feb/summary.json")["level"].to_string();
    for line in
        desk.table("feb/shares.csv").iter().filter(|line| line["level"] == shown).chain(&groups)
    {
        assert_eq!(sizes[&*line["name"]].to_string(), line["size"], "{line:?}");
    }
    assert!(groups[0]["name"].contains("crypto") && desk.path("feb/map.png").exists());
    desk.write("adopt.csv", edits(&format!("adopt,{},,Crypto", groups[0]["novel_group"])));
    desk.ok("edit jan m2.csv --edits adopt.csv -o adopted --tables-only");

    // In March invoices surge, and vouchers are over.
    let march = tickets(3, [170, 150, 130, 110, 400, 77, 0, 80, 100, 100]);
    desk.write("m3.csv", &march);
    desk.ok("apply adopted m3.csv -o mar --tables-only");
    let mar = desk.table("mar/rows.csv");
    assert!(
        overlap(&ids(&mar, "cluster_name", &["Crypto"]), &ids(&mar, "truth", &["crypto"])) > 0.9
    );

    desk.write(
        "all.csv",
        joined(&[str::from_utf8(&desk.read("m1.csv")).unwrap(), &february, &march]),
    );
    for (input, seed) in [("all", 0), ("m3", 1)] {
        desk.ok(&format!(
            "map {input}.csv --from adopted -o {input} --seed {seed} --period month --tables-only"
        ));
        let rows = desk.table(&format!("{input}/rows.csv"));
        let named: [(&str, &[&str]); 4] = [
            ("Money back", &["refund", "chargeback"]),
            ("Logins", &["password"]),
            ("Crypto", &["crypto"]),
            ("(junk or no answer)", &["lottery"]),
        ];
        for (name, topics) in named {
            let found = overlap(&ids(&rows, "cluster_name", &[name]), &ids(&rows, "truth", topics));
            assert!(found > 0.85, "{name} in {input}: {found}");
        }
        for topic in ["refund", "delivery", "invoice", "crypto", "stolen", "lost"] {
            assert_eq!(
                usual(&rows, topic, "cluster"),
                usual(&mar, topic, "cluster"),
                "{topic} in {input}"
            );
        }
    }
    assert_eq!(fates(&desk, "m3", "gone"), [usual(&first, "voucher", "cluster")]);
    let trends = &desk.json("all/summary.json")["trends"];
    assert_eq!(trends["rises"][0]["cluster"].to_string(), usual(&mar, "invoice", "cluster"));
    assert_eq!(trends["falls"][0]["cluster"].to_string(), usual(&first, "voucher", "cluster"));
}

#[test]
fn a_name_lands_only_on_the_cluster_that_it_was_given_to() {
    let desk = desk();
    let first = desk.table("first/rows.csv");
    let [lottery, voucher] = ["lottery", "voucher"].map(|own| usual(&first, own, "cluster"));
    desk.write("names.csv", format!("cluster,name\n{lottery},JUNK\n{voucher},Gifts\n"));
    // By size, every topic would get another number.
    desk.write("m2.csv", tickets(2, [60, 77, 90, 110, 130, 200, 0, 150, 40, 40]));
    for (command, folder) in [("map --from", "a"), ("cluster --steps 90000 --resume", "b")] {
        let said =
            desk.ok(&format!("{command} first m2.csv --names names.csv -o {folder} --tables-only"));
        let rows = desk.table(&format!("{folder}/rows.csv"));
        assert_eq!(
            ids(&rows, "cluster_name", &["JUNK", "Gifts"]),
            ids(&rows, "truth", &["lottery"])
        );
        assert!(said.contains("no cluster in the new fit: \"Gifts\""), "{said}");
        assert_eq!(fates(&desk, folder, "new"), [usual(&rows, "crypto", "cluster")]);
    }
    let refused = desk.error("cluster m1.csv --resume first --clusters 5 --names names.csv -o c");
    assert!(refused.contains("give it the column size"), "{refused}");

    // Names for the new fit's own numbers serve too.
    let crypto = usual(&desk.table("a/rows.csv"), "crypto", "cluster").to_owned();
    desk.write("names.csv", format!("cluster,name\n{crypto},Coins\n"));
    desk.ok("map m2.csv --from first --names names.csv -o d --tables-only");
    assert_eq!(usual(&desk.table("d/rows.csv"), "crypto", "cluster_name"), "Coins");
}

#[test]
fn a_new_fit_says_what_has_split_and_merged() {
    let desk = desk();
    desk.ok("map m1.csv -o broad --clusters 7 --tables-only");
    desk.ok("map m1.csv --from broad -o split --tables-only");
    desk.ok("map m1.csv --from first -o merged --clusters 7 --tables-only");
    assert!(fates(&desk, "split", "split").len() >= 2 && fates(&desk, "split", "new").is_empty());
    assert_eq!(
        ["merged", "kept", "gone"].map(|fate| fates(&desk, "merged", fate).len()),
        [1, 6, 0]
    );
}

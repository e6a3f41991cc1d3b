//! Levels, clusters within a cluster, and what is new among new rows.

use numeric::Rng;

use crate::{Desk, blobs, numbers, plain_table};

#[test]
fn the_tables_tell_the_same_levels() {
    let desk = Desk::new();
    desk.write("t.csv", blobs(150).replace("note\n", "membership\n"));
    insta::assert_snapshot!(desk.run("cluster t.csv -o out --tables-only", 0)[0]);
    let (rows, levels) = (desk.table("out/rows.csv"), desk.table("out/levels.csv"));
    assert_eq!((&*rows[0]["input_membership"], &*rows[0]["membership"]), ("note 0", "1"));
    for line in &levels {
        let level: usize = line["level"].parse().unwrap();
        let members = Vec::from_iter(
            rows.iter().filter(|row| row[&format!("cluster_{level}")] == line["cluster"]),
        );
        assert_eq!(members.len().to_string(), line["size"]);
        assert!(
            members
                .iter()
                .all(|row| row.get(&format!("cluster_{}", level - 1)).map_or("", |parent| parent)
                    == line["parent"])
        );
    }
    let shown = levels.iter().filter(|line| {
        desk.json("out/summary.json")["level"] == line["level"].parse::<u8>().unwrap()
    });
    let clusters = desk.table("out/clusters.csv");
    assert!(
        clusters.len() == 3
            && clusters
                .iter()
                .zip(shown)
                .all(|(own, line)| own.iter().all(|(name, cell)| line[name] == *cell))
    );

    desk.ok("cluster t.csv -o broad --tables-only --level 1");
    assert_eq!(numbers(&desk.table("broad/rows.csv"), "cluster"), numbers(&rows, "cluster_1"));
    assert!(desk.read("broad/codes.npz") == desk.read("out/codes.npz"));
}

#[test]
fn one_cloud_is_said_to_be_one_group() {
    let (desk, mut rng) = (Desk::new(), Rng::new(1));
    desk.write(
        "t.csv",
        plain_table((0..400).map(|_| vec![rng.normal(), rng.normal(), rng.normal()])),
    );
    insta::assert_snapshot!(desk.run("cluster t.csv -o out --tables-only", 0)[0]);
    assert!(
        desk.table("out/levels.csv")
            .iter()
            .all(|line| (line["kind"] == "partition") == (line["level"] != "1"))
    );
}

#[test]
fn within_clusters_one_clusters_rows_as_if_they_were_all() {
    let desk = Desk::new();
    let table = blobs(450);
    for (name, text) in [
        ("t.csv", table.clone()),
        (
            "bare.csv",
            table.lines().map(|line| line.split_once(',').unwrap().1.to_owned() + "\n").collect(),
        ),
    ] {
        desk.write(name, &text);
        desk.ok(&format!("cluster {name} -o all --tables-only"));
        let all = desk.table("all/rows.csv");
        let chosen =
            text.lines().zip([true].into_iter().chain(all.iter().map(|row| row["cluster"] == "1")));
        desk.write(
            "part.csv",
            String::from_iter(chosen.filter(|line| line.1).map(|line| format!("{}\n", line.0))),
        );
        desk.ok("map part.csv -o part --tables-only --scale standard --clusters 4");
        desk.ok(&format!(
            "map {name} -o within --scale standard --clusters 4 --within all/rows.csv:1"
        ));
        let [mut part, mut within] =
            ["part", "within"].map(|name| desk.table(&format!("{name}/rows.csv")));
        assert!(
            within
                .iter()
                .map(|row| &row["id"])
                .eq(all.iter().filter(|row| row["cluster"] == "1").map(|row| &row["id"]))
        );
        part.iter_mut().chain(&mut within).for_each(|row| drop(row.remove("id")));
        assert_eq!(within, part);
        assert!(
            String::from_utf8(desk.read("within/report.html"))
                .unwrap()
                .contains("--within rows.csv:1")
        );
        desk.ok(&format!("cluster {name} -o deeper --tables-only --within within/rows.csv:0"));
        assert_eq!(
            desk.table("deeper/rows.csv").len(),
            within.iter().filter(|row| row["cluster"] == "0").count()
        );
    }
}

#[test]
fn mistakes_about_levels_and_earlier_runs_are_named() {
    let desk = Desk::new();
    desk.ok("cluster t.csv -o all --tables-only");
    desk.write("other.csv", blobs(90).replace("\nr", "\ns"));
    desk.write("named.csv", "id,cluster\nr0,first\n");
    desk.write("few.csv", "a\n1\n1\n2\n2\n");
    let errors = [
        "t.csv -o out --level 6",
        "t.csv -o out --within all/rows.csv:9",
        "t.csv -o out --within t.csv:0",
        "t.csv -o out --within named.csv:0",
        "other.csv -o out --within all/rows.csv:0",
        "t.csv -o all --within all/rows.csv:0",
    ];
    let usages = ["--level 1 --clusters 2", "--within all/rows.csv"];
    let first_line = |flags: &str| {
        desk.run(&format!("cluster t.csv -o out {flags}"), 2)[1].lines().next().unwrap().to_owned()
            + "\n"
    };
    let warning = desk.ok("cluster few.csv -o few --clusters 3 --tables-only -q");
    insta::assert_snapshot!(
        errors.map(|line| desk.error(&format!("cluster {line}"))).concat()
            + &usages.map(first_line).concat()
            + &warning
    );
}

#[test]
fn apply_tells_new_groups_from_clusters_that_have_grown() {
    let (desk, mut rng) = (Desk::new(), Rng::new(1));
    // The last two blobs lie so near to the first that many of their rows would pass alone.
    let mut table = |sizes: [usize; 5]| {
        let blobs = (0..5).flat_map(|blob| vec![blob; sizes[blob]]);
        let offset = |blob: usize, column: usize| {
            if blob == column { [0.0, 14.0, 14.0, 6.0, 6.0][blob] } else { 0.0 }
        };
        plain_table(
            blobs.map(|blob| (0..20).map(|column| rng.normal() + offset(blob, column)).collect()),
        )
    };
    desk.write("old.csv", table([1000, 800, 600, 0, 0]));
    desk.write("new.csv", table([250, 200, 500, 80, 50]));
    desk.ok("cluster old.csv -o old --tables-only");
    insta::assert_snapshot!(desk.run("apply old new.csv -o new", 0)[0]);
    let rows = desk.table("new/rows.csv");
    let count = |range: std::ops::Range<usize>, column: &str, value: &str| {
        rows[range].iter().filter(|row| row[column] == value).count()
    };
    assert!(
        count(0..950, "novel", "1") < 25
            && count(950..1030, "novel_group", "0") > 65
            && count(1030..1080, "novel_group", "1") > 35
    );
    assert!(rows.iter().all(|row| (row["novel"] == "0") == row["novel_group"].is_empty()));
    let level = desk.json("new/summary.json")["level"].to_string();
    let grown = desk
        .table("new/shares.csv")
        .into_iter()
        .find(|line| line["level"] == level && line["cluster"] == "2")
        .unwrap();
    let [before, now, change] =
        ["fitted_share", "share", "change"].map(|name| grown[name].parse::<f64>().unwrap());
    assert!(
        before == 0.25
            && (now - 500.0 / 1080.0).abs() < 0.02
            && (change - (now - before)).abs() < 1e-6
    );
}

//! Each of these ends in finite results or in a clear error.

use numeric::Rng;

use crate::{Desk, Row, blobs, places};

fn table(rows: usize, columns: usize, mut value: impl FnMut(usize, usize, f64) -> f64) -> String {
    let mut rng = Rng::new(5);
    let mut text = Vec::from_iter((0..columns).map(|column| format!("v{column}"))).join(",");
    for row in 0..rows {
        text += "\n";
        text += &Vec::from_iter(
            (0..columns).map(|column| format!("{:e}", value(row, column, rng.normal()))),
        )
        .join(",");
    }
    text
}

/// Runs each method, and returns the rows of the grid.
fn finishes(table: &str, flags: &str) -> Vec<Row> {
    let desk = Desk::new();
    desk.write("hard.csv", table);
    for command in ["map --method elmvis", "cluster", "map", "map --layout grid"] {
        desk.ok(format!("{command} hard.csv -o out {flags}").trim());
        desk.ok("apply out hard.csv -o applied");
        let cells = ["out/rows.csv", "applied/rows.csv"]
            .into_iter()
            .flat_map(|name| desk.table(name))
            .flatten()
            .filter(|(name, cell)| {
                name != "cluster_name" && (!name.ends_with("_group") || !cell.is_empty())
            })
            .map(|(_, cell)| cell);
        cells.for_each(|cell| {
            assert!(cell.parse::<f64>().is_ok_and(f64::is_finite), "{command}: {cell}")
        });
        let summary = desk.json("out/summary.json");
        assert!(
            summary["scores"].as_object().unwrap().values().all(|score| !score.is_null()),
            "{summary}"
        );
    }
    let rows = desk.table("out/rows.csv");
    assert_eq!(places(&rows).len(), table.lines().count() - 1);
    rows
}

fn has_clusters(rows: &[Row], count: usize) -> bool {
    (0..rows.len()).all(|row| {
        (0..count)
            .all(|other| (rows[row]["cluster"] == rows[other]["cluster"]) == (row % count == other))
    })
}

#[test]
fn one_two_or_eight_rows_by_300_columns() {
    for rows in [1, 2, 3, 8] {
        finishes(&table(rows, 300, |_, _, noise| noise), "");
    }
}

#[test]
fn one_column() {
    assert!(has_clusters(
        &finishes(&table(200, 1, |row, _, noise| noise + (row % 2 * 30) as f64), ""),
        2
    ));
}

#[test]
fn constant_and_nearly_constant_columns() {
    let value = |row: usize, column: usize, noise: f64| {
        [7.0, 0.3 + noise * 1e-16, noise + (row % 2 * 30) as f64][column]
    };
    assert!(has_clusters(&finishes(&table(200, 3, value), "--scale standard"), 2));
    assert!(has_clusters(&finishes(&table(30, 2, |_, _, _| 4.0), ""), 1));
}

#[test]
fn seven_distinct_rows_thousands_of_times() {
    let rows = finishes(
        &table(7000, 4, |row, column, _| ((row % 7 + 1).pow(column as u32 + 1) % 11) as f64),
        "",
    );
    assert!(has_clusters(&rows, 7));
}

#[test]
fn values_near_1e9_that_differ_by_units() {
    let value = |row: usize, _, noise: f64| 1e9 + 0.2 * noise + (row % 2 * 5) as f64;
    assert!(has_clusters(&finishes(&table(200, 3, value), "--metric euclidean"), 2));
}

#[test]
fn values_near_1e30_or_1e_minus_30() {
    for size in [1e30, 1e-30] {
        let rows =
            finishes(&table(200, 3, |row, _, noise| size * (noise + (row % 2 * 20) as f64)), "");
        assert!(has_clusters(&rows, 2));
        assert!((0.01..5.0).contains(&(rows[0]["distance"].parse::<f64>().unwrap() / size)));
    }
}

#[test]
fn rows_of_zeros_under_cosine() {
    finishes(
        &table(60, 4, |row, _, noise| if row % 10 == 0 { 0.0 } else { noise }),
        "--metric cosine",
    );
    finishes(&table(9, 4, |_, _, _| 0.0), "--metric cosine");
}

#[test]
fn sixty_five_rows_fit_an_8_by_9_grid_but_not_8_by_8() {
    let desk = Desk::new();
    desk.write("t.csv", blobs(65));
    for method in ["atlas", "elmvis"] {
        desk.ok(&format!("map t.csv -o out --grid 8x9 --method {method}"));
        let rows = desk.table("out/rows.csv");
        assert_eq!(
            places(&rows)
                .iter()
                .filter(|[x, y, _]| x.parse::<u8>().unwrap() < 8 && y.parse::<u8>().unwrap() < 9)
                .count(),
            65
        );
    }
    let lines = [
        "map t.csv -o out --grid 8x8",
        "map t.csv -o out --grid 90000x90000",
        "cluster t.csv -o out --clusters 66",
    ];
    insta::assert_snapshot!(lines.map(|line| desk.error(line)).concat());
}

#[test]
fn a_header_that_promises_more_than_the_file_has() {
    let desk = Desk::new();
    desk.write("short.idx", [0, 0, 8, 2, 2, 0, 0, 0, 0, 1, 0, 0, 1, 2, 3]);
    assert!(
        desk.error("map short.idx -o out")
            .contains("promises 2199023255552 bytes, but only 3 follow")
    );
    assert!(!desk.path("out").exists());
}

#[cfg(unix)]
#[test]
fn file_names_with_quotes_brackets_and_accents() {
    let desk = Desk::new();
    desk.write("l'été\"[1]<b>.csv", blobs(30));
    desk.ok("map l'été\"[1]<b>.csv -o (où)\"");
    assert_eq!(desk.json("(où)\"/summary.json")["input"]["name"], "l'été\"[1]<b>.csv");
    assert!(!String::from_utf8(desk.read("(où)\"/report.html")).unwrap().contains("<b>"));
}

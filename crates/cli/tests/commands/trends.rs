//! `--time`, `--period` and trends.csv.

use crate::Desk;
use crate::tickets::{joined, tickets, usual};

const SIZES: [usize; 10] = [120, 100, 80, 60, 0, 0, 0, 0, 0, 0];

fn quarter() -> String {
    let mut surge = SIZES;
    surge[3] = 200;
    joined(&[&tickets(1, SIZES), &tickets(2, SIZES), &tickets(3, surge)])
}

#[test]
fn one_column_of_dates_gives_each_clusters_share_by_period() {
    let desk = Desk::new();
    desk.write("q.csv", quarter());
    assert!(
        desk.ok("map q.csv -o weeks")
            .contains("Over 13 weeks of \"created\", the last incomplete, 1 cluster rose")
    );
    assert!(desk.path("weeks/trends.png").exists());
    desk.ok("cluster q.csv -o fit --period month --tables-only");
    desk.ok("apply fit q.csv -o applied --time created --period month --tables-only");
    assert_eq!(desk.table("applied/trends.csv"), desk.table("fit/trends.csv"));
    let (rows, lines) = (desk.table("fit/rows.csv"), desk.table("fit/trends.csv"));
    assert_eq!(lines.len(), 4 * 3);
    for line in &lines {
        let all =
            Vec::from_iter(rows.iter().filter(|row| row["created"].starts_with(&line["period"])));
        let size = all.iter().filter(|row| row["cluster"] == line["cluster"]).count();
        assert_eq!(line["size"], size.to_string());
        assert!(
            (line["share"].parse::<f64>().unwrap() - size as f64 / all.len() as f64).abs() < 1e-6
        );
        assert_eq!(line["z_score"].is_empty(), line["period"] == "2024-01");
        let is_surge =
            line["period"] == "2024-03" && line["cluster"] == usual(&rows, "delivery", "cluster");
        assert_eq!(line["change"], if is_surge { "rose" } else { "" });
    }
}

#[test]
fn a_column_of_years_is_not_clustered_on_and_doubtful_times_are_told() {
    let desk = Desk::new();
    let line = |row: usize| {
        let (day, month) = (1 + row % 11, 1 + row % 7);
        format!(
            "{},{},{},{day}/{month}/2020,{day}/{month}/2021,soon\n",
            row % 2 * 50 + row % 5,
            row % 7,
            2000 + row % 3 * 9
        )
    };
    desk.write(
        "y.csv",
        "a,b,year,opened,closed,due\n".to_owned() + &(0..210).map(line).collect::<String>(),
    );
    desk.ok("cluster y.csv -o out --time year --tables-only");
    let summary = desk.json("out/summary.json");
    assert_eq!(
        (
            summary["input"]["value_columns"].to_string().contains("year"),
            &summary["trends"]["period"]
        ),
        (false, &"year".into())
    );
    desk.ok("apply out y.csv -o later --tables-only");
    assert_eq!(desk.json("later/summary.json")["trends"]["column"], "year");
    // With two columns of dates, none is taken unasked.
    assert!(
        desk.ok("cluster y.csv -o out --tables-only")
            .contains("only the earlier run wrote: trends.csv")
    );
    assert!(
        desk.ok("cluster y.csv -o out --time opened --tables-only")
            .contains("could be the other way round")
    );
    for (flags, expected) in [
        (
            "--period month",
            "no single column of dates, and dates are in \"opened\", \"closed\"; name one in --time",
        ),
        ("--time when", "it has no column \"when\""),
        ("--time due", "the cells of column \"due\", such as \"soon\", are no times"),
    ] {
        let said = desk.error(&format!("cluster y.csv -o out {flags}"));
        assert!(said.contains(expected), "{said}");
    }
}

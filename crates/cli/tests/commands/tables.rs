//! Tables as people have them, with no flags.

use numeric::Rng;

use crate::{Desk, package, plain_table};

/// A table of 600 rows in three groups. A line is made of its row, its group's three numbers and a random number.
fn table(header: &str, line: impl Fn(usize, [f64; 3], f64) -> String) -> Desk {
    let (desk, mut rng) = (Desk::new(), Rng::new(1));
    let line = |row: usize| {
        let values =
            [0, 1, 2].map(|column| rng.normal() + if row % 3 == column { 7.0 } else { 0.0 });
        format!("{},{}\n", line(row, values, rng.uniform()), row % 3)
    };
    desk.write("t.csv", format!("{header},label\n{}", String::from_iter((0..600).map(line))));
    desk
}

impl Desk {
    /// What a run says of its preparation, once it has found the groups.
    fn finds_the_groups(&self, flags: &str) -> String {
        let said = self.run(format!("cluster t.csv -o out {flags}").trim(), 0);
        assert!(
            self.json("out/summary.json")["scores"]["ami"].as_f64().unwrap() >= 0.85,
            "{said:?}"
        );
        said[1][said[1].find("Prepared").unwrap()..].to_owned()
    }
}

#[test]
fn each_planted_case_is_found() {
    let mut said = String::new();
    for case in ["ids-and-dates", "missing-codes", "mixed-types", "places", "skewed-counts"] {
        let desk = Desk::new();
        for (ending, name) in [("csv", "t.csv"), ("labels.npy", "labels.npy")] {
            desk.write(
                name,
                std::fs::read(package().join(format!("tests/cases/table-{case}.{ending}")))
                    .unwrap(),
            );
        }
        said += &desk.finds_the_groups("--labels labels.npy");
    }
    insta::assert_snapshot!(said);
}

#[test]
fn four_columns_in_large_units_do_not_drown_the_others() {
    let desk = table("a,b,c,p,q,r,s", |row, [a, b, c], random| {
        let noise = [1.0, 7.3, 19.1, 43.7].map(|turns: f64| {
            format!(
                "{:.0}",
                5e4 + 3e3 * (turns * (random + row as f64)).sin()
                    + 3e3 * (turns * random * 99.0).sin()
            )
        });
        format!("{a},{b},{c},{}", noise.join(","))
    });
    desk.finds_the_groups("");
    desk.ok("cluster t.csv -o plain --kind plain");
    assert!(desk.json("plain/summary.json")["scores"]["ami"].as_f64().unwrap() < 0.1);
}

#[test]
fn categories_that_go_with_nothing_make_no_lattice() {
    let desk = table("a,b,c,region,opted_in,stars", |_, [a, b, c], random| {
        let drawn = (random * 40.0) as usize;
        format!(
            "{a},{},{c},{},{},{}",
            900.0 * b,
            ["n", "e", "s", "w"][drawn % 4],
            drawn & 4 == 0,
            1 + drawn / 8
        )
    });
    insta::assert_snapshot!(desk.finds_the_groups(""));
}

#[test]
fn categories_alone_give_the_groups() {
    let desk = table("plan,pays_by,height,width,depth", |row, _, random| {
        let [height, width, depth] =
            [1.0, 1e3, 1e6].map(|digits: f64| 40.0 * (random * digits).fract());
        let (plan, pays_by) = (["s", "m", "l"][row % 3], ["card", "cash", "bill"][row % 3]);
        format!("{plan},{pays_by},{height},{width},{depth}")
    });
    desk.finds_the_groups("");
}

fn untidy(scale: f64) -> Desk {
    table("phone,spend,share,weight,plan,remark", move |row, [a, b, c], random| {
        let spend = (2000.0 + 100.0 * a) as usize;
        let share = if row % 50 == 7 { "#DIV/0!".into() } else { format!("{:.1}%", 30.0 + b) };
        let weight =
            if row % 40 == 9 { -999.0 } else { (scale * (60.0 + c) * 10.0).round() / 10.0 };
        let (phone, plan) =
            (5_550_000_000 + (random * 1e7) as u64, ["basic", "team", "firm"][row % 3]);
        match row {
            5 => format!("{phone},,,,,"),
            _ => format!(
                "{phone},\"${},{:03}\",{share},{weight},{plan},{}",
                spend / 1000,
                spend % 1000,
                if row < 9 { "1.5" } else { "" }
            ),
        }
    })
}

#[test]
fn an_untidy_table_is_told_of_and_its_model_needs_no_flag() {
    let desk = untidy(1.0);
    let (said, summary) = (desk.finds_the_groups(""), desk.json("out/summary.json"));
    insta::assert_snapshot!(format!("{said}{:#}", summary["preparation"]));
    assert_eq!(summary["kind"], "table");
    desk.ok("apply out t.csv -o again");
    for (fitted, again) in desk.table("out/rows.csv").iter().zip(desk.table("again/rows.csv")) {
        assert!(
            ["cluster", "distance", "phone", "plan"]
                .iter()
                .all(|name| fitted[*name] == again[*name]),
            "{again:?}"
        );
    }
}

#[test]
fn new_rows_hear_of_the_users_own_columns() {
    let desk = untidy(1.0);
    desk.ok("cluster t.csv -o out --tables-only");
    desk.write("pounds.csv", untidy(2.2).read("t.csv"));
    desk.write("euros.csv", "spend,share,weight,plan\n€2000,30%,60,team\n");
    desk.write("short.csv", "spend,share,weight\n$2000,30%,60\n");
    desk.write("gap.csv", "spend,share,weight,plan\n$2000,30%,60,\n");
    let refused = ["euros.csv", "short.csv", "gap.csv --missing error", "gap.csv --kind plain"];
    let refused = refused.map(|words| desk.error(&format!("apply out {words} -o new")));
    insta::assert_snapshot!(desk.ok("apply out pounds.csv -o new -q") + &refused.concat());
}

#[test]
fn a_model_keeps_how_it_treats_missing_values() {
    let desk = table(
        "a,b,c",
        |row, [a, b, c], _| if row == 3 { format!("{a},,{c}") } else { format!("{a},{b},{c}") },
    );
    for (missing, is_answered) in [("mean", true), ("drop", false)] {
        desk.ok(&format!("cluster t.csv -o out --tables-only --kind plain --missing {missing}"));
        desk.ok("apply out t.csv -o again --tables-only");
        assert_eq!(desk.table("again/rows.csv")[3]["cluster"].is_empty(), !is_answered);
    }
}

#[test]
fn rows_that_lack_their_groups_column_stay_in_their_group() {
    let desk = table("a,b,c,twin", |row, [a, b, c], _| {
        format!(
            "{},{b},{c},{}",
            if row % 15 == 0 { String::new() } else { (90.0 * a).to_string() },
            (b + c) / 2.0
        )
    });
    desk.finds_the_groups("");
    assert_eq!(desk.json("out/summary.json")["scores"]["ami"], 1.0);
}

#[test]
fn codes_can_be_given_or_turned_off() {
    let desk = table("a,b,c", |row, [a, b, c], _| {
        format!("{},{b},{c}", [-999.0, 77.0].get(row % 100).unwrap_or(&a))
    });
    for (flags, codes) in [
        ("", "[-999.0]"),
        (" --missing-codes -999,77", "[-999.0,77.0]"),
        (" --missing-codes none", "[]"),
    ] {
        desk.ok(&format!("cluster t.csv -o out --tables-only{flags}"));
        assert_eq!(desk.json("out/summary.json")["preparation"][0]["codes"].to_string(), codes);
    }
}

#[test]
fn dates_describe_the_clusters_and_give_values_when_named() {
    let desk = table("a,b,c,seen", |row, [a, b, c], random| {
        let (day, hour) = [(6, 23), (9, 8), (11, 15)][row % 3];
        format!(
            "{a},{b},{c},2021-03-{day:02} {:02}:{:02}",
            (hour + row / 3 % 2) % 24,
            (60.0 * random) as u8
        )
    });
    desk.finds_the_groups("");
    let markers = String::from_utf8(desk.read("out/markers.csv")).unwrap();
    assert!(markers.contains("seen,Saturday") && markers.contains("seen,morning"), "{markers}");
    assert!(
        desk.finds_the_groups("--columns seen").contains("used as age, weekday, hour: \"seen\"")
    );
    desk.ok("apply out t.csv -o again");
    assert_eq!(
        desk.table("out/rows.csv")[7]["distance"],
        desk.table("again/rows.csv")[7]["distance"]
    );
}

#[test]
fn coordinates_keep_their_geometry_beside_other_columns() {
    let desk = table("pickup_lat,pickup_lon,fare", |row, [a, b, _], random| {
        format!("{},{},{}", 50.0 + 0.01 * a, 0.01 * b + (row % 3) as f64, 900.0 * random)
    });
    desk.ok("cluster t.csv -o out --tables-only");
    let archive = atlas::Archive::from_bytes(&desk.read("out/model.safetensors")).unwrap();
    let spreads = archive.vector::<f64>("input.spread").unwrap();
    assert!(spreads[0] == spreads[1] && spreads[2] > 800.0, "{spreads:?}");
}

#[test]
fn embeddings_are_compared_by_direction() {
    let (desk, mut rng) = (Desk::new(), Rng::new(1));
    let rows = (0..300).map(|row| {
        let length = (2.0 * rng.normal()).exp();
        Vec::from_iter(
            (0..128)
                .map(|axis| length * (rng.normal() + if axis % 3 == row % 3 { 1.5 } else { 0.0 })),
        )
    });
    desk.write("t.csv", plain_table(rows));
    desk.write("labels.txt", String::from_iter((0..300).map(|row| format!("{}\n", row % 3))));
    assert_eq!(
        desk.finds_the_groups("--labels labels.txt"),
        "Prepared as vectors: embeddings, compared by cosine\n"
    );
}

#[test]
fn the_layout_is_free_unless_rows_have_pictures_or_need_points() {
    let desk = Desk::new();
    desk.write("pins.csv", "id,x,y\nr0,0,0\n");
    for (flags, layout) in [
        ("", "free"),
        (" --image-size 3x1", "grid"),
        (" --pin pins.csv", "grid"),
        (" --method elmvis", "grid"),
    ] {
        desk.ok(&format!("map t.csv -o out --tables-only{flags}"));
        assert_eq!(desk.json("out/summary.json")["settings"]["layout"], layout, "{flags}");
    }
}

#[test]
fn stored_models_of_a_raw_table_of_counts_in_batches_and_with_edits_give_their_stored_answers() {
    let (desk, folder) = (Desk::new(), package().join("tests/version-3"));
    for kind in ["table", "counts", "edited"] {
        for name in [".safetensors", "-new.csv", ".csv"].map(|end| format!("{kind}{end}")) {
            desk.write(&name, std::fs::read(folder.join(&name)).unwrap());
        }
        desk.ok(&format!("apply {kind}.safetensors {kind}-new.csv -o out --tables-only"));
        let [found, wanted] =
            ["out/rows.csv", &format!("{kind}.csv")].map(|own| crate::as_stored(desk.table(own)));
        assert_eq!(found, wanted, "{kind}");
    }
}

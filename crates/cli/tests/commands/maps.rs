use image::{Rgb, RgbImage};

use crate::{Desk, blobs, package, places};

#[test]
fn a_table_gives_its_blobs_a_map_and_every_file() {
    let desk = Desk::new();
    insta::assert_snapshot!(desk.run("map t.csv -o out", 0).join("--- standard error ---\n"));
    // Checksums would change with every change to the viewer.
    let summary = String::from_utf8(desk.read("out/summary.json")).unwrap();
    insta::assert_snapshot!(
        "summary",
        summary.split(",\n  \"checksums").next().unwrap().to_owned() + "\n}"
    );
    insta::assert_snapshot!("clusters", String::from_utf8(desk.read("out/clusters.csv")).unwrap());
    assert!(
        desk.read("out/rows.csv")
            .starts_with(b"id,cluster,unit,distance,outlier_score,x,y,label,note,cluster_1,cluster_2,cluster_3,cluster_4,cluster_5,membership,cluster_name,duplicate_group,sample_rank,label_doubt,suggested_label\nr0,")
    );
    let rows = desk.table("out/rows.csv");
    assert_eq!(places(&rows).len(), 150);
    assert!(rows.iter().zip(&rows[3..]).all(|(a, b)| a["cluster"] == b["cluster"]));

    desk.ok("map t.csv --output=again --threads 1 --quiet");
    assert!(desk.files("again") == desk.files("out"));
    desk.ok("map t.csv -o again --seed 1 --tables-only");
    assert_ne!(desk.read("again/rows.csv"), desk.read("out/rows.csv"));
    assert_eq!(
        desk.names("again"),
        "clusters.csv codes.npz confusions.csv gas.graphml levels.csv markers.csv model.safetensors rows.csv summary.json"
    );
}

#[test]
fn labels_never_reach_the_method() {
    let desk = Desk::new();
    desk.write(
        "other.csv",
        blobs(150).replace("ant", "7").replace("bee", "7").replace("cat", "9000"),
    );
    desk.ok("map t.csv -o a --tables-only");
    desk.ok("map other.csv -o b --tables-only");
    assert!(desk.read("a/model.safetensors") == desk.read("b/model.safetensors"));
}

#[test]
fn every_kind_of_points_gives_each_row_its_own() {
    let desk = Desk::new();
    desk.write("ring.png", std::fs::read(package().join("../../configs/data/ring.png")).unwrap());
    desk.write(
        "cube.txt",
        (0..180)
            .map(|index| format!("{}.5 {} {}\n", index / 30, index % 6, index / 6 % 5))
            .collect::<String>(),
    );
    let layouts =
        ["hex", "disc", "line", "uniform", "gaussian"].map(|name| format!("--layout {name}"));
    for points in layouts.iter().map(String::as_str).chain([
        "--grid 20x9",
        "--mask ring.png",
        "--points cube.txt",
    ]) {
        for method in ["--quality fast", "--method elmvis --neurons 8 --search greedy"] {
            desk.ok(&format!("map t.csv -o out {points} {method}"));
            let (rows, summary) = (desk.table("out/rows.csv"), desk.json("out/summary.json"));
            assert_eq!(places(&rows).len(), 150, "{points} {method}");
            assert_eq!(rows[0].contains_key("z"), points.contains("cube"));
            assert_eq!(rows[0].contains_key("unit"), summary["objective"].is_null());
            assert!(
                summary["scores"]["hit"].as_f64().unwrap() > 0.7,
                "{points} {method}: {summary}"
            );
        }
    }
}

#[test]
fn pinned_rows_stay_where_they_are_put() {
    let desk = Desk::new();
    desk.write("pins.csv", "id,x,y\nr5,0,0\nr7,14,9\n");
    desk.ok("map t.csv -o out --grid 15x11 --pin pins.csv --tables-only");
    let rows = desk.table("out/rows.csv");
    assert_eq!([5, 7].map(|row| format!("{} {}", rows[row]["x"], rows[row]["y"])), ["0 0", "14 9"]);
    let refused =
        ["id,x,y\nr5,0,40\n", "id,x,y\nr5,1,1\nr6,1.1,1\n", "id,x,y\nnobody,1,1\n", "x,y\n1,1\n"]
            .map(|pins| {
                desk.write("pins.csv", pins);
                desk.error("map t.csv -o out --pin pins.csv")
            });
    insta::assert_snapshot!(refused.concat());
}

#[test]
fn missing_values_are_refused_dropped_or_filled() {
    let desk = Desk::new();
    desk.write("gaps.csv", blobs(30) + "hole,1,,2,ant,kept,,,,,,\n");
    insta::assert_snapshot!(desk.error("cluster gaps.csv -o out --missing error"), @r#"error: gaps.csv, line 32: column "b" (id "hole") has a missing value; fill it in, or set --missing to fill or drop"#);
    assert!(
        desk.ok("map gaps.csv -o out --missing drop -q")
            .contains("dropped 1 row with missing values, by id: \"hole\"")
    );
    let written = String::from_utf8(desk.read("out/rows.csv")).unwrap();
    assert!(written.trim_end_matches([',', '\n']).ends_with("\nhole,,,,,,,ant,kept"));
    desk.ok("score gaps.csv out/rows.csv --missing drop");
    assert!(desk.ok("map gaps.csv -o out --missing mean -q").contains("\"hole\""));
    assert_eq!(places(&desk.table("out/rows.csv")).len(), 31);
}

#[test]
fn images_give_a_mosaic_and_an_unreadable_one_keeps_its_line() {
    let desk = Desk::new();
    desk.write("pics/dark/broken.png", "no picture");
    std::fs::create_dir(desk.path("pics/light")).unwrap();
    for index in 0..16 {
        let (name, grey) = if index < 8 { ("dark", index) } else { ("light", 230 + index) };
        let picture = RgbImage::from_pixel(10 + u32::from(index), 30, Rgb([grey, grey, 100]));
        picture.save(desk.path(&format!("pics/{name}/{index}.png"))).unwrap();
    }
    assert!(desk.ok("map pics --kind plain -o out -q").contains("dark/broken.png"));
    let (rows, mosaic) =
        (desk.table("out/rows.csv"), image::open(desk.path("out/mosaic.png")).unwrap().into_rgb8());
    assert_eq!((rows.len(), &rows[8]["id"][..], &rows[8]["x"][..]), (17, "dark/broken.png", ""));
    let [x, y] = ["x", "y"].map(|axis| rows[5][axis].parse::<u32>().unwrap());
    assert_eq!(mosaic[(x * mosaic.width() / 4, (3 - y) * mosaic.height() / 4)], Rgb([5, 5, 100]));

    desk.write(
        "vectors.txt",
        (0..16).map(|index| format!("{}.5 {}\n", index / 8 * 9, index % 4)).collect::<String>(),
    );
    desk.write(
        "names.txt",
        (0..16).map(|index| format!("{}.png\n", 15 - index)).collect::<String>(),
    );
    desk.ok("map vectors.txt --ids names.txt --images pics -o paired");
    assert!(
        desk.names("paired").contains("mosaic.png")
            && desk.table("paired/rows.csv")[0]["id"] == "15.png"
    );
}

#[test]
fn flags_that_cannot_go_together_are_usage_errors() {
    let desk = Desk::new();
    let conflicts = [
        "--method elmvis --layout free",
        "--method elmvis --clusters 3",
        "--neurons 5",
        "--layout hex --grid 20x20",
        "--layout free --pin p.csv",
        "--grid 20x20 --mask m.png",
        "--grid 20",
        "--units 1",
    ];
    let first_line = |flags: &str| {
        desk.run(&format!("map t.csv -o out {flags}"), 2)[1].lines().next().unwrap().to_owned()
    };
    insta::assert_snapshot!(conflicts.map(first_line).join("\n"));
    assert!(!desk.path("out").exists());
}

#[test]
fn a_config_runs_on_any_input_and_a_false_claim_fails() {
    let desk = Desk::new();
    desk.write("semi.csv", blobs(90).replace(',', ";").replace('.', ","));
    let config = "title = 'T'\ndata.t.source = 'semi.csv'\natlas.a = { input = 't', points = 'free' }\n\
        table.s = { of = 'a', measures = 'nmi' }\nclaim = [{ says = 'Found', value = 's.a.nmi', at_least = 0.99 }]";
    desk.write("e.toml", config);
    assert!(
        desk.ok("run e.toml").contains("holds: Found") && desk.names("results/e").contains("s.csv")
    );
    assert!(desk.error("run e.toml -o other --set atlas.a.clusters=1").contains("FAILS: Found"));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Desk::new().ok(&format!("completions {shell}")).contains("insert-every"));
    }
}

use serde_json::Value;

use crate::{Desk, blobs, package};

#[test]
fn scores_equal_other_tools() {
    let desk = Desk::new();
    for name in ["points", "layout-grid", "layout-scatter", "scores"] {
        desk.write(
            name,
            std::fs::read(package().join(format!("../metrics/tests/reference/{name}.csv")))
                .unwrap(),
        );
    }
    for expected in desk.table("scores") {
        let line = format!(
            "score points layout-{} -k {} --measures dpq --json -q",
            expected["layout"], expected["k"]
        );
        let found: Value = serde_json::from_str(&desk.ok(&line)).unwrap();
        for name in ["trustworthiness", "continuity", "mrre_false", "mrre_missing", "lcmc"] {
            assert!(
                (found[0][name].as_f64().unwrap() - expected[name].parse::<f64>().unwrap()).abs()
                    < 1e-9,
                "{line}: {name}"
            );
        }
        assert!(
            (found[0]["dpq"].as_f64().unwrap() - expected["dpq16"].parse::<f64>().unwrap()).abs()
                < 1e-6,
            "{line}"
        );
    }
}

#[test]
fn several_layouts_samples_and_values_for_each_row() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out --tables-only");
    desk.write(
        "poor.txt",
        (0..150).map(|row| format!("{}.5 {}\n", row % 13, row / 13)).collect::<String>(),
    );
    insta::assert_snapshot!(
        desk.run("score t.csv out/rows.csv poor.txt --measures all --sample 50", 0)[0]
    );

    let scores: Value = serde_json::from_str(
        &desk.ok("score t.csv out/rows.csv poor.txt --json --per-row each.csv -q"),
    )
    .unwrap();
    let each = desk.table("each.csv");
    let mean =
        each[150..].iter().map(|row| row["q_nx"].parse::<f64>().unwrap()).sum::<f64>() / 150.0;
    assert_eq!(
        (&each[151]["id"][..], &each[151]["layout"][..], &scores[1]["layout"]),
        ("r1", "poor.txt", &"poor.txt".into())
    );
    assert!((mean - scores[1]["q_nx"].as_f64().unwrap()).abs() < 1e-12);
    assert!(desk.error("score t.csv poor.txt -k 200").contains("-k must be from 1 to 148"));
}

#[test]
fn a_layout_joins_on_the_column_that_is_the_inputs_id() {
    let desk = Desk::new();
    desk.write("d.csv", "name,a\np,0\nq,1\nr,3\ns,10\nt,11\nu,13\n");
    desk.write("l.csv", "x,y,name\n0,0,p\n10,0,s\n1,0,q\n11,0,t\n3,0,r\n13,0,u\n");
    let said = desk.ok("score d.csv l.csv");
    assert!(
        said.contains("trustworthiness       1.0000")
            && said.contains(r#"axes: "x", "y"; id: "name""#),
        "{said}"
    );
}

#[test]
fn many_rows_are_sampled_with_a_note() {
    let desk = Desk::new();
    desk.write("t.csv", blobs(10_001));
    desk.write("xy.csv", blobs(10_001).replace("id,a,b,c", "id,x,y,w"));
    let [json, notes] = desk.run("score t.csv xy.csv --json", 0);
    let scores: Value = serde_json::from_str(&json).unwrap();
    assert!(
        notes.contains("sample of 2,000 rows")
            && scores[0]["standard_errors"]["continuity"].as_f64().unwrap() > 0.0
    );
}

#[test]
fn labels_are_scored_however_many_classes_they_have() {
    let desk = Desk::new();
    let scores = |classes: usize, spell: fn(usize) -> String| {
        desk.write(
            "labels.txt",
            String::from_iter((0..150).map(|row| spell(row % classes) + "\n")),
        );
        desk.ok("map t.csv --labels labels.txt -o out --quality fast");
        let scores = desk.json("out/summary.json")["scores"].take();
        ["nmi", "ari", "hit"].map(|name| scores[name].as_f64().map(|score| (score * 1e9).round()))
    };
    for classes in [21, 60] {
        let as_words = scores(classes, |class| format!("kind{class}"));
        assert!(as_words.iter().all(Option::is_some));
        assert_eq!(scores(classes, |class| format!("{class}.5")), as_words);
    }
    assert_eq!(scores(60, |class| class.to_string()), scores(60, |class| format!("kind{class}")));
    // Numbers that hardly repeat are a quantity.
    assert_eq!(scores(140, |class| class.to_string()), [None; 3]);
}

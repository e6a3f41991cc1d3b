//! What a valid config gives.

use std::fmt::Write;
use std::sync::Mutex;

use gasmap_experiments::{Experiment, Runner};
use numeric::{Machine, Matrix, Rng};
use sparse_code::{Cascade, Level};

use crate::{SMALL, run, text};

#[test]
fn a_three_level_cascade_on_a_csv_equals_the_librarys() {
    let mut rng = Rng::new(1);
    let values = Matrix::from_fn(300, 3, |row, column| {
        rng.normal() as f32 + if row % 3 == column { 12.0 } else { 0.0 }
    });
    let mut csv = "id,a,b,c,kind\n".to_owned();
    for (row, cells) in values.iter_rows().enumerate() {
        writeln!(csv, "{row},{},{},{},{}", cells[0], cells[1], cells[2], ["x", "y", "z"][row % 3])
            .unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.csv"), csv).unwrap();
    let config = r#"
        title = "Mine"
        data.mine = { source = "mine.csv", label_column = "kind" }
        gas.third = { input = { codes_of = "second" }, max_units = 3, steps = 30_000 }
        gas.second = { input = { codes_of = "first" }, max_units = 9, steps = 30_000 }
        gas.first = { input = "mine", max_units = 24, steps = 30_000 }
        gas.joined = { input = { codes_of = ["first", "second"] }, max_units = 3, steps = 30_000 }
        table.levels = { of = ["first", "second", "third", "joined"], measures = ["edges", "mean_strength", "purity"] }
        figure.top.panels = [{ graph = "third", tiles_from = "first" }, { entries = "third", unit = 0, tiles_from = "first" }]
        claim = [{ says = "The top level keeps the kinds apart", value = "levels.third.purity", above = 0.95 }]
    "#;
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, config).unwrap();
    let results = Runner::default().run(&Experiment::load(&path, &[]).unwrap(), &|_| ()).unwrap();
    assert!(results.verdicts()[0].holds, "{:?}", results.verdicts());
    assert!(!text(&results, "manifest.json").contains(folder.path().to_str().unwrap()));

    let levels = [24, 9, 3].map(|units| {
        let mut level = Level::default();
        (level.gas.max_units, level.steps) = (units, 30_000);
        level
    });
    let cascade = Cascade::fit(&values, &levels).unwrap();
    for (encoder, line) in
        cascade.encoders().iter().zip(text(&results, "levels.csv").lines().skip(1))
    {
        let edges = encoder.graph().edges();
        let strength =
            edges.iter().map(|edge| edge.histogram.strength()).sum::<f64>() / edges.len() as f64;
        let cells: Vec<f64> = line.split(',').skip(2).map(|cell| cell.parse().unwrap()).collect();
        assert!(cells[0] == edges.len() as f64 && (cells[1] - strength).abs() < 1e-6, "{line}");
    }
}

#[test]
fn every_machine_writes_the_same_files() {
    let config =
        format!("{SMALL}[figure.f]\npanel_size = [200, 200]\npanels = [{{ graph = \"r\" }}]");
    let expected = run(&config, &[]).unwrap();
    insta::assert_snapshot!(text(&expected, "README.md"));
    for machine in Machine::all() {
        assert!(
            machine.run(|| run(&config, &[])).unwrap().files().eq(expected.files()),
            "{machine:?}"
        );
    }
}

#[test]
fn a_sweep_equals_separate_runs() {
    let swept = run(
        &format!("{SMALL}[sweep]\ngas.h.max_units = [6, 9]\n\"gas.r.metric\" = [\"cosine\"]"),
        &[],
    )
    .unwrap();
    let swept = text(&swept, "networks.csv");
    assert!(swept.starts_with("network,gas.h.max_units,gas.r.metric,seed,units,"));
    for units in [6, 9] {
        let single =
            run(SMALL, &[&format!("gas.h.max_units={units}"), "gas.r.metric=cosine"]).unwrap();
        for line in text(&single, "networks.csv").lines().skip(1) {
            assert!(swept.contains(&line.replacen(',', &format!(",{units},cosine,"), 1)), "{line}");
        }
    }
}

#[test]
fn claims_compare_means_seeds_and_points() {
    let claims = [
        r#"value = "networks.r.units", equals = 3"#,
        r#"value = "networks.r.units", above = 3"#,
        r#"value = "networks.h.units", at_most = 8"#,
        r#"value = "networks.h.units", at_most = 8, where = { gas.h.max_units = 6 }"#,
        r#"value = "networks.h.units", at_least = { times = 2, plus = 0.5, of = "networks.r.units" }"#,
        r#"value = "networks.h.units", below = { of = "networks.h.units", where = { "gas.h.max_units" = 9 } }"#,
        r#"value = "networks.h.nmi", at_least = 0.1, below = 0.2, every_seed = true"#,
    ];
    let claims = claims.map(|claim| format!("{{ says = \"\", {claim} }}")).join(",");
    let results =
        run(SMALL, &["sweep.gas.h.max_units=[6, 9]", &format!("claim=[{claims}]")]).unwrap();
    let holds: Vec<bool> = results.verdicts().iter().map(|verdict| verdict.holds).collect();
    assert_eq!(holds, [true, false, false, true, false, false, false]);
    insta::assert_snapshot!(
        results.verdicts().iter().map(|v| v.evidence.as_str()).collect::<Vec<_>>().join("\n")
    );
}

#[test]
fn an_undefined_value_is_an_empty_cell_and_fails_a_claim() {
    let claim = r#"claim=[{ says = "", value = "networks.r.strength_auc", at_least = 0 }]"#;
    let results =
        run(SMALL, &["gas.r.max_units=2", "table.networks.measures=strength_auc", claim]).unwrap();
    assert!(text(&results, "networks.csv").ends_with("r,2,\n") && !results.verdicts()[0].holds);
}

#[test]
fn users_text_stays_text() {
    let config =
        SMALL.replace("Small", "<b>|*x*").replace("gas.r]", "gas.-r]").replace("\"r\"]", "\"-r\"]");
    let results = run(&config, &[]).unwrap();
    assert!(text(&results, "README.md").starts_with(r"# \<b\>\|\*x\*"));
    assert!(text(&results, "networks.csv").contains("\n'-r,1,"));
}

#[test]
fn progress_reaches_one_and_shared_steps_run_once() {
    let experiment = Experiment::parse(SMALL, "small.toml".as_ref(), &[]).unwrap();
    let mut runner = Runner::default();
    let mut shares = || {
        let shares = Mutex::new(Vec::new());
        runner.run(&experiment, &|share| shares.lock().unwrap().push(share)).unwrap();
        shares.into_inner().unwrap()
    };
    assert_eq!(shares().into_iter().reduce(f64::max), Some(1.0));
    assert!(shares().is_empty());
}

#[test]
fn the_example_in_the_manual_runs() {
    let manual = include_str!("../../../docs/configs.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let results = run(example, &[]).unwrap();
    assert!(results.verdicts().iter().all(|verdict| verdict.holds), "{:?}", results.verdicts());
}

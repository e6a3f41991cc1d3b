//! Steps that make maps, and their tables.

use gasmap_experiments::Experiment;
use metrics::{Measure, ScoreParams, score_layouts};
use numeric::Pca;

use crate::{run, text};

const MAPS: &str = r#"title = "Maps"
data.rows = { source = "blobs", rows = 150, image_size = [5, 2] }
gas.h = { input = "rows", max_units = 8, steps = 8000 }
pca.linear = { input = "rows" }
som.cells = { input = { codes_of = "h" }, size = [4, 4] }
nerv.retrieved = { input = "rows", steps = 2 }
elmvis.swapped = { input = "rows", points = "hexagonal" }
atlas.joined = { input = "rows", quality = "fast", clusters = 2 }

[table.scores]
of = ["linear", "cells", "retrieved", "swapped", "joined"]
k = [3, 20]
measures = ["continuity", "dpq", "reconstruction_mse", "objective", "clusters"]

[figure.all]
panel_size = [200, 250]
panels = [
  { map = "joined", show = "clusters" },
  { map = "linear", show = "colored_images" },
  { map = "swapped", show = "reconstructions", cells = 3 },
  { curve = "scores.continuity", over = "k" },
]
"#;

#[test]
fn a_table_of_maps_holds_the_librarys_scores() {
    let results = run(MAPS, &[]).unwrap();
    let lines: Vec<Vec<&str>> =
        text(&results, "scores.csv").lines().map(|line| line.split(',').collect()).collect();
    assert_eq!((lines.len(), &lines[0][..4]), (11, &["map", "k", "seed", "continuity"][..]));
    assert_eq!([lines[1][6], lines[1][7], lines[10][7]], ["", "", "2"]);

    let rows = data::Generator::Blobs.generate(150, 0).values;
    let layout = Pca::fit(&rows, 2).unwrap().transform(&rows).unwrap().map(f64::from);
    let mut params = ScoreParams::default();
    params.ks = vec![20];
    let expected = score_layouts(&rows, &[layout.view()], None, &params).unwrap()[0]
        .get(Measure::Continuity, 20)
        .unwrap();
    assert!((lines[2][3].parse::<f64>().unwrap() - expected.value).abs() < 1e-6);
}

#[test]
fn a_change_to_any_file_is_a_difference() {
    let folder = tempfile::tempdir().unwrap();
    let results = run(MAPS, &[]).unwrap();
    results.write(folder.path()).unwrap();
    assert_eq!((results.files().count(), results.differences(folder.path()).len()), (6, 0));
    for (name, bytes) in results.files() {
        let (path, mut changed) = (folder.path().join(name), bytes.to_vec());
        changed[bytes.iter().rposition(u8::is_ascii_digit).unwrap()] ^= 1;
        std::fs::write(&path, changed).unwrap();
        let differences = results.differences(folder.path());
        assert!(differences.len() == 1 && differences[0].contains(name), "{name}: {differences:?}");
        std::fs::write(path, bytes).unwrap();
    }
}

#[test]
fn an_atlas_step_gives_the_librarys_map() {
    let config = r#"
        title = "One pipeline"
        data.d = { source = "blobs", rows = 200 }
        atlas.a = { input = "d", metric = "cosine", points = "hexagonal" }
        table.scores = { of = "a", measures = "mrre_false", metric = "cosine" }
    "#;
    let rows = data::Generator::Blobs.generate(200, 0).values;
    let settings = pipeline::Settings::default()
        .metric(pipeline::Metric::Cosine)
        .layout(pipeline::PointSet::Hexagonal);
    let fit = settings.fit(&pipeline::Dataset::new(rows.clone()).unwrap()).unwrap();
    let mut params = ScoreParams::default();
    params.metric = pipeline::Metric::Cosine;
    let scores =
        score_layouts(&rows, &[fit.answers().positions().unwrap().view()], None, &params).unwrap();
    let results = run(config, &[]).unwrap();
    let found: f64 =
        text(&results, "scores.csv").trim().rsplit(',').next().unwrap().parse().unwrap();
    assert!((found / scores[0].get(Measure::MrreFalse, 12).unwrap().value - 1.0).abs() < 1e-5);
    assert!(text(&results, "manifest.json").contains(r#""points": "hexagonal""#));
}

#[test]
fn configs_have_the_commands_limits() {
    let over = [
        (crate::SMALL, "gas.h.steps=2000000001"),
        (crate::SMALL, "gas.h.max_units=20001"),
        (MAPS, "atlas.joined.steps=2000000001"),
        (MAPS, "atlas.joined.clusters=10001"),
        (MAPS, "atlas.joined.components=4097"),
        (MAPS, "elmvis.swapped.neurons=2001"),
        (MAPS, "table.scores.neurons=2001"),
    ];
    insta::assert_snapshot!(
        over.map(|(config, setting)| run(config, &[setting]).err().unwrap().to_string()).join("\n")
    );
}

#[test]
fn a_run_can_be_cancelled() {
    use std::sync::atomic::{AtomicBool, Ordering};

    struct Impatient(AtomicBool);

    impl gasmap_experiments::Observer for Impatient {
        fn progress(&self, _: f64) {
            self.0.store(true, Ordering::Relaxed);
        }

        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let endless = ["gas.h.steps=2000000000".to_owned()];
    let experiment =
        gasmap_experiments::Experiment::parse(crate::SMALL, "small.toml".as_ref(), &endless)
            .unwrap();
    let outcome =
        gasmap_experiments::Runner::default().run_observed(&experiment, &Impatient(false.into()));
    assert!(matches!(outcome, Err(gasmap_experiments::Error::Cancelled)));
}

#[test]
fn a_mask_is_dark_and_opaque() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mask.png");
    let shades = [[0, 255], [255, 255], [0, 0], [100, 200]];
    image::GrayAlphaImage::from_fn(2, 2, |x, y| image::LumaA(shades[(2 * y + x) as usize]))
        .save(&path)
        .unwrap();
    assert_eq!(data::read_mask(&path).unwrap().values(), [true, false, false, true]);

    let results = run(MAPS, &[&format!("atlas.joined.mask={}", path.display())]).unwrap();
    assert!(text(&results, "manifest.json").contains(r#""mask": "mask.png""#));
    assert_ne!(text(&results, "scores.csv"), text(&run(MAPS, &[]).unwrap(), "scores.csv"));
}

#[test]
fn mistakes_are_found_before_any_step() {
    let overrides = [
        "table.scores.of=[\"h\", \"linear\"]",
        "table.scores.k=149",
        "table.scores.measures=mean_degree",
        "som.cells.input={ codes_of = \"linear\" }",
        "elmvis.swapped.tolerance=-1",
        "atlas.joined.quality=good",
        "table.scores.of=linear",
        "sweep={ \"atlas.*.units\" = [5], atlas.joined.units = [6] }",
        "atlas.joined.pins=[{ row = 150, x = 0 }]",
        "atlas.joined={ input = \"rows\", points = \"free\", spare = 0.5 }",
        "data.rows.rows=10001",
        "figure.all.panels=[{ graph = \"linear\" }]",
        "figure.all.panels=[{ map = \"linear\", show = \"clusters\" }]",
    ];
    let messages = overrides.map(|setting| {
        let experiment = Experiment::parse(MAPS, "maps.toml".as_ref(), &[setting.to_owned()]);
        experiment
            .and_then(|experiment| gasmap_experiments::Runner::default().prepare(&experiment))
            .unwrap_err()
            .to_string()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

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
fn only_steps_on_faer_are_checked_with_a_tolerance() {
    let folder = tempfile::tempdir().unwrap();
    let results = run(MAPS, &[]).unwrap();
    results.write(folder.path()).unwrap();
    let differences_after = |step: &str, shift: f64| {
        let change = |line: &str| {
            let mut cells: Vec<String> = line.split(',').map(str::to_owned).collect();
            if cells[0] == step {
                cells[3] = (cells[3].parse::<f64>().unwrap() - shift).to_string();
            }
            cells.join(",") + "\n"
        };
        std::fs::write(
            folder.path().join("scores.csv"),
            text(&results, "scores.csv").lines().map(change).collect::<String>(),
        )
        .unwrap();
        results.differences(folder.path()).len()
    };
    assert_eq!(
        [
            differences_after("swapped", 0.01),
            differences_after("swapped", 0.2),
            differences_after("joined", 1e-5)
        ],
        [0, 2, 2]
    );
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

//! Times and scores the atlas, as means of three seeds. Reading the data and scoring are not timed.
//!
//! `cargo run --release --example atlas_benchmark -- DATA fast|balanced|best grid|free|clusters`
//!
//! DATA is `10k` or `70k` for MNIST under cosine, `colors`, or the path of a CSV table.

use std::error::Error;
use std::time::Instant;

use data::{Dataset, Generator, ReadOptions, Scale, Source, mnist};
use gasmap_atlas::{Atlas, AtlasParams, MapParams, Matrix, Metric, PointSet, Quality};
use metrics::{Agreement, Estimate, Measure, ScoreParams, Scores, score_layouts};

const SEEDS: [u64; 3] = [1, 2, 3];

fn load(name: &str) -> Result<(Dataset, Metric), Box<dyn Error>> {
    Ok(match name {
        "10k" => (mnist::test_set(), Metric::Cosine),
        "70k" => {
            let mut digits = mnist::full_set(&mnist::cache_folder())?;
            digits.truncate(264 * 264);
            (digits, Metric::Cosine)
        }
        "colors" => (Generator::Colors.generate(1024, 0), Metric::Euclidean),
        path => (
            Source::read(path.as_ref(), &ReadOptions::default())?.into_dataset(Scale::None)?,
            Metric::Euclidean,
        ),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let usage = "give DATA, then fast, balanced or best, then grid, free or clusters";
    let [name, quality, task] =
        <[String; 3]>::try_from(Vec::from_iter(std::env::args().skip(1))).or(Err(usage))?;
    let qualities =
        [("fast", Quality::Fast), ("balanced", Quality::Balanced), ("best", Quality::Best)];
    let (set, metric) = load(&name)?;
    let (rows, labels) = (&set.values, set.labels.as_ref().map(|labels| labels.classes.as_slice()));
    let mut params = AtlasParams::default();
    (params.quality, params.metric) =
        (qualities.iter().find(|known| known.0 == quality).ok_or(usage)?.1, metric);

    let (mut layouts, mut clusterings) = (Vec::new(), Vec::new());
    let started = Instant::now();
    for seed in SEEDS {
        params.seed = seed;
        let atlas = Atlas::fit(rows, &params)?;
        match task.as_str() {
            "grid" => {
                let points = PointSet::Grid.points(rows, 0)?;
                layouts.push(points.select_rows(&atlas.map(
                    rows,
                    points.view(),
                    &MapParams::default(),
                )?));
            }
            "free" => layouts.push(atlas.free_layout(rows)?),
            "clusters" => clusterings
                .push(Vec::from_iter(atlas.describe(rows)?.iter().map(|row| row.cluster))),
            _ => return Err(usage.into()),
        }
    }
    print!("{name} {quality} {task}: {:.2?}", started.elapsed() / SEEDS.len() as u32);

    if let Some(labels) = labels.filter(|_| !clusterings.is_empty()) {
        let nmi: Result<f64, _> = clusterings
            .iter()
            .map(|clusters| Agreement::between(clusters, labels).map(|found| found.nmi))
            .sum();
        print!(", NMI {:.4}", nmi? / SEEDS.len() as f64);
    }
    if !layouts.is_empty() {
        let mut scoring = ScoreParams::default();
        (scoring.metric, scoring.all_ranks) = (metric, task == "grid");
        scoring.sample = (rows.rows() > 10_000).then_some(1000);
        let scores = score_layouts(
            rows,
            &Vec::from_iter(layouts.iter().map(Matrix::view)),
            labels,
            &scoring,
        )?;
        let show = |name: &str, read: &dyn Fn(&Scores) -> Option<Estimate>| {
            let total: Option<f64> = scores.iter().map(|scores| Some(read(scores)?.value)).sum();
            total
                .into_iter()
                .for_each(|total| print!(", {name} {:.4}", total / SEEDS.len() as f64));
        };
        for (name, measure) in
            [("T", Measure::Trustworthiness), ("C", Measure::Continuity), ("hit", Measure::Hit)]
        {
            show(name, &|scores| scores.get(measure, 12));
        }
        show("DPQ", &Scores::dpq);
    }
    println!();
    Ok(())
}

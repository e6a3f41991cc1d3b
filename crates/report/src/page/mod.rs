//! report.html: the viewer in `viewer/` and its data in one file.
//!
//! `viewer/src/data.js` describes the data's shape from the other side.

mod gas;
mod packing;
mod rows;
mod sheets;

use pipeline::{
    Analysis, Cluster, Error, ErrorKind, Evaluation, FittedCluster, LayoutScores, Message,
    Observer, Result, Score, Stage,
};
use serde_json::{Value, json};

use self::rows::Shown;
pub(crate) use self::rows::shown_rows;
use crate::geometry::Geometry;
use crate::palette::{self, Coloring};
use crate::summary::warnings;
use crate::text::escaped;

const PAGE: &str = include_str!("../../viewer/page.html");
const STYLE: &str = include_str!("../../viewer/style.css");

macro_rules! modules {
    ($($name:literal),*) => { [$(include_str!(concat!("../../viewer/src/", $name, ".js"))),*] };
}

/// Each after those that it imports. They share one scope in the page, so their names must differ.
const MODULES: [&str; 15] = modules![
    "dom",
    "data",
    "thumbnails",
    "colors",
    "state",
    "geometry",
    "viewport",
    "painter",
    "details",
    "map",
    "legend",
    "selection",
    "gas",
    "panels",
    "main"
];

/// A page opened from disk cannot import files, so the modules are joined without their imports.
fn script() -> String {
    let body = |mut module: &'static str| {
        while module.starts_with("import ") {
            module = module.split_once(";\n").map_or("", |(_, rest)| rest);
        }
        module
    };
    MODULES.map(body).join("\n")
}

fn scores(scores: &[Score]) -> Value {
    let describe = |score: &Score| json!({ "name": score.name, "figure": score.figure(), "direction": score.direction, "meaning": score.meaning });
    scores.iter().map(describe).collect()
}

fn cluster((number, cluster): (usize, &Cluster), analysis: &Analysis<'_>, shown: &Shown) -> Value {
    let input = &analysis.input;
    let telling = cluster.telling.iter().map(|found| {
        let name = rows::column_name(input, found.column);
        json!({ "name": name, "mean": found.mean, "elsewhere": found.mean_elsewhere, "difference": found.difference })
    });
    let level = analysis.model().atlas().and_then(|atlas| atlas.levels().get(atlas.level() - 1));
    let support = level.map_or(String::new(), |level| match level.count() {
        1 if !level.is_partition() => "No group stands apart".to_owned(),
        _ => {
            let FittedCluster { separation, stability, .. } = level.clusters()[number];
            format!("Separation {separation:.2} and stability {stability:.2}, where 1 is best")
        }
    });
    json!({
        "support": support,
        "size": cluster.size,
        "typical": Vec::from_iter(cluster.typical_rows.iter().filter_map(|&row| shown.index_of(input.prepared.rows.binary_search(&row).ok()?))),
        "telling": Vec::from_iter(telling),
        "label": cluster.label.as_ref().map(|(name, share)| json!({ "name": name, "share": share })),
    })
}

pub(crate) fn render(
    analysis: &Analysis<'_>,
    evaluation: &Evaluation,
    command: Option<&str>,
    observer: &dyn Observer,
) -> Result<String> {
    let free =
        evaluation.free_layout.as_ref().map(|positions| Geometry { positions, is_lattice: false });
    let Some(placement) = analysis.placement().map(Geometry::from).or(free) else {
        let message = Message::plain(
            "new rows have no places to show under a model without a map; fit one with a map",
        );
        return Err(Error::new(ErrorKind::BadSetting, message));
    };
    let find = || Shown::new(analysis, placement, evaluation.map.as_ref(), observer);
    let shown = observer.during(Stage::FindingNeighbors, find)?;
    observer.during(Stage::WritingReport, || {
        fill(analysis, evaluation, placement, &shown, command, observer)
    })
}

fn fill(
    analysis: &Analysis<'_>,
    evaluation: &Evaluation,
    placement: Geometry<'_>,
    shown: &Shown,
    command: Option<&str>,
    observer: &dyn Observer,
) -> Result<String> {
    let (input, map_scores) = (&analysis.input, evaluation.map.as_ref());
    let data = json!({
        "title": input.name(),
        "command": command,
        "version": env!("CARGO_PKG_VERSION"),
        "settings": analysis.settings(),
        "warnings": warnings(analysis),
        "usedRows": input.rows(),
        "droppedRows": input.source.rows() - input.rows(),
        "columnCount": input.columns.len(),
        "lattice": placement.is_lattice,
        "spacing": placement.spacing(),
        "scoreMethod": map_scores.map(LayoutScores::method),
        "mapScores": scores(map_scores.map_or(&[], LayoutScores::means)),
        "clusterScores": scores(&evaluation.clusters),
        "palette": palette::all(),
        "otherColor": palette::OTHER,
        "ramp": Vec::from_iter((0..32).map(|step| colorous::VIRIDIS.eval_rational(step, 32).into_array())),
        "clusterColors": analysis.model().atlas().map(|atlas| Coloring::of_clusters(atlas.clusters(), &analysis.answers().clusters()).colors),
        "clusters": Vec::from_iter(analysis.clusters().iter().enumerate().map(|found| cluster(found, analysis, shown))),
        "rows": shown.to_json(analysis, placement),
        "thumbnails": sheets::of_rows(input, &shown.rows, &placement.planar(), observer)?,
        "gas": analysis.model().atlas().map(|atlas| gas::to_json(analysis, atlas, &shown.columns, observer)).transpose()?,
    });
    // With no `<` in it, nothing in the data can end its element.
    let parts = [
        escaped(&input.name()),
        STYLE.to_owned(),
        data.to_string().replace('<', "\\u003c"),
        script(),
    ];
    Ok(PAGE
        .split("/*PART*/")
        .zip(parts.iter().map(String::as_str).chain([""]))
        .flat_map(|(page, part)| [page, part])
        .collect())
}

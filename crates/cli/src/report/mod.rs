//! report.html: the viewer in `viewer/` and its data in one file.
//!
//! `viewer/src/data.js` describes the data's shape from the other side.

mod gas;
mod packing;
mod rows;
mod sheets;

use anyhow::Result;
use serde_json::{Value, json};

use self::rows::Shown;
use crate::analysis::{Analysis, MapScores, Placement};
use crate::console::Console;
use crate::palette::{self, Coloring};
use crate::profile::{Cluster, Profile};
use crate::scoring::Score;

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

/// Text that stays text in HTML and XML, which cannot hold most control characters.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' | '\n' | '\t' => format!("&#{};", u32::from(c)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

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

/// The command as typed, less what does not change the results, so that the page does not either.
fn command_line() -> String {
    let quoted = |word: &str| match !word.is_empty()
        && word.chars().all(|c| c.is_alphanumeric() || "-_./=,:".contains(c))
    {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    let (mut words, mut shown) = (
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()),
        vec!["gasmap".to_owned()],
    );
    while let Some(word) = words.next() {
        match word.as_str() {
            "-o" | "-qo" | "--output" | "--threads" => drop(words.next()),
            "-q" | "--quiet" => {}
            _ if ["-o", "-qo", "--output=", "--threads="]
                .iter()
                .any(|flag| word.starts_with(flag)) => {}
            _ => shown.push(quoted(&word)),
        }
    }
    shown.join(" ") + " -o DIR"
}

fn scores(scores: &[Score]) -> Value {
    let describe = |score: &Score| json!({ "name": score.name, "figure": score.figure(), "direction": score.direction, "meaning": score.meaning });
    scores.iter().map(describe).collect()
}

fn cluster(cluster: &Cluster, analysis: &Analysis<'_>, shown: &Shown) -> Value {
    let input = analysis.input;
    let telling = cluster.telling.iter().map(|found| {
        let name = rows::column_name(input, found.column);
        json!({ "name": name, "mean": found.mean, "elsewhere": found.mean_elsewhere, "difference": found.difference })
    });
    json!({
        "size": cluster.size,
        "typical": Vec::from_iter(cluster.typical_rows.iter().filter_map(|&row| shown.index_of(row))),
        "telling": Vec::from_iter(telling),
        "label": input.labels.as_ref().zip(cluster.label).map(|(labels, (class, share))| json!({ "name": labels.names[class], "share": share })),
    })
}

pub(crate) fn page(
    analysis: &Analysis<'_>,
    placement: &Placement,
    profile: &Profile,
    map_scores: Option<&MapScores>,
    cluster_scores: &[Score],
    console: &Console,
) -> Result<String> {
    let input = analysis.input;
    let shown = Shown::new(analysis, placement, profile, map_scores, console)?;
    let _stage = console.stage("Writing the report");
    let data = json!({
        "title": input.name(),
        "command": command_line(),
        "version": env!("CARGO_PKG_VERSION"),
        "settings": analysis.settings,
        "warnings": console.warnings(),
        "usedRows": input.rows(),
        "droppedRows": input.source.rows() - input.rows(),
        "columnCount": input.settings.columns.len(),
        "lattice": placement.is_lattice,
        "spacing": placement.spacing(),
        "scoreMethod": map_scores.map(|scores| scores.plan.method()),
        "mapScores": scores(map_scores.map_or(&[], |scores| &scores.means)),
        "clusterScores": scores(cluster_scores),
        "palette": palette::all(),
        "otherColor": palette::OTHER,
        "ramp": Vec::from_iter((0..32).map(|step| colorous::VIRIDIS.eval_rational(step, 32).into_array())),
        "clusterColors": analysis.atlas().map(|atlas| Coloring::of_clusters(atlas.clusters(), &analysis.clusters()).colors),
        "clusters": Vec::from_iter(profile.clusters.iter().map(|found| cluster(found, analysis, &shown))),
        "rows": shown.to_json(analysis, placement),
        "thumbnails": sheets::of_rows(input, &shown.rows, &placement.planar())?,
        "gas": analysis.atlas().map(|atlas| gas::to_json(analysis, atlas, &shown.columns)).transpose()?,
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

//! changes.csv: what has become of an earlier model's clusters.

use std::io::{Result, Write};

use pipeline::wording::shortened;
use pipeline::{Analysis, Change, Choice, Fate};
use serde_json::{Value, json};

use crate::cluster_tables::write;

/// Of each fate.
const SHOWN: usize = 4;

fn name_and_size<'a>(analysis: &'a Analysis<'_>, change: &'a Change) -> (&'a str, usize) {
    match analysis.clusters().get(change.cluster).filter(|_| change.fate != Fate::Gone) {
        Some(own) => (&own.name, own.size),
        None => (&change.earlier[0].1, 0),
    }
}

pub(crate) fn table(out: &mut dyn Write, analysis: &Analysis<'_>) -> Result<()> {
    let line = |own: &Change| {
        let (name, size) = name_and_size(analysis, own);
        vec![
            own.cluster.to_string(),
            own.fate.name().to_owned(),
            size.to_string(),
            name.to_owned(),
            Vec::from_iter(own.earlier.iter().map(|own| own.0.to_string())).join("; "),
            own.earlier.iter().map(|own| own.2).sum::<usize>().to_string(),
            Vec::from_iter(own.earlier.iter().map(|own| own.1.as_str())).join(" | "),
        ]
    };
    let header =
        ["cluster", "change", "size", "name", "earlier_clusters", "earlier_size", "earlier_names"];
    write(out, &header, analysis.answers().changes().iter().map(line))
}

/// For the terminal.
pub(crate) fn findings(analysis: &Analysis<'_>) -> Vec<String> {
    let changes = analysis.answers().changes();
    let groups = Vec::from_iter(changes.chunk_by(|a, b| a.fate == b.fate));
    let counts = Vec::from_iter(
        groups.iter().rev().map(|own| format!("{} {}", own.len(), own[0].fate.name())),
    );
    let line = |own: &Change| {
        let earlier = Vec::from_iter(own.earlier.iter().map(|own| own.0.to_string())).join(", ");
        let from = if matches!(own.fate, Fate::Split | Fate::Merged) {
            format!(", from {earlier}")
        } else {
            String::new()
        };
        let name = shortened(name_and_size(analysis, own).0, 60).replace(['\n', '\t'], " ");
        let name = if name.starts_with("cluster ") { String::new() } else { format!(" ({name})") };
        format!("  {}: cluster {}{name}{from}", own.fate.name(), own.cluster)
    };
    let others = groups
        .iter()
        .filter(|own| own[0].fate != Fate::Kept)
        .flat_map(|own| own.iter().take(SHOWN));
    let heading =
        (!changes.is_empty()).then(|| format!("Against the earlier model: {}", counts.join(", ")));
    heading.into_iter().chain(others.map(line)).collect()
}

/// For the page: all but the clusters that persist.
pub(crate) fn to_json(analysis: &Analysis<'_>) -> Option<Value> {
    let changes = analysis.answers().changes();
    let change = |own: &Change| {
        let earlier = Vec::from_iter(own.earlier.iter().map(|own| &own.1));
        json!({ "cluster": own.cluster, "fate": own.fate.name(), "earlier": earlier })
    };
    (!changes.is_empty())
        .then(|| changes.iter().filter(|own| own.fate != Fate::Kept).map(change).collect())
}

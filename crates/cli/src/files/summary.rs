//! summary.json, and its short form for the terminal.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::analysis::{Analysis, MapScores};
use crate::console::counted;
use crate::profile::members;
use crate::scoring::Score;

const SHOWN_SIZES: usize = 12;

pub(super) struct Findings {
    pub(super) map: Option<MapScores>,
    pub(super) clusters: Vec<Score>,
}

pub(super) fn to_json(
    analysis: &Analysis<'_>,
    findings: &Findings,
    files: &[&str],
    warnings: Vec<String>,
) -> Value {
    let input = analysis.input;
    let mut counts = json!({
        "rows": input.source.rows(),
        "used_rows": input.rows(),
        "dropped_rows": input.source.rows() - input.rows(),
        "columns": input.settings.columns.len(),
    });
    if let Some(atlas) = analysis.atlas() {
        counts["clusters"] = atlas.clusters().into();
        counts["units"] = atlas.graph().units().into();
        counts["edges"] = atlas.graph().edges().len().into();
    }
    let mut scores: Map<_, _> =
        findings.map.as_ref().map(|map| map.plan.to_json(&map.means)).unwrap_or_default();
    scores.extend(findings.clusters.iter().map(|score| (score.name.clone(), score.value.into())));
    let mut summary = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "command": analysis.command,
        "input": input.describe(),
        "settings": analysis.settings,
        "counts": counts,
        "scores": scores,
        "warnings": warnings,
        "files": files,
    });
    if let Some(objective) = analysis.objective {
        summary["objective"] = objective.into();
    }
    summary
}

pub(super) fn to_text(
    analysis: &Analysis<'_>,
    findings: &Findings,
    folder: &Path,
    files: &[&str],
) -> String {
    let mut lines = Vec::new();
    if let Some(atlas) = analysis.atlas() {
        let groups = members(atlas.clusters(), analysis.descriptions.iter().map(|row| row.cluster));
        let sizes: Vec<String> =
            groups.iter().take(SHOWN_SIZES).map(|rows| rows.len().to_string()).collect();
        let more = if groups.len() > SHOWN_SIZES { ", …" } else { "" };
        lines.push(format!(
            "{}, by size: {}{more}",
            counted(groups.len(), "cluster"),
            sizes.join(", ")
        ));
        if groups.len() == 1 && analysis.command != "apply" && atlas.params().clusters.is_none() {
            lines.push(
                "  no gap parts the rows into groups; --clusters K cuts them anyway".to_owned(),
            );
        }
        lines.extend(findings.clusters.iter().map(Score::to_string));
    }
    if let Some(objective) = analysis.objective {
        lines.push(format!("Objective S {objective:.4}; higher is better"));
    }
    if let Some(map) = &findings.map {
        lines.push(format!("Map scores ({})", map.plan.method()));
        lines.extend(map.means.iter().map(Score::to_string));
    }
    lines.push(format!("Wrote {}: {}", folder.display(), files.join(", ")));
    lines.join("\n")
}

//! summary.json, and its short form for a person.

use std::fmt::{self, Display};
use std::path::PathBuf;

use pipeline::{
    Analysis, Atlas, Choice, Cleaning, ClusterLevel, Evaluation, Kind, LayoutScores, Task,
};
use serde_json::{Value, json};

use crate::tally::Tally;
use crate::{changes, cluster_tables, findings, trends};

/// What was found and written. `Display` gives the lines that the command prints.
#[derive(Clone, Debug)]
pub struct Summary {
    findings: Vec<String>,
    /// What to open and to try.
    next: Vec<String>,
    evaluation: Evaluation,
    folder: PathBuf,
    files: Vec<String>,
    removed: Vec<String>,
}

/// A layout that only shows the rows is no map of the user's, so its scores stay in the report.
fn map_scores(evaluation: &Evaluation) -> Option<&LayoutScores> {
    evaluation.map.as_ref().filter(|_| evaluation.free_layout.is_none())
}

impl Summary {
    pub(crate) fn new(
        analysis: &Analysis<'_>,
        (tally, cleaning): (&Tally, Option<&Cleaning>),
        evaluation: Evaluation,
        (folder, files, removed): (PathBuf, Vec<String>, Vec<String>),
    ) -> Self {
        let (atlas, mut lines) = (analysis.model().atlas(), Vec::new());
        lines.extend(atlas.into_iter().flat_map(|own| findings::of_clusters(analysis, tally, own)));
        lines.extend(changes::findings(analysis));
        lines.extend(tally.trends.iter().flat_map(|own| trends::findings(analysis, own)));
        lines.extend(cleaning.into_iter().flat_map(|own| findings::of_cleaning(analysis, own)));
        let agreement =
            findings::of_scores(&evaluation.clusters, &[("ami", "AMI"), ("ari", "ARI")]);
        lines.extend(
            agreement
                .map(|own| format!("Agreement with the labels: {own} (1 at best, 0 by chance)")),
        );
        if let Some(objective) = analysis.answers().objective() {
            lines.push(format!("Objective S {objective:.4}; higher is better"));
        }
        if let Some(map) = map_scores(&evaluation) {
            let wanted = ["trustworthiness", "continuity"].map(|own| (own, own));
            let sample = if map.is_exact() { "" } else { "; from a sample" };
            let line = |own| format!("The map: {own} (1 at best, 0.5 by chance{sample})");
            lines.extend(findings::of_scores(map.means(), &wanted).map(line));
        }
        let first = ["report.html", "clusters.csv"]
            .into_iter()
            .find(|own| files.iter().any(|file| file == own));
        let mut next =
            Vec::from_iter(first.map(|own| format!("Open {}", folder.join(own).display())));
        let is_cut =
            |own: &&Atlas| own.keeps_rows() && matches!(analysis.task(), Task::Map | Task::Cluster);
        next.extend(atlas.filter(is_cut).and_then(findings::other_levels));
        Self { findings: lines, next, evaluation, folder, files, removed }
    }

    /// The names of the files in the folder.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The names of the earlier run's files that this run did not make again, and has removed.
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    /// The scores; none if only tables were written.
    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        if !self.removed.is_empty() {
            writeln!(out, "Removed what only the earlier run wrote: {}", self.removed.join(", "))?;
        }
        write!(out, "Wrote {}: {}", self.folder.display(), self.files.join(", "))?;
        self.next.iter().try_for_each(|line| write!(out, "\n{line}"))
    }
}

pub(crate) fn to_json(
    analysis: &Analysis<'_>,
    tally: &Tally,
    evaluation: &Evaluation,
    files: &[String],
) -> Value {
    let (input, source) = (&analysis.input, analysis.input.source);
    let kind = analysis.model().preparation().kind();
    let mut counts = json!({
        "rows": tally.rows(),
        "used_rows": tally.used_rows,
        "dropped_rows": tally.rows() - tally.used_rows,
        "columns": input.columns.len(),
    });
    if !analysis.are_rows_new() && source.rows() < tally.rows() {
        counts["sampled_rows"] = source.rows().into();
    }
    if tally.junk_rows.is_some() || tally.marked_rows > 0 {
        counts["junk_rows"] = (tally.junk_rows.unwrap_or(0) + tally.marked_rows).into();
    }
    if let Some(atlas) = analysis.model().atlas() {
        counts["clusters"] = atlas.levels()[atlas.level() - 1].count().into();
        counts["units"] = atlas.graph().units().into();
        counts["edges"] = atlas.graph().edges().len().into();
    }
    let mut scores = map_scores(evaluation).map(LayoutScores::to_json).unwrap_or_default();
    scores.extend(
        evaluation.clusters.iter().map(|score| (score.name.to_owned(), score.value.into())),
    );
    let mut summary = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "command": analysis.task().name(),
        "input": {
            "name": input.name(),
            "id_column": source.ids.as_ref().map(|ids| &ids.name),
            "label_column": source.label.as_ref().map(|label| &label.name),
            "text_columns": Vec::from_iter(source.texts.iter().map(|text| &text.name)),
            "value_columns": (source.has_header && kind != Kind::Counts).then(|| source.value_names()),
        },
        "kind": kind.name(),
        "preparation": analysis.model().preparation().columns(),
        "settings": analysis.settings(),
        "counts": counts,
        "scores": scores,
        "warnings": tally.warnings,
        "files": files,
    });
    if let Some(embedded) = analysis.embedded() {
        summary["input"]["embedder"] = json!(embedded.embedder);
    }
    if let Some(atlas) = analysis.model().atlas().filter(|atlas| atlas.keeps_rows()) {
        let level = |(number, level): (usize, &ClusterLevel)| json!({ "level": number, "clusters": level.count(), "kind": cluster_tables::kind(level), "standing": level.standing().map(|own| own.name()) });
        summary["level"] = atlas.level().into();
        summary["standing"] =
            json!(atlas.levels()[atlas.level() - 1].standing().map(|own| own.name()));
        summary["levels"] = (1..).zip(atlas.levels()).map(level).collect();
        if analysis.are_rows_new() {
            let sizes = &tally.novel_groups;
            summary["counts"]["novel_rows"] = sizes.iter().sum::<usize>().into();
            summary["counts"]["novel_groups"] = sizes.len().into();
        }
    }
    tally.trends.as_ref().inspect(|own| summary["trends"] = trends::to_json(own));
    if let Some(name) = source.features.lone_vector() {
        summary["input"]["vector_column"] = name.into();
    }
    if !source.numbers.is_empty() {
        summary["input"]["number_columns"] =
            source.numbers.iter().map(|column| column.name.as_str()).collect();
    }
    if let Some(objective) = analysis.answers().objective() {
        summary["objective"] = objective.into();
    }
    summary
}

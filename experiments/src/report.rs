//! The README and the manifest of a results folder. Neither holds a time or an absolute path.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Verdict;
use crate::plan::Plan;
use crate::run::Run;
use crate::tables::{Group, Table, format_number};

pub(crate) const MANIFEST_FORMAT: &str = "gasmap-results/1";

/// Keeps a user's text from being read as Markdown or HTML.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*[]<>|&#".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

fn markdown_table(headings: Vec<String>, lines: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".to_owned(); headings.len()];
    let all = [headings, rule].into_iter().chain(lines);
    all.map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
}

fn summary_table(table: &Table) -> String {
    let headings = table.key_headings().chain(table.columns.iter().map(|column| column.name));
    let line = |group: &Group| {
        let cell = |column| match group.summary(column) {
            None => "undefined".to_owned(),
            Some(summary) => match summary.deviation.filter(|&deviation| deviation > 0.0) {
                Some(deviation) => {
                    format!("{} ± {}", format_number(summary.mean, 4), format_number(deviation, 2))
                }
                None => format_number(summary.mean, 4),
            },
        };
        let keys = [&group.step].into_iter().chain(group.point.values()).map(|key| escape(key));
        keys.chain((0..table.columns.len()).map(cell)).collect()
    };
    markdown_table(headings.map(escape).collect(), table.groups.iter().map(line))
}

fn config_name(plan: &Plan) -> String {
    plan.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn readme(
    plan: &Plan,
    tables: &IndexMap<String, Table>,
    figures: &[&String],
    verdicts: &[Verdict],
) -> String {
    let mut parts = vec![format!("# {}", escape(&plan.title))];
    parts.extend(
        plan.description
            .split("\n\n")
            .map(|text| escape(text.trim()))
            .filter(|text| !text.is_empty()),
    );
    let seeds: Vec<String> = plan.seeds.iter().map(u64::to_string).collect();
    let changed = if plan.overrides.is_empty() { "" } else { ", with overrides," };
    parts.push(format!(
        "Generated from {}{changed} for seeds {}. [manifest.json](manifest.json) has every parameter.",
        escape(&config_name(plan)),
        seeds.join(", ")
    ));
    parts.extend(
        figures.iter().map(|name| format!("![{name}]({name}.png)\n\nAlso as [SVG]({name}.svg).")),
    );
    for (name, table) in tables {
        parts.push(format!("## {name}"));
        parts.push(format!("Mean ± standard deviation over the seeds. As CSV: [each seed]({name}.csv), [summary]({name}-summary.csv)."));
        parts.push(summary_table(table));
        parts.push(
            table
                .columns
                .iter()
                .map(|column| format!("- `{}`: {}", column.name, column.meaning))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    if !verdicts.is_empty() {
        let line = |v: &Verdict| {
            vec![
                escape(&v.says),
                if v.holds { "holds" } else { "**fails**" }.to_owned(),
                escape(&v.evidence),
            ]
        };
        parts.push("## Claims".to_owned());
        parts.push(markdown_table(
            ["claim", "verdict", "closest comparison"].map(str::to_owned).to_vec(),
            verdicts.iter().map(line),
        ));
    }
    parts.join("\n\n") + "\n"
}

/// Goes through text, since `to_value` would print an `f32` with the digits of an `f64`.
fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_string(value)
        .and_then(|text| serde_json::from_str(&text))
        .expect("specs are plain data")
}

pub(crate) fn manifest(run: Run<'_>, files: &[&String]) -> String {
    let plan = run.plan;
    let describe = |point: usize| {
        let chain = &plan.chains[point];
        let data = chain.data.iter().map(|(name, spec)| {
            let loaded = run.data(point, name);
            let mut settings = to_json(&spec.value);
            settings.as_object_mut().into_iter().for_each(|settings| settings.retain(|_, value| !value.is_null()));
            let (rows, columns) = (loaded.set.values.rows(), loaded.set.values.columns());
            (name, json!({ "settings": settings, "rows": rows, "columns": columns, "sha256": loaded.checksum }))
        });
        let steps = chain.nodes.iter().map(|(name, node)| (name, to_json(&node.step.value)));
        json!({ "sweep": plan.points[point], "data": data.collect::<IndexMap<_, _>>(), "steps": steps.collect::<IndexMap<_, _>>() })
    };
    let mut manifest = json!({
        "format": MANIFEST_FORMAT,
        "config": config_name(plan),
        "title": plan.title,
        "seeds": plan.seeds,
        "files": files,
        "points": (0..plan.points.len()).map(describe).collect::<Vec<_>>(),
    });
    if let Some(adapter) = run.store.processor.adapter() {
        manifest["adapter"] = adapter.into();
    }
    format!("{manifest:#}\n")
}

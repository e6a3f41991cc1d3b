//! trends.csv and trends.png, and the same in words.

use std::io::{Result, Write};

use pipeline::wording::{counted, shortened};
use pipeline::{Analysis, Choice, Swing, Trends};
use plots::{Bars, Color, Figure, Panel};
use serde_json::{Value, json};

use crate::cluster_tables::write;
use crate::findings::titled;
use crate::text::{percent, rounded};

const MAX_CHARTS: usize = 24;
const SHOWN_SWINGS: usize = 5;
const STEADY: Color = [150, 160, 172];
const ROSE: Color = [213, 94, 0];
const FELL: Color = [23, 99, 176];

fn numbers(analysis: &Analysis<'_>) -> Vec<usize> {
    Vec::from_iter(analysis.in_use().map(|own| own.0))
}

pub(crate) fn table(out: &mut dyn Write, analysis: &Analysis<'_>, trends: &Trends) -> Result<()> {
    let line = |cluster: usize, span: usize| {
        vec![
            cluster.to_string(),
            trends.spans[span].name.clone(),
            trends.sizes[cluster][span].to_string(),
            rounded(trends.share(cluster, span)),
            trends.z_scores[cluster][span]
                .map(|own| format!("{:.2}", own + 0.0))
                .unwrap_or_default(),
            trends.change(cluster, span).unwrap_or_default().to_owned(),
            analysis.clusters()[cluster].name.clone(),
        ]
    };
    let lines = numbers(analysis)
        .into_iter()
        .flat_map(|own| (0..trends.spans.len()).map(move |span| line(own, span)));
    write(out, &["cluster", "period", "size", "share", "z_score", "change", "name"], lines)
}

fn in_words(trends: &Trends, swing: &Swing) -> String {
    let (verb, [before, now]) =
        (if swing.z_score > 0.0 { "rose" } else { "fell" }, swing.shares.map(percent));
    format!("{verb} from {before} to {now} {}", trends.when(swing))
}

/// For the terminal.
pub(crate) fn findings(analysis: &Analysis<'_>, trends: &Trends) -> Vec<String> {
    let rest = if trends.is_last_incomplete { ", the last incomplete" } else { "" };
    let changed = match trends.swings.len() {
        0 => "no cluster".to_owned(),
        count => counted(count, "cluster"),
    };
    let (spans, column) = (counted(trends.spans.len(), trends.period.name()), &trends.column);
    let line = |own: &Swing| {
        format!(
            "  {} {}",
            titled(own.group, &analysis.clusters()[own.group]),
            in_words(trends, own)
        )
    };
    let heading = format!("Over {spans} of {column:?}{rest}, {changed} rose or fell beyond chance");
    [heading].into_iter().chain(trends.swings.iter().take(SHOWN_SWINGS).map(line)).collect()
}

/// For summary.json and the page.
pub(crate) fn to_json(trends: &Trends) -> Value {
    let swing = |own: &Swing| {
        let ends = [own.periods.start, own.periods.end - 1].map(|span| &trends.spans[span].name);
        let [before, now] = own.shares.map(crate::text::significant);
        json!({
            "cluster": own.group, "first_period": ends[0], "last_period": ends[1], "when": trends.when(own),
            "share_before": before, "share": now, "z_score": (own.z_score * 100.0).round() / 100.0,
        })
    };
    let of_sign = |sign: f64| {
        Value::from_iter(trends.swings.iter().filter(|own| own.z_score * sign > 0.0).map(swing))
    };
    json!({
        "column": trends.column,
        "period": trends.period.name(),
        "periods": trends.spans.len(),
        "is_last_incomplete": trends.is_last_incomplete,
        "rises": of_sign(1.0),
        "falls": of_sign(-1.0),
    })
}

/// A small chart for each cluster: those that changed, and then the largest.
pub(crate) fn figure(analysis: &Analysis<'_>, trends: &Trends) -> Figure {
    let (mut clusters, spans) = (numbers(analysis), &trends.spans);
    let place = |own: usize| trends.swings.iter().position(|swing| swing.group == own);
    let size = |own: usize| trends.sizes[own].iter().sum::<usize>();
    clusters.sort_by_key(|&own| (place(own).unwrap_or(usize::MAX), std::cmp::Reverse(size(own))));
    let chart = |&cluster: &usize| {
        let color = |span: usize| {
            let own = trends
                .change(cluster, span)
                .map_or(STEADY, |own| if own == "rose" { ROSE } else { FELL });
            let is_pale = trends.is_last_incomplete && span + 1 == spans.len();
            own.map(|channel| if is_pale { channel / 2 + 128 } else { channel })
        };
        let mut bars = Bars::default();
        bars.bars =
            (0..spans.len()).map(|span| (trends.share(cluster, span), color(span))).collect();
        bars.ends = [0, spans.len() - 1].map(|span| spans[span].name.clone());
        bars.note = place(cluster).map_or_else(
            || counted(size(cluster), "row"),
            |own| in_words(trends, &trends.swings[own]),
        );
        let name = &analysis.clusters()[cluster].name;
        let is_told = plots::can_draw(name) && *name != format!("cluster {cluster}");
        (
            if is_told { format!("{cluster}: {name}") } else { format!("cluster {cluster}") },
            Panel::Bars(bars),
        )
    };
    let title = format!(
        "{}: each cluster's share by {}",
        shortened(&analysis.input.name(), 40),
        trends.period.name()
    );
    let mut figure = Figure::new(title, clusters.iter().take(MAX_CHARTS).map(chart).collect());
    let pale = if trends.is_last_incomplete { "; the last, pale bar is incomplete" } else { "" };
    let rest = (clusters.len() > MAX_CHARTS)
        .then(|| format!("; trends.csv has {} more", clusters.len() - MAX_CHARTS));
    figure.caption = format!(
        "Orange rose and blue fell beyond chance; each chart has its own scale{pale}{}",
        rest.unwrap_or_default()
    );
    figure.columns = if clusters.len() > 9 { 4 } else { clusters.len().clamp(1, 3) };
    figure.panel_size = [480.max(1100 / figure.columns as u32), 230];
    figure
}

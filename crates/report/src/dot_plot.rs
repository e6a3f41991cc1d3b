//! markers.png: each cluster's best marker genes, in every cluster.

use pipeline::{Analysis, Contrast};
use plots::{Dots, Figure, Panel};

use crate::text::shortened;

/// Of the largest, and at most so many genes in all.
const MAX_CLUSTERS: usize = 100;
const MAX_GENES: usize = 120;

/// `None` if no gene marks a cluster.
pub(crate) fn figure(analysis: &Analysis<'_>) -> Option<Figure> {
    let (level, traits) = (analysis.model().atlas()?.level(), analysis.traits());
    let clusters = analysis.in_use();
    let (clusters, mut genes) = (Vec::from_iter(clusters.take(MAX_CLUSTERS)), Vec::new());
    let each = (MAX_GENES / clusters.len().max(1)).clamp(1, if clusters.len() > 8 { 3 } else { 5 });
    for found in clusters.iter().flat_map(|own| own.1.telling.iter().take(each)) {
        if traits[found.column].gene().is_some() && !genes.contains(&found.column) {
            genes.push(found.column);
        }
    }
    genes.first()?;
    let of_cluster = |own: &(usize, _)| {
        analysis.markers(level, own.0).map(|all| genes.iter().map(|&gene| all[gene]).collect())
    };
    let found: Vec<Vec<Contrast>> = clusters.iter().map(of_cluster).collect::<Option<_>>()?;
    let dot = |row: usize, gene: usize| {
        let means = found.iter().map(|own| own[gene].mean);
        let (low, high) = (means.clone().fold(0.0, f64::min), means.fold(f64::MIN, f64::max));
        [
            found[row][gene].share,
            (found[row][gene].mean - low) / (high - low).max(f64::MIN_POSITIVE),
        ]
    };
    let name =
        |own: &(usize, &pipeline::Cluster)| format!("{}: {}", own.0, shortened(&own.1.name, 52));
    let mut dots = Dots::default();
    dots.rows = clusters.iter().map(name).collect();
    dots.columns = genes.iter().map(|&gene| shortened(traits[gene].name(), 20)).collect();
    dots.dots =
        (0..found.len()).map(|row| (0..genes.len()).map(|gene| dot(row, gene)).collect()).collect();
    let rows = if analysis.input.source.genes.is_some() { "cells" } else { "rows" };
    dots.keys = [format!("share of {rows}"), "mean, as a share of the highest".into()];

    let size = dots.panel_size();
    let mut figure = Figure::new(
        shortened(&analysis.input.name(), 60),
        vec![("Markers, by cluster".to_owned(), Panel::Dots(dots))],
    );
    figure.caption = format!(
        "A large dot means that many of the cluster's {rows} have it, and a dark one that they have much"
    );
    figure.panel_size = size;
    Some(figure)
}

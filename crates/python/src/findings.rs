//! What is found beside the clusters, as JSON.

use gasmap::{Analysis, Change, Choice, Cleaning, Trends};
use serde_json::{Value, json};

/// The lines of trends.csv for these clusters, without their names.
pub(crate) fn of_trends(trends: &Trends, clusters: &[usize]) -> Value {
    let line = |cluster: usize, span: usize| {
        json!({
            "cluster": cluster,
            "period": trends.spans[span].name,
            "size": trends.sizes[cluster][span],
            "share": trends.share(cluster, span),
            "z_score": trends.z_scores[cluster][span],
            "change": trends.change(cluster, span),
        })
    };
    clusters
        .iter()
        .flat_map(|&own| (0..trends.spans.len()).map(move |span| line(own, span)))
        .collect()
}

pub(crate) fn of_change(change: &Change) -> Value {
    let (numbers, names): (Vec<_>, Vec<_>) =
        change.earlier.iter().map(|own| (own.0, &own.1)).unzip();
    json!({ "cluster": change.cluster, "change": change.fate.name(), "earlier_clusters": numbers, "earlier_names": names })
}

/// For the used rows, which come first.
pub(crate) fn of_cleaning(analysis: &Analysis<'_>, cleaning: &Cleaning) -> Value {
    let groups = cleaning.duplicate_numbers(analysis.input.rows());
    let names = analysis.input.labels.as_ref().map_or(&[][..], |own| &own.names);
    let doubts =
        cleaning.doubts.iter().map(|own| own.map(|own| (own.doubt, &names[own.suggested])));
    let confusion = |own: gasmap::Confusion| json!([own.labels, own.sizes, own.share]);
    json!({
        "rows": analysis.answers().rows(),
        "duplicate_groups": Vec::from_iter(groups.into_iter().map(|own| own.map_or(-1, |own| own as i64))),
        "sample_ranks": cleaning.sample_ranks,
        "doubts": Vec::from_iter(doubts),
        "confusions": Value::from_iter(cleaning.confusions(&analysis.input).into_iter().map(confusion)),
    })
}

//! The clusters of every level, and what is new among new rows.

use graph_layout::Point;
use numeric::indices::members;
use pipeline::{Analysis, Cluster, Telling};
use serde_json::{Value, json};

use super::neighbors::Shown;
use crate::cluster_tables::Share;
use crate::geometry::anchor;
use crate::palette::{levels, of_levels};
use crate::tally::Tally;

fn words(cluster: &Cluster, analysis: &Analysis<'_>) -> Value {
    let telling = |found: &Telling| {
        let own = &analysis.traits()[found.column];
        json!({
            "name": own.name(), "category": own.category(), "mean": found.mean, "elsewhere": found.mean_elsewhere,
            "difference": found.difference, "isMiddle": found.is_middle,
        })
    };
    json!({ "name": cluster.name, "size": cluster.size, "keywords": cluster.keywords, "telling": Vec::from_iter(cluster.telling.iter().map(telling)) })
}

/// Names stand among the `places`, whose `finest` clusters are given.
pub(super) fn to_json(
    analysis: &Analysis<'_>,
    shown: &Shown,
    places: &[Point],
    finest: &[usize],
) -> Vec<Value> {
    let (fitted, mut own, mut all) = (analysis.answers().levels(), finest.to_vec(), Vec::new());
    let place_of = |row: &usize| {
        shown.rows.binary_search(&analysis.answers().rows().binary_search(row).ok()?).ok()
    };
    for (level, (clusters, colors)) in
        levels(analysis).into_iter().zip(of_levels(analysis)).enumerate().rev()
    {
        let groups = members(clusters.len(), own.iter().copied());
        let cluster = |(number, cluster): (usize, &Cluster)| {
            let (mut about, fitted) =
                (words(cluster, analysis), fitted.get(level).map(|level| level.clusters()[number]));
            about["color"] = json!(colors[number]);
            about["anchor"] = json!(anchor(places, &groups[number]));
            about["share"] = json!(groups[number].len() as f64 / finest.len() as f64);
            about["typical"] = cluster.typical_rows.iter().filter_map(place_of).collect();
            about["parent"] = json!(fitted.and_then(|fitted| fitted.parent));
            about["support"] = json!(fitted.map(|fitted| [fitted.separation, fitted.stability]));
            about
        };
        let is_partition = fitted.get(level).is_some_and(|level| level.is_partition());
        all.insert(0, json!({ "isPartition": is_partition, "clusters": Vec::from_iter(clusters.iter().enumerate().map(cluster)) }));
        if let Some(level) = fitted.get(level) {
            own.iter_mut().for_each(|own| *own = level.clusters()[*own].parent.unwrap_or(0));
        }
    }
    all
}

/// Over all new rows, of which the page may show only the first.
pub(super) fn news(analysis: &Analysis<'_>, tally: &Tally) -> Option<Value> {
    let level = analysis.model().atlas().filter(|atlas| !atlas.levels().is_empty())?.level();
    let change = |share: Share| json!({ "cluster": share.cluster, "before": share.fitted, "now": share.new });
    let group = |(number, size, group): (usize, usize, &Cluster)| json!({ "number": number, "size": size, "name": group.name, "keywords": group.keywords, "examples": group.examples });
    Some(json!({
        "changes": Vec::from_iter(Share::changed(analysis, tally, level).into_iter().map(change)),
        "novelRows": tally.novel_groups.iter().sum::<usize>(),
        "groups": Vec::from_iter(tally.named_groups().into_iter().map(group)),
    }))
}

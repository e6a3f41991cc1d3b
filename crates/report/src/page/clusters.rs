//! The clusters of every level, and what is new among new rows.

use graph_layout::Point;
use numeric::indices::members;
use pipeline::{Analysis, Choice, Cluster, Telling, anchor};
use plots::Color;
use serde_json::{Value, json};

use crate::cluster_tables::Share;
use crate::tally::Tally;
use pipeline::Neighborhoods;

fn words(cluster: &Cluster, analysis: &Analysis<'_>) -> Value {
    let telling = |found: &Telling| {
        let own = &analysis.traits()[found.column];
        json!({
            "name": own.name(), "category": own.category(), "mean": found.mean, "elsewhere": found.mean_elsewhere,
            "difference": found.difference, "isMiddle": found.is_middle,
        })
    };
    let rule = cluster.rule.as_ref().map(|own| json!([own.expression, own.precision, own.recall]));
    json!({ "name": cluster.name, "coverage": cluster.coverage, "rule": rule, "size": cluster.size, "keywords": cluster.keywords, "telling": Vec::from_iter(cluster.telling.iter().map(telling)) })
}

/// Names stand among the `places`, whose `finest` clusters are given.
pub(super) fn to_json(
    analysis: &Analysis<'_>,
    shown: &Neighborhoods,
    (places, finest): (&[Point], &[usize]),
    colors: Vec<Vec<Color>>,
) -> Vec<Value> {
    let (fitted, mut own, mut all) = (analysis.answers().levels(), finest.to_vec(), Vec::new());
    let keeps_rows = analysis.model().keeps_rows();
    let place_of = |row: &usize| {
        shown.rows.binary_search(&analysis.answers().rows().binary_search(row).ok()?).ok()
    };
    for (level, (clusters, colors)) in analysis.levels().iter().zip(colors).enumerate().rev() {
        let own_level = &fitted[level];
        let groups = members(clusters.len(), own.iter().copied());
        let cluster = |(number, cluster): (usize, &Cluster)| {
            let (mut about, fitted) = (words(cluster, analysis), fitted[level].clusters()[number]);
            about["color"] = json!(colors[number]);
            let bearers =
                cluster.bearers.iter().filter_map(|row| shown.rows.binary_search(row).ok());
            // New rows lie over the fitted ones, among which the names stand.
            let known = match analysis.are_rows_new() && analysis.model().axes().is_some() {
                true => analysis.model().name_place(level + 1, number),
                false => anchor(|row| places[row], &Vec::from_iter(bearers)),
            };
            about["anchor"] = json!(known.or_else(|| anchor(|row| places[row], &groups[number])));
            about["share"] = json!(groups[number].len() as f64 / finest.len() as f64);
            about["typical"] = cluster.typical_rows.iter().filter_map(place_of).collect();
            about["isJunk"] = fitted.is_junk.into();
            about["parent"] = json!(fitted.parent);
            about["support"] = json!(
                (keeps_rows && !fitted.is_unmeasured)
                    .then_some([fitted.separation, fitted.stability])
            );
            about["standing"] = json!(own_level.standing_of(&fitted).map(|own| own.name()));
            about
        };
        all.insert(0, json!({ "standing": own_level.standing().map(|own| own.name()), "clusters": Vec::from_iter(clusters.iter().enumerate().map(cluster)) }));
        own.iter_mut().for_each(|own| *own = fitted[level].clusters()[*own].parent.unwrap_or(0));
    }
    all
}

/// Over all new rows, of which the page may show only the first.
pub(super) fn news(analysis: &Analysis<'_>, tally: &Tally) -> Option<Value> {
    let level = analysis.model().atlas().filter(|atlas| atlas.keeps_rows())?.level();
    let change = |share: Share| json!({ "cluster": share.cluster, "before": share.fitted, "now": share.new });
    let group = |(number, size, group): (usize, usize, &Cluster)| json!({ "number": number, "size": size, "name": group.name, "keywords": group.keywords, "examples": group.examples });
    Some(json!({
        "changes": Vec::from_iter(Share::changed(analysis, tally, level).into_iter().map(change)),
        "novelRows": tally.novel_groups.iter().sum::<usize>(),
        "groups": Vec::from_iter(tally.named_groups().into_iter().map(group)),
    }))
}

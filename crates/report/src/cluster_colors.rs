//! Each cluster's colour, which is unlike those of its neighbours on the map.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};

use graph_layout::Point;
use numeric::indices::members;
use numeric::{Matrix, Rng};
use pipeline::{Analysis, ClusterLevel};
use plots::Color;

use crate::palette::{CHOSEN, NONE, color, label_places, label_values};

/// A cluster is outlined by so many of its places, and held against so many of the nearest.
const OUTLINE: usize = 20;
const NEAR: usize = 20;
const NEIGHBORS: usize = 6;
/// With more clusters no reader tells them by colour.
const MAX_CLUSTERS: usize = 1000;
/// Colours so far apart are not mistaken. So many are tried for that.
const UNLIKE: f64 = 170.0;
const TRIES: usize = 40;

/// The "redmean" distance, from 0 to 765.
fn contrast(one: Color, other: Color) -> f64 {
    let red = (f64::from(one[0]) + f64::from(other[0])) / 512.0;
    let terms = (0..3).zip([2.0 + red, 4.0, 3.0 - red]);
    terms
        .map(|(own, weight)| weight * f64::from(one[own].abs_diff(other[own])).powi(2))
        .sum::<f64>()
        .sqrt()
}

/// For each group of places, those that come nearest to it, and those that it comes nearest to.
fn neighbors(places: &Matrix<f64>, groups: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let planar = |row: usize| [0, 1].map(|axis| places.row(row).get(axis).map_or(0.0, |own| *own));
    let outline = |rows: &Vec<usize>| {
        Vec::from_iter(
            Rng::new(0).sample(rows.len(), OUTLINE).into_iter().map(|own| planar(rows[own])),
        )
    };
    let (outlines, mut all) =
        (Vec::from_iter(groups.iter().map(outline)), vec![Vec::new(); groups.len()]);
    let gap = |a: &Point, b: &Point| (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2);
    for (group, own) in outlines.iter().enumerate().filter(|_| groups.len() <= MAX_CLUSTERS) {
        let mut others = Vec::from_iter((0..groups.len()).filter(|&other| other != group));
        for (points, kept) in [(2, NEAR), (OUTLINE, NEIGHBORS)] {
            others.sort_by_cached_key(|&other| {
                let pairs = own
                    .iter()
                    .take(points)
                    .flat_map(|a| outlines[other].iter().take(points).map(|b| gap(a, b)));
                pairs.fold(f64::INFINITY, f64::min).to_bits()
            });
            others.truncate(kept);
        }
        others.iter().for_each(|&other| all[other].push(group));
        all[group].extend(others);
    }
    all
}

/// The colours of each level's clusters. One that mostly is a label has that label's colour, and else the
/// largest part of a cluster keeps the colour of the whole. Without a map, the rows are shown in the `layout`.
pub(crate) fn of_levels(analysis: &Analysis<'_>, layout: Option<&Matrix<f64>>) -> Vec<Vec<Color>> {
    let Some(atlas) = analysis.model().atlas() else { return Vec::new() };
    let (levels, input, shown) = (analysis.levels(), &analysis.input, atlas.level() - 1);
    let labels =
        input.labels.as_ref().filter(|_| label_values(input).is_none() && !analysis.are_rows_new());
    let of_labels: HashMap<&str, usize> = labels
        .iter()
        .flat_map(|labels| labels.names.iter().zip(label_places(&labels.names)))
        .filter_map(|(name, place)| Some((name.as_str(), place?)))
        .collect();
    let parent = |level: usize, cluster: usize| atlas.levels()[level].clusters()[cluster].parent;
    // The model's own places give new rows the colours of the fit.
    let map = analysis
        .model()
        .fitted_places()
        .or_else(|| layout.zip(analysis.answers().clusters_at(levels.len())));
    let mut places: Vec<Vec<usize>> = vec![Vec::new(); levels.len()];
    for level in (shown..levels.len()).chain((0..shown).rev()) {
        let at_level = |&own: &usize| {
            (level + 1..levels.len()).rev().fold(own, |own, at| parent(at, own).unwrap_or(0))
        };
        let near = map
            .as_ref()
            .map(|own| neighbors(own.0, &members(levels[level].len(), own.1.iter().map(at_level))));
        let inherited = |cluster: usize| match level.cmp(&shown) {
            Ordering::Greater => Some(places[level - 1][parent(level, cluster)?]),
            Ordering::Less => Some(
                places[level + 1][(0..levels[level + 1].len())
                    .find(|&part| parent(level + 1, part) == Some(cluster))?],
            ),
            Ordering::Equal => None,
        };
        let of_label = |cluster: usize| {
            let label = levels[level][cluster].label.as_ref().filter(|label| label.1 > 0.5)?;
            of_labels.get(label.0.as_str()).copied()
        };
        let clarity = |own: &[Option<usize>], cluster: usize, place: usize| {
            let others =
                near.iter().flat_map(|near| &near[cluster]).filter_map(|&other| own[other]);
            others.map(|other| contrast(color(place), color(other))).fold(UNLIKE, f64::min)
        };
        let (mut own, mut taken) = (vec![None; levels[level].len()], BTreeSet::new());
        // Nobody matches more labels by their colours, so those yield to the neighbours.
        let has_few_labels = of_labels.len() <= CHOSEN.len();
        for (wish, is_firm) in
            [(&of_label as &dyn Fn(usize) -> Option<usize>, has_few_labels), (&inherited, true)]
        {
            for cluster in 0..own.len() {
                let is_clear = |&place: &usize| is_firm || clarity(&own, cluster, place) >= UNLIKE;
                own[cluster] = own[cluster].or_else(|| {
                    wish(cluster).filter(is_clear).filter(|&place| taken.insert(place))
                });
            }
        }
        // A label's colour must not suggest an agreement that is not there.
        let first = if taken.is_empty() { 0 } else { of_labels.len() };
        let mut free = (first..).filter(|place| !taken.contains(place));
        let mut next = Vec::from_iter(free.by_ref().take(TRIES));
        for cluster in Vec::from_iter((0..own.len()).filter(|&cluster| own[cluster].is_none())) {
            let scores = next.iter().map(|&place| clarity(&own, cluster, place)).enumerate().rev();
            own[cluster] =
                scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| next.remove(best.0));
            next.extend(free.next());
        }
        places[level] = own.into_iter().flatten().collect();
    }
    let of_level = |(places, level): (Vec<usize>, &ClusterLevel)| {
        let both = places.into_iter().zip(level.clusters());
        both.map(|(place, own)| if own.is_junk { NONE } else { color(place) }).collect()
    };
    places.into_iter().zip(atlas.levels()).map(of_level).collect()
}

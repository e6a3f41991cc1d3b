//! How far a cluster's rows usually are from their units, which outlier scores are relative to.

use crate::located::Located;

/// Keeps outlier scores finite in a cluster of identical rows. It is in the coordinates' units.
const LEAST_TYPICAL_DISTANCE: f64 = 1e-4;

/// A cluster with a smaller share of the rows may itself consist of outliers.
const RARE: f64 = 0.05;

pub(crate) fn median_distance(mut distances: Vec<f64>) -> f64 {
    distances.sort_unstable_by(f64::total_cmp);
    distances.get(distances.len() / 2).map_or(0.0, |&median| median).max(LEAST_TYPICAL_DISTANCE)
}

/// For each of `count` clusters, from some rows with their clusters.
pub(crate) fn typical_distances(
    rows: &Located,
    clustered: impl ExactSizeIterator<Item = (usize, usize)>,
    count: usize,
) -> Vec<f64> {
    let (mut distances, total) = (vec![Vec::new(); count], clustered.len());
    clustered.for_each(|(row, cluster)| distances[cluster].push(rows.distance(row)));
    let overall = median_distance(distances.concat());
    let typical = |distances: Vec<f64>| {
        // A rare cluster that is looser than most is not left to be its own yardstick.
        let trust = (distances.len() as f64 / (RARE * total as f64)).min(1.0);
        let own = median_distance(distances);
        own.min(overall * libm::pow(own / overall, trust * trust))
    };
    distances.into_iter().map(typical).collect()
}

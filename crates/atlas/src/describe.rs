//! What an atlas says about single rows.

use numeric::indices::members;
use numeric::{Nearest, Result, Rows, Unobserved};

use crate::{Atlas, Projected};

/// Keeps outlier scores finite in a cluster of identical rows. It is in the scores' units.
const LEAST_TYPICAL_DISTANCE: f64 = 1e-4;

/// A cluster with a smaller share of the rows may itself consist of outliers.
const RARE: f64 = 0.05;

/// Where a row belongs, and how well.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The nearest unit.
    pub unit: usize,
    /// That unit's cluster.
    pub cluster: usize,
    /// The distance to the unit in the data's own scale, over all columns.
    pub distance: f64,
    /// That distance over its median in the cluster: about 1 for a usual row, and more for an odd one.
    pub outlier_score: f64,
}

fn full_distance(found: &Nearest, residual: f64) -> f64 {
    (f64::from(found.winner_distance) * f64::from(found.winner_distance) + residual).sqrt()
}

/// The same clusters of units, numbered by falling count of rows.
pub(crate) fn by_falling_size(unit_clusters: &[usize], nearest: &[Nearest]) -> Vec<usize> {
    let mut sizes = vec![0; unit_clusters.iter().max().map_or(0, |last| last + 1)];
    nearest.iter().for_each(|found| sizes[unit_clusters[found.winner]] += 1);
    let rank = |&own: &usize| {
        (0..sizes.len()).filter(|&other| (sizes[other], own) > (sizes[own], other)).count()
    };
    unit_clusters.iter().map(rank).collect()
}

pub(crate) fn typical_distances(
    unit_clusters: &[usize],
    nearest: &[Nearest],
    residuals: &[f64],
) -> Vec<f64> {
    let mut distances = vec![Vec::new(); unit_clusters.iter().max().map_or(0, |last| last + 1)];
    for (found, &residual) in nearest.iter().zip(residuals) {
        distances[unit_clusters[found.winner]].push(full_distance(found, residual));
    }
    let median = |mut distances: Vec<f64>| {
        distances.sort_unstable_by(f64::total_cmp);
        distances.get(distances.len() / 2).map_or(0.0, |&median| median).max(LEAST_TYPICAL_DISTANCE)
    };
    let overall = median(distances.concat());
    let typical = |distances: Vec<f64>| {
        // A rare cluster that is looser than most is not left to be its own yardstick.
        let trust = (distances.len() as f64 / (RARE * nearest.len() as f64)).min(1.0);
        let own = median(distances);
        own.min(overall * libm::pow(own / overall, trust * trust))
    };
    distances.into_iter().map(typical).collect()
}

impl Atlas {
    /// Describes any rows, fitted or new. A row gets the same answer alone as in a batch.
    pub fn describe(&self, data: &dyn Rows) -> Result<Vec<Description>> {
        Ok(self.describe_projected(&self.project(data, &Unobserved)?))
    }

    #[doc(hidden)]
    pub fn describe_projected(&self, rows: &Projected) -> Vec<Description> {
        let describe = |(found, &residual): (&Nearest, &f64)| {
            let (cluster, distance) =
                (self.unit_clusters[found.winner], full_distance(found, residual));
            let outlier_score = distance / self.typical_distances[cluster];
            Description {
                unit: found.winner,
                cluster,
                distance: distance * self.reduction.unit(),
                outlier_score,
            }
        };
        rows.nearest.iter().zip(&rows.residuals).map(describe).collect()
    }

    /// Up to `count` of the described rows that stand for each cluster: the row nearest to each of
    /// its fullest units, so that they show the cluster's variety and not one spot of it. Panics if
    /// another atlas gave the descriptions.
    pub fn typical_rows(&self, rows: &[Description], count: usize) -> Vec<Vec<usize>> {
        let mut by_unit = members(self.graph.units(), rows.iter().map(|row| row.unit));
        by_unit.sort_by_key(|members| std::cmp::Reverse(members.len()));
        let mut typical = vec![Vec::new(); self.clusters()];
        for row in by_unit.into_iter().filter_map(|members| {
            members.into_iter().min_by(|&a, &b| rows[a].distance.total_cmp(&rows[b].distance))
        }) {
            typical[rows[row].cluster].push(row);
        }
        typical.iter_mut().for_each(|rows| rows.truncate(count));
        typical
    }
}

//! What an atlas says about single rows.

use neighbors::TopK;
use numeric::indices::members;
use numeric::{Observer, Result, Rows, Unobserved};

use crate::known::Belonging;
use crate::{Atlas, Description, Projected};

/// Keeps outlier scores finite in a cluster of identical rows. It is in the scores' units.
const LEAST_TYPICAL_DISTANCE: f64 = 1e-4;

/// A cluster with a smaller share of the rows may itself consist of outliers.
const RARE: f64 = 0.05;

/// A typical row has at least this membership, if its unit has such a row.
const FIRM: f64 = 0.5;
/// A unit with so many times fewer of a cluster's rows than its fullest lies at its fringe.
const FRINGE: usize = 4;

fn full_distance(rows: &Projected, row: usize) -> f64 {
    let projected = f64::from(rows.nearest[row].winner_distance);
    (projected * projected + rows.residuals[row]).sqrt()
}

/// For each of `count` clusters, from some rows with their clusters.
pub(crate) fn typical_distances(
    rows: &Projected,
    clustered: impl ExactSizeIterator<Item = (usize, usize)>,
    count: usize,
) -> Vec<f64> {
    let (mut distances, total) = (vec![Vec::new(); count], clustered.len());
    clustered.for_each(|(row, cluster)| distances[cluster].push(full_distance(rows, row)));
    let median = |mut distances: Vec<f64>| {
        distances.sort_unstable_by(f64::total_cmp);
        distances.get(distances.len() / 2).map_or(0.0, |&median| median).max(LEAST_TYPICAL_DISTANCE)
    };
    let overall = median(distances.concat());
    let typical = |distances: Vec<f64>| {
        // A rare cluster that is looser than most is not left to be its own yardstick.
        let trust = (distances.len() as f64 / (RARE * total as f64)).min(1.0);
        let own = median(distances);
        own.min(overall * libm::pow(own / overall, trust * trust))
    };
    distances.into_iter().map(typical).collect()
}

impl Atlas {
    /// Describes any rows, fitted or new. A row gets the same answer alone as in a batch.
    pub fn describe(&self, data: &dyn Rows) -> Result<Vec<Description>> {
        self.describe_projected(&self.project(data, &Unobserved)?, &Unobserved)
    }

    #[doc(hidden)]
    pub fn describe_projected(
        &self,
        rows: &Projected,
        observer: &dyn Observer,
    ) -> Result<Vec<Description>> {
        let belongings = match &self.known {
            Some(known) => known.place(rows, observer)?,
            None => vec![Belonging { membership: 1.0, ..Belonging::default() }; rows.rows()],
        };
        Ok(self.described(rows, &belongings))
    }

    pub(crate) fn described(&self, rows: &Projected, belongings: &[Belonging]) -> Vec<Description> {
        let shown = self.levels().get(self.level() - 1);
        let describe =
            |(row, &Belonging { leaf, membership, is_novel, oddity }): (usize, &Belonging)| {
                let (unit, distance) = (rows.nearest[row].winner, full_distance(rows, row));
                let cluster = shown.map_or(self.unit_clusters[unit], |level| level.of_leaves[leaf]);
                Description {
                    unit,
                    cluster,
                    distance: distance * self.reduction.unit(),
                    outlier_score: distance / self.typical_distances[cluster],
                    membership,
                    is_novel,
                    leaf,
                    oddity,
                }
            };
        belongings.iter().enumerate().map(describe).collect()
    }

    /// Whether this atlas could have given a description.
    #[doc(hidden)]
    pub fn could_give(&self, row: &Description) -> bool {
        let leaves = self.levels().first().map_or(1, |level| level.of_leaves.len());
        row.unit < self.graph.units() && row.cluster < self.clusters() && row.leaf < leaves
    }

    /// Up to `count` of the described rows that stand for each cluster: the rows nearest to each of
    /// its fullest units, so that they show the cluster's variety and not one spot of it. Panics if
    /// another atlas gave the descriptions.
    pub fn typical_rows(&self, rows: &[Description], count: usize) -> Vec<Vec<usize>> {
        let clusters = members(self.clusters(), rows.iter().map(|row| row.cluster));
        clusters.iter().map(|members| typical_among(rows, members, count)).collect()
    }
}

/// [`Atlas::typical_rows`] for any group of the described rows.
pub fn typical_among(rows: &[Description], group: &[usize], count: usize) -> Vec<usize> {
    let mut by_unit = std::collections::BTreeMap::new();
    for &row in group {
        let (size, nearest) = by_unit
            .entry(rows[row].unit)
            .or_insert_with(|| (0, TopK::new(count.clamp(1, group.len()))));
        *size += 1;
        nearest.offer((rows[row].membership < FIRM, rows[row].distance), row);
    }
    let mut units =
        Vec::from_iter(by_unit.into_values().map(|(size, nearest)| (size, nearest.into_sorted())));
    units.sort_by_key(|unit| std::cmp::Reverse(unit.0));
    let fullest = units.first().map_or(0, |unit| unit.0);
    units.retain(|unit| unit.0 * FRINGE >= fullest);
    let turn = |rank: usize| units.iter().filter_map(move |unit| Some(unit.1.get(rank)?.1));
    (0..count.min(fullest)).flat_map(turn).take(count).collect()
}

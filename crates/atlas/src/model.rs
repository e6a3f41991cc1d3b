use std::collections::BTreeSet;
use std::sync::Arc;

use lish::HistogramGraph;
use numeric::Matrix;

use crate::known::{Jury, Known};
use crate::levels::{link, renumbered};
use crate::network::Network;
use crate::{AtlasParams, ClusterLevel, Reduction, RowAnswer};

/// A fitted model of some data: a graph of units with their places in the plane, and levels of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    pub(crate) network: Arc<Network>,
    pub(crate) levels: Vec<ClusterLevel>,
    /// The level with the best score, and the one that is `cluster`; from 0.
    pub(crate) natural: usize,
    pub(crate) shown: usize,
    /// Without them, the leaves of the levels are the units.
    pub(crate) known: Option<Known>,
    pub(crate) unit_clusters: Vec<usize>,
    /// The median distance from a row to its unit, for each cluster.
    pub(crate) typical_distances: Vec<f64>,
}

impl Atlas {
    /// The settings, with `components`, `units`, `steps` and `insert_every` as they were resolved.
    pub fn params(&self) -> &AtlasParams {
        &self.network.params
    }

    /// What takes rows to the space of the units.
    pub fn reduction(&self) -> &Reduction {
        &self.network.reduction
    }

    /// The units and the histograms on their edges.
    pub fn graph(&self) -> &HistogramGraph {
        &self.network.graph
    }

    /// One to six strictly nested partitions of the rows, from broad to fine.
    pub fn levels(&self) -> &[ClusterLevel] {
        &self.levels
    }

    /// Which level is a row's [`cluster`](crate::RowAnswer::cluster), from 1.
    pub fn level(&self) -> usize {
        self.shown + 1
    }

    /// Whether it keeps fitted rows, by which it tells memberships, novel rows and the clusters' sizes.
    /// An atlas that was first saved in format 1 does not, and gives each row the cluster of its unit.
    pub fn keeps_rows(&self) -> bool {
        self.known.is_some()
    }

    pub(crate) fn jury(&self) -> Option<Jury<'_>> {
        Some(self.known.as_ref()?.jury(&self.levels[self.natural], &self.levels[self.shown]))
    }

    /// Gives some clusters of a level, from 0, the numbers that they are paired with, and the others free
    /// ones from `first_free` on. At `least` so many numbers remain.
    pub(crate) fn renumber(
        &mut self,
        level: usize,
        pairs: &[(usize, usize)],
        first_free: usize,
        least: usize,
    ) {
        let own = &mut self.levels[level];
        let mut free = (first_free..).filter(|&number| pairs.iter().all(|own| own.0 != number));
        let mut numbers = vec![None; own.clusters.len()];
        pairs.iter().for_each(|&(number, cluster)| numbers[cluster] = Some(number));
        for cluster in BTreeSet::from_iter(own.of_leaves.iter().copied()) {
            numbers[cluster] = numbers[cluster].or_else(|| free.next());
        }
        own.renumber(&numbers, least);
        if level == self.shown {
            self.typical_distances = renumbered(&self.typical_distances, &numbers, least, 1.0);
            self.unit_clusters.iter_mut().for_each(|own| *own = numbers[*own].unwrap_or(0));
        }
        link(&mut self.levels);
    }

    /// Takes the clusters' sizes from its answers for all the fitted rows.
    pub fn recount(&mut self, rows: &[RowAnswer]) {
        for level in &mut self.levels {
            level.clusters.iter_mut().for_each(|own| own.size = 0);
            rows.iter().for_each(|row| level.clusters[level.of_leaves[row.leaf]].size += 1);
        }
    }

    /// Takes the rows of each cluster of each level, where it was fitted on a sample of them. Panics if there is no such cluster.
    pub fn set_sizes(&mut self, sizes: &[Vec<usize>]) {
        for (level, sizes) in self.levels.iter_mut().zip(sizes) {
            // One that the sample has, stays in use.
            let recounted = |own: &mut usize, size: usize| *own = size.max((*own).min(1));
            (0..)
                .zip(sizes)
                .for_each(|(own, &size)| recounted(&mut level.clusters[own].size, size));
        }
    }

    /// Gives the clusters that have no row of the `earlier` atlas, which it was made from, their sizes among these answers.
    pub fn recount_added(&mut self, earlier: &Self, rows: &[RowAnswer]) {
        let Some((known, before)) = self.known.as_ref().zip(earlier.known.as_ref()) else { return };
        let finest = &self.levels[self.levels.len() - 1];
        let mut sizes = vec![Some(0usize); finest.clusters.len()];
        known.leaves[..before.leaves.len()]
            .iter()
            .for_each(|&leaf| sizes[finest.of_leaves[leaf]] = None);
        for row in rows.iter().filter(|row| !row.is_novel) {
            sizes[finest.cluster_of(row)].iter_mut().for_each(|own| *own += 1);
        }
        let more = |(leaf, &own): (usize, &usize)| {
            Some((leaf, sizes[own].take()?.checked_sub(finest.clusters[own].size)?))
        };
        for (leaf, more) in Vec::from_iter(finest.of_leaves.iter().enumerate().filter_map(more)) {
            self.levels.iter_mut().for_each(|own| own.clusters[own.of_leaves[leaf]].size += more);
        }
    }

    /// Whether these answers of its own are for the rows that it was fitted on, as far as it can tell.
    pub fn was_fitted_on(&self, rows: &[RowAnswer]) -> bool {
        let all: usize = self.levels[0].clusters.iter().map(|own| own.size).sum();
        let met = rows.iter().filter(|row| row.is_known).count();
        self.known.as_ref().is_some_and(|known| {
            rows.len() <= all && 2 * met > known.leaves.len() && 2 * rows.len() > all
        })
    }

    /// Whether it could have given an answer.
    pub fn could_give(&self, row: &RowAnswer) -> bool {
        let leaves = self.levels[0].of_leaves.len();
        row.unit < self.graph().units() && row.cluster < self.clusters() && row.leaf < leaves
    }

    /// The number of clusters, with junk and any numbers that an edit or a later fit has left vacant.
    pub fn clusters(&self) -> usize {
        self.typical_distances.len()
    }

    /// The cluster of most of each unit's rows. Clusters are numbered from 0 by falling size.
    pub fn unit_clusters(&self) -> &[usize] {
        &self.unit_clusters
    }

    /// Each unit's place in the plane, from which every layout starts.
    pub fn unit_positions(&self) -> &Matrix<f64> {
        &self.network.unit_positions
    }
}

//! The levels of clusters as a user sees them, and their numbers.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use cluster::{Cut, Standing};

use crate::RowAnswer;

/// What is known of a cluster from the fitted rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FittedCluster {
    /// The number of its rows. It is 0 for a number that an edit or a later fit has left vacant.
    pub size: usize,
    /// The cluster of the next broader level that holds it.
    pub parent: Option<usize>,
    /// From 0, where one of its borders is as wide as its middle, to 1,
    /// where no neighbours cross them. It is 0 for a level's only cluster.
    pub separation: f64,
    /// From 0 to 1: how well it is found again among four fifths of the rows, as a Jaccard index.
    pub stability: f64,
    /// Whether those two are unknown, and 0, since the cluster was shaped by edits.
    pub is_unmeasured: bool,
    /// Whether a later fit keeps it as this atlas draws it.
    pub is_kept: bool,
    /// Whether it only holds the rows that count toward no cluster.
    pub is_junk: bool,
}

/// One of an atlas's nested partitions of the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterLevel {
    pub(crate) of_leaves: Vec<usize>,
    pub(crate) clusters: Vec<FittedCluster>,
    /// Than the best cut.
    pub(crate) is_finer: bool,
}

impl ClusterLevel {
    /// Each cluster, by its number.
    pub fn clusters(&self) -> &[FittedCluster] {
        &self.clusters
    }

    /// The clusters that have rows and are no junk, each after its number.
    pub fn in_use(&self) -> impl Iterator<Item = (usize, &FittedCluster)> {
        let numbers = BTreeSet::from_iter(self.of_leaves.iter().copied());
        numbers.into_iter().map(|own| (own, &self.clusters[own])).filter(|own| !own.1.is_junk)
    }

    /// How many those are.
    pub fn count(&self) -> usize {
        self.in_use().count()
    }

    /// Whether it is a mere partition: finer than the best cut, or cut from a continuum.
    pub fn is_partition(&self) -> bool {
        self.is_finer || self.standing() == Some(Standing::Continuum)
    }

    /// What holds at least for the clusters of most rows. `None` for a single cluster, or if none is measured.
    pub fn standing(&self) -> Option<Standing> {
        let measured = self.clusters.iter().filter(|own| !own.is_unmeasured && !own.is_junk);
        let mut own = Vec::from_iter(measured.map(|own| (Standing::of(own.separation), own.size)));
        own.sort_unstable();
        let (all, mut seen) = (own.iter().map(|own| own.1).sum::<usize>(), 0);
        own.retain(|own| own.1 > 0 && self.has_several());
        let is_middle = |own: &(Standing, usize)| {
            seen += own.1;
            2 * seen > all
        };
        own.into_iter().find(is_middle).map(|own| own.0)
    }

    /// How far one of its clusters stands from the others. `None` for a single or an unmeasured one.
    pub fn standing_of(&self, cluster: &FittedCluster) -> Option<Standing> {
        (self.has_several() && !cluster.is_unmeasured).then(|| Standing::of(cluster.separation))
    }

    fn has_several(&self) -> bool {
        self.clusters.iter().filter(|own| own.size > 0).nth(1).is_some()
    }

    /// A row's cluster at this level. Panics if another atlas gave the answer.
    pub fn cluster_of(&self, row: &RowAnswer) -> usize {
        self.of_leaves[row.leaf]
    }

    /// Clusters are numbered by falling size.
    pub(crate) fn new(cut: Cut, leaf_sizes: &[usize], is_finer: bool) -> Self {
        let fitted = |support: &cluster::Support| FittedCluster {
            separation: support.separation,
            stability: support.stability,
            ..FittedCluster::default()
        };
        let mut clusters = Vec::from_iter(cut.support.iter().map(fitted));
        cut.clusters.iter().zip(leaf_sizes).for_each(|(&own, size)| clusters[own].size += size);
        let mut order = Vec::from_iter(0..clusters.len());
        order.sort_by_key(|&own| Reverse(clusters[own].size));
        let mut level = Self { of_leaves: cut.clusters, clusters, is_finer };
        level.renumber(&Vec::from_iter(numeric::indices::inverse(&order).into_iter().map(Some)), 0);
        level
    }

    /// Gives each cluster its number, and drops those that get none. At `least` so many numbers remain.
    pub(crate) fn renumber(&mut self, numbers: &[Option<usize>], least: usize) {
        self.clusters = renumbered(&self.clusters, numbers, least, FittedCluster::default());
        self.of_leaves.iter_mut().for_each(|own| *own = numbers[*own].expect("it has rows"));
    }
}

/// Each item at the place that its number says, and `vacant` at the others.
pub(crate) fn renumbered<T: Copy>(
    items: &[T],
    numbers: &[Option<usize>],
    least: usize,
    vacant: T,
) -> Vec<T> {
    let mut all = vec![vacant; numbers.iter().flatten().fold(least, |most, own| most.max(own + 1))];
    numbers
        .iter()
        .zip(items)
        .for_each(|(number, &item)| number.iter().for_each(|&own| all[own] = item));
    all
}

/// Fills in each cluster's parent.
pub(crate) fn link(levels: &mut [ClusterLevel]) {
    for finer in 1..levels.len() {
        let [broad, fine] = &mut levels[finer - 1..=finer] else { unreachable!("these are two") };
        for (&own, &parent) in fine.of_leaves.iter().zip(&broad.of_leaves) {
            fine.clusters[own].parent = Some(parent);
        }
    }
}

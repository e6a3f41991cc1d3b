//! The levels of clusters as a user sees them, and their numbers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use cluster::{Cut, Standing};

use crate::RowAnswer;

/// A cluster persists if this share of its rows, old and new together, is in both. The larger part
/// of one that splits in two has more.
const PERSISTING: f64 = 1.0 / 3.0;

/// What is known of a cluster from the fitted rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FittedCluster {
    /// The number of its rows. It is 0 for a number that further training has left vacant.
    pub size: usize,
    /// The cluster of the next broader level that holds it.
    pub parent: Option<usize>,
    /// From 0, where one of its borders is as wide as its middle, to 1,
    /// where no neighbours cross them. It is 0 for a level's only cluster.
    pub separation: f64,
    /// From 0 to 1: how well it is found again among four fifths of the rows, as a Jaccard index.
    pub stability: f64,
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

    /// The number of clusters that have rows.
    pub fn count(&self) -> usize {
        BTreeSet::from_iter(&self.of_leaves).len()
    }

    /// Whether it is a mere partition: finer than the best cut, or cut from a continuum.
    pub fn is_partition(&self) -> bool {
        self.is_finer || self.standing() == Some(Standing::Continuum)
    }

    /// What holds at least for the clusters of most rows. `None` for a single cluster.
    pub fn standing(&self) -> Option<Standing> {
        let mut own = Vec::from_iter(
            self.clusters.iter().map(|own| (Standing::of(own.separation), own.size)),
        );
        own.sort_unstable();
        let (all, mut seen) = (own.iter().map(|own| own.1).sum::<usize>(), 0);
        own.retain(|own| own.1 > 0 && own.1 < all);
        let is_middle = |own: &(Standing, usize)| {
            seen += own.1;
            2 * seen > all
        };
        own.into_iter().find(is_middle).map(|own| own.0)
    }

    /// How far one of its clusters stands from the others. `None` for a single cluster.
    pub fn standing_of(&self, cluster: &FittedCluster) -> Option<Standing> {
        self.clusters
            .iter()
            .filter(|own| own.size > 0)
            .nth(1)
            .map(|_| Standing::of(cluster.separation))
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
        level.renumber(&numeric::indices::inverse(&order));
        level
    }

    fn renumber(&mut self, numbers: &[usize]) {
        let mut clusters = vec![FittedCluster::default(); numeric::indices::count(numbers)];
        numbers.iter().zip(&self.clusters).for_each(|(&number, &own)| clusters[number] = own);
        self.of_leaves.iter_mut().for_each(|own| *own = numbers[*own]);
        self.clusters = clusters;
    }

    /// Gives the clusters that persist their earlier numbers, and the others free ones from
    /// `first_free` on. `rows` has some rows' leaves, each with its earlier cluster if it had one.
    pub(crate) fn keep_numbers(
        &mut self,
        rows: impl Iterator<Item = (usize, Option<usize>)>,
        first_free: usize,
    ) {
        let (mut sizes, mut earlier_sizes, mut shared) =
            (vec![0; self.clusters.len()], BTreeMap::new(), BTreeMap::new());
        for (leaf, earlier) in rows {
            sizes[self.of_leaves[leaf]] += 1;
            if let Some(earlier) = earlier {
                *earlier_sizes.entry(earlier).or_insert(0) += 1;
                *shared.entry((self.of_leaves[leaf], earlier)).or_insert(0) += 1;
            }
        }
        let with_index = |((own, earlier), both): ((usize, usize), i32)| {
            (f64::from(both) / f64::from(sizes[own] + earlier_sizes[&earlier] - both), own, earlier)
        };
        let mut matches =
            Vec::from_iter(shared.into_iter().map(with_index).filter(|found| found.0 > PERSISTING));
        matches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut numbers = vec![None; self.clusters.len()];
        for (_, own, earlier) in matches {
            if numbers[own].is_none() && earlier_sizes.remove(&earlier).is_some() {
                numbers[own] = Some(earlier);
            }
        }
        let mut free = (first_free..).filter(|&number| !numbers.contains(&Some(number)));
        self.renumber(&Vec::from_iter(
            numbers.iter().filter_map(|number| number.or_else(|| free.next())),
        ));
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn level(leaf_sizes: &[usize]) -> ClusterLevel {
        let cut = Cut {
            clusters: (0..leaf_sizes.len()).collect(),
            support: vec![Default::default(); leaf_sizes.len()],
        };
        ClusterLevel::new(cut, leaf_sizes, false)
    }

    #[test]
    fn numbers_go_by_size_unless_a_cluster_persists() {
        let mut found = level(&[2, 6, 4, 3]);
        assert_eq!(found.of_leaves, [3, 0, 1, 2]);
        // Cluster 0 has split into the leaves 1 and 2, cluster 1 is gone, and leaf 3 is new.
        let rows = [
            vec![(0, Some(2)); 2],
            vec![(1, Some(0)); 6],
            vec![(2, Some(0)); 4],
            vec![(3, None); 3],
        ]
        .concat();
        let mut same_count = found.clone();
        found.keep_numbers(rows.iter().copied(), 3);
        assert_eq!(
            (found.count(), found.clusters[1].size, found.of_leaves),
            (4, 0, vec![2, 0, 3, 4])
        );
        same_count.keep_numbers(rows.into_iter(), 0);
        assert_eq!(same_count.of_leaves, [2, 0, 1, 3]);
    }
}

//! A tree over the nodes of a graph, in which given partitions are levels.
//!
//! Nodes merge by average linkage on the edges' weights. The average is over the groups' volumes,
//! not their nodes, or a cut would spend its clusters on single faint ones. What no edge joins
//! merges by Ward's rule.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use numeric::indices::{count, members, renumbered};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, Observer, Result};

use crate::graph::Graph;

/// One step of a hierarchy. With M units, merge number i makes the node M + i.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Merge {
    /// The two nodes: units, or earlier merges.
    pub(crate) children: [usize; 2],
    /// The weight of the edges between the two, over what chance would give for their total weights.
    pub(crate) strength: f64,
}

/// Each leaf's cluster when there are `count` of them, numbered by their first leaves.
pub(crate) fn cut(merges: &[Merge], count: usize) -> Vec<usize> {
    let leaves = merges.len() + 1;
    let mut tops = Vec::from_iter(0..2 * leaves - count);
    for (index, merge) in merges[..leaves - count].iter().enumerate().rev() {
        merge.children.iter().for_each(|&child| tops[child] = tops[leaves + index]);
    }
    renumbered(tops[..leaves].iter().copied())
}

struct Node {
    /// One of its leaves.
    leaf: usize,
    size: f64,
    center: Vec<f64>,
    volume: f64,
    /// The total weight to each other unmerged node.
    borders: BTreeMap<usize, f64>,
}

pub(crate) struct Hierarchy {
    /// The unmerged ones.
    nodes: BTreeMap<usize, Node>,
    leaves: usize,
    total_volume: f64,
    pub(crate) merges: Vec<Merge>,
    /// For each merge 1 over its strength, or else what it adds to the squared error.
    pub(crate) costs: Vec<f64>,
}

impl Hierarchy {
    /// `leaves` groups the nodes of `graph`, whose values are `rows`. Each of the `stages` groups
    /// those nodes more coarsely than the one before, and is completed before the next begins.
    pub(crate) fn new(
        graph: &Graph,
        rows: &Matrix,
        leaves: &[usize],
        stages: &[&[usize]],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (graph, members) =
            (graph.contracted(leaves), members(count(leaves), leaves.iter().copied()));
        let node = |(leaf, own): (usize, &Vec<usize>)| {
            let (size, center) = (own.len() as f64, rows.mean_of(own));
            (
                leaf,
                Node {
                    leaf,
                    size,
                    center,
                    volume: graph.volumes[leaf],
                    borders: graph.edges(leaf).collect(),
                },
            )
        };
        let mut hierarchy = Self {
            nodes: members.iter().enumerate().map(node).collect(),
            leaves: members.len(),
            total_volume: graph.volumes.iter().sum(),
            merges: Vec::new(),
            costs: Vec::new(),
        };
        observer.check()?;
        let of_leaves = |stage: &&[usize]| Vec::from_iter(members.iter().map(|own| stage[own[0]]));
        for groups in stages.iter().map(of_leaves).chain([vec![0; members.len()]]) {
            hierarchy.merge_joined(&groups, observer)?;
            hierarchy.merge_apart(&groups, observer)?;
        }
        Ok(hierarchy)
    }

    fn merge_joined(&mut self, groups: &[usize], observer: &dyn Observer) -> Result<()> {
        // The bits of a positive float rise with it.
        let offers = |this: &Self, own: usize| {
            let node = &this.nodes[&own];
            let offer = |(other, weight): (&usize, &f64)| {
                let partner = &this.nodes[other];
                let strength = weight * this.total_volume / (node.volume * partner.volume);
                (groups[node.leaf] == groups[partner.leaf])
                    .then_some((strength.to_bits(), [*other, own]))
            };
            Vec::from_iter(node.borders.range(..own).filter_map(offer))
        };
        let mut heap = BinaryHeap::from_iter(self.nodes.keys().flat_map(|&own| offers(self, own)));
        while let Some((bits, children)) = heap.pop() {
            if children.iter().all(|child| self.nodes.contains_key(child)) {
                observer.check()?;
                let strength = f64::from_bits(bits);
                let merged = self.merge(Merge { children, strength }, 1.0 / strength);
                heap.extend(offers(self, merged));
            }
        }
        Ok(())
    }

    fn merge_apart(&mut self, groups: &[usize], observer: &dyn Observer) -> Result<()> {
        // Merging never brings a node nearer by Ward's rule, so an offer holds while its partner lasts.
        let offer = |this: &Self, own: usize| {
            let (node, mut best) = (this.nodes.get(&own)?, None);
            vectorized(
                #[inline(always)]
                || {
                    for (&other, partner) in &this.nodes {
                        if other != own && groups[partner.leaf] == groups[node.leaf] {
                            let mass = node.size * partner.size / (node.size + partner.size);
                            let cost = mass * squared_distance(&node.center, &partner.center);
                            best = best.max(Some(Reverse((cost.to_bits(), own, other))));
                        }
                    }
                },
            );
            best
        };
        let ids = Vec::from_iter(self.nodes.keys().copied());
        let offers = observer.map_blocks(ids.len(), 64, |block| {
            Vec::from_iter(ids[block].iter().filter_map(|&own| offer(self, own)))
        })?;
        let mut heap = BinaryHeap::from(offers.concat());
        while let Some(Reverse((bits, mut own, other))) = heap.pop() {
            observer.check()?;
            if self.nodes.contains_key(&own) && self.nodes.contains_key(&other) {
                let children = [own.min(other), own.max(other)];
                own = self.merge(Merge { children, strength: 0.0 }, f64::from_bits(bits));
            }
            heap.extend(offer(self, own));
        }
        Ok(())
    }

    /// Returns the new node.
    fn merge(&mut self, merge: Merge, cost: f64) -> usize {
        let id = self.leaves + self.merges.len();
        let [mut merged, other] =
            merge.children.map(|child| self.nodes.remove(&child).expect("it is unmerged"));
        (merged.size, merged.volume) = (merged.size + other.size, merged.volume + other.volume);
        for (own, value) in merged.center.iter_mut().zip(other.center) {
            *own += (value - *own) * other.size / merged.size;
        }
        for (neighbor, weight) in other.borders {
            *merged.borders.entry(neighbor).or_default() += weight;
        }
        merged.borders.retain(|neighbor, _| !merge.children.contains(neighbor));
        for (neighbor, &weight) in &merged.borders {
            let borders =
                &mut self.nodes.get_mut(neighbor).expect("borders lead to unmerged nodes").borders;
            merge.children.iter().for_each(|child| _ = borders.remove(child));
            borders.insert(id, weight);
        }
        self.nodes.insert(id, merged);
        self.merges.push(merge);
        self.costs.push(cost);
        id
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Adjacency, Unobserved};

    use super::*;

    #[test]
    fn stages_come_first_then_strong_edges_then_near_centres() {
        let places =
            Matrix::from_rows(&[[0.0], [1.0], [2.0], [3.0], [50.0], [52.0], [20.0]]).unwrap();
        let graph = Graph::of_adjacency(
            &Adjacency::new(7, [(0, 1, 0.1), (1, 2, 1.0), (2, 3, 1.0)]).unwrap(),
        );
        let (leaves, stage) = (Vec::from_iter(0..7), [0, 1, 1, 2, 3, 4, 5]);
        let merges =
            Hierarchy::new(&graph, &places, &leaves, &[&stage], &Unobserved).unwrap().merges;
        assert_eq!((cut(&merges, 7), cut(&merges, 6)), (leaves, stage.to_vec()));
        assert_eq!(cut(&merges, 4), [0, 0, 0, 0, 1, 2, 3]);
        assert_eq!(cut(&merges, 3), [0, 0, 0, 0, 1, 1, 2]);
        assert_eq!(cut(&merges, 2), [0, 0, 0, 0, 1, 1, 0]);
        assert!((merges[0].strength - 4.2 / (1.1 * 2.0)).abs() < 1e-6);
    }
}

//! A tree over the nodes of a graph, in which given partitions are levels.
//!
//! Nodes merge by the weight between them over a power of their volumes, that by which a surface grows. In
//! many dimensions that is average linkage, under which the halves of a long, flat shape would merge last.
//! What no edge joins merges by Ward's rule.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use neighbors::halve;
use numeric::indices::{count, inverse, members, renumbered};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, Observer, Result};

use crate::graph::Graph;

/// Ward's rule compares a node with at most so many near ones, so that time grows only with their number.
const COMPARED: usize = 256;

/// One step of a hierarchy. With M leaves, merge number i makes the node M + i.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Merge {
    /// The two nodes: leaves, or earlier merges.
    pub(crate) children: [usize; 2],
    /// Of the edges between the two.
    pub(crate) weight: f64,
    /// With edges, 1 over their strength; and else what it adds to the squared error.
    pub(crate) cost: f64,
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

/// The same tree, in which the merges for which `is_late` holds come last. It must hold for their parents too.
pub(crate) fn postponed(merges: &[Merge], is_late: &[bool]) -> Vec<Merge> {
    let (leaves, mut order) = (merges.len() + 1, Vec::from_iter(0..merges.len()));
    order.sort_by_key(|&index| is_late[index]);
    let places = inverse(&order);
    let moved = |node: usize| node.checked_sub(leaves).map_or(node, |index| leaves + places[index]);
    order
        .iter()
        .map(|&index| Merge { children: merges[index].children.map(moved), ..merges[index] })
        .collect()
}

/// Lays the leaves' items out in a line, so that those under any node lie together. Gives each node's stretch.
pub(crate) fn spans(merges: &[Merge], sizes: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut spans = Vec::from_iter(sizes.map(|size| 0..size));
    merges
        .iter()
        .for_each(|merge| spans.push(0..merge.children.iter().map(|&own| spans[own].end).sum()));
    for (index, merge) in merges.iter().enumerate().rev() {
        let (whole, [first, second]) = (spans[merges.len() + 1 + index].clone(), merge.children);
        let middle = whole.start + spans[first].end;
        (spans[first], spans[second]) = (whole.start..middle, middle..whole.end);
    }
    spans
}

/// `leaves` groups the nodes of `graph`, whose values are `rows`. Each of the `stages` groups
/// those nodes more coarsely than the one before, and is completed before the next begins. The rows
/// extend in so many directions as `dimension` says.
pub(crate) fn agglomerate(
    graph: &Graph,
    rows: &Matrix,
    leaves: &[usize],
    stages: &[&[usize]],
    dimension: f64,
    observer: &dyn Observer,
) -> Result<Vec<Merge>> {
    let (graph, members) =
        (graph.contracted(leaves), members(count(leaves), leaves.iter().copied()));
    let power = (1.0 - 1.0 / dimension).max(0.5);
    let tree = |(node, own): (usize, &Vec<usize>)| {
        let (size, volume, borders) =
            (own.len() as f64, graph.volumes[node], graph.edges(node).collect());
        Some(Subtree { node, size, center: rows.mean_of(own), volume, borders })
    };
    let mut forest =
        Forest { trees: members.iter().enumerate().map(tree).collect(), merges: Vec::new(), power };
    let of_leaves = |stage: &&[usize]| Vec::from_iter(members.iter().map(|own| stage[own[0]]));
    for groups in stages.iter().map(of_leaves).chain([vec![0; members.len()]]) {
        forest.merge_joined(&groups, observer)?;
        while forest.merge_apart(&groups, observer)? {}
    }
    Ok(forest.merges)
}

struct Subtree {
    node: usize,
    size: f64,
    center: Vec<f64>,
    volume: f64,
    /// The total weight to each other subtree.
    borders: BTreeMap<usize, f64>,
}

/// A subtree goes by the number of one of its leaves.
struct Forest {
    power: f64,
    trees: Vec<Option<Subtree>>,
    merges: Vec<Merge>,
}

impl Forest {
    /// The bits of a strength, which rise with it.
    fn strength(&self, [first, second]: [usize; 2]) -> Option<u64> {
        let (own, other) = (self.trees[first].as_ref()?, self.trees[second].as_ref()?);
        Some(
            (own.borders.get(&second)? / libm::pow(own.volume * other.volume, self.power))
                .to_bits(),
        )
    }

    fn merge_joined(&mut self, groups: &[usize], observer: &dyn Observer) -> Result<()> {
        let offer = |this: &Self, pair: [usize; 2]| {
            this.strength(pair).zip((groups[pair[0]] == groups[pair[1]]).then_some(pair))
        };
        let of_tree = |own: usize| {
            self.trees[own]
                .iter()
                .flat_map(move |tree| tree.borders.range(..own).map(move |other| [*other.0, own]))
        };
        let mut heap = BinaryHeap::from_iter(
            (0..groups.len()).flat_map(of_tree).filter_map(|pair| offer(self, pair)),
        );
        // As a subtree grows its other offers only fall, so they are renewed when they come up.
        while let Some((bits, pair)) = heap.pop() {
            match self.strength(pair) {
                Some(now) if now < bits => heap.push((now, pair)),
                Some(now) => {
                    observer.check()?;
                    let (kept, changed) = self.merge(pair, 1.0 / f64::from_bits(now));
                    heap.extend(changed.into_iter().filter_map(|other| offer(self, [other, kept])));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Completes each group. Where some are too large for that it merges half of the subtrees, and returns true.
    fn merge_apart(&mut self, groups: &[usize], observer: &dyn Observer) -> Result<bool> {
        let (ids, centers): (Vec<usize>, Vec<&[f64]>) = (0..)
            .zip(&self.trees)
            .filter_map(|(id, tree)| Some((id, &tree.as_ref()?.center[..])))
            .unzip();
        let centers = Matrix::from_rows(&centers)?.map(|value| value as f32);
        let (mut open, mut blocks) =
            (members(count(groups), ids.iter().map(|&id| groups[id])), Vec::new());
        let crowded: usize = open.iter().map(Vec::len).filter(|&size| size > COMPARED).sum();
        while let Some(block) = open.pop() {
            match block.len() > COMPARED {
                true => open.extend(halve(&centers, &block)),
                false => blocks.push(Vec::from_iter(block.into_iter().map(|place| ids[place]))),
            }
        }
        // Merging never brings a subtree nearer by Ward's rule, so an offer holds while both are unchanged.
        let offer = |this: &Self, own: usize, block: usize| {
            let (tree, mut best) = (this.trees[own].as_ref()?, None);
            vectorized(
                #[inline(always)]
                || {
                    for &other in blocks[block].iter().filter(|&&other| other != own) {
                        let Some(partner) = &this.trees[other] else { continue };
                        let mass = tree.size * partner.size / (tree.size + partner.size);
                        let cost = mass * squared_distance(&tree.center, &partner.center);
                        best = best.max(Some(Reverse((
                            cost.to_bits(),
                            [own, other],
                            [tree.node, partner.node],
                            block,
                        ))));
                    }
                },
            );
            best
        };
        let offers = observer.map_blocks(blocks.len(), 1, |block| {
            Vec::from_iter(
                blocks[block.start].iter().filter_map(|&own| offer(self, own, block.start)),
            )
        })?;
        let (mut heap, goal) = (BinaryHeap::from(offers.concat()), self.merges.len() + crowded / 2);
        while let Some(Reverse((bits, pair, nodes, block))) =
            heap.pop().filter(|_| crowded == 0 || self.merges.len() < goal)
        {
            observer.check()?;
            let own = match [0, 1].map(|end| {
                self.trees[pair[end]].as_ref().is_some_and(|tree| tree.node == nodes[end])
            }) {
                [true, true] => self.merge(pair, f64::from_bits(bits)).0,
                [true, false] => pair[0],
                _ => continue,
            };
            heap.extend(offer(self, own, block));
        }
        Ok(crowded > 0)
    }

    /// Returns the number that the new subtree goes by, and those whose border with it has grown.
    fn merge(&mut self, mut pair: [usize; 2], cost: f64) -> (usize, Vec<usize>) {
        pair.sort_by_key(|&own| Reverse(self.trees[own].as_ref().map(|tree| tree.borders.len())));
        let ([mut kept, mut other], [id, gone]) =
            (pair.map(|own| self.trees[own].take().expect("it is unmerged")), pair);
        other.borders.remove(&id);
        let (weight, children) =
            (kept.borders.remove(&gone).unwrap_or(0.0), [kept.node, other.node]);
        (kept.size, kept.volume) = (kept.size + other.size, kept.volume + other.volume);
        for (own, value) in kept.center.iter_mut().zip(other.center) {
            *own += (value - *own) * other.size / kept.size;
        }
        for (&neighbor, weight) in &other.borders {
            let total = kept.borders.entry(neighbor).or_default();
            *total += weight;
            let theirs =
                &mut self.trees[neighbor].as_mut().expect("borders lead to subtrees").borders;
            theirs.remove(&gone);
            theirs.insert(id, *total);
        }
        kept.node = self.trees.len() + self.merges.len();
        self.merges.push(Merge { children, weight, cost });
        self.trees[id] = Some(kept);
        (id, other.borders.into_keys().collect())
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
        let merges = agglomerate(&graph, &places, &leaves, &[&stage], 2.0, &Unobserved).unwrap();
        assert_eq!((cut(&merges, 7), cut(&merges, 6)), (leaves, stage.to_vec()));
        assert_eq!(cut(&merges, 4), [0, 0, 0, 0, 1, 2, 3]);
        assert_eq!(cut(&merges, 3), [0, 0, 0, 0, 1, 1, 2]);
        assert_eq!(cut(&merges, 2), [0, 0, 0, 0, 1, 1, 0]);
        assert!((merges[0].cost - (1.1f64 * 2.0).sqrt()).abs() < 1e-6);
        let late = postponed(&merges, &[false, false, true, false, true, true]);
        assert_eq!(cut(&late, 4), [0, 1, 1, 1, 2, 2, 3]);
    }

    #[test]
    fn renewing_offers_late_gives_the_merges_of_the_plain_rule() {
        let mut rng = numeric::Rng::new(1);
        let edges = (0..60).flat_map(|a| [1, 7, 20].map(|step| (a, (a + step) % 60)));
        let edges = Vec::from_iter(edges.map(|(a, b)| (a, b, 0.1 + rng.uniform())));
        let (graph, each) =
            (Graph::of_adjacency(&Adjacency::new(60, edges).unwrap()), Vec::from_iter(0..60));
        let merges =
            agglomerate(&graph, &Matrix::zeros(60, 1), &each, &[], 2.0, &Unobserved).unwrap();
        for (done, merge) in merges.iter().enumerate() {
            let left = &graph.contracted(&cut(&merges, 60 - done));
            let costs = |a: usize| {
                left.edges(a)
                    .map(move |(b, weight)| (left.volumes[a] * left.volumes[b]).sqrt() / weight)
            };
            let least = (0..left.nodes()).flat_map(costs).fold(f64::MAX, f64::min);
            assert!((merge.cost / least - 1.0).abs() < 1e-5, "merge {done}");
        }
    }

    #[test]
    fn more_nodes_than_are_compared_still_merge_with_their_kin_first() {
        let places = Matrix::from_fn(2000, 1, |leaf, _| (leaf + leaf / 250 * 10_000) as f32);
        let (graph, each) =
            (Graph::of_adjacency(&Adjacency::new(2000, []).unwrap()), Vec::from_iter(0..2000));
        let merges = agglomerate(&graph, &places, &each, &[], 2.0, &Unobserved).unwrap();
        assert_eq!(cut(&merges, 8), Vec::from_iter((0..2000).map(|leaf| leaf / 250)));
        let spans = spans(&merges, (0..2000).map(|_| 2));
        assert!(
            spans[3998] == (0..4000)
                && merges[1998].children.iter().all(|&own| spans[own].len() % 500 == 0)
        );
    }
}

//! A weighted graph in one array, as modularity needs it.

use std::collections::VecDeque;

use numeric::indices::{count, members};
use numeric::{Adjacency, Matrix, Observer, Result, prefetch};

/// A node and so many choices fill one cache line.
pub(crate) const MOST_CHOICES: usize = 15;
/// So many nodes take as long as a read from memory.
const AHEAD: usize = 4;

/// A node that another has chosen, and how much that counts.
pub(crate) type Choice = (u32, f32);

/// Each edge is listed at both its ends.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    starts: Vec<usize>,
    edges: Vec<(u32, f32)>,
    /// The weight at each node, with that of the edges which were contracted or left out.
    pub(crate) volumes: Vec<f64>,
}

impl Graph {
    /// `list` adds a node's edges to the vector that it is given.
    fn build(nodes: usize, mut list: impl FnMut(usize, &mut Vec<(u32, f32)>)) -> Self {
        let mut graph = Self { starts: vec![0], edges: Vec::new(), volumes: Vec::new() };
        for node in 0..nodes {
            list(node, &mut graph.edges);
            graph.starts.push(graph.edges.len());
            graph.volumes.push(graph.edges(node).map(|edge| edge.1).sum());
        }
        graph
    }

    pub(crate) fn of_adjacency(graph: &Adjacency) -> Self {
        // Any finite weights must fit in `f32`.
        let heaviest = graph.edges().map(|edge| edge.2).fold(f64::MIN_POSITIVE, f64::max);
        Self::build(graph.nodes(), |node, edges| {
            let scaled =
                |&(other, weight): &(usize, f64)| (other as u32, (weight / heaviest) as f32);
            edges.extend(graph.neighbors(node).iter().map(scaled).filter(|edge| edge.1 > 0.0));
        })
    }

    /// Joins two nodes if one has chosen the other, by the Jaccard index of their choices, in which
    /// each counts itself. A false neighbour shares few others, so its edge is faint. The weight of
    /// the choice, which must be the same both ways, is a factor. None has over `MOST_CHOICES` choices.
    pub(crate) fn of_shared_neighbors(
        chosen: &[&[Choice]],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (starts, choosers) = turned(chosen);
        let circles = Vec::from_iter((0..chosen.len()).map(|node| Circle::new(chosen, node)));
        let joined =
            |node: usize| chosen[node].iter().chain(&choosers[starts[node]..starts[node + 1]]);
        let blocks = observer.map_blocks(chosen.len(), 2048, |block| {
            let mut is_own = vec![0u8; chosen.len() + 1];
            Self::build(block.len(), |offset, edges| {
                let node = block.start + offset;
                for &(other, _) in joined((node + 1) % chosen.len()) {
                    prefetch(std::slice::from_ref(&circles[other as usize]));
                }
                let own = &circles[node].0[..=chosen[node].len()];
                own.iter().for_each(|&other| is_own[other as usize] = 1);
                let others = choosers[starts[node]..starts[node + 1]].iter();
                let others = others.filter(|other| is_own[other.0 as usize] == 0);
                let all = chosen[node].iter().chain(others).filter(|other| other.1 > 0.0);
                edges.extend(all.map(|&(other, weight)| {
                    let theirs = &circles[other as usize].0;
                    let size = theirs.iter().filter(|&&near| near != chosen.len() as u32).count();
                    let shared: u8 = theirs.iter().map(|&near| is_own[near as usize]).sum();
                    let either = (own.len() + size) as u8 - shared;
                    (other, weight * f32::from(shared) / f32::from(either))
                }));
                own.iter().for_each(|&other| is_own[other as usize] = 0);
            })
        })?;
        let mut whole = Self::build(0, |_, _| ());
        whole.edges.reserve_exact(blocks.iter().map(|block| block.edges.len()).sum());
        for block in blocks {
            whole.starts.extend(block.starts[1..].iter().map(|start| whole.edges.len() + start));
            whole.edges.extend(block.edges);
            whole.volumes.extend(block.volumes);
        }
        Ok(whole)
    }

    pub(crate) fn nodes(&self) -> usize {
        self.volumes.len()
    }

    /// A node's neighbours with their weights.
    #[inline(always)]
    pub(crate) fn edges(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        self.listed(node).iter().map(|&(other, weight)| (other as usize, weight.into()))
    }

    #[inline(always)]
    fn listed(&self, node: usize) -> &[(u32, f32)] {
        &self.edges[self.starts[node]..self.starts[node + 1]]
    }

    /// Asks for the edges of a node that is soon due, and for the place of a later one's. Nodes come in no order,
    /// so most of the time would else go to waiting for memory.
    #[inline(always)]
    pub(crate) fn prefetch(&self, upcoming: impl Fn(usize) -> Option<usize>) {
        if let Some(soon) = upcoming(AHEAD) {
            let own = self.listed(soon);
            prefetch(own);
            // They seldom begin with a cache line.
            prefetch(&own[own.len().saturating_sub(1)..]);
        }
        if let Some(later) = upcoming(2 * AHEAD) {
            prefetch(&self.starts[later..later + 1]);
            prefetch(&self.volumes[later..later + 1]);
        }
    }

    /// Joins groups of nodes by the weight of the choices between them, both ways, of the nodes that count.
    pub(crate) fn of_choices(
        chosen: &Matrix<Choice>,
        groups: &[usize],
        counts: impl Fn(usize) -> bool,
    ) -> Self {
        let mut outer = vec![Vec::new(); count(groups)];
        for (node, &own) in groups.iter().enumerate().filter(|own| counts(own.0)) {
            for &(other, weight) in chosen.row(node).iter().filter(|own| own.1 > 0.0) {
                let other = groups[other as usize];
                if other != own {
                    outer[own].push((other as u32, weight));
                    outer[other].push((own as u32, weight));
                }
            }
        }
        let each = Vec::from_iter(0..outer.len());
        Self::build(outer.len(), |group, edges| edges.append(&mut outer[group])).contracted(&each)
    }

    /// A node for each group.
    pub(crate) fn contracted(&self, groups: &[usize]) -> Self {
        let members = members(count(groups), groups.iter().copied());
        let (mut links, order, mut done) = (Links::new(members.len()), members.concat(), 0);
        let graph = Self::build(members.len(), |group, edges| {
            for &node in &members[group] {
                self.prefetch(|ahead| order.get(done + ahead).copied());
                links.add(self, node, groups);
                done += 1;
            }
            let outer = links.drain().filter(|link| link.0 != group && link.1 > 0.0);
            edges.extend(outer.map(|(other, weight)| (other as u32, weight as f32)));
        });
        let volume = |nodes: &Vec<usize>| nodes.iter().map(|&node| self.volumes[node]).sum();
        Self { volumes: members.iter().map(volume).collect(), ..graph }
    }

    /// Without the edges between groups, but with their weight in the volumes.
    pub(crate) fn within(&self, groups: &[usize]) -> Self {
        let graph = self.reweighted(|a, b| f64::from(groups[a] == groups[b]));
        Self { volumes: self.volumes.clone(), ..graph }
    }

    /// `factor` is symmetric. An edge for which it is 0 is left out.
    pub(crate) fn reweighted(&self, factor: impl Fn(usize, usize) -> f64) -> Self {
        Self::build(self.nodes(), |node, edges| {
            let scaled = |(other, weight)| (other as u32, (weight * factor(node, other)) as f32);
            edges.extend(self.edges(node).map(scaled).filter(|edge| edge.1 > 0.0));
        })
    }

    /// The connected parts of each group, numbered in order of appearance.
    pub(crate) fn connected_parts(&self, groups: &[usize]) -> Vec<usize> {
        let (mut parts, mut next) = (vec![usize::MAX; self.nodes()], 0);
        let mut open = VecDeque::new();
        for start in 0..self.nodes() {
            if parts[start] == usize::MAX {
                (parts[start], next) = (next, next + 1);
                open.push_back(start);
            }
            while let Some(node) = open.pop_front() {
                self.prefetch(|ahead| open.get(ahead).copied());
                for (other, _) in self.edges(node) {
                    if parts[other] == usize::MAX && groups[other] == groups[node] {
                        parts[other] = parts[node];
                        open.push_back(other);
                    }
                }
            }
        }
        parts
    }
}

/// A node and its choices in one cache line, filled up with the count of all nodes.
#[repr(align(64))]
struct Circle([u32; MOST_CHOICES + 1]);

impl Circle {
    fn new(chosen: &[&[Choice]], node: usize) -> Self {
        let mut own = [chosen.len() as u32; MOST_CHOICES + 1];
        own[0] = node as u32;
        (1..).zip(chosen[node]).for_each(|(place, choice)| own[place] = choice.0);
        Self(own)
    }
}

/// For each node those that have chosen it, in one list; and where each node's begin.
fn turned(chosen: &[&[Choice]]) -> (Vec<usize>, Vec<Choice>) {
    let mut starts = vec![0; chosen.len() + 2];
    chosen.iter().copied().flatten().for_each(|own| starts[own.0 as usize + 2] += 1);
    (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
    let mut choosers = vec![(0, 0.0); starts[chosen.len() + 1]];
    for (node, own) in (0..).zip(chosen) {
        for &(other, weight) in *own {
            let next = &mut starts[other as usize + 1];
            choosers[*next] = (node, weight);
            *next += 1;
        }
    }
    (starts, choosers)
}

/// Adds up the weight from some nodes to each group.
pub(crate) struct Links {
    weights: Vec<f64>,
    /// The group at the end of each edge. To list each only once would make every step wait for the last.
    reached: Vec<u32>,
}

impl Links {
    pub(crate) fn new(groups: usize) -> Self {
        Self { weights: vec![0.0; groups], reached: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, graph: &Graph, node: usize, groups: &[usize]) {
        let (first, edges) = (self.reached.len(), graph.listed(node));
        self.reached.extend(edges.iter().map(|edge| groups[edge.0 as usize] as u32));
        for (&group, edge) in self.reached[first..].iter().zip(edges) {
            self.weights[group as usize] += f64::from(edge.1);
        }
    }

    #[inline(always)]
    pub(crate) fn to(&self, group: usize) -> f64 {
        self.weights[group]
    }

    /// The groups that were reached, with their weights; one may come again, with none. Run it to its end, to start afresh.
    #[inline(always)]
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (usize, f64)> {
        let groups = self.reached.drain(..).map(|group| group as usize);
        groups.map(|group| (group, std::mem::take(&mut self.weights[group])))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use numeric::{Rng, Unobserved};

    use super::*;

    #[test]
    fn weights_are_jaccard_indices_at_both_ends() {
        let mut rng = Rng::new(1);
        let choose = |node: u32| {
            let steps = rng.sample(20, 1 + node as usize % MOST_CHOICES);
            Vec::from_iter(
                steps.into_iter().map(|step| ((node + 2990 + step as u32 * 2 + 1) % 3000, 0.5)),
            )
        };
        let chosen = Vec::from_iter((0..3000).map(choose));
        let lists = Vec::from_iter(chosen.iter().map(Vec::as_slice));
        let graph = Graph::of_shared_neighbors(&lists, &Unobserved).unwrap();
        let closed = |node: usize| {
            BTreeSet::from_iter(chosen[node].iter().map(|own| own.0).chain([node as u32]))
        };
        for (a, own) in chosen.iter().enumerate() {
            assert!(graph.edges(a).zip(own).all(|(edge, &own)| edge.0 == own.0 as usize));
            for (b, weight) in graph.edges(a) {
                let (both, either) = (&closed(a) & &closed(b), &closed(a) | &closed(b));
                assert!((2.0 * weight - both.len() as f64 / either.len() as f64).abs() < 1e-6);
                assert_eq!(graph.edges(b).filter(|&edge| edge == (a, weight)).count(), 1);
            }
        }
    }

    #[test]
    fn contracting_keeps_volumes_and_adds_borders() {
        let edges = [(0, 1, 1.0), (1, 2, 0.5), (0, 2, 0.25), (3, 4, 1.0)];
        let graph = Graph::of_adjacency(&Adjacency::new(5, edges).unwrap());
        let groups = [0, 0, 1, 1, 1];
        let coarse = graph.contracted(&groups);
        assert_eq!(
            (Vec::from_iter(coarse.edges(0)), &coarse.volumes[..]),
            (vec![(1, 0.75)], &[2.75, 2.75][..])
        );
        assert_eq!(graph.connected_parts(&groups), [0, 0, 1, 2, 2]);
        assert_eq!(
            (graph.within(&groups).edges(2).count(), graph.within(&groups).volumes[2]),
            (0, 0.75)
        );
    }
}

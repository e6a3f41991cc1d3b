use crate::{Result, require};

/// An undirected graph with weighted edges, as lists of neighbours.
#[derive(Clone, Debug, PartialEq)]
pub struct Adjacency {
    neighbors: Vec<Vec<(usize, f64)>>,
}

impl Adjacency {
    /// Takes each edge once, as two different nodes under `nodes` and a finite weight ≥ 0.
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Result<Self> {
        require(nodes > 0, "nodes", "at least 1", nodes)?;
        let mut neighbors = vec![Vec::new(); nodes];
        for (a, b, weight) in edges {
            let valid = a != b && a.max(b) < nodes && weight >= 0.0 && weight.is_finite();
            let expected =
                format_args!("two different nodes under {nodes} and a finite weight ≥ 0");
            require(valid, "edges", expected, format_args!("({a}, {b}, {weight})"))?;
            neighbors[a].push((b, weight));
            neighbors[b].push((a, weight));
        }
        Ok(Self { neighbors })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.neighbors.len()
    }

    /// A node's neighbours, with the weights of the edges. Panics if there is no such node.
    pub fn neighbors(&self, node: usize) -> &[(usize, f64)] {
        &self.neighbors[node]
    }

    /// Each edge once, with the lower node first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let of_node = |a: usize| {
            self.neighbors[a]
                .iter()
                .filter(move |edge| a < edge.0)
                .map(move |&(b, weight)| (a, b, weight))
        };
        (0..self.nodes()).flat_map(of_node)
    }

    /// Every node that a path from `start` reaches, with the fewest edges that it takes; nearest
    /// first, so beginning with `start`.
    pub fn reach(&self, start: usize) -> Vec<(usize, usize)> {
        let mut seen = vec![false; self.nodes()];
        seen[start] = true;
        let mut reached = vec![(start, 0)];
        let mut next = 0;
        while let Some(&(node, hops)) = reached.get(next) {
            for &(neighbor, _) in &self.neighbors[node] {
                if !std::mem::replace(&mut seen[neighbor], true) {
                    reached.push((neighbor, hops + 1));
                }
            }
            next += 1;
        }
        reached
    }

    /// The nodes of each connected component in rising order; components by their first node.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut placed = vec![false; self.nodes()];
        let mut components = Vec::new();
        for start in 0..self.nodes() {
            if !placed[start] {
                let mut members: Vec<usize> =
                    self.reach(start).into_iter().map(|(node, _)| node).collect();
                members.sort_unstable();
                members.iter().for_each(|&node| placed[node] = true);
                components.push(members);
            }
        }
        components
    }
}

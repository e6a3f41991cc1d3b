use numeric::{Adjacency, Result};

/// How densely an undirected graph is joined.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphShape {
    /// Edge ends for each node.
    pub mean_degree: f64,
    /// The mean number of edges on a shortest path, over the pairs that have one.
    pub path_length: Option<f64>,
    /// Connected components, lone nodes included.
    pub components: usize,
}

impl GraphShape {
    /// Measures a graph of one or more nodes, numbered from 0.
    pub fn of(nodes: usize, edges: &[(usize, usize)]) -> Result<Self> {
        let graph = Adjacency::new(nodes, edges.iter().map(|&(a, b)| (a, b, 1.0)))?;
        let (mut hops, mut pairs) = (0, 0);
        for node in 0..nodes {
            let reached = graph.reach(node);
            hops += reached.iter().map(|&(_, hops)| hops).sum::<usize>();
            pairs += reached.len() - 1;
        }
        Ok(Self {
            mean_degree: 2.0 * edges.len() as f64 / nodes as f64,
            path_length: (pairs > 0).then(|| hops as f64 / pairs as f64),
            components: graph.components().len(),
        })
    }
}

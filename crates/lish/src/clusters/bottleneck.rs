//! Whether the graph itself parts two communities.
//!
//! In many dimensions a dip takes more rows to show than most data has. But there the pieces of a
//! smooth cloud are joined broadly or by strong edges, so a border that is both narrow and faint
//! is evidence too. On a curve or a sheet every border is narrow, and only a dip counts.

use numeric::Adjacency;

/// A sheet's graph has fewer edges at a unit than this, once two communities are cut out of it.
const MIN_DEGREE: f64 = 4.5;
/// A bottleneck has under these shares of the lighter community's total and typical edge weight.
const NARROW: f64 = 0.09;
const FAINT: f64 = 0.8;

/// The edges from one community to another, or to itself.
#[derive(Default)]
struct Edges {
    count: f64,
    weight: f64,
    squared_weight: f64,
}

impl Edges {
    fn between(graph: &Adjacency, communities: &[usize], from: usize, to: usize) -> Self {
        let ends = (0..graph.nodes())
            .filter(|&node| communities[node] == from)
            .flat_map(|node| graph.neighbors(node));
        ends.filter(|edge| communities[edge.0] == to).fold(Self::default(), |sums, &(_, weight)| {
            Self {
                count: sums.count + 1.0,
                weight: sums.weight + weight,
                squared_weight: sums.squared_weight + weight * weight,
            }
        })
    }

    /// A mean in which each edge counts by its weight, so that many faint ones do not drown it.
    fn typical_weight(&self) -> f64 {
        if self.weight > 0.0 { self.squared_weight / self.weight } else { 0.0 }
    }
}

pub(super) fn is_bottleneck(graph: &Adjacency, communities: &[usize], [a, b]: [usize; 2]) -> bool {
    let [inside_a, inside_b, border] =
        [(a, a), (b, b), (a, b)].map(|(from, to)| Edges::between(graph, communities, from, to));
    let units = communities.iter().filter(|&&community| community == a || community == b).count();
    let degree = (inside_a.count + inside_b.count + 2.0 * border.count) / units as f64;
    degree > MIN_DEGREE
        && border.weight < NARROW * inside_a.weight.min(inside_b.weight)
        && border.typical_weight()
            < FAINT * inside_a.typical_weight().min(inside_b.typical_weight())
}

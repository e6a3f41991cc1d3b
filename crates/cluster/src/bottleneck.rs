//! Whether the graph itself parts two communities.
//!
//! In many dimensions a dip takes more rows to show than most data has. But there the pieces of a
//! smooth cloud are joined broadly or by strong edges, so a border that is both narrow and faint
//! is evidence too. On a curve or a sheet every border is narrow, and only a dip counts.

use numeric::Adjacency;

/// A unit on a curve or a sheet has fewer neighbours than the first of these, in effect, and one in
/// a long, thin cloud fewer than the second.
const FEW_NEIGHBORS: f64 = 3.5;
const MANY_NEIGHBORS: f64 = 6.0;
/// A bottleneck has under these shares of the lighter community's total and typical edge weight.
const NARROW: f64 = 0.09;
const FAINT: f64 = 0.8;

/// The edges from one community to another, or to itself.
#[derive(Default)]
struct Edges {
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

/// What the border between two communities says about parting them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Evidence {
    None,
    /// Enough if the rows sag there at all.
    Weak,
    Strong,
}

/// The number of equal edges that would spread a unit's weight as its own do.
fn effective_neighbors(edges: &[(usize, f64)]) -> f64 {
    let (sum, squares) = edges
        .iter()
        .fold((0.0, 0.0), |(sum, squares), edge| (sum + edge.1, squares + edge.1 * edge.1));
    if squares > 0.0 { sum * sum / squares } else { 0.0 }
}

pub(crate) fn evidence(graph: &Adjacency, communities: &[usize], [a, b]: [usize; 2]) -> Evidence {
    let [inside_a, inside_b, border] =
        [(a, a), (b, b), (a, b)].map(|(from, to)| Edges::between(graph, communities, from, to));
    let is_bottleneck = border.weight < NARROW * inside_a.weight.min(inside_b.weight)
        && border.typical_weight()
            < FAINT * inside_a.typical_weight().min(inside_b.typical_weight());
    let units = (0..graph.nodes()).filter(|&unit| [a, b].contains(&communities[unit]));
    let neighbors =
        units.clone().map(|unit| effective_neighbors(graph.neighbors(unit))).sum::<f64>()
            / units.count() as f64;
    match is_bottleneck {
        true if neighbors > MANY_NEIGHBORS => Evidence::Strong,
        true if neighbors > FEW_NEIGHBORS => Evidence::Weak,
        _ => Evidence::None,
    }
}

//! Groups of nodes.

use numeric::Adjacency;

/// The same grouping, numbered from 0 in order of appearance.
pub(crate) fn renumbered(groups: &[usize]) -> Vec<usize> {
    let mut numbers = std::collections::BTreeMap::new();
    let number = |group: &usize| {
        let next = numbers.len();
        *numbers.entry(*group).or_insert(next)
    };
    groups.iter().map(number).collect()
}

/// The total weight between each two groups that have an edge, with the lower group first.
pub(crate) fn borders(graph: &Adjacency, groups: &[usize]) -> Vec<(usize, usize, f64)> {
    let mut totals = std::collections::BTreeMap::new();
    for node in 0..graph.nodes() {
        for &(other, weight) in
            graph.neighbors(node).iter().filter(|&&(other, _)| groups[node] < groups[other])
        {
            *totals.entry((groups[node], groups[other])).or_insert(0.0) += weight;
        }
    }
    totals.into_iter().map(|((a, b), weight)| (a, b, weight)).collect()
}

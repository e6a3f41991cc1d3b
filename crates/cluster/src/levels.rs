//! Which cuts of the tree are worth showing.

use crate::hierarchy::Hierarchy;

/// Levels lie near these multiples of the natural count: a small and a large step each way.
const STEPS: [f64; 4] = [1.0 / 3.4, 1.0 / 1.5, 1.5, 3.4];
/// One more is left for a count that the user gives.
const MAX_LEVELS: usize = 5;
/// A level moves from its aim by up to this factor, so that no two meet.
const LEEWAY: f64 = 1.45;
/// It moves all that way for a place where merging costs e to this power more at once.
const CLEAR_BREAK: f64 = 1.5;

/// The levels' counts of clusters in rising order, with `natural` among them.
pub(crate) fn counts(hierarchy: &Hierarchy, natural: usize, pieces: usize) -> Vec<usize> {
    let leaves = hierarchy.merges.len() + 1;
    let near = |aim: f64| {
        let merit = |count: usize| {
            let distance = libm::log(count as f64 / aim) / libm::log(LEEWAY);
            sharpness(hierarchy, count) - CLEAR_BREAK * distance * distance
        };
        let range = ((aim / LEEWAY).ceil() as usize).max(2)..=((aim * LEEWAY) as usize).min(leaves);
        range.filter(|&count| count != natural).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    };
    let mut counts = Vec::from_iter(STEPS.iter().filter_map(|step| near(step * natural as f64)));
    counts.push(natural);
    counts.sort_unstable();
    counts.dedup();
    // Few groups have no broader levels, which leaves room for what modularity itself finds.
    for finer in [pieces, leaves] {
        if counts.len() < MAX_LEVELS && finer as f64 > LEEWAY * counts[counts.len() - 1] as f64 {
            counts.push(finer);
        }
    }
    counts
}

/// How much more the merge after a cut costs than the one before it, as a logarithm.
fn sharpness(hierarchy: &Hierarchy, count: usize) -> f64 {
    let next = hierarchy.merges.len() + 1 - count;
    let Some(last) = next.checked_sub(1) else { return 0.0 };
    match [last, next].map(|merge| hierarchy.merges[merge].strength > 0.0) {
        // The cut leaves the graph's connected parts.
        [true, false] => CLEAR_BREAK,
        [false, true] => 0.0,
        _ => libm::log(hierarchy.costs[next] / hierarchy.costs[last]).max(0.0),
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Adjacency, Matrix, Unobserved};

    use super::*;
    use crate::graph::Graph;

    fn counts_on_a_line(
        place: fn(usize) -> usize,
        leaves: usize,
        natural: usize,
        pieces: usize,
    ) -> Vec<usize> {
        let places = Matrix::from_fn(leaves, 1, |leaf, _| place(leaf) as f32);
        let graph = Graph::of_adjacency(&Adjacency::new(leaves, []).unwrap());
        let hierarchy =
            Hierarchy::new(&graph, &places, &Vec::from_iter(0..leaves), &[], &Unobserved);
        counts(&hierarchy.unwrap(), natural, pieces)
    }

    #[test]
    fn a_level_moves_to_a_clear_break() {
        assert_eq!(counts_on_a_line(|leaf| leaf + leaf / 4 * 100, 12, 12, 12)[0], 3);
        assert_eq!(counts_on_a_line(|leaf| leaf + leaf / 4 * 100, 20, 12, 12)[0], 5);
    }

    #[test]
    fn one_group_still_gets_finer_levels() {
        assert_eq!(counts_on_a_line(|leaf| leaf, 32, 1, 12), [1, 2, 4, 12, 32]);
        assert_eq!(counts_on_a_line(|leaf| leaf, 1, 1, 1), [1]);
    }
}

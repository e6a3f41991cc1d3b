//! Which cuts of the tree are worth showing.

use crate::hierarchy::Merge;

/// Levels lie near the chosen count times this, and times its cube, each way.
const STEP: f64 = 1.5;
/// One more is left for a count that the user gives.
const MAX_LEVELS: usize = 5;

/// The levels' counts of clusters in rising order, with `chosen` among them.
pub(crate) fn counts(merges: &[Merge], chosen: usize, pieces: usize) -> Vec<usize> {
    let leaves = merges.len() + 1;
    // A level moves a whole step from its aim for a place where merging costs e times more at once.
    let near = |aim: f64| {
        let merit = |count: usize| {
            let distance = libm::log(count as f64 / aim) / libm::log(STEP);
            sharpness(merges, count) - distance * distance
        };
        let range =
            ((aim / STEP) as usize + 1).max(2)..((aim * STEP).ceil() as usize).min(leaves + 1);
        range.filter(|&count| count != chosen).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    };
    let aims = [-3.0, -1.0, 1.0, 3.0].map(|power| chosen as f64 * libm::pow(STEP, power));
    let mut counts = Vec::from_iter(aims.into_iter().filter_map(near).chain([chosen]));
    counts.sort_unstable();
    counts.dedup();
    // Few groups have no broader levels, which leaves room for what modularity itself finds.
    for finer in [pieces, leaves] {
        if counts.len() < MAX_LEVELS && finer as f64 > STEP * counts[counts.len() - 1] as f64 {
            counts.push(finer);
        }
    }
    counts
}

/// How much more the merge after a cut costs than the one before it, as a logarithm.
fn sharpness(merges: &[Merge], count: usize) -> f64 {
    let next = merges.len() + 1 - count;
    let Some(last) = next.checked_sub(1) else { return 0.0 };
    match [last, next].map(|merge| merges[merge].weight > 0.0) {
        // The cut leaves the graph's connected parts.
        [true, false] => 1.0,
        [false, true] => 0.0,
        _ => libm::log(merges[next].cost / merges[last].cost).max(0.0),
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
        let merges = crate::hierarchy::agglomerate(
            &graph,
            &places,
            &Vec::from_iter(0..leaves),
            &[],
            2.0,
            &Unobserved,
        );
        counts(&merges.unwrap(), natural, pieces)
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

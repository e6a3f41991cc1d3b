//! How well a cluster is found again among four fifths of the rows.

use std::ops::Range;

use numeric::indices::members;
use numeric::{Observer, Result, Rng};

use crate::communities::{LEAF_RESOLUTION, once};
use crate::graph::Graph;
use crate::hierarchy::{Merge, agglomerate, spans};
use crate::neighborhoods::Neighborhoods;

/// Each costs as much as a run of the consensus, and three tell stable from unstable.
const RESAMPLES: usize = 3;

/// Trees that were grown anew, each without a fifth of the rows.
pub(crate) struct Resamples(Vec<Regrown>);

impl Resamples {
    pub(crate) fn new(
        near: &Neighborhoods<'_>,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let trees = observer.map_blocks(RESAMPLES, 1, |own| {
            regrown(near, &mut Rng::stream(!seed, own.start as u64), observer)
        })?;
        Ok(Self(trees.into_iter().collect::<Result<_>>()?))
    }

    /// The mean Jaccard index of some rows with their best match in each tree that has any of them.
    pub(crate) fn stability(&self, rows: &[usize]) -> f64 {
        let found = Vec::from_iter(self.0.iter().filter_map(|tree| tree.best_match(rows)));
        found.iter().sum::<f64>() / found.len().max(1) as f64
    }
}

struct Regrown {
    /// Of each row that was kept.
    leaves: Vec<Option<usize>>,
    /// Of each node; the root is its own.
    parents: Vec<usize>,
    spans: Vec<Range<usize>>,
}

/// From the kept rows' choices among themselves.
fn regrown(near: &Neighborhoods<'_>, rng: &mut Rng, observer: &dyn Observer) -> Result<Regrown> {
    let all = near.rows.rows();
    let (kept, mut numbers) = (rng.sample(all, all - all / 5), vec![None; all]);
    kept.iter().zip(0..).for_each(|(&row, number)| numbers[row] = Some(number));
    let (mut chosen, mut ends) = (Vec::with_capacity(kept.len() * near.chosen.columns()), vec![0]);
    for &row in &kept {
        chosen.extend(
            near.chosen.row(row).iter().filter_map(|own| Some((numbers[own.0 as usize]?, own.1))),
        );
        ends.push(chosen.len());
    }
    let lists = Vec::from_iter(ends.windows(2).map(|ends| &chosen[ends[0]..ends[1]]));
    let graph = Graph::of_shared_neighbors(&lists, observer)?;
    drop(chosen);
    let leaves = once(&graph, LEAF_RESOLUTION, rng, observer)?;
    let pieces = once(&graph.contracted(&leaves), 1.0, rng, observer)?;
    let pieces = Vec::from_iter(leaves.iter().map(|&leaf| pieces[leaf]));
    let rows = near.rows.select_rows(&kept);
    let merges = agglomerate(&graph, &rows, &leaves, &[&pieces], near.dimension, observer)?;
    Ok(Regrown::new(numbers.iter().map(|own| Some(leaves[(*own)? as usize])).collect(), &merges))
}

impl Regrown {
    fn new(leaves: Vec<Option<usize>>, merges: &[Merge]) -> Self {
        let sizes = members(merges.len() + 1, leaves.iter().flatten().copied());
        let mut parents = vec![2 * merges.len(); 2 * merges.len() + 1];
        for (node, merge) in (sizes.len()..).zip(merges) {
            merge.children.iter().for_each(|&child| parents[child] = node);
        }
        Self { leaves, parents, spans: spans(merges, sizes.iter().map(Vec::len)) }
    }

    /// The highest Jaccard index of some rows with a node that holds the middle one, as any index over a half does.
    fn best_match(&self, rows: &[usize]) -> Option<f64> {
        let leaves = rows.iter().filter_map(|&row| self.leaves[row]);
        let mut own = Vec::from_iter(leaves.map(|leaf| (self.spans[leaf].start, leaf)));
        own.sort_unstable();
        let (mut node, mut best) = (own.get(own.len() / 2)?.1, 0.0);
        loop {
            let (span, before) =
                (&self.spans[node], |place| own.partition_point(|row| row.0 < place));
            let shared = before(span.end) - before(span.start);
            best = f64::max(best, shared as f64 / (own.len() + span.len() - shared) as f64);
            if self.parents[node] == node || best * span.len() as f64 >= own.len() as f64 {
                return Some(best);
            }
            node = self.parents[node];
        }
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::samples::{cloud, neighborhoods, sides};

    #[test]
    fn a_real_group_is_found_again_and_the_halves_of_a_cloud_are_not() {
        let rows = cloud(&[(1000, 0.0), (300, 15.0)], &[1.0; 6], 1);
        let resamples = Resamples::new(&neighborhoods(&rows), 0, &Unobserved).unwrap();
        let found = Vec::from_iter(
            members(3, sides(&rows, &[0.0, 8.0])).iter().map(|own| resamples.stability(own)),
        );
        assert!(found[0] < 0.7 && found[1] < 0.7 && found[2] == 1.0, "{found:?}");
    }

    #[test]
    fn the_best_match_is_that_of_all_nodes() {
        let merges =
            [[0, 1], [2, 3], [4, 5]].map(|children| Merge { children, weight: 0.0, cost: 0.0 });
        let tree = Regrown::new((0..9).map(|row| (row < 8).then_some(row / 2)).collect(), &merges);
        let found = [&[4, 5, 8][..], &[0, 1, 2], &[0, 1, 2, 3, 4], &[1, 2, 3, 4, 5, 6]]
            .map(|rows| tree.best_match(rows));
        assert_eq!((found, tree.best_match(&[8])), ([1.0, 0.75, 0.8, 0.75].map(Some), None));
    }
}

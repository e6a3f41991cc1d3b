//! Which cut of the tree is the most useful.
//!
//! A cut's *score* is modularity × separation² × √stability: how much it says about the rows, how
//! well the pairs of rows that it parts stand apart, and how surely its clusters are found again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use numeric::indices::inverse;
use numeric::{Observer, Result};

use crate::border::Borders;
use crate::hierarchy::{Merge, spans};
use crate::neighborhoods::{LEAST_GROUP, USUAL_NEIGHBORS};
use crate::smooth::is_smooth;
use crate::stability::Resamples;
use crate::support::Standing;

/// Smaller separations are within the error of their measurement.
const SLIGHT: f64 = 0.05;
/// The mean separation of a smooth cloud's parts stays under this, in any dimension.
const LUMPY: f64 = 0.5;

/// Undoing a merge.
#[derive(Clone, Copy, Debug)]
struct Split {
    /// The share of all pairs of rows that it parts.
    pairs: f64,
    /// The share of the graph's weight that it cuts.
    cut: f64,
    separation: f64,
    /// The rows of its smaller side.
    fewer_rows: usize,
}

/// The tree over the pieces, with what is measured of each merge.
struct Measured<'a> {
    borders: &'a Borders<'a>,
    merges: &'a [Merge],
    /// The pieces in a line, and each node's stretch of it.
    line: Vec<usize>,
    places: Vec<Range<usize>>,
    splits: Vec<Split>,
}

/// Which of the `merges` of the pieces the best cut undoes.
pub(crate) fn best_cut(
    borders: &Borders<'_>,
    merges: &[Merge],
    resamples: &Resamples,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<bool>> {
    let (tree, near) = (Measured::new(borders, merges, observer)?, borders.near);
    let is_whole = tree.smooth_groups(seed, observer)?;
    // In many dimensions even groups that differ clearly have wide borders, so a slight separation says more.
    let counted = |own: &Split| Split {
        separation: libm::pow(own.separation.max(SLIGHT), 2.0 / near.dimension),
        ..*own
    };
    let splits = Vec::from_iter(tree.splits.iter().map(counted));
    let cuts = candidates(merges, &splits, &is_whole);

    let nodes =
        Vec::from_iter(BTreeSet::from_iter(cuts.iter().flat_map(|cut| clusters_of(merges, cut))));
    let stable_shares = observer.map_blocks(nodes.len(), 1, |own| {
        let rows = tree.rows_under(nodes[own.start]);
        resamples.stability(&rows) * rows.len() as f64 / near.rows.rows() as f64
    })?;
    let stable_shares = BTreeMap::from_iter(nodes.into_iter().zip(stable_shares));
    let scored = cuts.into_iter().map(|cut| {
        let stability: f64 = clusters_of(merges, &cut).iter().map(|node| stable_shares[node]).sum();
        (merit(&splits, &cut) * stability.sqrt(), cut)
    });
    Ok(scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a cut").1)
}

impl<'a> Measured<'a> {
    fn new(borders: &'a Borders<'a>, merges: &'a [Merge], observer: &dyn Observer) -> Result<Self> {
        let (count, near) = (borders.rows.len(), borders.near);
        let (places, rows) = (
            spans(merges, (0..count).map(|_| 1)),
            spans(merges, borders.rows.iter().map(Vec::len)),
        );
        let line = inverse(&Vec::from_iter(places[..count].iter().map(|own| own.start)));
        let (all, weight) = (near.rows.rows() as f64, near.graph.volumes.iter().sum::<f64>() / 2.0);
        let mut peaks = borders.sparseness.clone();
        merges
            .iter()
            .for_each(|merge| peaks.push(peaks[merge.children[0]].min(peaks[merge.children[1]])));
        let splits = observer.map_blocks(merges.len(), 1, |index| {
            let Merge { mut children, weight: between, .. } = merges[index.start];
            children.sort_by_key(|&own| places[own].len());
            let [fewer, more] = children.map(|own| places[own].clone());
            Split {
                pairs: 2.0
                    * children.iter().map(|&own| rows[own].len() as f64 / all).product::<f64>(),
                fewer_rows: rows[children[0]].len().min(rows[children[1]].len()),
                cut: between / weight.max(1e-30),
                separation: borders.separation(
                    &line[fewer],
                    &|piece| more.contains(&places[piece].start),
                    children.map(|own| peaks[own]),
                ),
            }
        })?;
        Ok(Self { borders, merges, line, places, splits })
    }

    fn rows_under(&self, node: usize) -> Vec<usize> {
        self.line[self.places[node].clone()]
            .iter()
            .flat_map(|&piece| &self.borders.rows[piece])
            .copied()
            .collect()
    }

    /// For each merge, whether it makes a group that is no part of a continuum, and cannot be told from a smooth cloud.
    fn smooth_groups(&self, seed: u64, observer: &dyn Observer) -> Result<Vec<bool>> {
        let (near, count) = (self.borders.near, self.line.len());
        let (mut sums, mut is_heap) = (
            vec![0.0; count],
            Vec::from_iter(self.borders.rows.iter().map(|own| near.graph.volumes[own[0]] == 0.0)),
        );
        for (merge, split) in self.merges.iter().zip(&self.splits) {
            sums.push(split.separation + merge.children.iter().map(|&own| sums[own]).sum::<f64>());
            is_heap.push(merge.children.iter().all(|&own| is_heap[own]));
        }
        // With fewer neighbours than usual, a single gap may be chance. In few dimensions even many may.
        let trusts_one = near.chosen.columns() == USUAL_NEIGHBORS;
        let trusts_many = near.chosen.columns() as f64 * near.dimension >= USUAL_NEIGHBORS as f64;
        let judge = |node: usize| -> Result<bool> {
            let (index, pieces) = (node - count, &self.line[self.places[node].clone()]);
            // The thinnest place of a line is thinner than that of any other cloud.
            let waist = libm::pow(self.splits[index].separation, (2.0 / near.dimension).max(1.0));
            // A few rows of a long tail may stand apart by chance.
            let has_lumps = trusts_one
                && self.splits[index].fewer_rows >= LEAST_GROUP
                && Standing::of(waist) != Standing::Continuum
                || trusts_many && sums[node] >= LUMPY * (pieces.len() - 1) as f64
                || self.merges[index].children.iter().any(|&own| is_heap[own]);
            let rows = Vec::from_iter(pieces.iter().map(|&piece| &self.borders.rows[piece][..]));
            // Among fewer rows the test would hardly ever find anything.
            let is_testable = pieces.len() == count
                || rows.iter().map(|own| own.len()).sum::<usize>() > 4 * USUAL_NEIGHBORS;
            Ok(!has_lumps && is_testable && is_smooth(near.rows, &rows, seed, observer)?)
        };
        let (mut is_whole, mut open) =
            (vec![false; count - 1], Vec::from_iter((count > 1).then_some(2 * count - 2)));
        while !open.is_empty() {
            let found = observer.map_blocks(open.len(), 1, |own| judge(open[own.start]))?;
            for (node, is_smooth) in std::mem::take(&mut open).into_iter().zip(found) {
                let index = node - count;
                is_whole[index] = is_smooth?;
                if !is_whole[index]
                    && Standing::of(self.splits[index].separation) != Standing::Continuum
                {
                    open.extend(
                        self.merges[index].children.into_iter().filter(|&own| own >= count),
                    );
                }
            }
        }
        Ok(is_whole)
    }
}

/// Near its best cut, the score is a sum over the splits with some demand on their separation and some
/// price for what they cut. So the cuts that compete are the best of such sums.
fn candidates(merges: &[Merge], splits: &[Split], is_whole: &[bool]) -> BTreeSet<Vec<bool>> {
    let terms =
        (0..20).flat_map(|step| [0.25, 0.5, 1.0, 2.0].map(|price| (f64::from(step) / 20.0, price)));
    let best = |(demand, price): (f64, f64)| {
        let (count, mut gains) = (merges.len() + 1, vec![0.0; merges.len() + 1]);
        for ((merge, split), &is_whole) in merges.iter().zip(splits).zip(is_whole) {
            let own = split.pairs * (split.separation - demand) - price * split.cut;
            let gain = own + merge.children.iter().map(|&own| gains[own]).sum::<f64>();
            gains.push(if is_whole { 0.0 } else { gain.max(0.0) });
        }
        for (index, merge) in merges.iter().enumerate().rev() {
            if gains[count + index] == 0.0 {
                merge.children.iter().for_each(|&own| gains[own] = 0.0);
            }
        }
        gains[count..].iter().map(|&gain| gain > 0.0).collect()
    };
    terms.map(best).collect()
}

/// The nodes that are a cut's clusters.
fn clusters_of(merges: &[Merge], is_undone: &[bool]) -> Vec<usize> {
    let children = merges.iter().zip(is_undone).filter(|own| *own.1).flat_map(|own| own.0.children);
    let is_kept =
        |node: &usize| node.checked_sub(merges.len() + 1).is_none_or(|index| !is_undone[index]);
    children.chain([2 * merges.len()]).filter(is_kept).collect()
}

/// The score without the stability.
fn merit(splits: &[Split], is_undone: &[bool]) -> f64 {
    let sum = |term: fn(&Split) -> f64| {
        splits.iter().zip(is_undone).filter(|own| *own.1).map(|own| term(own.0)).sum::<f64>()
    };
    let separation = sum(|own| own.pairs * own.separation) / sum(|own| own.pairs).max(1e-30);
    sum(|own| own.pairs - own.cut) * separation * separation
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng, Unobserved};

    use super::*;
    use crate::communities::by_consensus;
    use crate::hierarchy::agglomerate;
    use crate::samples::{cloud, neighborhoods};

    /// Four pieces as two pairs, with the separations within the first, within the second, and between the two.
    fn chosen(separations: [f64; 3]) -> Vec<usize> {
        let merges =
            [[0, 1], [2, 3], [4, 5]].map(|children| Merge { children, weight: 0.0, cost: 0.0 });
        let splits = [0, 1, 2].map(|at| Split {
            pairs: [0.125, 0.125, 0.5][at],
            cut: 0.01,
            separation: separations[at],
            fewer_rows: 50,
        });
        let cuts = candidates(&merges, &splits, &[false; 3]).into_iter();
        let best = cuts.max_by(|a, b| merit(&splits, a).total_cmp(&merit(&splits, b))).unwrap();
        let all =
            [[false; 3], [false, false, true], [true, false, true], [false, true, true], [true; 3]];
        assert!(all.iter().all(|other| merit(&splits, other) <= merit(&splits, &best)));
        clusters_of(&merges, &best)
    }

    #[test]
    fn a_border_counts_by_how_it_compares_with_the_others_and_groups_may_lie_at_any_depth() {
        assert_eq!(chosen([0.3, 0.3, 1.0]), [4, 5]);
        assert_eq!(chosen([0.3, 0.3, 0.3]), [0, 1, 2, 3]);
        assert_eq!(chosen([0.9, 0.2, 1.0]), [0, 1, 5]);
        assert_eq!(chosen([1.0, 1.0, 0.1]), [0, 1, 2, 3]);
    }

    /// The mean separation of the splits, and each row's share in the largest cluster of the best cut.
    fn measured(rows: &Matrix) -> (f64, f64) {
        let near = neighborhoods(rows);
        let pieces = by_consensus(&near.graph, 1.0, 0, &Unobserved).unwrap();
        let merges =
            agglomerate(&near.graph, rows, &pieces, &[], near.dimension, &Unobserved).unwrap();
        let (borders, resamples) =
            (Borders::new(&near, &pieces), Resamples::new(&near, 0, &Unobserved).unwrap());
        let tree = Measured::new(&borders, &merges, &Unobserved).unwrap();
        let best = best_cut(&borders, &merges, &resamples, 0, &Unobserved).unwrap();
        let largest = clusters_of(&merges, &best)
            .into_iter()
            .map(|node| tree.rows_under(node).len())
            .max()
            .unwrap();
        let sum: f64 = tree.splits.iter().map(|own| own.separation).sum();
        (sum / merges.len() as f64, largest as f64 / rows.rows() as f64)
    }

    #[test]
    fn many_touching_groups_are_lumpy_and_no_gaussian_is() {
        for columns in [2, 10, 50] {
            let (mean, largest) = measured(&cloud(&[(3000, 0.0)], &vec![1.0; columns], 1));
            assert!(mean < LUMPY - 0.1 && largest == 1.0, "{columns} columns: {mean}");
        }
        let (centers, mut rng) = (cloud(&[(100, 0.0)], &[0.9; 50], 1), Rng::new(2));
        let (mean, largest) = measured(&Matrix::from_fn(4000, 50, |row, at| {
            centers.row(row % 100)[at] + rng.normal() as f32
        }));
        assert!(mean > LUMPY && largest < 0.1, "{mean}, {largest}");
    }

    #[test]
    fn a_skewed_cloud_is_cut_evenly_and_not_into_a_giant_and_its_outskirts() {
        for seed in 0..3 {
            let largest = measured(&cloud(&[(2000, 0.0)], &[0.7; 10], seed).map(f32::exp)).1;
            assert!(largest < 0.6, "seed {seed}: {largest}");
        }
    }
}

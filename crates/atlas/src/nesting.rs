//! Broader and finer levels around clusters that have changed.

use std::collections::BTreeMap;

use crate::known::heaviest;
use crate::levels::link;
use crate::overlap::Overlap;
use crate::{ClusterLevel, FittedCluster};

/// A cluster whose rows overlap a measured one's by this Jaccard index has that one's support.
const ALIKE: f64 = 0.9;

/// The leaf that a new one was, if any, and its cluster at the shown level.
pub(crate) type Home = (Option<usize>, usize);

/// Some known rows that went from one leaf to another.
pub(crate) struct Shift {
    /// `None` for added rows.
    pub(crate) before: Option<usize>,
    pub(crate) after: usize,
    pub(crate) rows: usize,
    /// The fitted rows that they stand for.
    pub(crate) size: f64,
}

/// The levels of new leaves, and for each of their clusters how much of it is unchanged.
///
/// `marks` has an entry for each cluster of the `shown` level.
pub(crate) fn renested(
    (old, shown): (&[ClusterLevel], usize),
    shifts: &[Shift],
    homes: &[Home],
    marks: &[FittedCluster],
) -> (Vec<ClusterLevel>, Vec<Vec<f64>>) {
    let of_shown = Vec::from_iter(homes.iter().map(|own| own.1));
    let mut cuts = vec![of_shown.clone()];
    let is_junk = |leaf: usize| marks[of_shown[leaf]].is_junk;
    for level in old[..shown].iter().rev() {
        cuts.insert(0, broader(level, &cuts[0], shifts, &is_junk));
    }
    cuts.extend(old[shown + 1..].iter().map(|level| finer(level, homes, shifts)));

    let mut sizes = BTreeMap::new();
    let finest = &cuts[cuts.len() - 1];
    for shift in shifts {
        sizes.entry(finest[shift.after]).or_insert((shift.after, 0.0)).1 += shift.size;
    }
    let level = |(index, of_leaves): (usize, &Vec<usize>)| {
        let least = if index == shown { marks.len() } else { old[index].clusters.len() };
        let count = numeric::indices::count(of_leaves).max(least);
        let blank = FittedCluster { is_unmeasured: true, ..FittedCluster::default() };
        let (mut clusters, mut unchanged) = (vec![blank; count], vec![0.0; count]);
        // Its own level comes last, and so has the last word.
        for other in (0..old.len()).filter(|&own| own != index).chain([index]) {
            for ((before, after), overlap) in overlaps(&old[other], of_leaves, shifts) {
                if overlap >= ALIKE {
                    clusters[after] = old[other].clusters[before];
                }
                if (other, before) == (index, after) {
                    unchanged[after] = overlap;
                }
            }
        }
        for own in &mut clusters {
            (own.size, own.parent, own.is_kept, own.is_junk) = (0, None, false, false);
        }
        for &(leaf, size) in sizes.values() {
            let own = &mut clusters[of_leaves[leaf]];
            own.size += (size.round() as usize).max(1);
            own.is_junk = is_junk(leaf);
            own.is_kept = index == shown && marks[of_shown[leaf]].is_kept;
        }
        let level =
            ClusterLevel { of_leaves: of_leaves.clone(), clusters, is_finer: old[index].is_finer };
        (level, unchanged)
    };
    let (mut levels, unchanged): (Vec<_>, _) = cuts.iter().enumerate().map(level).unzip();
    link(&mut levels);
    (levels, unchanged)
}

/// Each of the `parts` lies where most of its rows lay. Junk and added rows make clusters of their own.
fn broader(
    old: &ClusterLevel,
    parts: &[usize],
    shifts: &[Shift],
    is_junk: &dyn Fn(usize) -> bool,
) -> Vec<usize> {
    const NONE: usize = usize::MAX;
    let mut votes = BTreeMap::<_, Vec<_>>::new();
    for shift in shifts {
        let before = shift.before.map(|leaf| old.of_leaves[leaf]);
        let before = before.filter(|&own| old.clusters[own].is_junk == is_junk(shift.after));
        votes.entry(parts[shift.after]).or_default().push((before.unwrap_or(NONE), shift.rows));
    }
    let mut free = old.clusters.len()..;
    let parent = |(part, votes): (usize, Vec<_>)| {
        let own = Some(heaviest(votes.into_iter())).filter(|&own| own != NONE);
        Some((part, own.or_else(|| free.next())?))
    };
    let parents = BTreeMap::from_iter(votes.into_iter().filter_map(parent));
    parts.iter().map(|part| parents[part]).collect()
}

/// A cluster whose leaves have gone different ways is cut, and its largest piece keeps the number.
fn finer(old: &ClusterLevel, homes: &[Home], shifts: &[Shift]) -> Vec<usize> {
    let piece = |&(leaf, home): &Home| (leaf.map(|own| old.of_leaves[own]), home);
    let mut sizes = BTreeMap::new();
    shifts.iter().for_each(|own| *sizes.entry(piece(&homes[own.after])).or_insert(0) += own.rows);
    let mut pieces = Vec::from_iter(sizes);
    pieces.sort_by_key(|own| std::cmp::Reverse(own.1));
    let (mut is_free, mut free) = (vec![true; old.clusters.len()], old.clusters.len()..);
    let number = |(piece, _): (Home, usize)| {
        let own = piece.0.filter(|&own| std::mem::take(&mut is_free[own]));
        Some((piece, own.or_else(|| free.next())?))
    };
    let numbers = BTreeMap::from_iter(pieces.into_iter().filter_map(number));
    homes.iter().map(|own| numbers[&piece(own)]).collect()
}

/// The Jaccard index of each old cluster and each new one that have rows in common.
fn overlaps(old: &ClusterLevel, new: &[usize], shifts: &[Shift]) -> Vec<((usize, usize), f64)> {
    let rows = shifts
        .iter()
        .map(|own| (own.before.map(|leaf| old.of_leaves[leaf]), new[own.after], own.rows));
    let table = Overlap::of(rows);
    table.pairs().map(|pair| (pair, table.jaccard(pair))).collect()
}

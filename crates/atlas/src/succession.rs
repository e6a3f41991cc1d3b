//! What has become of an earlier fit's clusters.

use std::collections::BTreeSet;

use numeric::Choice;

use crate::ClusterLevel;
use crate::overlap::Overlap;

/// A cluster keeps its number if this share of its rows, old and new together, is in both. The larger
/// part of one that splits in two has more.
pub(crate) const PERSISTING: f64 = 1.0 / 3.0;

/// How a cluster is related to those of an earlier fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fate {
    /// Most of its rows are unlike the earlier ones.
    New,
    /// It is a part of an earlier one.
    Split,
    /// It comes from several.
    Merged,
    /// It is an earlier cluster of which only strays are left.
    Gone,
    /// It persists.
    Kept,
}

impl Choice for Fate {
    fn names() -> Vec<(&'static str, Self)> {
        let all = [Self::New, Self::Split, Self::Merged, Self::Gone, Self::Kept];
        ["new", "split", "merged", "gone", "kept"].into_iter().zip(all).collect()
    }
}

/// What has become of one cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Its number; for one that is gone, that in the earlier fit.
    pub cluster: usize,
    /// How it is related to the `earlier` ones.
    pub fate: Fate,
    /// The clusters of the earlier fit that it comes from.
    pub earlier: Vec<usize>,
}

/// How the clusters of a fit are related to those of an earlier one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Succession {
    /// At the level that is `cluster`, by fate and number. Junk is left out.
    pub changes: Vec<Change>,
    /// The clusters that are still the same: the earlier level, from 1, and number, and then the new ones.
    pub same: Vec<[(usize, usize); 2]>,
}

/// From the `table` of how two levels overlap. The earlier clusters that are `open` have more than
/// strays, and were left to the new fit; the `fixed` ones were kept.
pub(crate) fn changes(
    [before, after]: [&ClusterLevel; 2],
    table: &Overlap,
    open: &dyn Fn(usize) -> bool,
    fixed: &BTreeSet<usize>,
) -> Vec<Change> {
    let is_new = |cluster: usize| {
        let familiar = table.pairs().filter(|own| own.1 == cluster).map(|own| table.shared[&own]);
        2 * familiar.sum::<usize>() < table.later[&cluster]
    };
    let persisting = table.matches(PERSISTING);
    let persists = |own: &(usize, usize)| own.0 == own.1 && persisting.contains(own);
    let is_open = |own: &(usize, usize)| open(own.0) && !fixed.contains(&own.1);
    let pairs =
        Vec::from_iter(table.pairs().filter(is_open).filter(|own| persists(own) || !is_new(own.1)));
    // A cluster comes from those whose main heir it is, and from one that gives most of its rows.
    let is_line = |own: &&(usize, usize)| {
        let mut others = pairs.iter().filter(|other| other.0 == own.0);
        persists(own)
            || 2 * table.shared[*own] > table.later[&own.1]
            || others.all(|other| (table.shared[other], own.1) <= (table.shared[*own], other.1))
    };
    let lines = Vec::from_iter(pairs.iter().filter(is_line));
    let change = |cluster: usize| {
        let mut earlier =
            Vec::from_iter(lines.iter().filter(|own| own.1 == cluster).map(|own| own.0));
        if earlier.is_empty() && !is_new(cluster) {
            let all = table.pairs().filter(|own| own.1 == cluster);
            earlier.extend(all.max_by_key(|own| table.shared[own]).map(|own| own.0));
        }
        let is_shared = lines.iter().any(|own| own.0 == cluster && own.1 != cluster);
        let (fate, earlier) = match earlier {
            _ if fixed.contains(&cluster) => (Fate::Kept, vec![cluster]),
            own if own.is_empty() => (Fate::New, own),
            own if own.len() > 1 => (Fate::Merged, own),
            own if own == [cluster] && !is_shared => (Fate::Kept, own),
            own => (Fate::Split, own),
        };
        Change { cluster, fate, earlier }
    };
    let mut changes = Vec::from_iter(after.in_use().map(|own| change(own.0)));
    let has_heir = BTreeSet::from_iter(changes.iter().flat_map(|own| own.earlier.clone()));
    let gone = before.in_use().map(|own| own.0).filter(|own| !has_heir.contains(own));
    changes.extend(gone.map(|own| Change { cluster: own, fate: Fate::Gone, earlier: vec![own] }));
    changes.sort_by_key(|own| (own.fate, own.cluster));
    changes
}

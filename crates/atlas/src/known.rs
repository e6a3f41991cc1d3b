//! The rows that were clustered, through which every other row gets its clusters.

use std::sync::Arc;

use neighbors::{Index, Neighbor};

use crate::ClusterLevel;
use crate::novelty::{Novelty, Oddity};
use crate::offsets::Offsets;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Known {
    pub(crate) index: Arc<Index>,
    /// Each known row's finest community, of which every cluster is a union.
    pub(crate) leaves: Vec<usize>,
    /// How many known rows vote on another.
    pub(crate) voters: usize,
    pub(crate) novelty: Novelty,
    /// The rows that were put in their clusters one by one, rising. Each draws those along whose nearest it is.
    pub(crate) pinned: Vec<usize>,
    pub(crate) offsets: Offsets,
}

/// The known rows, ready to vote.
pub(crate) struct Jury<'a> {
    pub(crate) known: &'a Known,
    /// Each leaf's cluster at two levels.
    natural: &'a [usize],
    shown: &'a [usize],
    /// The known rows in each cluster of the shown level.
    peers: Vec<usize>,
}

/// What the known rows say of a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Belonging {
    pub(crate) leaf: usize,
    pub(crate) membership: f64,
    pub(crate) is_novel: bool,
    pub(crate) is_known: bool,
    pub(crate) is_drawn: bool,
    pub(crate) oddity: Oddity,
}

impl Known {
    pub(crate) fn is_pinned(&self, row: usize) -> bool {
        self.pinned.binary_search(&row).is_ok()
    }

    pub(crate) fn jury<'a>(
        &'a self,
        natural: &'a ClusterLevel,
        shown: &'a ClusterLevel,
    ) -> Jury<'a> {
        let mut peers = vec![0; shown.clusters.len()];
        self.leaves.iter().for_each(|&leaf| peers[shown.of_leaves[leaf]] += 1);
        Jury { known: self, natural: &natural.of_leaves, shown: &shown.of_leaves, peers }
    }
}

impl Jury<'_> {
    /// A known row keeps its leaf. Any other goes with its nearest if that is pinned, and else by the vote of those that are `near`.
    pub(crate) fn judge(&self, near: &[Neighbor], residual: f64) -> Belonging {
        let Known { leaves, voters, novelty, .. } = self.known;
        let is_known = near[0].squared == 0.0;
        let others = if is_known { &near[1..=*voters] } else { &near[..*voters.max(&1)] };
        // Weights go by rank, since in many dimensions all distances are much alike.
        let votes = |count: usize| {
            (1..=count).rev().zip(others).map(|(weight, near)| (leaves[near.row as usize], weight))
        };
        let nearest = near[0].row as usize;
        let is_drawn = self.known.is_pinned(nearest);
        let leaf =
            if is_known || is_drawn { leaves[nearest] } else { self.elect(votes(others.len())) };

        let clusters = self.shown;
        // A small cluster cannot fill all the places.
        let count = others.len().min(self.peers[clusters[leaf]] - usize::from(is_known));
        let own: usize =
            votes(count).filter(|vote| clusters[vote.0] == clusters[leaf]).map(|vote| vote.1).sum();
        let oddity = novelty.of(others, residual, is_known);
        let novelty = f64::from(oddity.alone).max(1.0);
        let membership = match count {
            0 => 1.0,
            _ if is_known && is_drawn => 1.0,
            _ => own as f64 / (count * (count + 1) / 2) as f64 / (novelty * novelty),
        };
        Belonging {
            leaf,
            membership,
            is_novel: !is_known && novelty > 1.0,
            is_known,
            is_drawn,
            oddity,
        }
    }

    /// Of leaves with weights, the heaviest within the heaviest natural cluster; among equals, the first.
    pub(crate) fn elect(&self, votes: impl Iterator<Item = (usize, usize)> + Clone) -> usize {
        let clusters = self.natural;
        let winner = heaviest(votes.clone().map(|(leaf, weight)| (clusters[leaf], weight)));
        heaviest(votes.filter(|vote| clusters[vote.0] == winner))
    }
}

/// Of choices with weights; among equals, the first.
pub(crate) fn heaviest(votes: impl Iterator<Item = (usize, usize)>) -> usize {
    let mut totals: Vec<(usize, usize)> = Vec::new();
    for (choice, weight) in votes {
        match totals.iter_mut().find(|total| total.0 == choice) {
            Some(total) => total.1 += weight,
            None => totals.push((choice, weight)),
        }
    }
    totals.into_iter().rev().max_by_key(|total| total.1).map_or(0, |total| total.0)
}

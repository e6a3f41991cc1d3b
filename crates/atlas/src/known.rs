//! The rows that were clustered, through which every other row gets its clusters.

use std::sync::Arc;

use cluster::{Tree, Trust, neighbor_count};
use lish::HistogramGraph;
use neighbors::{Index, Neighbor};
use numeric::indices::{count, inverse};
use numeric::{Matrix, Observer, Result, require};

use crate::edges::unit_trust;
use crate::levels::ClusterLevel;
use crate::nearby::Nearby;
use crate::novelty::{Novelty, Oddity};
use crate::searching::BLOCK;
use crate::selection::Selection;
use crate::{AtlasParams, HistogramTrial, Projected};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Known {
    pub(crate) index: Arc<Index>,
    /// Each known row's finest community, of which every cluster is a union.
    pub(crate) leaves: Vec<usize>,
    /// How many known rows vote on another.
    pub(crate) voters: usize,
    pub(crate) novelty: Novelty,
    pub(crate) levels: Vec<ClusterLevel>,
    /// The level that the data supports, and the one that is `cluster`; from 0.
    pub(crate) natural: usize,
    pub(crate) shown: usize,
}

/// What the known rows say of a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Belonging {
    pub(crate) leaf: usize,
    pub(crate) membership: f64,
    pub(crate) is_novel: bool,
    pub(crate) oddity: Oddity,
}

impl Known {
    /// Clusters the chosen rows, and tells where all rows belong.
    pub(crate) fn fit(
        rows: &Projected,
        (selection, nearby): (&Selection, &Nearby),
        graph: &HistogramGraph,
        params: &AtlasParams,
        observer: &dyn Observer,
    ) -> Result<(Self, Vec<Belonging>)> {
        let Nearby { chosen, index, .. } = nearby;
        let (units, voters) = (graph.prototypes(), neighbor_count(chosen.len()));
        let found =
            Matrix::from_fn(chosen.len(), voters + 1, |row, rank| nearby.found.row(row)[rank]);
        let copies = Vec::from_iter(chosen.iter().map(|&row| selection.copies(row)));
        let (between, unit) = (unit_trust(graph), |row: usize| rows.nearest[chosen[row]].winner);
        let weigh = |a: usize, b: usize| between(unit(a), unit(b));
        let trust = match params.histogram_trial {
            HistogramTrial::None => Trust::All,
            HistogramTrial::Filter => Trust::InEdges(&weigh),
            HistogramTrial::Gap => Trust::InCrossings(&weigh),
        };
        let nesting = Tree::grow(index.rows(), &found, &copies, trust, params.seed, observer)?
            .nesting(params.clusters, observer)?;
        let shown = match (params.level, params.clusters) {
            (Some(level), _) => {
                let levels = nesting.cuts.len();
                require(
                    level <= levels,
                    "level",
                    format_args!("at most {levels}, the number of levels in this data"),
                    level,
                )?;
                level - 1
            }
            (None, Some(wanted)) => {
                nesting.cuts.partition_point(|cut| cut.support.len() <= wanted) - 1
            }
            (None, None) => nesting.natural,
        };

        let residuals = Vec::from_iter(chosen.iter().map(|&row| rows.residuals[row]));
        let numbered = |sizes: &[usize]| {
            let level = |(index, cut)| ClusterLevel::new(cut, sizes, index > nesting.natural);
            Vec::from_iter(nesting.cuts.iter().cloned().enumerate().map(level))
        };
        let mut sizes = vec![0; count(&nesting.leaves)];
        let mut known = Self {
            novelty: Novelty::fit(&found, &residuals, units.columns()),
            levels: numbered(&sizes),
            leaves: nesting.leaves.clone(),
            natural: nesting.natural,
            index: index.clone(),
            voters,
            shown,
        };
        observer.check()?;
        let belongings = known.place_fitted(rows, nearby, observer)?;
        belongings.iter().for_each(|row| sizes[row.leaf] += 1);
        known.levels = numbered(&sizes);
        Ok((known, belongings))
    }

    /// Like [`place`](Self::place), without searching again.
    fn place_fitted(
        &self,
        rows: &Projected,
        nearby: &Nearby,
        observer: &dyn Observer,
    ) -> Result<Vec<Belonging>> {
        let (peers, slots) = (self.peers(), nearby.chosen.len() + nearby.others.len());
        let judged = observer.fill_rows((slots, 1), BLOCK, |block, out| {
            for (out, (row, near)) in out.iter_mut().zip(block.map(|slot| nearby.in_slot(slot))) {
                *out = self.judge(&near[..=self.voters], rows.residuals[row], &peers);
            }
        })?;
        Ok(nearby.slots().map(|slot| judged.values()[slot]).collect())
    }

    /// Where any rows belong.
    pub(crate) fn place(
        &self,
        rows: &Projected,
        observer: &dyn Observer,
    ) -> Result<Vec<Belonging>> {
        let (peers, order) = (self.peers(), rows.by_unit(0..rows.rows()));
        let placed = observer.fill_rows((order.len(), 1), BLOCK, |block, out| {
            let asked = &order[block];
            let found = self.index.search_here(rows.points(asked).view(), self.voters + 1);
            for ((out, &row), near) in out.iter_mut().zip(asked).zip(found.iter_rows()) {
                *out = self.judge(near, rows.residuals[row], &peers);
            }
        })?;
        Ok(placed.select_rows(&inverse(&order)).into_values())
    }

    /// The known rows in each cluster of the shown level.
    fn peers(&self) -> Vec<usize> {
        let level = &self.levels[self.shown];
        let mut peers = vec![0; level.clusters.len()];
        self.leaves.iter().for_each(|&leaf| peers[level.of_leaves[leaf]] += 1);
        peers
    }

    /// A known row keeps its leaf, and any other goes by its neighbours' vote.
    fn judge(&self, near: &[Neighbor], residual: f64, peers: &[usize]) -> Belonging {
        let is_known = near[0].squared == 0.0;
        let others = if is_known { &near[1..] } else { &near[..self.voters.max(1)] };
        // Weights go by rank, since in many dimensions all distances are much alike.
        let votes = |count: usize| {
            (1..=count)
                .rev()
                .zip(others)
                .map(|(weight, near)| (self.leaves[near.row as usize], weight))
        };
        let leaf = if is_known {
            self.leaves[near[0].row as usize]
        } else {
            self.elect(votes(others.len()))
        };

        let clusters = &self.levels[self.shown].of_leaves;
        // A small cluster cannot fill all the places.
        let count = others.len().min(peers[clusters[leaf]] - usize::from(is_known));
        let own: usize =
            votes(count).filter(|vote| clusters[vote.0] == clusters[leaf]).map(|vote| vote.1).sum();
        let oddity = self.novelty.of(others, residual, is_known);
        let novelty = f64::from(oddity.alone).max(1.0);
        let membership = match count {
            0 => 1.0,
            _ => own as f64 / (count * (count + 1) / 2) as f64 / (novelty * novelty),
        };
        Belonging { leaf, membership, is_novel: !is_known && novelty > 1.0, oddity }
    }

    /// Of leaves with weights, the heaviest within the heaviest natural cluster; among equals, the first.
    pub(crate) fn elect(&self, votes: impl Iterator<Item = (usize, usize)> + Clone) -> usize {
        let clusters = &self.levels[self.natural].of_leaves;
        let winner = heaviest(votes.clone().map(|(leaf, weight)| (clusters[leaf], weight)));
        heaviest(votes.filter(|vote| clusters[vote.0] == winner))
    }
}

fn heaviest(votes: impl Iterator<Item = (usize, usize)>) -> usize {
    let mut totals: Vec<(usize, usize)> = Vec::new();
    for (choice, weight) in votes {
        match totals.iter_mut().find(|total| total.0 == choice) {
            Some(total) => total.1 += weight,
            None => totals.push((choice, weight)),
        }
    }
    totals.into_iter().rev().max_by_key(|total| total.1).map_or(0, |total| total.0)
}

//! The formulas, for one query row.

use super::ScoreParams;

/// A measure of a layout. All but the last four depend on the size K of a neighbourhood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// 1 less a penalty for map neighbours that are far in the data. 1 is best, 0.5 chance.
    Trustworthiness,
    /// 1 less a penalty for data neighbours that are far on the map. 1 is best, 0.5 chance.
    Continuity,
    /// The mean relative rank error of the map neighbours. 0 is best.
    MrreFalse,
    /// The mean relative rank error of the data neighbours. 0 is best.
    MrreMissing,
    /// The share of the K neighbours that data and map have in common. 1 is best.
    QNx,
    /// Q_NX less its value by chance, K / (N − 1). Higher is better.
    Lcmc,
    /// Q_NX rescaled so that 0 is chance and 1 is best.
    RNx,
    /// The share of the K map neighbours that are [relevant](ScoreParams::relevant). 1 is best.
    Precision,
    /// The share of the relevant rows that are among the K map neighbours. 1 is best.
    Recall,
    /// The share of the K map neighbours that have the row's label. 1 is best.
    Hit,
    /// R_NX averaged over all K. It needs [`all_ranks`](ScoreParams::all_ranks). 1 is best.
    RNxAuc,
    /// The distance preservation quality DPQ₁₆. It needs `all_ranks` too. 1 is best.
    Dpq,
    /// The share of triplets in which map and data agree on which of two rows is nearer to the third.
    /// It needs [`global`](ScoreParams::global). 1 is best, 0.5 chance.
    Triplets,
    /// Spearman's correlation between distances on the map and in the data. It needs `global` too.
    /// 1 is best, 0 chance.
    DistanceCorrelation,
}

impl numeric::Choice for Measure {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("trustworthiness", Self::Trustworthiness),
            ("continuity", Self::Continuity),
            ("mrre_false", Self::MrreFalse),
            ("mrre_missing", Self::MrreMissing),
            ("q_nx", Self::QNx),
            ("lcmc", Self::Lcmc),
            ("r_nx", Self::RNx),
            ("precision", Self::Precision),
            ("recall", Self::Recall),
            ("hit", Self::Hit),
            ("label_hit", Self::Hit),
            ("r_nx_auc", Self::RNxAuc),
            ("dpq", Self::Dpq),
            ("dpq16", Self::Dpq),
            ("triplets", Self::Triplets),
            ("distance_correlation", Self::DistanceCorrelation),
        ]
    }
}

impl Measure {
    /// Whether it takes every rank, and so has no K and no value for each row.
    pub fn needs_all_ranks(self) -> bool {
        matches!(self, Self::RNxAuc | Self::Dpq)
    }

    /// Whether it judges the large scale, from random pairs of rows; of up to 700 rows, from all.
    /// It has no K and no value for each row.
    pub fn is_global(self) -> bool {
        matches!(self, Self::Triplets | Self::DistanceCorrelation)
    }
}

/// How many depend on K.
pub(super) const MEASURES: usize = Measure::Hit as usize + 1;

/// A query's nearest rows on either side, nearest first, as ranks on the other side.
#[derive(Default)]
pub(super) struct Neighborhood {
    pub(super) query: usize,
    pub(super) map_neighbors: Vec<usize>,
    /// ρ of each map neighbour.
    pub(super) data_ranks: Vec<usize>,
    /// r of each data neighbour.
    pub(super) map_ranks: Vec<usize>,
}

pub(super) struct Scorer<'a> {
    pub(super) rows: usize,
    pub(super) labels: Option<&'a [usize]>,
    pub(super) params: &'a ScoreParams,
    /// The largest K.
    pub(super) depth: usize,
    /// For each K, the greatest possible rank penalty and relative rank error of a row.
    worst: Vec<(f64, f64)>,
}

/// The greatest sum of ranks beyond K that a row's K neighbours can have.
pub(crate) fn worst_penalty(rows: usize, size: usize) -> f64 {
    let (n, k) = (rows as f64, size as f64);
    let twice =
        if 2 * size < rows { k * (2.0 * n - 3.0 * k - 1.0) } else { (n - k) * (n - k - 1.0) };
    twice / 2.0
}

impl<'a> Scorer<'a> {
    pub(super) fn new(rows: usize, labels: Option<&'a [usize]>, params: &'a ScoreParams) -> Self {
        let n = rows as f64;
        let worst = |&size: &usize| {
            (
                worst_penalty(rows, size),
                (1..=size).map(|rank| (n - 2.0 * rank as f64 + 1.0).abs() / rank as f64).sum(),
            )
        };
        let depth = params.ks.iter().copied().max().unwrap_or(1);
        Self { rows, labels, params, depth, worst: params.ks.iter().map(worst).collect() }
    }

    /// Appends the query's measures for each K, in the order of [`Measure`].
    pub(super) fn score(&self, found: &Neighborhood, out: &mut Vec<[f64; MEASURES]>) {
        let others = (self.rows - 1) as f64;
        for (&size, &(worst_penalty, worst_error)) in self.params.ks.iter().zip(&self.worst) {
            let (data_ranks, map_ranks, k) =
                (&found.data_ranks[..size], &found.map_ranks[..size], size as f64);
            let faithfulness = |ranks: &[usize]| {
                1.0 - ranks.iter().map(|rank| rank.saturating_sub(size)).sum::<usize>() as f64
                    / worst_penalty
            };
            let error = |ranks: &[usize]| {
                (1..)
                    .zip(ranks)
                    .map(|(own, rank)| rank.abs_diff(own) as f64 / own as f64)
                    .sum::<f64>()
                    / worst_error
            };
            let within =
                |limit: usize| data_ranks.iter().filter(|&&rank| rank <= limit).count() as f64;
            let (common, relevant) = (within(size) / k, self.params.relevant.unwrap_or(size));
            let hits = self.labels.map_or(0, |labels| {
                found.map_neighbors[..size]
                    .iter()
                    .filter(|&&row| labels[row] == labels[found.query])
                    .count()
            });
            out.push([
                faithfulness(data_ranks),
                faithfulness(map_ranks),
                error(data_ranks),
                error(map_ranks),
                common,
                common - k / others,
                (others * common - k) / (others - k),
                within(relevant) / k,
                within(relevant) / relevant as f64,
                hits as f64 / k,
            ]);
        }
    }
}

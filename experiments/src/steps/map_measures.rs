//! What a table can say about a map.

use elmvis::Progress;
use metrics::{Agreement, Measure as Rank, Scores};

use super::{Measure, Need};

/// On another CPU an ELMVIS+ search can end in another local optimum, as with another seed.
const OTHER_OPTIMUM: [f64; 2] = [0.0, 0.08];

/// What has been computed for one map at one K.
pub(crate) struct ScoredMap {
    pub(crate) scores: Option<std::sync::Arc<Scores>>,
    pub(crate) k: usize,
    pub(crate) reconstruction_error: Option<f64>,
    pub(crate) search: Option<Progress>,
    pub(crate) clusters: Option<usize>,
    /// Between the clusters and the labels.
    pub(crate) agreement: Option<Agreement>,
}

impl ScoredMap {
    fn rank(&self, measure: Rank) -> Option<f64> {
        Some(self.scores.as_ref()?.get(measure, self.k)?.value)
    }
}

const fn ranked(
    name: &'static str,
    meaning: &'static str,
    compute: fn(&ScoredMap) -> Option<f64>,
) -> Measure<ScoredMap> {
    Measure::new(name, meaning, compute).needing(Need::Ranks).within(OTHER_OPTIMUM)
}

pub(crate) const MAP_MEASURES: &[Measure<ScoredMap>] = &[
    ranked(
        "trustworthiness",
        "whether neighbours on the map are near in the data; 1 is best, 0.5 chance",
        |map| map.rank(Rank::Trustworthiness),
    ),
    ranked(
        "continuity",
        "whether neighbours in the data are near on the map; 1 is best, 0.5 chance",
        |map| map.rank(Rank::Continuity),
    ),
    ranked(
        "mrre_false",
        "the mean relative rank error of the map's neighbours; 0 is best",
        |map| map.rank(Rank::MrreFalse),
    ),
    ranked(
        "mrre_missing",
        "the mean relative rank error of the data's neighbours; 0 is best",
        |map| map.rank(Rank::MrreMissing),
    ),
    ranked(
        "q_nx",
        "the share of K neighbours that data and map have in common; 1 is best",
        |map| map.rank(Rank::QNx),
    ),
    ranked("lcmc", "q_nx less its value by chance; higher is better", |map| map.rank(Rank::Lcmc)),
    ranked("r_nx", "q_nx rescaled so that 0 is chance and 1 is best", |map| map.rank(Rank::RNx)),
    ranked("precision", "the share of the K map neighbours that are relevant; 1 is best", |map| {
        map.rank(Rank::Precision)
    }),
    ranked(
        "recall",
        "the share of the relevant rows among the K map neighbours; 1 is best",
        |map| map.rank(Rank::Recall),
    ),
    ranked(
        "hit",
        "the share of the K map neighbours that have the row's label; 1 is best",
        |map| map.rank(Rank::Hit),
    )
    .needing(Need::RanksAndLabels),
    ranked("r_nx_auc", "r_nx averaged over all K with weights 1/K; 1 is best", |map| {
        Some(map.scores.as_ref()?.r_nx_auc()?.value)
    })
    .needing(Need::AllRanks),
    ranked(
        "dpq",
        "distance preservation quality, comparable only between maps on the same points; 1 is best",
        |map| Some(map.scores.as_ref()?.dpq()?.value),
    )
    .needing(Need::AllRanks),
    Measure::<ScoredMap>::new(
        "reconstruction_mse",
        "the leave-one-out squared error of an ELM from map to data; 0 is best",
        |map| map.reconstruction_error,
    )
    .needing(Need::Reconstruction)
    .within([1e-4, 0.3]),
    Measure::<ScoredMap>::new("objective", "S, which ELMVIS+ raises", |map| {
        Some(map.search?.objective)
    })
    .needing(Need::Search)
    .within([0.0, 0.02]),
    Measure::<ScoredMap>::new("tries", "pairs that the search tried", |map| {
        Some(map.search?.tries as f64)
    })
    .needing(Need::Search)
    .within([0.0, 0.6]),
    Measure::<ScoredMap>::new("updates", "swaps that the search made", |map| {
        Some(map.search?.updates as f64)
    })
    .needing(Need::Search)
    .within([0.0, 0.4]),
    Measure::<ScoredMap>::new("clusters", "the number of clusters", |map| {
        Some(map.clusters? as f64)
    })
    .needing(Need::Clusters),
    Measure::<ScoredMap>::new(
        "nmi",
        "normalised mutual information between clusters and labels; 1 is best",
        |map| Some(map.agreement?.nmi),
    )
    .needing(Need::ClustersAndLabels),
    Measure::<ScoredMap>::new(
        "ari",
        "the adjusted Rand index between clusters and labels; 1 is best",
        |map| Some(map.agreement?.ari),
    )
    .needing(Need::ClustersAndLabels),
];

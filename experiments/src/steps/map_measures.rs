//! What a table can say about a map.

use std::sync::LazyLock;

use elmvis::Progress;
use metrics::{Agreement, Measure as Rank, Scores};
use numeric::Choice;

use super::{Measure, Need};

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

macro_rules! ranked {
    ($rank:ident, $meaning:literal) => {
        Measure::<ScoredMap>::new(Rank::$rank.name(), $meaning, |map| map.rank(Rank::$rank))
            .needing(Need::Ranks)
    };
}

pub(crate) static MAP_MEASURES: LazyLock<Vec<Measure<ScoredMap>>> = LazyLock::new(|| {
    vec![
    ranked!(Trustworthiness, "whether neighbours on the map are near in the data; 1 is best, 0.5 chance"),
    ranked!(Continuity, "whether neighbours in the data are near on the map; 1 is best, 0.5 chance"),
    ranked!(MrreFalse, "the mean relative rank error of the map's neighbours; 0 is best"),
    ranked!(MrreMissing, "the mean relative rank error of the data's neighbours; 0 is best"),
    ranked!(QNx, "the share of K neighbours that data and map have in common; 1 is best"),
    ranked!(Lcmc, "q_nx less its value by chance; higher is better"),
    ranked!(RNx, "q_nx rescaled so that 0 is chance and 1 is best"),
    ranked!(Precision, "the share of the K map neighbours that are relevant; 1 is best"),
    ranked!(Recall, "the share of the relevant rows among the K map neighbours; 1 is best"),
    ranked!(Hit, "the share of the K map neighbours that have the row's label; 1 is best")
    .needing(Need::RanksAndLabels),
    ranked!(RNxAuc, "r_nx averaged over all K with weights 1/K; 1 is best")
    .needing(Need::AllRanks),
    ranked!(Dpq, "distance preservation quality, comparable only between maps on the same points; 1 is best")
    .needing(Need::AllRanks),
    ranked!(Triplets, "the share of random triplets whose order of distances is kept; 1 is best, 0.5 chance")
    .needing(Need::Global),
    ranked!(DistanceCorrelation, "the rank correlation of distances in the data and on the map; 1 is best, 0 chance")
    .needing(Need::Global),
    Measure::<ScoredMap>::new(
        "reconstruction_mse",
        "the leave-one-out squared error of an ELM from map to data; 0 is best",
        |map| map.reconstruction_error,
    )
    .needing(Need::Reconstruction),
    Measure::<ScoredMap>::new("objective", "S, which ELMVIS+ raises", |map| {
        Some(map.search?.objective)
    })
    .needing(Need::Search),
    Measure::<ScoredMap>::new("tries", "pairs that the search tried", |map| {
        Some(map.search?.tries as f64)
    })
    .needing(Need::Search),
    Measure::<ScoredMap>::new("updates", "swaps that the search made", |map| {
        Some(map.search?.updates as f64)
    })
    .needing(Need::Search),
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
        "ami",
        "adjusted mutual information between clusters and labels; 1 is best, and 0 is chance",
        |map| Some(map.agreement?.ami),
    )
    .needing(Need::ClustersAndLabels),
    Measure::<ScoredMap>::new(
        "ari",
        "the adjusted Rand index between clusters and labels; 1 is best",
        |map| Some(map.agreement?.ari),
    )
    .needing(Need::ClustersAndLabels),
]
});

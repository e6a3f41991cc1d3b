use baselines::{KMeans, KMeansParams, Nerv, NervParams, Pca, Som, SomParams};
use numeric::{Observer, Result, Rows};
use serde::{Deserialize, Serialize};

use super::{Context, Input, MapRun};

/// A `[pca.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PcaSpec {
    pub(super) input: Input,
}

impl PcaSpec {
    pub(super) fn run(rows: &dyn Rows, observer: &dyn Observer) -> Result<MapRun> {
        Ok(MapRun::new(
            Pca::fit_observed(rows, 2, observer)?
                .transform_observed(rows, observer)?
                .map(f64::from),
        ))
    }
}

/// A `[som.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SomSpec {
    pub(super) input: Input,
    size: [usize; 2],
    epochs: usize,
    final_radius: f64,
}

impl Default for SomSpec {
    fn default() -> Self {
        let SomParams { size, epochs, final_radius, .. } = SomParams::default();
        Self { input: Input::default(), size, epochs, final_radius }
    }
}

impl SomSpec {
    pub(super) fn params(&self) -> SomParams {
        let mut params = SomParams::default();
        (params.size, params.epochs, params.final_radius) =
            (self.size, self.epochs, self.final_radius);
        params
    }

    pub(super) fn run(&self, rows: &dyn Rows, observer: &dyn Observer) -> Result<MapRun> {
        Ok(MapRun::new(Som::fit_observed(rows, &self.params(), observer)?.transform(rows)?))
    }
}

/// A `[nerv.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NervSpec {
    pub(super) input: Input,
    recall_weight: f64,
    neighbors: usize,
    steps: usize,
}

impl Default for NervSpec {
    fn default() -> Self {
        let NervParams { recall_weight, neighbors, steps, .. } = NervParams::default();
        Self { input: Input::default(), recall_weight, neighbors, steps }
    }
}

impl NervSpec {
    pub(super) fn params(&self) -> NervParams {
        let mut params = NervParams::default();
        (params.recall_weight, params.neighbors, params.steps) =
            (self.recall_weight, self.neighbors, self.steps);
        params
    }

    pub(super) fn run(&self, rows: &dyn Rows, observer: &dyn Observer) -> Result<MapRun> {
        Ok(MapRun::new(Nerv::fit_observed(rows, &self.params(), observer)?.positions().clone()))
    }
}

/// A `[kmeans.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KMeansSpec {
    pub(super) input: Input,
    clusters: usize,
    #[serde(default)]
    restarts: usize,
}

impl KMeansSpec {
    pub(super) fn params(&self, seed: u64) -> KMeansParams {
        let mut params = KMeansParams::default();
        (params.clusters, params.restarts, params.seed) = (self.clusters, self.restarts, seed);
        params
    }

    /// Its map is that of PCA, on which the clusters can be drawn.
    pub(super) fn run(&self, rows: &dyn Rows, context: &Context<'_>) -> Result<MapRun> {
        let fitted = KMeans::fit(rows, &self.params(context.seed), context.observer)?;
        Ok(MapRun {
            clusters: Some(fitted.clusters().to_vec()),
            ..PcaSpec::run(rows, context.observer)?
        })
    }
}

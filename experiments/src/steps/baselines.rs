use baselines::{Nerv, NervParams, Pca, Som, SomParams};
use numeric::{Observer, Result, Rows};
use serde::{Deserialize, Serialize};

use super::{Input, MapRun};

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

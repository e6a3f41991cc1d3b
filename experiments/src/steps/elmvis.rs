use ::elmvis::{Activation, Elmvis, ElmvisParams, Objective, PointSet, Search, Start};
use numeric::{Result, Rows};
use serde::{Deserialize, Serialize};

use super::{Input, MapRun};
use crate::config::names;

names!(PointsName for PointSet: Grid, Hexagonal, Disc, Line, Uniform, Gaussian, Pca);
names!(ObjectiveName for Objective: Cosine, SquaredError);
names!(ActivationName for Activation: Sigmoid, Tanh, Rbf, Linear);
names!(SearchName for Search: Batched, Greedy);
names!(StartName for Start: Pca, Random);

/// An `[elmvis.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ElmvisSpec {
    pub(super) input: Input,
    points: PointsName,
    objective: ObjectiveName,
    neurons: usize,
    activation: ActivationName,
    search: SearchName,
    start: StartName,
    tolerance: f64,
    max_tries: Option<u64>,
    max_updates: Option<u64>,
    max_failures: Option<u64>,
    slowdown: f64,
    restarts: usize,
}

impl Default for ElmvisSpec {
    fn default() -> Self {
        let ElmvisParams { neurons, tolerance, stop, restarts, .. } = ElmvisParams::default();
        Self {
            input: Input::default(),
            points: PointsName::default(),
            objective: ObjectiveName::default(),
            neurons,
            activation: ActivationName::default(),
            search: SearchName::default(),
            start: StartName::default(),
            tolerance,
            max_tries: stop.max_tries,
            max_updates: stop.max_updates,
            max_failures: stop.max_failures,
            slowdown: stop.slowdown,
            restarts,
        }
    }
}

impl ElmvisSpec {
    fn params(&self, seed: u64) -> ElmvisParams {
        let mut params = ElmvisParams::default();
        (params.objective, params.neurons, params.activation) =
            (self.objective.into(), self.neurons, self.activation.into());
        (params.search, params.start, params.tolerance) =
            (self.search.into(), self.start.into(), self.tolerance);
        (params.restarts, params.seed) = (self.restarts, seed);
        let stop = &mut params.stop;
        (stop.max_tries, stop.max_updates) = (self.max_tries, self.max_updates);
        (stop.max_failures, stop.slowdown) = (self.max_failures, self.slowdown);
        params
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.params(0).validate(if self.points == PointsName::Line { 1 } else { 2 })
    }

    pub(super) fn run(&self, rows: &dyn Rows, seed: u64) -> Result<MapRun> {
        let points = PointSet::from(self.points).points(rows, seed)?;
        let map = Elmvis::fit(rows, points.view(), &self.params(seed))?;
        let mut run = MapRun::new(map.positions().clone());
        run.elmvis = Some(map);
        Ok(run)
    }
}

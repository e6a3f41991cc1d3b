use ::elmvis::{Activation, Elmvis, ElmvisParams, Objective, PointSet, Search, Start};
use numeric::{Result, Rows};
use pipeline::limits;
use serde::{Deserialize, Serialize};

use super::{Context, Input, MapRun};
use crate::config::Named;

/// An `[elmvis.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ElmvisSpec {
    pub(super) input: Input,
    points: Named<PointSet>,
    objective: Named<Objective>,
    neurons: usize,
    activation: Named<Activation>,
    search: Named<Search>,
    start: Named<Start>,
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
            points: Named::default(),
            objective: Named::default(),
            neurons,
            activation: Named::default(),
            search: Named::default(),
            start: Named::default(),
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
            (self.objective.value, self.neurons, self.activation.value);
        (params.search, params.start, params.tolerance) =
            (self.search.value, self.start.value.clone(), self.tolerance);
        (params.restarts, params.seed) = (self.restarts, seed);
        let stop = &mut params.stop;
        (stop.max_tries, stop.max_updates) = (self.max_tries, self.max_updates);
        (stop.max_failures, stop.slowdown) = (self.max_failures, self.slowdown);
        params
    }

    pub(super) fn validate(&self) -> Result<()> {
        limits::check("neurons", self.neurons, limits::NEURONS)?;
        self.params(0).validate(if self.points.value == PointSet::Line { 1 } else { 2 })
    }

    pub(super) fn run(&self, rows: &dyn Rows, context: &Context<'_>) -> Result<MapRun> {
        let points = self.points.value.points(rows, context.seed)?;
        let mut params = self.params(context.seed);
        // A config compares the two searches, and the greedy one exists only for the CPU.
        if params.search == Search::Batched {
            params.processor = context.processor.clone();
        }
        let map = Elmvis::fit_observed(rows, points.view(), &params, context.observer)?;
        let mut run = MapRun::new(map.positions().clone());
        run.elmvis = Some(map);
        Ok(run)
    }
}

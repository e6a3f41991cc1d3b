use std::sync::Arc;

use lish::{Gas, Histogram, HistogramGraph};
use numeric::{Metric, Rows};
use pipeline::limits;
use serde::{Deserialize, Serialize};
use sparse_code::Level;

use super::{Context, GasRun, Input};
use crate::Result;
use crate::config::Document;
use crate::error::Origin;

/// A `[gas.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GasSpec {
    pub(crate) input: Input,
    pub(crate) max_units: usize,
    steps: u64,
    bins: usize,
    winner_rate: f32,
    neighbor_rate: f32,
    max_edge_age: u32,
    insert_every: u64,
    insertion_error_factor: f64,
    error_decay: f64,
    utility_factor: Option<f64>,
    metric: Metric,
}

impl Default for GasSpec {
    fn default() -> Self {
        let Level { gas, steps, bins, .. } = Level::default();
        Self {
            input: Input::default(),
            max_units: gas.max_units,
            steps,
            bins,
            winner_rate: gas.winner_rate,
            neighbor_rate: gas.neighbor_rate,
            max_edge_age: gas.max_edge_age,
            insert_every: gas.insert_every,
            insertion_error_factor: gas.insertion_error_factor,
            error_decay: gas.error_decay,
            utility_factor: gas.utility_factor,
            metric: gas.metric,
        }
    }
}

impl GasSpec {
    pub(super) fn check_keys(&self, part: &Document<'_>, origin: &Origin) -> Result<()> {
        let reachable = (self.steps / self.insert_every).saturating_add(2);
        let problem = format!(
            "{} steps with an insertion every {} reach only {reachable} of {} units; raise `steps` or lower `insert_every`",
            self.steps, self.insert_every, self.max_units
        );
        let key = if part.get("max_units").is_some() { "max_units" } else { "steps" };
        origin.ensure(reachable >= self.max_units as u64, key, problem)
    }

    pub(super) fn validate(&self) -> numeric::Result<()> {
        self.level(0).validate()?;
        limits::check("steps", self.steps, limits::STEPS)?;
        limits::check("max_units", self.max_units, limits::UNITS)
    }

    fn level(&self, seed: u64) -> Level {
        let mut level = Level::default();
        (level.steps, level.bins) = (self.steps, self.bins);
        let gas = &mut level.gas;
        (gas.max_units, gas.max_edge_age, gas.insert_every) =
            (self.max_units, self.max_edge_age, self.insert_every);
        (gas.winner_rate, gas.neighbor_rate) = (self.winner_rate, self.neighbor_rate);
        (gas.insertion_error_factor, gas.error_decay) =
            (self.insertion_error_factor, self.error_decay);
        (gas.utility_factor, gas.metric, gas.seed) = (self.utility_factor, self.metric, seed);
        level
    }

    pub(super) fn run(&self, rows: &dyn Rows, context: &Context<'_>) -> numeric::Result<GasRun> {
        let mut gas =
            Gas::from_data(self.level(context.seed).gas, rows, Histogram::new(self.bins)?)?;
        lish::train(&mut gas, rows, self.steps, context.observer)?;
        let nearest = gas.prototypes().nearest_observed(rows, context.observer)?;
        let squares = nearest
            .iter()
            .map(|found| f64::from(found.winner_distance) * f64::from(found.winner_distance));
        Ok(GasRun {
            graph: HistogramGraph::from_gas(&gas),
            data: Arc::clone(context.data),
            quantization_error: squares.sum::<f64>() / nearest.len() as f64,
            winners: nearest.iter().map(|found| found.winner).collect(),
        })
    }
}

//! What steps give, and what they may read.

use std::sync::Arc;

use elmvis::Elmvis;
use lish::HistogramGraph;
use numeric::{Matrix, Observer};

use super::data::Loaded;

/// A trained gas, and how it divides its rows.
pub(crate) struct GasRun {
    pub(crate) graph: HistogramGraph,
    pub(crate) data: Arc<Loaded>,
    /// Each row's nearest unit.
    pub(crate) winners: Vec<usize>,
    pub(crate) quantization_error: f64,
}

/// A position for each row, and what else the method gave.
pub(crate) struct MapRun {
    pub(crate) positions: Matrix<f64>,
    pub(crate) elmvis: Option<Elmvis>,
    /// Each row's cluster, from 0.
    pub(crate) clusters: Option<Vec<usize>>,
}

impl MapRun {
    pub(super) fn new(positions: Matrix<f64>) -> Self {
        Self { positions, elmvis: None, clusters: None }
    }
}

/// What a step gives.
pub(crate) enum Outcome {
    Gas(GasRun),
    Map(Box<MapRun>),
}

impl Outcome {
    pub(crate) fn as_gas(&self) -> &GasRun {
        if let Self::Gas(run) = self { run } else { unreachable!("the kind of step was checked") }
    }

    pub(crate) fn as_map(&self) -> &MapRun {
        if let Self::Map(run) = self { run } else { unreachable!("the kind of step was checked") }
    }
}

/// What a step may read: its own rows, and the outcomes of earlier steps with the same seed.
pub(crate) struct Context<'a> {
    pub(crate) data: &'a Arc<Loaded>,
    pub(crate) outcome: &'a dyn Fn(&str) -> &'a Outcome,
    pub(crate) seed: u64,
    pub(crate) processor: &'a numeric::Processor,
    pub(crate) observer: &'a dyn Observer,
}

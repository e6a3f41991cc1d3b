use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::steps::{Context, Loaded, Node, Outcome, Pipeline};
use crate::{Experiment, Result, Results};

/// The resolution of one step's progress.
const TICKS: u64 = 1000;

/// Runs experiments, and keeps their data and steps so that none is computed twice.
///
/// A file is read once, so use a new runner after changing one.
#[derive(Default)]
pub struct Runner {
    data: BTreeMap<String, Arc<Loaded>>,
    outcomes: BTreeMap<(String, u64), Outcome>,
}

impl Runner {
    /// Loads an experiment's data, and checks what can only be checked against it.
    /// [`run`](Self::run) does this too; call it first to find mistakes in later configs early.
    pub fn prepare(&mut self, experiment: &Experiment) -> Result<()> {
        for spec in experiment.pipelines.iter().flat_map(|pipeline| pipeline.data.values()) {
            if let std::collections::btree_map::Entry::Vacant(entry) =
                self.data.entry(spec.fingerprint())
            {
                entry.insert(Arc::new(spec.load(&spec.origin)?));
            }
        }
        for pipeline in &experiment.pipelines {
            for Node { step, data, .. } in pipeline.nodes.values() {
                step.validate(self.data(pipeline, data).set.values.rows())
                    .map_err(|error| step.origin.method_error(error))?;
            }
        }
        let run = Run { experiment, runner: self };
        experiment.tables.values().try_for_each(|table| table.check_data(&table.origin, run))?;
        experiment.figures.values().try_for_each(|figure| figure.check_data(run))
    }

    /// Runs every step for every seed and point of the sweep, on all cores. `report` gets the
    /// share of the steps that is done.
    pub fn run(
        &mut self,
        experiment: &Experiment,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Results> {
        self.prepare(experiment)?;
        let mut jobs = BTreeMap::new();
        for pipeline in &experiment.pipelines {
            for (node, &seed) in pipeline
                .nodes
                .values()
                .flat_map(|node| experiment.seeds.iter().map(move |seed| (node, seed)))
            {
                let key = node.key(seed);
                if !self.outcomes.contains_key(&key) {
                    jobs.insert(key, (pipeline, node));
                }
            }
        }
        let (done, total) = (AtomicU64::new(0), TICKS * jobs.len() as u64);
        let advance = |ticks: u64| {
            report((done.fetch_add(ticks, Ordering::Relaxed) + ticks) as f64 / total as f64)
        };
        let deepest = jobs.values().map(|(_, node)| node.depth).max().unwrap_or(0);
        for depth in 0..=deepest {
            let wave: Vec<_> = jobs.iter().filter(|(_, (_, node))| node.depth == depth).collect();
            let outcomes: Vec<Result<Outcome>> = wave
                .par_iter()
                .with_max_len(1)
                .map(|&(&(_, seed), &(pipeline, node))| {
                    self.execute(pipeline, node, seed, &advance)
                })
                .collect();
            for ((key, _), outcome) in wave.into_iter().zip(outcomes) {
                self.outcomes.insert(key.clone(), outcome?);
            }
        }
        Results::gather(Run { experiment, runner: self })
    }

    fn execute(
        &self,
        pipeline: &Pipeline,
        node: &Node,
        seed: u64,
        advance: &(dyn Fn(u64) + Sync),
    ) -> Result<Outcome> {
        let reached = AtomicU64::new(0);
        let report = |share: f64| {
            let ticks = (share * TICKS as f64) as u64;
            advance(ticks.saturating_sub(reached.fetch_max(ticks, Ordering::Relaxed)));
        };
        let outcome = |name: &str| self.outcome(pipeline, name, seed);
        let context = Context {
            data: self.data(pipeline, &node.data),
            outcome: &outcome,
            seed,
            report: &report,
        };
        let outcome = node.step.run(&context).map_err(|error| node.step.origin.method_error(error));
        report(1.0);
        outcome
    }

    fn data(&self, pipeline: &Pipeline, name: &str) -> &Arc<Loaded> {
        &self.data[&pipeline.data[name].fingerprint()]
    }

    fn outcome(&self, pipeline: &Pipeline, name: &str, seed: u64) -> &Outcome {
        &self.outcomes[&pipeline.nodes[name].key(seed)]
    }
}

/// An experiment with what has been loaded and computed for it. Points are given by index.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) experiment: &'a Experiment,
    runner: &'a Runner,
}

impl<'a> Run<'a> {
    pub(crate) fn data(self, point: usize, name: &str) -> &'a Loaded {
        self.runner.data(&self.experiment.pipelines[point], name)
    }

    /// The data whose rows a step describes.
    pub(crate) fn data_of(self, point: usize, step: &str) -> &'a ::data::Dataset {
        &self.data(point, &self.experiment.pipelines[point].nodes[step].data).set
    }

    pub(crate) fn outcome(self, point: usize, step: &str, seed: u64) -> &'a Outcome {
        self.runner.outcome(&self.experiment.pipelines[point], step, seed)
    }
}

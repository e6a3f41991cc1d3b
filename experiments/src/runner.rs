use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use numeric::{Observer, Stage, Unobserved};

use crate::plan::Plan;
use crate::run::{Run, Store};
use crate::steps::{Context, Node};
use crate::{Error, Experiment, Result, Results};

/// The resolution of one step's progress.
const TICKS: u64 = 1000;

/// Runs experiments, and keeps their data and steps so that none is computed twice.
///
/// A file is read once, so use a new runner after changing one.
#[derive(Default)]
pub struct Runner {
    store: Store,
}

impl Runner {
    /// Loads an experiment's data, and checks what can only be checked against it.
    /// [`run`](Self::run) does this too; call it first to find mistakes in later configs early.
    pub fn prepare(&mut self, experiment: &Experiment) -> Result<()> {
        let (plan, store) = (&experiment.plan, &mut self.store);
        for spec in plan.chains.iter().flat_map(|chain| chain.data.values()) {
            if let Entry::Vacant(entry) = store.data.entry(spec.fingerprint()) {
                entry.insert(Arc::new(spec.load(&spec.origin)?));
            }
        }
        for chain in &plan.chains {
            for Node { step, data, .. } in chain.nodes.values() {
                step.validate(store.data(chain, data).set.values.rows())
                    .map_err(|error| step.origin.method_error(error))?;
            }
        }
        let run = Run { plan, store, observer: &Unobserved };
        experiment.tables.values().try_for_each(|table| table.check_data(&table.origin, run))?;
        experiment.figures.values().try_for_each(|figure| figure.check_data(run))
    }

    /// Runs every step for every seed and point of the sweep, on all cores.
    pub fn run_observed(
        &mut self,
        experiment: &Experiment,
        observer: &dyn Observer,
    ) -> Result<Results> {
        self.prepare(experiment)?;
        let device = &experiment.plan.device;
        let processor = pipeline::open_device(device.value, observer)
            .map_err(|error| device.origin.method_error(error))?;
        if processor != self.store.processor {
            self.store.outcomes.clear();
        }
        self.store.processor = processor;
        observer.started(Stage::Experimenting);
        let results = self.compute(&experiment.plan, observer).and_then(|()| {
            Results::gather(
                experiment,
                Run { plan: &experiment.plan, store: &self.store, observer },
            )
        });
        observer.finished(Stage::Experimenting);
        results
    }

    /// Like [`run_observed`](Self::run_observed), where `report` gets the share of the steps that is done.
    pub fn run(
        &mut self,
        experiment: &Experiment,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Results> {
        self.run_observed(experiment, &Relay { report, whole: &Unobserved })
    }

    fn compute(&mut self, plan: &Plan, observer: &dyn Observer) -> Result<()> {
        let mut jobs = BTreeMap::new();
        for chain in &plan.chains {
            for node in chain.nodes.values() {
                let keys = plan.seeds.iter().map(|&seed| node.key(seed));
                jobs.extend(
                    keys.filter(|key| !self.store.outcomes.contains_key(key))
                        .map(|key| (key, (chain, node))),
                );
            }
        }
        let (done, total) = (AtomicU64::new(0), TICKS * jobs.len() as u64);
        let deepest = jobs.values().map(|(_, node)| node.depth).max().unwrap_or(0);
        for depth in 0..=deepest {
            let wave: Vec<_> = jobs.iter().filter(|(_, (_, node))| node.depth == depth).collect();
            let outcomes = observer.map_blocks(wave.len(), 1, |job| {
                let ((&(_, seed), &(chain, node)), reached) = (wave[job.start], AtomicU64::new(0));
                let report = |share: f64| {
                    let ticks = (share * TICKS as f64) as u64;
                    let new = ticks.saturating_sub(reached.fetch_max(ticks, Ordering::Relaxed));
                    observer.progress(
                        (done.fetch_add(new, Ordering::Relaxed) + new) as f64 / total as f64,
                    );
                };
                let context = Context {
                    data: self.store.data(chain, &node.data),
                    outcome: &|name: &str| self.store.outcome(chain, name, seed),
                    seed,
                    processor: &self.store.processor,
                    observer: &Relay { report: &report, whole: observer },
                };
                let outcome = node.step.run(&context);
                report(1.0);
                outcome.map_err(|error| node.step.origin.method_error(error))
            });
            for ((key, _), outcome) in wave.into_iter().zip(outcomes.map_err(|_| Error::Cancelled)?)
            {
                self.store.outcomes.insert(key.clone(), outcome?);
            }
        }
        Ok(())
    }
}

/// Hands progress to `report`, and is cancelled with the `whole`.
struct Relay<'a> {
    report: &'a (dyn Fn(f64) + Sync),
    whole: &'a dyn Observer,
}

impl Observer for Relay<'_> {
    fn progress(&self, share: f64) {
        (self.report)(share);
    }

    fn is_cancelled(&self) -> bool {
        self.whole.is_cancelled()
    }
}

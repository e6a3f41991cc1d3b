//! What has been loaded and computed.

use std::collections::BTreeMap;
use std::sync::Arc;

use numeric::{Observer, Processor};

use crate::plan::Plan;
use crate::steps::{Chain, Loaded, Outcome};

/// Data and outcomes by their fingerprints.
#[derive(Default)]
pub(crate) struct Store {
    pub(crate) data: BTreeMap<String, Arc<Loaded>>,
    pub(crate) outcomes: BTreeMap<(String, u64), Outcome>,
    /// The one that gave the outcomes.
    pub(crate) processor: Processor,
}

impl Store {
    pub(crate) fn data(&self, chain: &Chain, name: &str) -> &Arc<Loaded> {
        &self.data[&chain.data[name].fingerprint()]
    }

    pub(crate) fn outcome(&self, chain: &Chain, name: &str, seed: u64) -> &Outcome {
        &self.outcomes[&chain.nodes[name].key(seed)]
    }
}

/// A plan with what has been loaded and computed for it. Points are given by index.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) store: &'a Store,
    pub(crate) observer: &'a dyn Observer,
}

impl<'a> Run<'a> {
    pub(crate) fn data(self, point: usize, name: &str) -> &'a Loaded {
        self.store.data(&self.plan.chains[point], name)
    }

    /// The data whose rows a step describes.
    pub(crate) fn data_of(self, point: usize, step: &str) -> &'a ::data::Samples {
        &self.data(point, &self.plan.chains[point].nodes[step].data).set
    }

    /// The pictures that a config gives those rows beside their values, and each row's among them.
    pub(crate) fn pictures_of(
        self,
        point: usize,
        step: &str,
    ) -> Option<(&'a ::data::Pictures, &'a [usize])> {
        let data = self.data(point, &self.plan.chains[point].nodes[step].data);
        let source = data.input.source();
        Some((source.pictures.as_ref().filter(|_| !source.are_pixels)?, &data.rows))
    }

    pub(crate) fn outcome(self, point: usize, step: &str, seed: u64) -> &'a Outcome {
        self.store.outcome(&self.plan.chains[point], step, seed)
    }
}

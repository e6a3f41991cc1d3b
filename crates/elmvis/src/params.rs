use elm::{Activation, ElmParams, HiddenLayer};
use numeric::{Matrix, Processor, Result, require};

use crate::Stop;

/// What the reconstruction is judged by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// Rows are scaled to length 1 first (ELMVIS+). A row of zeros has no direction: it stays
    /// zero, adds nothing to S, and so ends up on a point that the other rows value least.
    #[default]
    Cosine,
    /// Rows are taken as they are, so that raising S lowers the squared error (the first ELMVIS).
    /// Centre data that lies far from the origin.
    SquaredError,
}

impl numeric::Choice for Objective {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("cosine", Self::Cosine), ("squared_error", Self::SquaredError)]
    }
}

/// How swaps are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Many swaps against one frozen reconstruction, on all cores; then exact ones. Under 4,096
    /// rows, or 16 for each neuron, only exact ones.
    #[default]
    Batched,
    /// The paper's: draw two points, and swap their rows if the exact gain exceeds the tolerance.
    Greedy,
}

impl numeric::Choice for Search {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("batched", Self::Batched), ("greedy", Self::Greedy)]
    }
}

/// Where the rows begin.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// Their first principal components, matched to the points.
    #[default]
    Pca,
    /// At random, as in the paper.
    Random,
    /// Any position for each row, matched to the points.
    Positions(Matrix<f64>),
    /// The index of each row's point.
    Assignment(Vec<usize>),
}

impl numeric::Choice for Start {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("pca", Self::Pca), ("random", Self::Random)]
    }
}

/// The settings of ELMVIS+.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ElmvisParams {
    /// Default cosine.
    pub objective: Objective,
    /// Neurons (L): a linear one for each axis of the map, and random ones. Default 20. At most
    /// half as many as there are rows are used, since with L = N every arrangement fits.
    pub neurons: usize,
    /// The kind of the random neurons. Default sigmoid.
    pub activation: Activation,
    /// A hidden layer to use in place of a random one. Default none.
    pub hidden: Option<HiddenLayer>,
    /// Default batched.
    pub search: Search,
    /// Default PCA.
    pub start: Start,
    /// A swap must raise N·S by more than this. Default 0. A negative one lets S fall; it is for
    /// the greedy search only, and needs a budget in `stop`.
    pub tolerance: f64,
    /// When a search ends.
    pub stop: Stop,
    /// Further searches from random starts, of which the best result is kept. Default 0.
    pub restarts: usize,
    /// Default 0.
    pub seed: u64,
    /// Where the batched search runs. By default the CPU. A GPU gives another map of the same quality.
    pub processor: Processor,
}

impl Default for ElmvisParams {
    fn default() -> Self {
        Self {
            objective: Objective::Cosine,
            neurons: 20,
            activation: Activation::Sigmoid,
            hidden: None,
            search: Search::Batched,
            start: Start::Pca,
            tolerance: 0.0,
            stop: Stop::default(),
            restarts: 0,
            seed: 0,
            processor: Processor::default(),
        }
    }
}

impl ElmvisParams {
    /// Checks every range for a map with `axes` axes, as fitting does.
    pub fn validate(&self, axes: usize) -> Result<()> {
        assign::check_axes(axes)?;
        self.elm(axes, usize::MAX).validate(axes)?;
        require(self.neurons >= axes, "neurons", format_args!("at least {axes}"), self.neurons)?;
        let budget = self.stop.max_tries.or(self.stop.max_updates).is_some();
        let valid = self.tolerance >= 0.0
            || self.tolerance < 0.0 && budget && self.search == Search::Greedy;
        let expected =
            "at least 0, unless the search is greedy and has `max_tries` or `max_updates`";
        require(valid, "tolerance", expected, self.tolerance)?;
        let fits = self.search == Search::Batched || self.processor.adapter().is_none();
        require(fits, "search", "batched on a GPU", "greedy")?;
        self.stop.validate()
    }

    pub(crate) fn elm(&self, axes: usize, rows: usize) -> ElmParams {
        let mut params = ElmParams::default();
        params.neurons = self.neurons.min(rows / 2).max(axes);
        (params.activation, params.linear_inputs, params.seed) = (self.activation, true, self.seed);
        params
    }
}

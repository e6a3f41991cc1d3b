//! A transformer encoder, built from a model's weights and run by `rten`.

mod architecture;
mod graph;
mod weights;

use rten::{Model, ModelOptions, RunOptions, Value};

pub(crate) use architecture::{Architecture, Family};
pub(crate) use graph::Ends;
use graph::Graph;
pub(crate) use weights::{Linear, Weights};

use crate::workers::Core;
use crate::{Error, Result};

pub(crate) struct Network(Model);

impl Network {
    pub(crate) fn new(
        architecture: &Architecture,
        weights: &Weights<'_>,
        ends: Ends<'_>,
    ) -> Result<Self> {
        let bytes = Graph::encoder(architecture, weights, ends)?;
        // The optimiser would start a pool of threads for the whole process, which heeds no
        // limit on threads, and hangs in a child that Python has forked.
        let mut options = ModelOptions::with_all_ops();
        options.enable_optimization(false);
        options.load(bytes).map(Self).map_err(Error::of_engine)
    }

    /// The last state of each token. `tokens` has the `shape` (samples, tokens, values), and
    /// `bias`, if the model has one, a value for each head and pair of tokens.
    pub(crate) fn run(
        &self,
        shape: [usize; 3],
        tokens: Vec<f32>,
        bias: Option<Vec<f32>>,
        core: &Core,
    ) -> Result<Vec<f32>> {
        let count = shape[1];
        let mut values = vec![Value::from_shape(shape, tokens).map_err(Error::of_engine)?];
        if let Some(bias) = bias {
            let heads = bias.len() / (count * count);
            values
                .push(Value::from_shape([1, heads, count, count], bias).map_err(Error::of_engine)?);
        }
        let inputs =
            self.0.input_ids().iter().copied().zip(values.into_iter().map(Into::into)).collect();
        let options = RunOptions::default().with_thread_pool(Some(core.clone()));
        let [states] = self
            .0
            .run_n(inputs, [self.0.output_ids()[0]], Some(options))
            .map_err(Error::of_engine)?;
        Ok(states.into_shape_vec::<f32, 3>().map_err(Error::of_engine)?.1)
    }
}

//! A transformer encoder, built from a model's weights and run by `rten`.

mod architecture;
mod graph;
mod rounded;
mod weights;

use rten::{Model, ModelOptions, RunOptions, Value};

pub(crate) use architecture::{Architecture, Family};
pub(crate) use graph::Ends;
use graph::Graph;
use rounded::Rounded;
pub(crate) use weights::{Linear, Weights};

use crate::workers::Core;
use crate::{Error, Precision, Result};

pub(crate) enum Network {
    Exact(Box<Model>),
    Rounded(Rounded),
}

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
        options.load(bytes).map(|model| Self::Exact(model.into())).map_err(Error::of_engine)
    }

    pub(crate) fn of_texts(
        architecture: &Architecture,
        weights: &Weights<'_>,
        precision: Precision,
    ) -> Result<Self> {
        let norm = "embeddings.LayerNorm";
        match precision {
            Precision::Floats => {
                Self::new(architecture, weights, Ends { first_norm: Some(norm), ..Ends::default() })
            }
            Precision::Bytes => Rounded::new(architecture, weights, norm).map(Self::Rounded),
        }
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
        let model = match self {
            Self::Exact(model) => model,
            Self::Rounded(own) => return Ok(core.run(|| own.run(shape, tokens, bias.as_deref()))),
        };
        let count = shape[1];
        let mut values = vec![Value::from_shape(shape, tokens).map_err(Error::of_engine)?];
        if let Some(bias) = bias {
            let heads = bias.len() / (count * count);
            values
                .push(Value::from_shape([1, heads, count, count], bias).map_err(Error::of_engine)?);
        }
        let inputs =
            model.input_ids().iter().copied().zip(values.into_iter().map(Into::into)).collect();
        let options = RunOptions::default().with_thread_pool(Some(core.clone()));
        let [states] = model
            .run_n(inputs, [model.output_ids()[0]], Some(options))
            .map_err(Error::of_engine)?;
        Ok(states.into_shape_vec::<f32, 3>().map_err(Error::of_engine)?.1)
    }
}

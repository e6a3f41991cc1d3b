//! A machine as plain matrices, for whoever stores one.

use numeric::{Matrix, Result, check_length};

use crate::{Activation, Elm, HiddenLayer};

/// The activation, whether inputs are passed on, and then: each input's mean and deviation, the hidden
/// weights, the biases in one row, the output weights and the whitening.
type Parts = (Activation, bool, [Matrix<f64>; 5]);

impl Elm {
    /// Its activation, whether inputs are passed on, and its matrices.
    pub fn to_parts(&self) -> Parts {
        let HiddenLayer { scaling, linear_inputs, activation, weights, biases } =
            self.hidden.clone();
        let scaling =
            Matrix::from_fn(scaling.len(), 2, |row, at| <[f64; 2]>::from(scaling[row])[at]);
        let biases = Matrix::from_fn(1, biases.len(), |_, neuron| biases[neuron]);
        (
            activation,
            linear_inputs,
            [scaling, weights, biases, self.weights.clone(), self.whitening.clone()],
        )
    }

    /// Takes what [`to_parts`](Self::to_parts) gave, and checks it.
    pub fn from_parts((activation, linear_inputs, matrices): Parts) -> Result<Self> {
        let [scaling, hidden_weights, biases, weights, whitening] = matrices;
        check_length("columns of scaling", 2, scaling.columns())?;
        check_length("rows of hidden weights", scaling.rows(), hidden_weights.rows())?;
        check_length("biases", hidden_weights.columns(), biases.values().len())?;
        let hidden = HiddenLayer {
            scaling: scaling.iter_rows().map(|row| (row[0], row[1])).collect(),
            linear_inputs,
            activation,
            weights: hidden_weights,
            biases: biases.into_values(),
        };
        check_length("rows of output weights", hidden.neurons(), weights.rows())?;
        check_length("rows of whitening", hidden.neurons(), whitening.rows())?;
        Ok(Self { hidden, weights, whitening })
    }
}

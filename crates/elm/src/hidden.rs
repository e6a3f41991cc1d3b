use numeric::{Matrix, MatrixView, Result, Rng, check_finite, check_length, check_width, require};

use crate::{Activation, ElmParams, dense};

/// Fixed neurons on inputs that are standardised for each column.
#[derive(Clone, Debug, PartialEq)]
pub struct HiddenLayer {
    /// Each input column's mean and standard deviation.
    pub(crate) scaling: Vec<(f64, f64)>,
    pub(crate) linear_inputs: bool,
    pub(crate) activation: Activation,
    /// A column for each neuron.
    pub(crate) weights: Matrix<f64>,
    pub(crate) biases: Vec<f64>,
}

fn column_scaling(inputs: MatrixView<'_, f64>) -> Vec<(f64, f64)> {
    let scaling = |column: usize| {
        let (values, rows) = (inputs.iter_rows().map(|row| row[column]), inputs.rows() as f64);
        // Relative to the first value, a constant column has exactly no spread.
        let first = inputs.row(0)[column];
        let mean = first + values.clone().map(|value| value - first).sum::<f64>() / rows;
        let deviation =
            (values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / rows).sqrt();
        (mean, if deviation > 0.0 { deviation } else { 1.0 })
    };
    (0..inputs.columns()).map(scaling).collect()
}

impl HiddenLayer {
    /// Draws neurons that suit `inputs`, which may be a sample of the rows to come.
    ///
    /// Weights are normal with variance 9 / columns, and biases with variance 1. An RBF neuron
    /// sits on a random row, with a width from half to twice the square root of the columns. With
    /// one seed, a smaller layer is the start of a larger one.
    pub fn random(inputs: MatrixView<'_, f64>, params: &ElmParams) -> Result<Self> {
        check_finite(inputs, 1)?;
        let columns = inputs.columns();
        params.validate(columns)?;
        let scaling = column_scaling(inputs);
        let count = params.neurons - if params.linear_inputs { columns } else { 0 };
        let (mut weights, mut biases) = (Matrix::zeros(count, columns), Vec::new());
        let (mut rng, root) = (Rng::new(params.seed), (columns as f64).sqrt());
        for neuron in 0..count {
            let weights = weights.row_mut(neuron);
            if params.activation == Activation::Rbf {
                let center = inputs.row(rng.below(inputs.rows())).iter().zip(&scaling);
                weights.iter_mut().zip(center).for_each(|(weight, (value, (mean, deviation)))| {
                    *weight = (value - mean) / deviation
                });
                biases.push(libm::exp2(2.0 * rng.uniform() - 1.0) / root);
            } else {
                weights.fill_with(|| 3.0 / root * rng.normal());
                biases.push(rng.normal());
            }
        }
        Ok(Self {
            scaling,
            linear_inputs: params.linear_inputs,
            activation: params.activation,
            weights: weights.transposed(),
            biases,
        })
    }

    /// Replaces the random neurons by given ones: a row of weights and a bias for each. The
    /// standardisation, the activation and the linear neurons stay.
    pub fn with_weights(self, weights: MatrixView<'_, f64>, biases: &[f64]) -> Result<Self> {
        check_width(self.inputs(), weights.columns())?;
        check_finite(weights, 1)?;
        check_length("biases", weights.rows(), biases.len())?;
        require(biases.iter().all(|bias| bias.abs() <= 1e15), "biases", "finite", "not")?;
        Ok(Self {
            weights: weights.to_owned_matrix().transposed(),
            biases: biases.to_vec(),
            ..self
        })
    }

    /// The width of an input.
    pub fn inputs(&self) -> usize {
        self.scaling.len()
    }

    /// The number of neurons, the linear ones included.
    pub fn neurons(&self) -> usize {
        self.biases.len() + if self.linear_inputs { self.inputs() } else { 0 }
    }

    /// The neurons' outputs (H), with a row for each input.
    pub fn outputs(&self, inputs: MatrixView<'_, f64>) -> Result<Matrix<f64>> {
        self.check(inputs)?;
        Ok(self.apply(inputs))
    }

    pub(crate) fn check(&self, inputs: MatrixView<'_, f64>) -> Result<()> {
        check_width(self.inputs(), inputs.columns())?;
        check_finite(inputs, 0)
    }

    pub(crate) fn apply(&self, inputs: MatrixView<'_, f64>) -> Matrix<f64> {
        let standard = Matrix::from_fn(inputs.rows(), self.inputs(), |row, column| {
            let (mean, deviation) = self.scaling[column];
            (inputs.row(row)[column] - mean) / deviation
        });
        // On a map's few axes a plain sum is as fast, and gives ELMVIS+ the same bits on every CPU.
        let plain = |row: usize, neuron: usize| {
            standard.row(row).iter().zip(self.weights.iter_rows()).map(|(x, w)| x * w[neuron]).sum()
        };
        let products = match self.inputs() {
            ..=3 => Matrix::from_fn(standard.rows(), self.biases.len(), plain),
            _ => dense::product(&standard, &self.weights),
        };
        let squared_lengths = |rows: &Matrix<f64>| -> Vec<f64> {
            rows.iter_rows().map(|row| row.iter().map(|v| v * v).sum()).collect()
        };
        let (input_lengths, center_lengths) =
            (squared_lengths(&standard), squared_lengths(&self.weights.transposed()));
        let linear = self.neurons() - self.biases.len();
        Matrix::from_fn(inputs.rows(), self.neurons(), |row, column| {
            let Some(neuron) = column.checked_sub(linear) else { return standard.row(row)[column] };
            let (product, bias) = (products.row(row)[neuron], self.biases[neuron]);
            match self.activation {
                Activation::Linear => product + bias,
                Activation::Sigmoid => 1.0 / (1.0 + libm::exp(-product - bias)),
                Activation::Tanh => libm::tanh(product + bias),
                Activation::Rbf => libm::exp(
                    -bias
                        * bias
                        * (input_lengths[row] + center_lengths[neuron] - 2.0 * product).max(0.0),
                ),
            }
        })
    }
}

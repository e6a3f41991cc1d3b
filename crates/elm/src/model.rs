use std::ops::Range;

use numeric::{Matrix, MatrixView, Result, Rows, check_length, check_rows, check_width, parallel};

use crate::dense::{BLOCK, widen};
use crate::{HiddenLayer, dense};

/// A row with a leverage above 1 minus this is fitted by itself alone, so nothing predicts it.
const FULL_LEVERAGE: f64 = 1e-7;

/// A fitted regressor with any number of outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Elm {
    pub(crate) hidden: HiddenLayer,
    pub(crate) weights: Matrix<f64>,
    /// H times this, times its own transpose, is the hat matrix.
    pub(crate) whitening: Matrix<f64>,
}

impl Elm {
    /// The hidden layer.
    pub fn hidden(&self) -> &HiddenLayer {
        &self.hidden
    }

    /// The output weights, with a row for each neuron.
    pub fn weights(&self) -> &Matrix<f64> {
        &self.weights
    }

    /// The outputs for each input.
    pub fn predict(&self, inputs: MatrixView<'_, f64>) -> Result<Matrix> {
        self.times(inputs, &self.weights, |value| value as f32)
    }

    /// A matrix Q with a row for each input, such that Q·Qᵀ takes the training targets to their
    /// predictions. For the training inputs and no ridge, its columns are an orthonormal basis of
    /// H's, less the negligible directions.
    pub fn basis(&self, inputs: MatrixView<'_, f64>) -> Result<Matrix<f64>> {
        self.times(inputs, &self.whitening, |value| value)
    }

    fn times<T: Copy + Default + Send>(
        &self,
        inputs: MatrixView<'_, f64>,
        right: &Matrix<f64>,
        convert: fn(f64) -> T,
    ) -> Result<Matrix<T>> {
        self.hidden.check(inputs)?;
        if right.columns() == 0 {
            return Ok(Matrix::zeros(inputs.rows(), 0));
        }
        Ok(parallel::fill_rows((inputs.rows(), right.columns()), BLOCK / 4, |block, out| {
            let product = dense::product(&self.hidden.apply(inputs.slice_rows(block)), right);
            out.iter_mut().zip(product.values()).for_each(|(out, &value)| *out = convert(value));
        }))
    }

    /// The mean squared error over all values if each row were predicted by a machine trained on
    /// the others (PRESS). Give it the training rows. It is infinite if some row is fitted by
    /// itself alone, as with as many neurons as rows.
    pub fn leave_one_out_error(
        &self,
        inputs: MatrixView<'_, f64>,
        targets: &dyn Rows,
    ) -> Result<f64> {
        self.hidden.check(inputs)?;
        check_width(self.weights.columns(), targets.columns())?;
        check_length("target rows", inputs.rows(), targets.rows())?;
        check_rows(targets, 1)?;
        let block_error = |block: Range<usize>| -> f64 {
            let outputs = self.hidden.apply(inputs.slice_rows(block.clone()));
            let [predicted, basis] =
                [&self.weights, &self.whitening].map(|right| dense::product(&outputs, right));
            let targets = widen(targets, block);
            let row_error = |row: usize| {
                let free = 1.0 - basis.row(row).iter().map(|value| value * value).sum::<f64>();
                let squares: f64 = targets
                    .row(row)
                    .iter()
                    .zip(predicted.row(row))
                    .map(|(a, b)| (a - b) * (a - b))
                    .sum();
                if free > FULL_LEVERAGE { squares / (free * free) } else { f64::INFINITY }
            };
            (0..targets.rows()).map(row_error).sum()
        };
        let total: f64 =
            parallel::map_blocks(inputs.rows(), BLOCK / 4, block_error).into_iter().sum();
        Ok(total / (targets.rows() * targets.columns()) as f64)
    }
}

//! The 20 fixed neurons of the ELMVIS+ benchmark.

use std::error::Error;

use elm::HiddenLayer;
use numeric::Matrix;

pub(crate) fn hidden_layer(points: &Matrix<f64>) -> Result<HiddenLayer, Box<dyn Error>> {
    let lines = include_str!("neurons.csv").lines().skip(1);
    let neurons: Vec<Vec<f64>> =
        lines.map(|line| line.split(',').map(str::parse).collect()).collect::<Result<_, _>>()?;
    let weights = Matrix::from_fn(neurons.len(), 2, |neuron, axis| neurons[neuron][axis]);
    let biases: Vec<f64> = neurons.iter().map(|neuron| neuron[2]).collect();
    let mut params = elm::ElmParams::default();
    params.linear_inputs = true;
    Ok(HiddenLayer::random(points.view(), &params)?.with_weights(weights.view(), &biases)?)
}

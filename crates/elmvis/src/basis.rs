//! An orthonormal basis of the hidden layer's outputs.
//!
//! A search magnifies any difference in the last bits into another map. So this uses sums in a
//! fixed order, and no library of linear algebra, whose bits depend on the CPU.

use elm::HiddenLayer;
use numeric::kernels::{add_scaled, dot, vectorized};
use numeric::{Matrix, MatrixView, Observer, Result, parallel};

/// What is left of a neuron's outputs is noise under this share of the length of all outputs.
const NEGLIGIBLE: f64 = 1e-9;
const BLOCK: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Basis {
    pub(crate) hidden: HiddenLayer,
    /// H times this is Q. It has a row for each neuron.
    whitening: Matrix<f64>,
}

/// A mix of neurons, and its outputs at the points.
struct Direction {
    weights: Vec<f64>,
    outputs: Vec<f64>,
    squared_length: f64,
}

impl Direction {
    /// Takes away its part along `unit`, if there is one, and measures what is left.
    fn reduce(&mut self, unit: Option<&Self>) {
        vectorized(
            #[inline(always)]
            || {
                if let Some(unit) = unit {
                    let overlap = dot(&self.outputs, &unit.outputs);
                    add_scaled(&mut self.outputs, -overlap, &unit.outputs);
                    add_scaled(&mut self.weights, -overlap, &unit.weights);
                }
                self.squared_length = dot(&self.outputs, &self.outputs);
            },
        );
    }
}

impl Basis {
    /// Modified Gram-Schmidt, always on the longest direction that is left.
    pub(crate) fn new(
        hidden: HiddenLayer,
        points: MatrixView<'_, f64>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (neurons, count) = (hidden.neurons(), points.rows());
        let alone = |neuron: usize| Direction {
            weights: (0..neurons).map(|other| f64::from(other == neuron)).collect(),
            outputs: Vec::with_capacity(count),
            squared_length: 0.0,
        };
        let mut left = Vec::from_iter((0..neurons).map(alone));
        for start in (0..count).step_by(BLOCK) {
            observer.check()?;
            let outputs = hidden.outputs(points.slice_rows(start..count.min(start + BLOCK)))?;
            for (neuron, direction) in left.iter_mut().enumerate() {
                direction.outputs.extend(outputs.iter_rows().map(|row| row[neuron]));
            }
        }
        left.iter_mut().for_each(|direction| direction.reduce(None));
        let least =
            NEGLIGIBLE * NEGLIGIBLE * left.iter().map(|left| left.squared_length).sum::<f64>();

        let mut units = Vec::new();
        while let Some(longest) = (0..left.len())
            .max_by(|&a, &b| left[a].squared_length.total_cmp(&left[b].squared_length))
            && left[longest].squared_length > least
        {
            observer.check()?;
            let mut unit = left.swap_remove(longest);
            let length = unit.squared_length.sqrt();
            unit.outputs.iter_mut().chain(&mut unit.weights).for_each(|value| *value /= length);
            parallel::for_each_chunk(&mut left, 4, |_, others| {
                others.iter_mut().for_each(|other| other.reduce(Some(&unit)))
            });
            left.retain(|other| other.squared_length > least);
            units.push(unit.weights);
        }
        let whitening = Matrix::from_fn(neurons, units.len(), |neuron, unit| units[unit][neuron]);
        Ok(Self { hidden, whitening })
    }

    /// Q, with a row for each position. At the points that it was made for, its columns are orthonormal.
    pub(crate) fn at(
        &self,
        positions: MatrixView<'_, f64>,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        numeric::check_width(self.hidden.inputs(), positions.columns())?;
        numeric::check_finite(positions, 0)?;
        let rank = self.whitening.columns();
        if rank == 0 {
            return Ok(Matrix::zeros(positions.rows(), 0));
        }
        observer.fill_rows((positions.rows(), rank), BLOCK, |block, out| {
            let outputs = self
                .hidden
                .outputs(positions.slice_rows(block))
                .expect("the positions were checked");
            vectorized(
                #[inline(always)]
                || {
                    for (out, outputs) in out.chunks_mut(rank).zip(outputs.iter_rows()) {
                        for (&output, weights) in outputs.iter().zip(self.whitening.iter_rows()) {
                            add_scaled(out, output, weights);
                        }
                    }
                },
            );
        })
    }
}

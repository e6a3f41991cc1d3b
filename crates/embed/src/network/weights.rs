//! The tensors of a model.safetensors, as 32-bit floats.

use std::collections::HashMap;

use half::{bf16, f16};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::files::Files;
use crate::{Error, Result};

/// A model that was saved with a head for some task has one of these before each name.
const PREFIXES: [&str; 7] =
    ["bert.", "roberta.", "distilbert.", "mpnet.", "vit.", "dinov2.", "vision_model."];

pub(crate) struct Weights<'a> {
    tensors: HashMap<String, TensorView<'a>>,
    files: &'a Files<'a>,
    file: &'a str,
}

/// A dense layer.
pub(crate) struct Linear {
    pub(crate) inputs: usize,
    /// One row for each output.
    pub(crate) matrix: Vec<f32>,
    pub(crate) bias: Option<Vec<f32>>,
}

impl Linear {
    pub(crate) fn outputs(&self) -> usize {
        self.matrix.len() / self.inputs
    }

    pub(crate) fn apply(&self, input: &[f32]) -> Vec<f32> {
        let rows = self.matrix.chunks_exact(self.inputs).enumerate();
        rows.map(|(output, row)| {
            let sum: f32 = row.iter().zip(input).map(|(weight, value)| weight * value).sum();
            sum + self.bias.as_ref().map_or(0.0, |bias| bias[output])
        })
        .collect()
    }

    /// The matrix with one row for each input.
    pub(crate) fn transposed(&self) -> Vec<f32> {
        let column = |input| self.matrix[input..].iter().step_by(self.inputs).copied();
        (0..self.inputs).flat_map(column).collect()
    }
}

impl<'a> Weights<'a> {
    pub(crate) fn parse(bytes: &'a [u8], files: &'a Files<'a>, file: &'a str) -> Result<Self> {
        let stored = SafeTensors::deserialize(bytes).map_err(|cause| {
            files.damaged(file, format!("it is cut short or damaged ({cause})"))
        })?;
        let plain = |name: &str| {
            let name = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
            name.replace("LayerNorm.gamma", "LayerNorm.weight")
                .replace("LayerNorm.beta", "LayerNorm.bias")
        };
        let tensors =
            stored.tensors().into_iter().map(|(name, tensor)| (plain(&name), tensor)).collect();
        Ok(Self { tensors, files, file })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub(crate) fn misfit(&self, name: &str) -> Error {
        self.files
            .damaged(self.file, format!("the size of \"{name}\" does not fit the model's config"))
    }

    /// A tensor that is some whole number of rows of `width` values.
    pub(crate) fn rows(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        let Some(tensor) = self.tensors.get(name) else {
            return Err(self.files.unsupported(format!("its {} has no \"{name}\"", self.file)));
        };
        let halves = || tensor.data().as_chunks().0.iter().copied();
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => {
                tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
            }
            Dtype::F16 => halves().map(|bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => halves().map(|bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            other => {
                return Err(self
                    .files
                    .unsupported(format!("its weights are {other}, not floats of 16 or 32 bits")));
            }
        };
        if values.is_empty() || !values.len().is_multiple_of(width) {
            return Err(self.misfit(name));
        }
        Ok(values)
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        Some(self.rows(name, length)?)
            .filter(|values| values.len() == length)
            .ok_or_else(|| self.misfit(name))
    }

    pub(crate) fn linear_to(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        Some(self.linear(name, inputs)?)
            .filter(|linear| linear.outputs() == outputs)
            .ok_or_else(|| self.misfit(name))
    }

    pub(crate) fn linear(&self, name: &str, inputs: usize) -> Result<Linear> {
        let matrix = self.rows(&format!("{name}.weight"), inputs)?;
        let bias = format!("{name}.bias");
        let bias =
            self.has(&bias).then(|| self.vector(&bias, matrix.len() / inputs)).transpose()?;
        Ok(Linear { inputs, matrix, bias })
    }
}

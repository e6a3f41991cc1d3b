//! An encoder of texts whose dense layers multiply bytes.
//!
//! Each token's values are rounded on a scale of their own, so no text affects another.

use numeric::kernels::vectorized;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{
    ApproxGelu, Gelu, MinMax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub, Swish,
};

use super::architecture::{Activation, Architecture};
use super::weights::{Linear, Weights};
use crate::Result;

/// With one more bit, two products would overflow the 16 bits in which older CPUs add them.
const LARGEST_WEIGHT: f32 = 63.0;
/// So many tokens go through the wide layer at a time, which keeps it in the cache.
const TOKENS_AT_A_TIME: usize = 64;
/// Added to a small number, it leaves that rounded in the last bits.
const ROUNDER: f32 = 12_582_912.0;

/// Room for the steps in between, with the kernels of this CPU.
#[derive(Default)]
struct Bench {
    of_bytes: GemmExecutor<u8, i8, i32>,
    of_floats: GemmExecutor,
    bytes: Vec<u8>,
    sums: Vec<i32>,
}

struct Dense {
    weights: PackedBMatrix<i8>,
    /// For each output, what a step of its weights is worth.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

/// Writes the values as bytes, and returns what a step is worth and which byte is 0.
fn round(values: &[f32], bytes: &mut [u8]) -> (f32, u8) {
    let (low, high) = MinMax::new(values).dispatch();
    let step = ((high.max(0.0) - low.min(0.0)) / 254.0).max(f32::MIN_POSITIVE);
    let (zero, factor) = ((-low.min(0.0) / step).ceil(), 1.0 / step);
    vectorized(
        #[inline(always)]
        || {
            for (byte, value) in bytes.iter_mut().zip(values) {
                *byte = (value * factor + (zero + ROUNDER)).to_bits() as u8;
            }
        },
    );
    (step, zero as u8)
}

impl Dense {
    /// The outputs of several layers with the same inputs, side by side.
    fn new(parts: &[Linear]) -> Self {
        let (mut steps, mut bias, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            for row in part.matrix.chunks_exact(part.inputs) {
                let (low, high) = MinMax::new(row).dispatch();
                let step = (high.max(-low) / LARGEST_WEIGHT).max(f32::MIN_POSITIVE);
                bytes.extend(row.iter().map(|value| (value / step + ROUNDER).to_bits() as i8));
                // A weight that is no number must show in the vectors.
                steps.push(step + 0.0 * Sum::new(row).dispatch());
            }
            bias.extend(part.bias.clone().unwrap_or_else(|| vec![0.0; part.outputs()]));
        }
        let matrix = NdTensorView::from_data([steps.len(), parts[0].inputs], &bytes[..]);
        let weights = Bench::default().of_bytes.prepack_b(matrix.transposed());
        Self { weights, steps, bias }
    }

    /// Adds the outputs for some tokens to `out`, if it `keeps` its values, and else writes them there.
    fn apply(&self, tokens: &[f32], out: &mut [f32], keeps: bool, bench: &mut Bench) {
        let (outputs, count) = (self.steps.len(), out.len() / self.steps.len());
        let inputs = tokens.len() / count;
        bench.bytes.resize(bench.bytes.len().max(tokens.len()), 0);
        bench.sums.resize(bench.sums.len().max(out.len()), 0);
        let (bytes, sums) = (&mut bench.bytes[..tokens.len()], &mut bench.sums[..out.len()]);
        let both = tokens.chunks_exact(inputs).zip(bytes.chunks_exact_mut(inputs));
        let (steps, zeros): (Vec<f32>, Vec<u8>) = both.map(|own| round(own.0, own.1)).unzip();
        let a_quant = Some(QuantParams { zero_point: &zeros[..] });
        let left = GemmInputA::Unpacked(NdTensorView::from_data([count, inputs], &*bytes));
        let options = GemmOptions { a_quant, ..GemmOptions::default() };
        let product = bench.of_bytes.gemm(sums, left, GemmInputB::Packed(&self.weights), options);
        product.expect("the sizes were checked");
        vectorized(
            #[inline(always)]
            || {
                let rows = out.chunks_exact_mut(outputs).zip(sums.chunks_exact(outputs));
                for ((out, sums), step) in rows.zip(steps) {
                    let columns = self.steps.iter().zip(&self.bias);
                    for ((out, &sum), (own, bias)) in out.iter_mut().zip(sums).zip(columns) {
                        *out = sum as f32 * (step * own) + bias + if keeps { *out } else { 0.0 };
                    }
                }
            },
        );
    }
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    fn apply(&self, tokens: &mut [f32]) {
        for token in tokens.chunks_exact_mut(self.scale.len()) {
            let mean = Sum::new(token).dispatch() / token.len() as f32;
            let variance = SumSquareSub::new(token, mean).dispatch() / token.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(&self.scale),
                element_bias: Some(&self.bias),
                ..NormalizeOptions::default()
            };
            Normalize::new_mut(token, options).dispatch();
        }
    }
}

struct Layer {
    /// Queries, keys and values.
    spread: Dense,
    merge: Dense,
    up: Dense,
    down: Dense,
    norms: [Norm; 2],
}

pub(crate) struct Rounded {
    first_norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
    activation: Activation,
}

impl Rounded {
    pub(super) fn new(
        architecture: &Architecture,
        weights: &Weights<'_>,
        first_norm: &str,
    ) -> Result<Self> {
        let (config, parts) = (&architecture.config, architecture.family.parts());
        let width = config.hidden_size;
        let norm = |name: &str| -> Result<Norm> {
            let vector = |end: &str| weights.vector(&format!("{name}.{end}"), width);
            let epsilon = architecture.epsilon;
            Ok(Norm { scale: vector("weight")?, bias: vector("bias")?, epsilon })
        };
        let layer = |layer: usize| -> Result<Layer> {
            let named = |part: &str| format!("{}.{layer}.{part}", parts.layers);
            let to_width = |part: &str, inputs| weights.linear_to(&named(part), inputs, width);
            let [query, key, value, merge] = parts.attention.map(|part| to_width(part, width));
            let up = weights.linear(&named(parts.feed_forward[0]), width)?;
            Ok(Layer {
                spread: Dense::new(&[query?, key?, value?]),
                merge: Dense::new(&[merge?]),
                down: Dense::new(&[to_width(parts.feed_forward[1], up.outputs())?]),
                up: Dense::new(&[up]),
                norms: [norm(&named(parts.norms[0]))?, norm(&named(parts.norms[1]))?],
            })
        };
        Ok(Self {
            first_norm: norm(first_norm)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads: config.num_attention_heads,
            activation: architecture.activation,
        })
    }

    /// As [`Network::run`](super::Network::run).
    pub(super) fn run(
        &self,
        [_, count, width]: [usize; 3],
        mut states: Vec<f32>,
        bias: Option<&[f32]>,
    ) -> Vec<f32> {
        let (bench, mut wide) = (&mut Bench::default(), Vec::new());
        let (mut spread, mut mixed) = (vec![0.0; 3 * states.len()], vec![0.0; states.len()]);
        let block = TOKENS_AT_A_TIME * width;
        self.first_norm.apply(&mut states);
        for layer in &self.layers {
            for (states, spread) in states.chunks(block).zip(spread.chunks_mut(3 * block)) {
                layer.spread.apply(states, spread, false, bench);
            }
            let texts = spread.chunks_exact(3 * count * width);
            for (spread, mixed) in texts.zip(mixed.chunks_exact_mut(count * width)) {
                self.attend(spread, mixed, (count, bias), bench);
            }
            for (states, mixed) in states.chunks_mut(block).zip(mixed.chunks(block)) {
                layer.merge.apply(mixed, states, true, bench);
                layer.norms[0].apply(states);
                wide.resize(states.len() / width * layer.up.steps.len(), 0.0);
                layer.up.apply(states, &mut wide, false, bench);
                match self.activation {
                    Activation::Gelu => Gelu {}.map_mut(&mut wide),
                    Activation::TanhGelu => ApproxGelu {}.map_mut(&mut wide),
                    Activation::QuickGelu => Swish { alpha: 1.702 }.map_mut(&mut wide),
                    Activation::Relu => wide.iter_mut().for_each(|value| *value = value.max(0.0)),
                }
                layer.down.apply(&wide, states, true, bench);
                layer.norms[1].apply(states);
            }
        }
        states
    }

    /// The attention within one text of `count` tokens, in floats.
    fn attend(
        &self,
        spread: &[f32],
        mixed: &mut [f32],
        (count, bias): (usize, Option<&[f32]>),
        bench: &Bench,
    ) {
        let width = mixed.len() / count;
        let size = width / self.heads;
        let (mut scores, mut own) = (vec![0.0; count * count], vec![0.0; count * size]);
        let multiply =
            |out: &mut [f32], left: Matrix<'_>, right: Matrix<'_>, [alpha, beta]: [f32; 2]| {
                let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
                let options = GemmOptions { alpha, beta, ..GemmOptions::default() };
                bench.of_floats.gemm(out, left, right, options).expect("the sizes were checked");
            };
        for head in 0..self.heads {
            let [queries, keys, values] = [0, 1, 2].map(|part| {
                let values = &spread[part * width + head * size..];
                NdTensorView::from_slice_with_strides([count, size], values, [3 * width, 1])
                    .expect("a head lies within its tokens")
            });
            bias.inspect(|all| {
                scores.copy_from_slice(&all[head * count * count..][..count * count])
            });
            let factors = [1.0 / (size as f32).sqrt(), f32::from(bias.is_some())];
            multiply(&mut scores, queries, keys.transposed(), factors);
            for row in scores.chunks_exact_mut(count) {
                Softmax::new_mut(row).dispatch();
            }
            let shares = NdTensorView::from_data([count, count], &scores[..]);
            multiply(&mut own, shares, values, [1.0, 0.0]);
            for (token, own) in mixed.chunks_exact_mut(width).zip(own.chunks_exact(size)) {
                token[head * size..][..size].copy_from_slice(own);
            }
        }
    }
}

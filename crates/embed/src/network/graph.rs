//! Writes the layers of an encoder as an ONNX graph, which is what the engine reads.

use std::cell::RefCell;

use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataType, GraphProto, ModelProto, NodeProto, OperatorSetIdProto,
    TensorProto, ValueInfoProto,
};
use rten_onnx::protobuf::{EncodeMessage, ValueWriter};

use super::architecture::{Activation, Architecture, Family};
use super::weights::Weights;
use crate::{Error, Kind, Result};

const TOKENS: &str = "tokens";
const BIAS: &str = "bias";

/// What comes before and after the layers.
#[derive(Default)]
pub(crate) struct Ends<'a> {
    /// From the patches of a picture to tokens: a matrix, and what is added to each token.
    pub(crate) patches: Option<(Vec<f32>, Vec<f32>)>,
    pub(crate) first_norm: Option<&'a str>,
    pub(crate) last_norm: Option<&'a str>,
}

/// Each method adds a value to the graph, and gives its name.
pub(super) struct Graph<'a> {
    proto: GraphProto,
    architecture: &'a Architecture,
    weights: &'a Weights<'a>,
    width: usize,
}

impl<'a> Graph<'a> {
    pub(super) fn encoder(
        architecture: &'a Architecture,
        weights: &'a Weights<'a>,
        ends: Ends<'_>,
    ) -> Result<Vec<u8>> {
        let width = architecture.config.hidden_size;
        let mut graph = Self { proto: GraphProto::default(), architecture, weights, width };
        let mut state = TOKENS.to_owned();
        if let Some((matrix, offsets)) = ends.patches {
            let matrix = graph.constant(&[matrix.len() / width, width], &matrix);
            let offsets = graph.constant(&[offsets.len() / width, width], &offsets);
            state = graph.node("MatMul", &[&state, &matrix], vec![]);
            state = graph.node("Add", &[&state, &offsets], vec![]);
        }
        if let Some(name) = ends.first_norm {
            state = graph.norm(&state, name)?;
        }
        for layer in 0..architecture.config.num_hidden_layers {
            state = graph.layer(state, layer)?;
        }
        if let Some(name) = ends.last_norm {
            state = graph.norm(&state, name)?;
        }

        let named = |name: &str| ValueInfoProto { name: Some(name.into()), ..Default::default() };
        graph.proto.input = graph.with_bias(&[TOKENS]).into_iter().map(named).collect();
        graph.proto.output = vec![named(&state)];
        let model = ModelProto {
            ir_version: Some(10),
            opset_import: vec![OperatorSetIdProto {
                domain: Some(String::new()),
                version: Some(23),
            }],
            graph: Some(graph.proto),
            ..Default::default()
        };
        let mut writer = ValueWriter::new(Vec::new());
        model.encode(&mut writer).map_err(Error::of_engine)?;
        Ok(writer.into_inner())
    }

    fn with_bias<'b>(&self, inputs: &[&'b str]) -> Vec<&'b str> {
        let bias = (self.architecture.family == Family::MpNet).then_some(BIAS);
        inputs.iter().copied().chain(bias).collect()
    }

    fn layer(&mut self, mut state: String, layer: usize) -> Result<String> {
        let family = self.architecture.family;
        let parts = family.parts();
        let named = |part: &str| format!("{}.{layer}.{part}", parts.layers);
        // Models of pictures normalise what goes into a block, and those of text what comes out.
        let norms_first = family.kind() == Kind::Images;
        for (block, norm) in parts.norms.map(named).iter().enumerate() {
            let input = if norms_first { self.norm(&state, norm)? } else { state.clone() };
            let mut change = match block {
                0 => self.attention(&input, &parts.attention.map(named))?,
                _ => self.feed_forward(&input, &parts.feed_forward.map(named))?,
            };
            if family == Family::Dinov2 {
                let scale = self.vector(&named(&format!("layer_scale{}.lambda1", block + 1)))?;
                change = self.node("Mul", &[&change, &scale], vec![]);
            }
            state = self.node("Add", &[&change, &state], vec![]);
            if !norms_first {
                state = self.norm(&state, norm)?;
            }
        }
        Ok(state)
    }

    fn attention(&mut self, input: &str, names: &[String; 4]) -> Result<String> {
        let width = self.width;
        let [query, key, value] =
            [0, 1, 2].map(|part| self.linear(input, &names[part], width, width));
        let heads = self.architecture.config.num_attention_heads as i64;
        let attributes = ["q_num_heads", "kv_num_heads"]
            .map(|name| AttributeProto { i: Some(heads), ..attribute(name, AttributeType::INT) });
        let mixed =
            self.node("Attention", &self.with_bias(&[&query?, &key?, &value?]), attributes.into());
        self.linear(&mixed, &names[3], width, width)
    }

    fn feed_forward(&mut self, input: &str, [up, down]: &[String; 2]) -> Result<String> {
        let inner = self.weights.linear(up, self.width)?.outputs();
        let wide = self.linear(input, up, self.width, inner)?;
        let active = match self.architecture.activation {
            Activation::Gelu => self.node("Gelu", &[&wide], vec![]),
            Activation::Relu => self.node("Relu", &[&wide], vec![]),
            Activation::TanhGelu => {
                let tanh = AttributeProto {
                    s: Some("tanh".into()),
                    ..attribute("approximate", AttributeType::STRING)
                };
                self.node("Gelu", &[&wide], vec![tanh])
            }
            Activation::QuickGelu => {
                let slope = self.constant(&[1], &[1.702]);
                let steep = self.node("Mul", &[&wide, &slope], vec![]);
                let gate = self.node("Sigmoid", &[&steep], vec![]);
                self.node("Mul", &[&gate, &wide], vec![])
            }
        };
        self.linear(&active, down, inner, self.width)
    }

    fn linear(&mut self, input: &str, name: &str, inputs: usize, outputs: usize) -> Result<String> {
        let linear = self.weights.linear_to(name, inputs, outputs)?;
        let matrix = self.constant(&[inputs, outputs], &linear.transposed());
        let product = self.node("MatMul", &[input, &matrix], vec![]);
        let Some(bias) = linear.bias else { return Ok(product) };
        let bias = self.constant(&[outputs], &bias);
        Ok(self.node("Add", &[&product, &bias], vec![]))
    }

    fn norm(&mut self, input: &str, name: &str) -> Result<String> {
        let scale = self.vector(&format!("{name}.weight"))?;
        let bias = self.vector(&format!("{name}.bias"))?;
        let epsilon = AttributeProto {
            f: Some(self.architecture.epsilon),
            ..attribute("epsilon", AttributeType::FLOAT)
        };
        Ok(self.node("LayerNormalization", &[input, &scale, &bias], vec![epsilon]))
    }

    fn vector(&mut self, name: &str) -> Result<String> {
        Ok(self.constant(&[self.width], &self.weights.vector(name, self.width)?))
    }

    fn constant(&mut self, shape: &[usize], values: &[f32]) -> String {
        let name = format!("constant {}", self.proto.initializer.len());
        self.proto.initializer.push(TensorProto {
            name: Some(name.clone()),
            dims: shape.iter().map(|&size| size as i64).collect(),
            data_type: Some(DataType::FLOAT),
            raw_data: Some(RefCell::new(
                values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            )),
            ..Default::default()
        });
        name
    }

    fn node(&mut self, operator: &str, inputs: &[&str], attribute: Vec<AttributeProto>) -> String {
        let name = format!("{operator} {}", self.proto.node.len());
        self.proto.node.push(NodeProto {
            op_type: Some(operator.into()),
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![name.clone()],
            attribute,
            ..Default::default()
        });
        name
    }
}

fn attribute(name: &str, kind: AttributeType) -> AttributeProto {
    AttributeProto { name: Some(name.into()), r#type: Some(kind), ..Default::default() }
}

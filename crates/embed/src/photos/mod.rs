//! A model of pictures: from pixels to one vector.

mod preparation;

use image::RgbaImage;
use preparation::Preparation;

use crate::files::Files;
use crate::network::{Architecture, Ends, Family, Linear, Network, Weights};
use crate::workers::Core;
use crate::{Kind, Result};

const WEIGHTS: &str = "model.safetensors";

pub(crate) struct PhotoModel {
    preparation: Preparation,
    network: Network,
    hidden: usize,
    patch: usize,
    projection: Option<Linear>,
}

impl PhotoModel {
    pub(crate) fn read(files: &Files<'_>) -> Result<Self> {
        let architecture = Architecture::read(files, "config.json", Kind::Images)?;
        let (family, hidden) = (architecture.family, architecture.config.hidden_size);
        let preparation = Preparation::read(files, family)?;
        let patch = architecture.config.patch_size.unwrap_or(0);
        if !(1..=preparation.width.min(preparation.height)).contains(&patch) {
            return Err(files.damaged("config.json", "its patch_size does not fit its pictures"));
        }
        let bytes = files.bytes(WEIGHTS)?;
        let weights = Weights::parse(&bytes, files, WEIGHTS)?;
        let ([patches, class, positions], first_norm, last_norm) = match family {
            Family::Clip => (
                ["patch_embedding", "class_embedding", "position_embedding.weight"],
                Some("pre_layrnorm"),
                "post_layernorm",
            ),
            _ => (
                ["patch_embeddings.projection", "cls_token", "position_embeddings"],
                None,
                "layernorm",
            ),
        };
        let named = |name: &str| format!("embeddings.{name}");
        let linear = weights.linear(&named(patches), 3 * patch * patch)?;
        let learned = weights.rows(&named(positions), hidden)?;
        let side = (learned.len() / hidden - 1).isqrt();
        if linear.outputs() != hidden || side == 0 || (side * side + 1) * hidden != learned.len() {
            return Err(weights.misfit(&named(positions)));
        }

        // The class token goes in as a patch of zeros, so all that it is lies in its offset.
        let mut offsets = weights.vector(&named(class), hidden)?;
        offsets.iter_mut().zip(&learned).for_each(|(value, position)| *value += position);
        let grid = (preparation.height / patch, preparation.width / patch);
        let bias = linear.bias.clone().unwrap_or_else(|| vec![0.0; hidden]);
        let of_patches = resample(&learned[hidden..], side, grid);
        offsets.extend(
            of_patches.iter().zip(bias.iter().cycle()).map(|(position, bias)| position + bias),
        );

        let ends = Ends {
            patches: Some((linear.transposed(), offsets)),
            first_norm,
            last_norm: Some(last_norm),
        };
        let projection = weights
            .has("visual_projection.weight")
            .then(|| weights.linear("visual_projection", hidden));
        let network = Network::new(&architecture, &weights, ends)?;
        Ok(Self { preparation, network, hidden, patch, projection: projection.transpose()? })
    }

    pub(crate) fn width(&self) -> usize {
        self.projection.as_ref().map_or(self.hidden, Linear::outputs)
    }

    /// The part of the picture that the model looks at, at the size at which it does.
    pub(crate) fn view(&self, picture: RgbaImage) -> Vec<u8> {
        self.preparation.view(picture)
    }

    /// The last state of the class token.
    pub(crate) fn embed(&self, view: &[u8], core: &Core) -> Result<Vec<f32>> {
        let (patch, width) = (self.patch, self.preparation.width);
        let (rows, columns) = (self.preparation.height / patch, width / patch);
        let mut input = vec![0.0; 3 * patch * patch];
        for place in 0..rows * columns {
            let (top, left) = (place / columns * patch, place % columns * patch);
            for channel in 0..3 {
                for row in top..top + patch {
                    let pixels = view[(row * width + left) * 4..][..patch * 4].chunks_exact(4);
                    input.extend(
                        pixels.map(|pixel| self.preparation.level(channel, pixel[channel])),
                    );
                }
            }
        }
        let states =
            self.network.run([1, 1 + rows * columns, 3 * patch * patch], input, None, core)?;
        let class = &states[..self.hidden];
        Ok(self
            .projection
            .as_ref()
            .map_or_else(|| class.to_vec(), |projection| projection.apply(class)))
    }
}

/// The learned positions of a square of `side` patches, for another grid: PyTorch's bicubic
/// interpolation, whose kernel is sharper than that of any crate for pictures.
fn resample(positions: &[f32], side: usize, (rows, columns): (usize, usize)) -> Vec<f32> {
    let hidden = positions.len() / (side * side);
    let kernel = |x: f32| match x.abs() {
        x if x <= 1.0 => (1.25 * x - 2.25) * x * x + 1.0,
        x => -0.75 * (((x - 5.0) * x + 8.0) * x - 4.0),
    };
    let taps = |place: usize, count: usize| {
        let centre = (place as f32 + 0.5) * side as f32 / count as f32 - 0.5;
        [-1.0, 0.0, 1.0, 2.0].map(|step| {
            let source = centre.floor() + step;
            (source.clamp(0.0, (side - 1) as f32) as usize, kernel(source - centre))
        })
    };
    let mut resampled = vec![0.0; rows * columns * hidden];
    for (place, target) in resampled.chunks_exact_mut(hidden).enumerate() {
        for (row, down) in taps(place / columns, rows) {
            for (column, across) in taps(place % columns, columns) {
                let source = &positions[(row * side + column) * hidden..][..hidden];
                target
                    .iter_mut()
                    .zip(source)
                    .for_each(|(sum, value)| *sum += down * across * value);
            }
        }
    }
    resampled
}

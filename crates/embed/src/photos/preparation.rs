//! Sizes, crops and scales a picture as the model's preprocessor_config.json asks.

use fast_image_resize::images::Image;
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::RgbaImage;
use serde::Deserialize;

use crate::Result;
use crate::files::Files;
use crate::network::Family;

const FILE: &str = "preprocessor_config.json";
/// Where transformers 5 saves the same for a model that also takes texts.
const JOINT_FILE: &str = "processor_config.json";
const LONGEST_SIDE: usize = 4096;
/// A picture over so many times as high as wide would take too much memory if it were widened first.
const TALLEST: usize = 100;

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Size {
    Side(usize),
    Shortest { shortest_edge: usize },
    Both { width: usize, height: usize },
}

#[derive(Deserialize)]
struct Config {
    size: Size,
    crop_size: Option<Size>,
    do_resize: Option<bool>,
    do_center_crop: Option<bool>,
    do_rescale: Option<bool>,
    do_normalize: Option<bool>,
    rescale_factor: Option<f32>,
    resample: Option<u8>,
    image_mean: Option<[f32; 3]>,
    image_std: Option<[f32; 3]>,
}

#[derive(Deserialize)]
struct Processor {
    image_processor: Config,
}

pub(super) struct Preparation {
    /// What the whole picture is brought to, before its middle is cut out.
    size: Size,
    pub(super) width: usize,
    pub(super) height: usize,
    algorithm: ResizeAlg,
    scale: f32,
    mean: [f32; 3],
    deviation: [f32; 3],
}

impl Preparation {
    pub(super) fn read(files: &Files<'_>, family: Family) -> Result<Self> {
        let config: Config = match files.json_if_any(FILE)? {
            Some(config) => config,
            None => {
                files
                    .json_if_any::<Processor>(JOINT_FILE)?
                    .ok_or_else(|| files.lacks(FILE))?
                    .image_processor
            }
        };
        let is_vit = family == Family::Vit;
        let square = |side| Size::Both { width: side, height: side };
        let size = match config.size {
            Size::Side(side) if is_vit => square(side),
            Size::Side(side) => Size::Shortest { shortest_edge: side },
            size => size,
        };
        let crop = config.crop_size.filter(|_| config.do_center_crop.unwrap_or(!is_vit));
        let (width, height) = match crop.unwrap_or(size) {
            Size::Side(side) => (side, side),
            Size::Both { width, height } => (width, height),
            Size::Shortest { .. } => (0, 0),
        };
        let fits = match size {
            Size::Side(side) | Size::Shortest { shortest_edge: side } => {
                width.max(height) <= side && side <= LONGEST_SIDE
            }
            Size::Both { width: across, height: down } => {
                width <= across && height <= down && across.max(down) <= LONGEST_SIDE
            }
        };
        if !fits || width.min(height) == 0 || config.do_resize == Some(false) {
            return Err(
                files.unsupported(format!("its {FILE} does not bring every picture to one size"))
            );
        }
        // The numbers are Pillow's.
        let algorithm = match config.resample.unwrap_or(if is_vit { 2 } else { 3 }) {
            0 => ResizeAlg::Nearest,
            1 => ResizeAlg::Convolution(FilterType::Lanczos3),
            2 => ResizeAlg::Convolution(FilterType::Bilinear),
            3 => ResizeAlg::Convolution(FilterType::CatmullRom),
            4 => ResizeAlg::Convolution(FilterType::Box),
            5 => ResizeAlg::Convolution(FilterType::Hamming),
            other => return Err(files.damaged(FILE, format!("no filter has the number {other}"))),
        };
        let (mean, deviation) = match (config.do_normalize, config.image_mean, config.image_std) {
            (Some(false), ..) => ([0.0; 3], [1.0; 3]),
            (_, Some(mean), Some(deviation)) => (mean, deviation),
            _ => return Err(files.damaged(FILE, "it lacks image_mean or image_std")),
        };
        let scale = if config.do_rescale == Some(false) {
            1.0
        } else {
            config.rescale_factor.unwrap_or(1.0 / 255.0)
        };
        Ok(Self { size, width, height, algorithm, scale, mean, deviation })
    }

    /// Only the part that the crop keeps is resized, so a long strip takes no more memory.
    pub(super) fn view(&self, picture: RgbaImage) -> Vec<u8> {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let (across, down) = match self.size {
            Size::Both { width, height } => (width, height),
            Size::Side(side) | Size::Shortest { shortest_edge: side } => {
                (side * width / width.min(height), side * height / width.min(height))
            }
        };
        let span = |whole: usize, resized: usize, kept: usize| {
            let step = whole as f64 / resized as f64;
            let start = ((resized - kept) / 2) as f64 * step;
            (start, (kept as f64 * step).min(whole as f64 - start))
        };
        let (left, kept_width) = span(width, across, self.width);
        let (top, kept_height) = span(height, down, self.height);
        let mut source = Image::from_vec_u8(
            picture.width(),
            picture.height(),
            picture.into_raw(),
            PixelType::U8x4,
        )
        .expect("a picture has four bytes for each pixel");
        let mut kept = [left, top, kept_width, kept_height];
        // Each pass rounds, and the reference makes the one across first, which the crate would not.
        if height <= TALLEST * width {
            source = self.resized(&source, [left, 0.0, kept_width, height as f64], height);
            kept = [0.0, top, self.width as f64, kept_height];
        }
        self.resized(&source, kept, self.height).into_vec()
    }

    fn resized(
        &self,
        source: &Image<'_>,
        [left, top, width, height]: [f64; 4],
        rows: usize,
    ) -> Image<'static> {
        let options = ResizeOptions::new()
            .resize_alg(self.algorithm)
            .crop(left, top, width, height)
            .use_alpha(false);
        let mut resized = Image::new(self.width as u32, rows as u32, PixelType::U8x4);
        Resizer::new()
            .resize(source, &mut resized, &options)
            .expect("the crop lies within the picture");
        resized
    }

    pub(super) fn level(&self, channel: usize, shade: u8) -> f32 {
        (f32::from(shade) * self.scale - self.mean[channel]) / self.deviation[channel]
    }
}

//! A picture file as a model of photos wants it: whole, in 8 bits, and on white.

use std::path::Path;

use image::{DynamicImage, ImageResult, RgbaImage};

use crate::Result;
use crate::decoding::decode;
use crate::shrinking::stretch;

/// Hands the upright picture to `reduce`, on one of `at_once` threads that do the same. The inner
/// error is the file's fault, and the outer one a lack of memory.
pub fn read_photo<T>(
    path: &Path,
    at_once: usize,
    reduce: impl FnOnce(RgbaImage) -> T,
) -> Result<ImageResult<T>> {
    decode(path, at_once, |picture| reduce(on_white(picture)))
}

fn on_white(picture: DynamicImage) -> RgbaImage {
    let color = picture.color();
    if color.bytes_per_pixel() > color.channel_count() {
        return exposed(picture);
    }
    let mut picture = picture.into_rgba8();
    if color.has_alpha() {
        for [levels @ .., opacity] in picture.as_chunks_mut::<4>().0 {
            let ink = |level: u8| (u32::from(255 - level) * u32::from(*opacity) + 127) / 255;
            *levels = levels.map(|level| 255 - ink(level) as u8);
        }
    }
    picture
}

/// A deep picture may use only its darkest levels, so they are stretched from black to white.
fn exposed(picture: DynamicImage) -> RgbaImage {
    let mut shades = RgbaImage::new(picture.width(), picture.height());
    let picture = picture.into_rgba32f();
    let levels = |&[red, green, blue, opacity]: &[f32; 4]| {
        [red, green, blue].map(|level| level * opacity + (1.0 - opacity))
    };
    let pixels = picture.as_raw().as_chunks::<4>().0;
    let sample = pixels.iter().step_by(pixels.len() / 300_000 + 1).flat_map(levels).collect();
    let exposure = stretch(&[(0, sample)], &mut []);
    for (shade, pixel) in shades.as_chunks_mut::<4>().0.iter_mut().zip(pixels) {
        shade[..3].copy_from_slice(&levels(pixel).map(|level| exposure.shade(level)));
    }
    shades
}

//! A picture to a few boxes of mean colour, with what is transparent on white.
//!
//! The values must not change with the resampling of some library's release.

use std::ops::Range;

use image::DynamicImage;

/// The share of a deep picture's levels that may be shown as black, and as white.
const CLIPPED: f64 = 0.001;
const SAMPLED_LEVELS: usize = 1_000_000;

type Runs<'a> = &'a mut dyn Iterator<Item = Range<usize>>;

pub(crate) enum Thumbnail {
    Bytes(Vec<u8>),
    /// Of a picture with more than 8 bits, of which a camera may use only the darkest levels.
    Deep(Vec<f32>),
}

pub(crate) struct Reduced {
    /// Of the whole picture, where white is 1.
    pub(crate) values: Vec<f32>,
    /// Of its middle square.
    pub(crate) thumbnail: Thumbnail,
}

/// Each of `side` by `side` boxes, as the runs of its pixels.
fn boxes(
    [width, height]: [usize; 2],
    side: usize,
    square: bool,
) -> impl Iterator<Item = impl ExactSizeIterator<Item = Range<usize>>> {
    let span = move |index: usize, length: usize| {
        let used = if square { width.min(height) } else { length };
        let (margin, start) = ((length - used) / 2, index * used / side);
        margin + start..margin + ((index + 1) * used / side).max(start + 1)
    };
    (0..side * side).map(move |index| {
        let columns = span(index % side, width);
        span(index / side, height)
            .map(move |line| line * width + columns.start..line * width + columns.end)
    })
}

fn byte_means(pixels: &[[u8; 4]], runs: impl Iterator<Item = Range<usize>>) -> [u8; 3] {
    let (mut ink, mut weight) = ([0u64; 3], 0);
    for pixel in runs.flat_map(|run| &pixels[run]) {
        ink = [0, 1, 2]
            .map(|channel| ink[channel] + u64::from(255 - pixel[channel]) * u64::from(pixel[3]));
        weight += 255;
    }
    ink.map(|ink| 255 - ((ink + weight / 2) / weight) as u8)
}

fn deep_means<T: Copy + Into<f64>>(
    pixels: &[[T; 4]],
    white: f64,
    runs: impl Iterator<Item = Range<usize>>,
) -> [f32; 3] {
    let (mut sums, mut count) = ([0.0; 3], 0.0);
    for pixel in runs.flat_map(|run| &pixels[run]) {
        let [level @ .., opacity] = pixel.map(|level| level.into() / white);
        sums = [0, 1, 2].map(|channel| sums[channel] + level[channel] * opacity + (1.0 - opacity));
        count += 1.0;
    }
    sums.map(|sum| (sum / count) as f32)
}

impl Reduced {
    pub(crate) fn new(picture: DynamicImage, values_side: usize, thumbnail_side: usize) -> Self {
        let size = [picture.width() as usize, picture.height() as usize];
        let (whole, middle) = (boxes(size, values_side, false), boxes(size, thumbnail_side, true));
        let deep = |means: &dyn Fn(Runs<'_>) -> [f32; 3]| Self {
            values: boxes(size, values_side, false).flat_map(|mut runs| means(&mut runs)).collect(),
            thumbnail: Thumbnail::Deep(
                boxes(size, thumbnail_side, true).flat_map(|mut runs| means(&mut runs)).collect(),
            ),
        };
        match picture.color().bytes_per_pixel() / picture.color().channel_count() {
            1 => {
                let picture = picture.into_rgba8();
                let pixels = picture.as_raw().as_chunks().0;
                let values = whole
                    .flat_map(|runs| byte_means(pixels, runs))
                    .map(|level| f32::from(level) / 255.0);
                let thumbnail =
                    Thumbnail::Bytes(middle.flat_map(|runs| byte_means(pixels, runs)).collect());
                Self { values: values.collect(), thumbnail }
            }
            2 => {
                let picture = picture.into_rgba16();
                deep(&|runs| deep_means(picture.as_raw().as_chunks().0, u16::MAX.into(), runs))
            }
            _ => {
                let picture = picture.into_rgba32f();
                deep(&|runs| deep_means(picture.as_raw().as_chunks().0, 1.0, runs))
            }
        }
    }
}

/// The levels of deep pictures that are shown as black and as white, as the bits of an `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Exposure([u32; 2]);

impl Exposure {
    pub(crate) fn shade(self, level: f32) -> u8 {
        let [low, high] = self.0.map(f32::from_bits);
        let (low, span) = if high > low { (low, high - low) } else { (0.0, 1.0) };
        ((level - low) / span * 255.0 + 0.5) as u8
    }
}

/// Writes each deep thumbnail at its place in `pixels`. One range serves all, so that a dark
/// picture still looks darker than a bright one.
pub(crate) fn stretch(thumbnails: &[(usize, Vec<f32>)], pixels: &mut [u8]) -> Exposure {
    let all = thumbnails.iter().flat_map(|(_, levels)| levels).copied();
    // A step that is no multiple of 3 meets every channel.
    let step = 3 * (all.clone().count() / (3 * SAMPLED_LEVELS)) + 1;
    let mut sample = Vec::from_iter(all.step_by(step).filter(|level| level.is_finite()));
    sample.sort_unstable_by(f32::total_cmp);
    let clipped = (CLIPPED * sample.len() as f64) as usize;
    let Some((&low, &high)) = sample.get(clipped).zip(sample.iter().nth_back(clipped)) else {
        return Exposure::default();
    };
    let exposure = Exposure([low, high].map(f32::to_bits));
    for (start, levels) in thumbnails {
        for (pixel, &level) in pixels[*start..].iter_mut().zip(levels) {
            *pixel = exposure.shade(level);
        }
    }
    exposure
}

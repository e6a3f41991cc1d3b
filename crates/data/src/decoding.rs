//! One picture file to pixels, within the free memory.

use std::io::{BufReader, Cursor};
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

use crate::{Result, memory};

const MAX_PIXELS: u64 = 120_000_000;

/// Pictures are decoded side by side, but alone where memory would not suffice for that.
static TURNS: RwLock<()> = RwLock::new(());

/// Whether a JPEG reaches its end mark. Its decoder fills in what is missing with grey.
fn is_whole_jpeg(mut rest: &[u8]) -> bool {
    // The segments before the pixels are stepped over, since a thumbnail among them has an end of its own.
    loop {
        rest = match *rest {
            [0xff, 0xda, ..] => return rest.windows(2).any(|pair| pair == [0xff, 0xd9]),
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &rest[1..],
            [] => return false,
        };
    }
}

fn decoder(path: &Path) -> ImageResult<impl ImageDecoder> {
    let bytes = std::fs::read(path)?;
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(path))?;
    if format == ImageFormat::Jpeg && bytes.starts_with(b"\xff\xd8") && !is_whole_jpeg(&bytes) {
        return Err(std::io::Error::other("it is cut short").into());
    }
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        let problem = format!("it has {width} by {height} pixels, and the limit is {MAX_PIXELS}");
        return Err(std::io::Error::other(problem).into());
    }
    Ok(decoder)
}

/// A grey TIFF of 32 or 64 bits, as microscopes and masks have them, which `image` does not know.
fn deep_grey(path: &Path, at_once: usize) -> Option<DynamicImage> {
    use tiff::decoder::{Decoder, DecodingResult};
    let mut decoder = Decoder::new(BufReader::new(std::fs::File::open(path).ok()?)).ok()?;
    let (width, height) = decoder.dimensions().ok()?;
    let pixels = u64::from(width) * u64::from(height);
    let is_grey = matches!(decoder.colortype().ok()?, tiff::ColorType::Gray(32 | 64));
    (is_grey && (1..=MAX_PIXELS).contains(&pixels) && memory::fits(40 * pixels as usize * at_once))
        .then_some(())?;
    let levels: Vec<f32> = match decoder.read_image().ok()? {
        DecodingResult::F32(levels) => levels,
        DecodingResult::F64(levels) => levels.into_iter().map(|level| level as f32).collect(),
        DecodingResult::I32(levels) => levels.into_iter().map(|level| level as f32).collect(),
        DecodingResult::U32(levels) => levels.into_iter().map(|level| level as f32).collect(),
        _ => return None,
    };
    let pixels = levels.into_iter().flat_map(|level| [level, level, level, 1.0]).collect();
    image::Rgba32FImage::from_raw(width, height, pixels).map(Into::into)
}

/// Hands the upright picture to `reduce`, on one of `at_once` threads that do the same. The inner
/// error is the file's fault. The outer one is a lack of memory, which must not make a picture
/// count as unreadable.
pub(crate) fn decode<T>(
    path: &Path,
    at_once: usize,
    reduce: impl FnOnce(DynamicImage) -> T,
) -> Result<ImageResult<T>> {
    // The file, and a JPEG decoder's copy of it.
    memory::require(path.metadata().map_or(0, |about| 2 * about.len() as usize), path)?;
    let mut decoder = match decoder(path) {
        Ok(decoder) => decoder,
        Err(error) => return Ok(deep_grey(path, at_once).map(reduce).ok_or(error)),
    };
    // The pixels, and beside them the decoder's own buffers, or a turned or widened copy.
    let (pixels, (width, height)) = (decoder.total_bytes() as usize, decoder.dimensions());
    let depth =
        usize::from(decoder.color_type().bytes_per_pixel() / decoder.color_type().channel_count());
    let bytes = pixels + (2 * pixels).max(4 * depth * width as usize * height as usize);
    let side_by_side = memory::fits(bytes * at_once);
    let _shared = side_by_side.then(|| TURNS.read().unwrap_or_else(PoisonError::into_inner));
    let _alone = (!side_by_side).then(|| TURNS.write().unwrap_or_else(PoisonError::into_inner));
    if !side_by_side {
        memory::require(bytes, path)?;
    }
    Ok(decoder.orientation().and_then(|orientation| {
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(reduce(picture))
    }))
}

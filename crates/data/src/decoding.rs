//! One picture file to pixels, within the free memory.

use std::path::Path;
use std::sync::{PoisonError, RwLock};

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};

use crate::{Result, memory};

const MAX_PIXELS: u64 = 120_000_000;

/// Pictures are decoded side by side, but alone where memory would not suffice for that.
static TURNS: RwLock<()> = RwLock::new(());

fn decoder(path: &Path) -> ImageResult<impl ImageDecoder> {
    let decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        let problem = format!("it has {width} by {height} pixels, and the limit is {MAX_PIXELS}");
        return Err(std::io::Error::other(problem).into());
    }
    Ok(decoder)
}

/// Hands the upright picture to `reduce`. The inner error is the file's fault. The outer one is a
/// lack of memory, which must not make a picture count as unreadable.
pub(crate) fn decode<T>(
    path: &Path,
    reduce: impl FnOnce(DynamicImage) -> T,
) -> Result<ImageResult<T>> {
    // A JPEG decoder starts by reading the whole file.
    memory::require(path.metadata().map_or(0, |about| about.len() as usize), path)?;
    let mut decoder = match decoder(path) {
        Ok(decoder) => decoder,
        Err(error) => return Ok(Err(error)),
    };
    // The pixels, and beside them the decoder's own buffers, or a turned or widened copy.
    let (pixels, (width, height)) = (decoder.total_bytes() as usize, decoder.dimensions());
    let bytes = pixels + (2 * pixels).max(4 * width as usize * height as usize);
    let side_by_side = memory::fits(bytes * rayon::current_num_threads());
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

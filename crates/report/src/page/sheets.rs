//! Thumbnails, packed onto sheets that the page decodes only when it needs them.

use data::Pictures;
use graph_layout::{Bounds, Point};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use numeric::indices::inverse;
use pipeline::{Error, ErrorKind, Input, Message, Observer, Result};
use plots::Bitmap;
use serde_json::{Value, json};

use super::packing::{Blobs, base64};
use crate::thumbnails::row_picture;

const SHEET_SIDE: usize = 1024;
const MAX_TILE_SIDE: f64 = 96.0;
/// The pixels of all thumbnails together, which keep a page near 10 MB.
const MAX_PIXELS: f64 = 16e6;
/// Small grey pictures such as digits pack far better than photographs.
const MAX_SMALL_GREY_PIXELS: f64 = 56e6;
/// Thumbnails up to this side are stored without JPEG's blur.
const MAX_SHARP_SIDE: usize = 32;

/// The shown rows' thumbnails, with those that lie close on the map on the same sheet.
pub(super) fn of_rows(
    input: &Input<'_>,
    rows: &[usize],
    positions: &[Point],
    blobs: &mut Blobs,
    observer: &dyn Observer,
) -> Result<Option<Value>> {
    let Some(pictures) = &input.source.pictures else { return Ok(None) };
    let into_bands =
        Bounds::around(positions.iter().copied()).fit_into(Bounds { min: [0.0; 2], max: [8.0; 2] });
    let mut order = Vec::from_iter(0..rows.len());
    order.sort_by_cached_key(|&index| {
        let [x, y] = into_bands(positions[rows[index]]);
        (y as usize, (x * 1e6) as usize)
    });
    pack(pictures, order, &|index| row_picture(input, rows[index]), blobs, observer).map(Some)
}

/// `order` lists the pictures as they are to follow one another on the sheets.
pub(super) fn pack(
    like: &Pictures,
    order: Vec<usize>,
    picture: &(dyn Fn(usize) -> Bitmap + Sync),
    blobs: &mut Blobs,
    observer: &dyn Observer,
) -> Result<Value> {
    let (size, channels) = (like.size(), like.channels());
    let longest = size[0].max(size[1]);
    let sharp = channels == 1 && longest <= MAX_SHARP_SIDE;
    let budget = if sharp { MAX_SMALL_GREY_PIXELS } else { MAX_PIXELS };
    let zoom = (budget / (order.len() * size[0] * size[1]) as f64)
        .sqrt()
        .min(MAX_TILE_SIDE / longest as f64)
        .min(1.0);
    let [width, height] = size.map(|side| ((side as f64 * zoom) as usize).max(1));
    let across = (SHEET_SIDE / width).min(order.len());
    let per_sheet = across * (SHEET_SIDE / height);
    // Nobody tells more than 16 greys apart among thousands of thumbnails, and they halve the page.
    let step = if sharp && order.len() > 5000 { 17 } else { 1 };

    let sheets = observer.map_blocks(order.len(), per_sheet, |block| {
        let (sheet_width, sheet_height) = (across * width, block.len().div_ceil(across) * height);
        let mut pixels = vec![0; sheet_width * sheet_height * channels];
        for (slot, &index) in order[block].iter().enumerate() {
            let tile = picture(index);
            let tile = if zoom < 1.0 { tile.resized(width, height) } else { tile };
            for (line, values) in tile.pixels().chunks(3 * width).enumerate() {
                let start = ((slot / across * height + line) * sheet_width + slot % across * width)
                    * channels;
                let values = values
                    .iter()
                    .step_by(3 / channels)
                    .map(|&value| ((u16::from(value) + step / 2) / step * step) as u8);
                pixels[start..].iter_mut().zip(values).for_each(|(pixel, value)| *pixel = value);
            }
        }
        let (mut bytes, kind) = (
            Vec::new(),
            if channels == 1 { ExtendedColorType::L8 } else { ExtendedColorType::Rgb8 },
        );
        let (across, down) = (sheet_width as u32, sheet_height as u32);
        match sharp {
            true => PngEncoder::new_with_quality(
                &mut bytes,
                CompressionType::Level(4),
                FilterType::NoFilter,
            )
            .write_image(&pixels, across, down, kind),
            false => JpegEncoder::new_with_quality(&mut bytes, 82)
                .write_image(&pixels, across, down, kind),
        }?;
        Ok(format!("data:image/{};base64,{}", if sharp { "png" } else { "jpeg" }, base64(&bytes)))
    })?;
    let slots = inverse(&order);
    let sheets: image::ImageResult<Vec<String>> = sheets.into_iter().collect();
    let sheets = sheets.map_err(|error| {
        Error::new(
            ErrorKind::Unwritable,
            Message::plain(format_args!("cannot pack the thumbnails: {error}")),
        )
    })?;
    Ok(
        json!({ "width": width, "height": height, "across": across, "perSheet": per_sheet, "slots": blobs.indices(slots), "sheets": Vec::from_iter(sheets.iter().map(|sheet| blobs.texts([sheet]))) }),
    )
}

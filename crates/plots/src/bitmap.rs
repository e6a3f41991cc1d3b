use crate::{Error, Result};

/// A small RGB picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) rgb: Vec<u8>,
}

impl Bitmap {
    /// Shows values line by line, from black at `low` to white at `high`. Cells that fill up the
    /// last line are black.
    pub fn grey(values: &[f32], width: usize, [low, high]: [f32; 2]) -> Self {
        let width = width.max(1);
        let height = values.len().div_ceil(width).max(1);
        let shade = |value: &f32| [((value - low) / (high - low) * 255.0).round() as u8; 3];
        let mut rgb: Vec<u8> = values.iter().flat_map(shade).collect();
        rgb.resize(3 * width * height, 0);
        Self { width, height, rgb }
    }

    /// Resamples by averaging the pixels that each new one covers.
    pub(crate) fn resized(&self, width: usize, height: usize) -> Self {
        let span = |index: usize, old: usize, new: usize| {
            let start = index * old / new;
            start..((index + 1) * old / new).max(start + 1)
        };
        let mut rgb = Vec::with_capacity(3 * width * height);
        for y in 0..height {
            let lines = span(y, self.height, height);
            for x in 0..width {
                let columns = span(x, self.width, width);
                let mut sums = [0; 3];
                for line in lines.clone() {
                    for pixel in &self.rgb.as_chunks::<3>().0[line * self.width..][columns.clone()]
                    {
                        sums = [0, 1, 2].map(|channel| sums[channel] + usize::from(pixel[channel]));
                    }
                }
                let count = lines.len() * columns.len();
                rgb.extend(sums.map(|sum| ((sum + count / 2) / count) as u8));
            }
        }
        Self { width, height, rgb }
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(Error::from_display)?;
        writer
            .write_image_data(&self.rgb)
            .and_then(|()| writer.finish())
            .map_err(Error::from_display)?;
        Ok(bytes)
    }
}

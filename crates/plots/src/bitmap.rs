use plotters::style::Color;

use crate::{Error, Result, style};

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
        let shade = |value: &f32| ((value - low) / (high - low) * 255.0).round() as u8;
        Self::from_pixels(&Vec::from_iter(values.iter().map(shade)), width, 1)
    }

    /// Takes pixels line by line, with 1 channel for grey or 3 for red, green and blue. Pixels that
    /// fill up the last line are black.
    pub fn from_pixels(pixels: &[u8], width: usize, channels: usize) -> Self {
        let mut rgb = if channels == 3 {
            pixels.to_vec()
        } else {
            pixels.iter().flat_map(|&grey| [grey; 3]).collect()
        };
        let width = width.max(1);
        let height = rgb.len().div_ceil(3 * width).max(1);
        rgb.resize(3 * width * height, 0);
        Self { width, height, rgb }
    }

    /// Red, green and blue for each pixel, line by line.
    pub fn pixels(&self) -> &[u8] {
        &self.rgb
    }

    /// Redraws a grey picture as ink of a category's colour on white; what was light becomes ink.
    pub fn inked(mut self, category: usize) -> Self {
        let ink: [u8; 3] = style::category(category).rgb().into();
        for pixel in self.rgb.as_chunks_mut::<3>().0 {
            // Thin strokes would pale away in a thumbnail, so half brightness is full ink.
            let cover = (2 * u32::from(pixel[0])).min(255);
            *pixel = ink.map(|ink| (255 - cover * u32::from(255 - ink) / 255) as u8);
        }
        self
    }

    pub(crate) fn filled(width: usize, height: usize, color: [u8; 3]) -> Self {
        Self { width, height, rgb: color.repeat(width * height) }
    }

    /// With thousands of `siblings` nobody sees fine shades, and without them a PNG is far smaller.
    pub(crate) fn coarsened(mut self, siblings: usize) -> Self {
        if siblings > 2000 {
            self.rgb
                .iter_mut()
                .for_each(|value| *value = ((u16::from(*value) + 25) / 51 * 51) as u8);
        }
        self
    }

    /// Copies `other`, or the disc within it, to a top left corner.
    pub(crate) fn paste(&mut self, other: &Self, [left, top]: [usize; 2], round: bool) {
        let from_center = |index: usize| (2 * index + 1).abs_diff(other.width).pow(2);
        for (index, pixel) in other.rgb.as_chunks::<3>().0.iter().enumerate() {
            let (x, y) = (index % other.width, index / other.width);
            let shown = !round || from_center(x) + from_center(y) <= other.width.pow(2);
            if shown && left + x < self.width && top + y < self.height {
                self.rgb.as_chunks_mut::<3>().0[(top + y) * self.width + left + x] = *pixel;
            }
        }
    }

    /// Resamples by averaging the pixels that each new one covers.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        if (self.width, self.height) == (2 * width, 2 * height) && width > 0 {
            return self.halved();
        }
        self.averaged(width, height)
    }

    /// Every figure is drawn at twice its size.
    fn halved(&self) -> Self {
        let (mut rgb, mut means) = (vec![0; self.rgb.len() / 4], vec![0; 3 * self.width]);
        for (lines, out) in
            self.rgb.chunks_exact(6 * self.width).zip(rgb.chunks_mut(3 * self.width / 2))
        {
            let (upper, lower) = lines.split_at(3 * self.width);
            // A mean for every byte vectorises, though half of them are dropped.
            let corners = upper.iter().zip(&upper[3..]).zip(lower.iter().zip(&lower[3..]));
            for (mean, ((&a, &b), (&c, &d))) in means.iter_mut().zip(corners) {
                *mean = ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8;
            }
            for (out, &[r, g, b, ..]) in
                out.as_chunks_mut().0.iter_mut().zip(means.as_chunks::<6>().0)
            {
                *out = [r, g, b];
            }
        }
        Self { width: self.width / 2, height: self.height / 2, rgb }
    }

    fn averaged(&self, width: usize, height: usize) -> Self {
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

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        let pixels = self.rgb.as_chunks::<3>().0;
        // A large picture in grey is written in a third of the time.
        let is_grey = pixels.len() > 4_000_000 && pixels.iter().all(|&[r, g, b]| r == g && g == b);
        let grey = is_grey.then(|| Vec::from_iter(pixels.iter().map(|pixel| pixel[0])));
        encoder.set_color(if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
        let mut writer = encoder.write_header().map_err(Error::from_display)?;
        writer
            .write_image_data(grey.as_ref().unwrap_or(&self.rgb))
            .and_then(|()| writer.finish())
            .map_err(Error::from_display)?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_is_averaging() {
        let pixels = Vec::from_iter((0..3 * 10 * 6u32).map(|own| (own * own % 256) as u8));
        let bitmap = Bitmap::from_pixels(&pixels, 10, 3);
        assert_eq!(bitmap.halved(), bitmap.averaged(5, 3));
    }
}

use std::path::PathBuf;

use numeric::Values;
use numeric::parallel;

use crate::Result;
use crate::shrinking::{Exposure, Reduced, Thumbnail};

const BLOCK: usize = 1024;

/// A small picture of the same size for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pictures {
    size: [usize; 2],
    channels: usize,
    pixels: Vec<u8>,
    /// Each row's file; empty if they come from values.
    pub(crate) files: Vec<Option<PathBuf>>,
    exposure: Exposure,
}

impl Pictures {
    pub(crate) fn of_files(
        side: usize,
        pixels: Vec<u8>,
        files: Vec<Option<PathBuf>>,
        exposure: Exposure,
    ) -> Self {
        Self { size: [side; 2], channels: 3, pixels, files, exposure }
    }

    /// Shows the least of all values as black, and the greatest as white.
    pub(crate) fn from_values(values: &Values, size: [usize; 2], channels: usize) -> Self {
        let rows = |block: std::ops::Range<usize>, visit: &mut dyn FnMut(&[f64])| {
            let mut row = vec![0.0; values.columns()];
            for index in block {
                values.read_row(index, &mut row);
                visit(&row);
            }
        };
        let ranges = parallel::map_blocks(values.rows(), BLOCK, |block| {
            let (mut lows, mut highs) =
                (vec![f64::INFINITY; values.columns()], vec![f64::NEG_INFINITY; values.columns()]);
            rows(block, &mut |row| {
                for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(row) {
                    *low = if value < *low { value } else { *low };
                    *high = if value > *high { value } else { *high };
                }
            });
            (
                lows.into_iter().fold(f64::INFINITY, f64::min),
                highs.into_iter().fold(f64::NEG_INFINITY, f64::max),
            )
        });
        let low = ranges.iter().map(|range| range.0).fold(f64::INFINITY, f64::min);
        let scale = 255.0 / (ranges.iter().map(|range| range.1).fold(low, f64::max) - low);
        let pixels =
            parallel::fill_rows((values.rows(), values.columns().max(1)), BLOCK, |block, out| {
                let mut lines = out.chunks_mut(values.columns().max(1));
                rows(block, &mut |row| {
                    for (out, value) in lines.next().into_iter().flatten().zip(row) {
                        *out = ((value - low) * scale + 0.5) as u8;
                    }
                });
            });
        let pixels = pixels.into_values();
        Self { size, channels, pixels, files: Vec::new(), exposure: Exposure::default() }
    }

    /// For pictures that were stored as a red, a green and a blue plane.
    pub(crate) fn interleave_planes(&mut self) {
        let area = self.size[0] * self.size[1];
        for picture in self.pixels.chunks_mut(3 * area) {
            let planes = picture.to_vec();
            picture
                .iter_mut()
                .enumerate()
                .for_each(|(index, value)| *value = planes[index % 3 * area + index / 3]);
        }
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let pixels = rows.iter().flat_map(|&row| self.get(row)).copied().collect();
        let files = rows.iter().filter_map(|&row| self.files.get(row).cloned()).collect();
        Self { pixels, files, ..*self }
    }

    /// Whether they were made from files, which have more detail.
    pub fn have_files(&self) -> bool {
        !self.files.is_empty()
    }

    /// The middle square of a row's file in RGB, `side` pixels wide; `None` if there is none to read.
    pub fn read_anew(&self, row: usize, side: usize) -> Result<Option<Vec<u8>>> {
        let Some(Some(path)) = self.files.get(row) else { return Ok(None) };
        let reduce = |picture| match Reduced::new(picture, 0, side).thumbnail {
            Thumbnail::Bytes(bytes) => bytes,
            Thumbnail::Deep(levels) => {
                levels.into_iter().map(|level| self.exposure.shade(level)).collect()
            }
        };
        Ok(crate::decoding::decode(path, rayon::current_num_threads(), reduce)?.ok())
    }

    /// Width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// 1 for grey, or 3 for red, green and blue.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// A row's pixels, line by line from the top. Panics if there is no such row.
    pub fn get(&self, row: usize) -> &[u8] {
        let length = self.size[0] * self.size[1] * self.channels;
        &self.pixels[row * length..][..length]
    }
}

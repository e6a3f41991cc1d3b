//! A poster's lines of pixels, painted from the top as they are asked for.

use std::io;

use pipeline::{Input, Observer};

use super::plan::Plan;
use crate::thumbnails::row_picture;

/// The lines that are finished at a time. A JPEG's blocks of eight never lie across two bands.
const BAND: usize = 64;
/// The pictures that are read side by side.
const BATCH: usize = 16;

pub(super) struct Lines<'a> {
    plan: &'a Plan,
    input: &'a Input<'a>,
    background: [u8; 3],
    observer: &'a dyn Observer,
    /// A ring of lines, with room for a band and the pictures that begin in it.
    pixels: Vec<[u8; 3]>,
    /// The lines that are finished, and the pictures that are painted.
    finished: usize,
    painted: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        input: &'a Input<'a>,
        background: [u8; 3],
        observer: &'a dyn Observer,
    ) -> Self {
        let pixels = vec![background; (BAND + plan.tile[1]) * plan.size[0]];
        Self { plan, input, background, observer, pixels, finished: 0, painted: 0 }
    }

    fn held(&mut self, y: usize) -> &mut [[u8; 3]] {
        let width = self.plan.size[0];
        &mut self.pixels[y % (BAND + self.plan.tile[1]) * width..][..width]
    }

    /// It must lie in the band of the last one, or in the next.
    pub(super) fn line(&mut self, y: usize) -> io::Result<&[[u8; 3]]> {
        if y >= self.finished {
            self.paint_band()?;
        }
        Ok(self.held(y))
    }

    fn paint_band(&mut self) -> io::Result<()> {
        let Self { plan, input, background, observer, .. } = *self;
        observer.progress(self.finished as f64 / plan.size[1] as f64);
        observer.check().map_err(io::Error::other)?;
        (self.finished.saturating_sub(BAND)..self.finished)
            .for_each(|y| self.held(y).fill(background));
        self.finished += BAND;
        let end = plan.corners.partition_point(|corner| corner[0] < self.finished);
        for batch in plan.corners[std::mem::replace(&mut self.painted, end)..end].chunks(BATCH) {
            let tiles = observer
                .map_blocks(batch.len(), 1, |index| tile(input, batch[index.start][2], plan.tile));
            for (&[top, left, _], tile) in batch.iter().zip(tiles.map_err(io::Error::other)?) {
                for (y, line) in (top..).zip(tile?.as_chunks().0.chunks(plan.tile[0])) {
                    self.held(y)[left..][..line.len()].copy_from_slice(line);
                }
            }
        }
        Ok(())
    }
}

/// A used row's picture in RGB, from its file if it has one.
fn tile(input: &Input<'_>, row: usize, [width, height]: [usize; 2]) -> io::Result<Vec<u8>> {
    let pictures = input.source.pictures.as_ref().expect("a poster has been checked");
    let original = pictures.read_anew(input.prepared.rows[row], width).map_err(io::Error::other)?;
    Ok(original.unwrap_or_else(|| row_picture(input, row).resized(width, height).pixels().to_vec()))
}

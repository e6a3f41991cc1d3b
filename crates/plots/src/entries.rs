use graph_layout::Bounds;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::{Canvas, around};
use crate::{Bitmap, Marker, Result, style};

/// Pictures in reading order, each with a number under it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Entries {
    /// The numbers and their pictures.
    pub entries: Vec<(f32, Bitmap)>,
    /// A frame around the first picture, to match a marked unit in another panel.
    pub marker: Option<Marker>,
}

impl Entries {
    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &mut Canvas<B>,
        frame: Bounds,
    ) -> Result<()> {
        let [width, height] = frame.size();
        // Cells are 1.15 times as high as wide. Six columns unless more are needed, so that
        // neighbouring panels share a scale.
        let fits = |&columns: &usize| {
            self.entries.len().div_ceil(columns) as f64 * 1.15 * width / columns as f64 <= height
        };
        let columns = (6..).find(fits).expect("enough columns always fit");
        let cell = width / columns as f64;
        for (index, (value, bitmap)) in self.entries.iter().enumerate() {
            let x = frame.min[0] + cell * ((index % columns) as f64 + 0.5);
            let y = frame.min[1] + cell * (1.15 * (index / columns) as f64 + 0.5);
            let size = [bitmap.width, bitmap.height]
                .map(|side| 0.6 * cell * side as f64 / bitmap.width.max(bitmap.height) as f64);
            if let Some(marker) = self.marker.filter(|_| index == 0) {
                canvas.marker(marker, [x, y], size)?;
            }
            canvas.bitmap(bitmap, around([x, y], size));
            canvas.text(
                &format!("{value:.2}"),
                ([x, y + 0.6 * cell], HPos::Center),
                0.18 * cell,
                cell,
                &style::INK,
            )?;
        }
        Ok(())
    }
}

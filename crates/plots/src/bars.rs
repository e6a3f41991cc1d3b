use graph_layout::Bounds;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::{Canvas, stroke};
use crate::{Result, style};

const TEXT: f64 = 16.0;
/// The room for the figures on the left, for the note above and for the names below.
const AXIS: f64 = 52.0;
const LINE: f64 = 26.0;

/// A small bar chart of shares in a row of periods.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bars {
    /// Each bar's share, from 0 to 1, and its colour.
    pub bars: Vec<(f64, crate::Color)>,
    /// The names of the first period and of the last.
    pub ends: [String; 2],
    /// A line above the bars.
    pub note: String,
}

/// The least of 1, 2, 3, 5 and their multiples by powers of ten that holds a percentage.
fn ceiling(percent: f64) -> f64 {
    let steps =
        [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 20.0, 30.0, 50.0];
    steps.into_iter().find(|&own| own >= percent).unwrap_or(100.0)
}

impl Bars {
    pub(crate) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, frame: Bounds) -> Result<()> {
        let [left, top] = [frame.min[0] + AXIS, frame.min[1] + LINE + 6.0];
        let [right, bottom] = [frame.max[0], frame.max[1] - LINE / 2.0];
        let most = ceiling(100.0 * self.bars.iter().map(|own| own.0).fold(0.0, f64::max));
        let write = |text: &str, place, side, width| {
            canvas.text(text, (place, side), TEXT, width, &style::MUTED)
        };
        write(&self.note, [frame.min[0], frame.min[1] + 6.0], HPos::Left, frame.size()[0])?;
        for (y, percent) in [(top, most), (bottom, 0.0)] {
            canvas.line([left, y], [right, y], stroke(style::GRID, 1.0))?;
            write(&format!("{percent}%"), [left - 6.0, y], HPos::Right, AXIS)?;
        }
        let pitch = (right - left) / self.bars.len().max(1) as f64;
        let gap = if pitch > 4.0 { 0.08 * pitch } else { 0.0 };
        for (index, &(share, [red, green, blue])) in
            self.bars.iter().enumerate().filter(|own| own.1.0 > 0.0)
        {
            let (x, height) = (left + pitch * index as f64, (bottom - top) * 100.0 * share / most);
            let bar = Bounds { min: [x + gap, bottom - height], max: [x + pitch - gap, bottom] };
            canvas.rectangle(bar, RGBColor(red, green, blue).filled())?;
        }
        let (y, room) = (bottom + LINE / 2.0, (right - left) / 2.0);
        write(&self.ends[0], [left, y], HPos::Left, room)?;
        write(&self.ends[1], [right, y], HPos::Right, room)
    }
}

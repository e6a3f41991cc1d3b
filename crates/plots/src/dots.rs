use graph_layout::{Bounds, Point};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::{Canvas, stroke};
use crate::{Result, style};

const CELL: f64 = 28.0;
const TEXT: f64 = 18.0;
/// The height that the two keys take, and their width.
const KEYS: [f64; 2] = [80.0, 800.0];

/// A dot plot.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dots {
    /// The name of each row.
    pub rows: Vec<String>,
    /// The name of each column.
    pub columns: Vec<String>,
    /// For each row and column, the dot's area and its shade, both from 0 to 1.
    pub dots: Vec<Vec<[f64; 2]>>,
    /// What the area and the shade stand for.
    pub keys: [String; 2],
}

fn room_for(names: &[String]) -> f64 {
    12.0 + 0.56 * TEXT * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64
}

fn dot<B: DrawingBackend>(
    canvas: &Canvas<B>,
    center: Point,
    [area, shade]: [f64; 2],
) -> Result<()> {
    let color = colorous::REDS.eval_continuous(0.1 + 0.9 * shade.clamp(0.0, 1.0));
    let radius = 0.45 * CELL * area.clamp(0.0, 1.0).sqrt();
    if radius < 1.0 {
        return Ok(());
    }
    canvas.circle(center, radius + 0.5, style::MUTED.filled())?;
    canvas.circle(center, radius, RGBColor(color.r, color.g, color.b).filled())
}

impl Dots {
    /// The size of the panel that it needs.
    pub fn panel_size(&self) -> [u32; 2] {
        let width = room_for(&self.rows) + CELL * self.columns.len() as f64;
        let height = room_for(&self.columns) + CELL * self.rows.len() as f64 + KEYS[0];
        [width.max(KEYS[1]) + 50.0, height + 70.0].map(|side| side as u32)
    }

    pub(crate) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, frame: Bounds) -> Result<()> {
        let [left, top] =
            [frame.min[0] + room_for(&self.rows), frame.min[1] + room_for(&self.columns)];
        let x = |column: usize| left + CELL * (column as f64 + 0.5);
        for (column, name) in self.columns.iter().enumerate() {
            canvas.upright_text(name, [x(column), top - 6.0], TEXT)?;
        }
        for (row, (name, dots)) in self.rows.iter().zip(&self.dots).enumerate() {
            let y = top + CELL * (row as f64 + 0.5);
            canvas.text(
                name,
                ([left - 8.0, y], HPos::Right),
                TEXT,
                left - 8.0 - frame.min[0],
                &style::INK,
            )?;
            canvas.line([left, y], [x(dots.len()) - CELL / 2.0, y], stroke(style::GRID, 1.0))?;
            dots.iter()
                .enumerate()
                .try_for_each(|(column, &own)| dot(canvas, [x(column), y], own))?;
        }
        let y = top + CELL * self.rows.len() as f64 + 34.0;
        for (key, title) in self.keys.iter().enumerate() {
            let start = frame.min[0] + key as f64 * KEYS[1] / 2.0;
            canvas.text(title, ([start, y], HPos::Left), TEXT, KEYS[1] / 2.0, &style::MUTED)?;
            for (place, share) in [0.25, 0.5, 0.75, 1.0].into_iter().enumerate() {
                let center = [start + CELL / 2.0 + 85.0 * place as f64, y + 30.0];
                dot(canvas, center, if key == 0 { [share, 0.0] } else { [1.0, share] })?;
                let (label, beside) =
                    (format!("{}%", 100.0 * share), [center[0] + 18.0, center[1]]);
                canvas.text(&label, (beside, HPos::Left), TEXT, 50.0, &style::MUTED)?;
            }
        }
        Ok(())
    }
}

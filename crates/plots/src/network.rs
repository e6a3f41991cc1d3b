use graph_layout::{Bounds, Point, separate_boxes};
use plotters::prelude::*;

use crate::canvas::{Canvas, around, stroke};
use crate::{Bitmap, Error, Link, Marker, Result, edge_histograms, style};

/// The share of a panel that bitmaps may cover, and the most that one may take of its side.
const TILE_COVERAGE: f64 = 0.19;
const MAX_TILE_SHARE: f64 = 0.11;

/// Units and edges. Bitmaps are nudged apart so that none covers another.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Network {
    /// Where each unit lies, on any scale, with y upward.
    pub positions: Vec<Point>,
    /// The edges.
    pub links: Vec<Link>,
    /// A picture for each unit. If empty, units are small squares at exactly their positions.
    pub tiles: Vec<Bitmap>,
    /// A colour for each unit, or for the rim of its picture. Default none.
    pub colors: Vec<crate::Color>,
    /// What the colours mean. Default none.
    pub legend: Vec<(String, crate::Color)>,
    /// Units to single out.
    pub markers: Vec<(usize, Marker)>,
    /// Points to show faintly behind, on the scale of `positions`.
    pub background: Vec<Point>,
}

impl Network {
    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &mut Canvas<B>,
        mut frame: Bounds,
    ) -> Result<()> {
        if !self.legend.is_empty() {
            frame.min[1] += canvas
                .legend(self.legend.iter().map(|(name, color)| (name.as_str(), *color)), frame)?;
        }
        let units = self.positions.len();
        let mut named =
            self.links.iter().flat_map(|link| link.ends).chain(self.markers.iter().map(|m| m.0));
        if let Some(unit) = named.find(|&unit| unit >= units) {
            return Err(Error(format!(
                "unit {unit} is named, but the units run from 0 to {}",
                units.saturating_sub(1)
            )));
        }
        let mut size = self.tiles.first().map_or([11.0; 2], |tile| tile_size(tile, units, frame));
        let margin = if self.markers.is_empty() { 8.0 } else { 0.42 * size[0].max(size[1]) + 12.0 };
        let inner =
            around(frame.center(), [0, 1].map(|axis| frame.size()[axis] - size[axis] - margin));
        let flip = |&[x, y]: &Point| [x, -y];
        let place =
            Bounds::around(self.positions.iter().chain(&self.background).map(flip)).fit_into(inner);
        let mut centers: Vec<Point> = self.positions.iter().map(flip).map(&place).collect();
        if !self.tiles.is_empty() {
            // The space between bitmaps shows their edges.
            let shrink = separate_boxes(&mut centers, size.map(|side| side + 0.3 * size[0]), inner);
            size = size.map(|side| side * shrink);
        }

        for point in &self.background {
            canvas.circle(place(flip(point)), 1.2, RGBColor(205, 205, 205).filled())?;
        }
        let plain_opacity = (150.0 / self.links.len() as f64).clamp(0.3, 0.9);
        let mut links: Vec<&Link> = self.links.iter().collect();
        links.sort_by(|a, b| a.weight.unwrap_or(0.0).total_cmp(&b.weight.unwrap_or(0.0)));
        for link in links {
            let (opacity, width) = match link.weight {
                Some(weight) => (0.14 + 0.86 * weight, 1.0 + 3.0 * weight),
                None => (plain_opacity, 0.5 + 1.5 * plain_opacity),
            };
            canvas.line(
                centers[link.ends[0]],
                centers[link.ends[1]],
                stroke(style::EDGE.mix(opacity), width),
            )?;
        }
        edge_histograms::draw(canvas, &self.links, &centers, size, frame)?;
        for &(unit, marker) in &self.markers {
            canvas.marker(marker, centers[unit], size)?;
        }
        for (unit, &center) in centers.iter().enumerate() {
            let color = self.colors.get(unit).copied().map(style::rgb);
            match self.tiles.get(unit) {
                Some(tile) => {
                    // A rim keeps white pixels at the edge from merging with the page.
                    let rim = size.map(|side| side * if color.is_some() { 1.24 } else { 1.08 });
                    canvas.rectangle(around(center, rim), color.unwrap_or(BLACK).filled())?;
                    canvas.bitmap(tile, around(center, size));
                }
                None => {
                    canvas.rectangle(around(center, size), color.unwrap_or(style::BLUE).filled())?
                }
            }
        }
        Ok(())
    }
}

fn tile_size(tile: &Bitmap, units: usize, frame: Bounds) -> Point {
    let [width, height] = frame.size();
    let pixels = [tile.width as f64, tile.height as f64];
    let by_area = (TILE_COVERAGE * width * height / (units as f64 * pixels[0] * pixels[1])).sqrt();
    let zoom = by_area.min(MAX_TILE_SHARE * width.min(height) / pixels[0].max(pixels[1]));
    pixels.map(|side| side * zoom)
}

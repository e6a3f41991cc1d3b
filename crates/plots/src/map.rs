use graph_layout::{Bounds, Point};
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use crate::canvas::{Canvas, OVERSAMPLING, around};
use crate::names::{self, Tag};
use crate::{Bitmap, Color, Error, Result, style};

/// More names than colours would make a legend that misleads.
const MAX_LEGEND: usize = 20;

/// How the rows of a [`Map`] look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Marks {
    /// A colour for each row.
    Colors(Vec<Color>),
    /// A picture for each row.
    Tiles(Vec<Bitmap>),
}

/// Rows at their positions. Whole-numbered positions are drawn as the cells of a grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// Where each row lies, on any scale, with y upward.
    pub positions: Vec<Point>,
    /// How each row looks.
    pub marks: Marks,
    /// What the colours mean, shown if there are at most 20. Default none.
    pub legend: Vec<(String, Color)>,
    /// The distance between neighbouring positions off a grid, if it is even. Marks then touch.
    pub spacing: Option<f64>,
    /// Words to write at places, the most important first. Those that find no room are counted. Default none.
    pub names: Vec<(String, Point)>,
    /// For some of those, in their order, a picture to show above it.
    pub pictures: Vec<Option<Bitmap>>,
    /// So many of the first rows lie under all others. Default 0.
    pub backdrop: usize,
}

impl Map {
    /// A map with no legend.
    pub fn new(positions: Vec<Point>, marks: Marks) -> Self {
        Self {
            positions,
            marks,
            legend: Vec::new(),
            spacing: None,
            names: Vec::new(),
            pictures: Vec::new(),
            backdrop: 0,
        }
    }

    /// Where rows share a place, the most common colour comes last and so stays visible.
    fn drawing_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.positions.len()).collect();
        if let Marks::Colors(colors) = &self.marks {
            let kind = |&row: &usize| (self.positions[row].map(f64::to_bits), colors.get(row));
            let (mut by_kind, mut counts) = (order.clone(), vec![0; order.len()]);
            by_kind.sort_by_cached_key(kind);
            for same in by_kind.chunk_by(|a, b| kind(a) == kind(b)) {
                same.iter().for_each(|&row| counts[row] = same.len());
            }
            order.sort_by_key(|&row| (row >= self.backdrop, counts[row]));
        }
        order
    }

    /// The marks go into one bitmap, as a shape for each would make an SVG of many megabytes.
    pub(crate) fn draw<B: DrawingBackend>(
        &self,
        canvas: &mut Canvas<B>,
        mut frame: Bounds,
    ) -> Result<Vec<Tag>> {
        if !self.positions.iter().flatten().all(|value| value.is_finite()) {
            return Err(Error("a position on the map is not finite".to_owned()));
        }
        if (1..=MAX_LEGEND).contains(&self.legend.len()) {
            frame.min[1] += canvas
                .legend(self.legend.iter().map(|(name, color)| (name.as_str(), *color)), frame)?;
        } else if !self.legend.is_empty() {
            let note = format!("{} categories share {MAX_LEGEND} colours", self.legend.len());
            canvas.text(
                &note,
                ([frame.min[0], frame.min[1] + 10.0], HPos::Left),
                17.0,
                frame.size()[0],
                &style::MUTED,
            )?;
            frame.min[1] += 30.0;
        }
        let bounds = Bounds::around(self.positions.iter().map(|&[x, y]| [x, -y]));
        let cell = (0..2)
            .map(|axis| (frame.size()[axis] / (bounds.size()[axis] + 1.0)).floor())
            .fold(f64::INFINITY, f64::min);
        let on_grid =
            cell >= 1.0 && self.positions.iter().flatten().all(|value| value.fract() == 0.0);
        let has_tiles = matches!(self.marks, Marks::Tiles(_));
        let zoom = if on_grid || has_tiles { 1.0 } else { f64::from(OVERSAMPLING) };
        let spacing =
            (frame.size()[0] * frame.size()[1] / self.positions.len().max(1) as f64).sqrt();
        let even = self.spacing.map(|gap| {
            (0..2)
                .map(|axis| gap * frame.size()[axis] / (bounds.size()[axis] + gap))
                .fold(f64::INFINITY, f64::min)
        });
        let (side, size) = match on_grid {
            true => (cell, bounds.size().map(|extent| (extent + 1.0) * cell)),
            false if has_tiles => {
                ((0.8 * spacing).clamp(4.0, 48.0).round(), frame.size().map(f64::floor))
            }
            false => (
                (zoom * even.unwrap_or((0.5 * spacing).min(9.0)).max(1.5)).round(),
                frame.size().map(|side| zoom * side.floor()),
            ),
        };
        let place =
            bounds.fit_into(Bounds { min: [0.0; 2], max: size.map(|extent| extent - side) });
        let mut picture = Bitmap::filled(size[0] as usize, size[1] as usize, [255; 3]);
        // Large cells get a joint, so that single rows can be seen.
        let side = side as usize - usize::from(on_grid && self.spacing.is_some() && side >= 12.0);
        for row in self.drawing_order() {
            let [x, y] = self.positions[row];
            let plain = |color: [u8; 3]| Bitmap::filled(side, side, color);
            let mark = match &self.marks {
                Marks::Colors(colors) => colors.get(row).copied().map(plain),
                Marks::Tiles(tiles) => tiles
                    .get(row)
                    .map(|tile| tile.resized(side, side).coarsened(self.positions.len())),
            };
            let mark = mark.ok_or_else(|| Error(format!("row {row} of the map has no mark")))?;
            picture.paste(
                &mark,
                place([x, -y]).map(|value| value.round() as usize),
                !on_grid && !has_tiles,
            );
        }
        let mut shown = size.map(|extent| extent / zoom);
        if on_grid && !has_tiles {
            // A single line of cells is drawn as a band.
            shown[1] = shown[1].max(if bounds.size()[1] == 0.0 { 60.0 } else { 0.0 });
        }
        // Whole pixels keep the cells sharp.
        let corner = around(frame.center(), shown).min.map(f64::round);
        let spot = Bounds { min: corner, max: [0, 1].map(|axis| corner[axis] + shown[axis]) };
        canvas.bitmap(&picture, spot);
        let on_canvas = |(name, [x, y]): &(String, Point)| {
            let within = place([*x, -y]);
            (
                name.clone(),
                [0, 1].map(|axis| corner[axis] + (within[axis] + side as f64 / 2.0) / zoom),
            )
        };
        let mut tags = names::place(
            (&Vec::from_iter(self.names.iter().map(on_canvas)), &self.pictures),
            frame,
            !on_grid && self.spacing.is_none(),
        )?;
        tags.iter_mut().for_each(|tag| tag.put_picture(canvas));
        if tags.len() < self.names.len() {
            let note = format!(
                "no room for {} of the {} names",
                self.names.len() - tags.len(),
                self.names.len()
            );
            canvas.text(
                &note,
                ([frame.min[0], frame.max[1] + 11.0], HPos::Left),
                15.0,
                frame.size()[0],
                &style::MUTED,
            )?;
        }
        Ok(tags)
    }
}

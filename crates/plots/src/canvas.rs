//! Drawing in pixels of the finished picture, on a backend that has twice as many each way.
//!
//! plotters places everything on whole pixels and does not smooth wide lines, so a PNG is drawn
//! large and then reduced.

use graph_layout::{Bounds, Point};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::{Bitmap, Error, Marker, Result, fonts, style};

pub(crate) const OVERSAMPLING: u32 = 2;
pub(crate) const FONT: &str = "sans-serif";

pub(crate) fn fine(length: f64) -> i32 {
    (length * f64::from(OVERSAMPLING)).round() as i32
}

fn at(point: Point) -> (i32, i32) {
    (fine(point[0]), fine(point[1]))
}

pub(crate) fn around(center: Point, size: Point) -> Bounds {
    let corner = |sign: f64| [0, 1].map(|axis| center[axis] + sign * size[axis] / 2.0);
    Bounds { min: corner(-1.0), max: corner(1.0) }
}

pub(crate) fn stroke(color: impl Color, width: f64) -> ShapeStyle {
    color.stroke_width(fine(width).max(1) as u32)
}

pub(crate) fn font(size: f64, color: &RGBColor) -> TextStyle<'static> {
    (FONT, fine(size)).into_font().color(color)
}

/// In fine pixels, whatever font brings its wide letters.
pub(crate) fn width_of(text: &str, size: f64) -> Result<u32> {
    let (wide, narrow): (String, String) = text.chars().partition(|&own| fonts::is_wide(own));
    let (width, _) = font(size, &style::INK).font.box_size(&narrow).map_err(Error::from_display)?;
    Ok(width + wide.chars().count() as u32 * (0.85 * f64::from(fine(size))) as u32)
}

/// XML has no way to write most control characters.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A bitmap with its top left corner and size, in fine pixels.
pub(crate) struct Placed {
    pub(crate) bitmap: Bitmap,
    pub(crate) corner: (i32, i32),
    pub(crate) size: (usize, usize),
}

pub(crate) struct Canvas<B: DrawingBackend> {
    pub(crate) area: DrawingArea<B, Shift>,
    pub(crate) raster: bool,
    /// Laid over the drawing at the end, by each format in its own way.
    pub(crate) bitmaps: Vec<Placed>,
}

impl<B: DrawingBackend> Canvas<B> {
    pub(crate) fn line(&self, from: Point, to: Point, style: ShapeStyle) -> Result<()> {
        let (from, to) = (at(from), at(to));
        if !self.raster || style.stroke_width < 3 || from == to {
            return self
                .area
                .draw(&PathElement::new([from, to], style))
                .map_err(Error::from_display);
        }
        // plotters rounds each side of a wide line inward, which halves the width of diagonals.
        let (x, y) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
        let scale = (f64::from(style.stroke_width) - 0.7) / (x * x + y * y).sqrt();
        let across = ((-y * scale).round() as i32, (x * scale).round() as i32);
        let corner = |end: (i32, i32), side: i32| {
            (end.0 - across.0 / 2 + side * across.0, end.1 - across.1 / 2 + side * across.1)
        };
        let outline = [corner(from, 0), corner(to, 0), corner(to, 1), corner(from, 1)];
        self.area.draw(&Polygon::new(outline, style)).map_err(Error::from_display)
    }

    pub(crate) fn rectangle(&self, bounds: Bounds, style: ShapeStyle) -> Result<()> {
        self.area
            .draw(&Rectangle::new([at(bounds.min), at(bounds.max)], style))
            .map_err(Error::from_display)
    }

    pub(crate) fn circle(&self, center: Point, radius: f64, style: ShapeStyle) -> Result<()> {
        self.area.draw(&Circle::new(at(center), fine(radius), style)).map_err(Error::from_display)
    }

    fn font_for(&self, text: &str, size: f64, color: &RGBColor) -> TextStyle<'static> {
        match self.raster.then(|| fonts::of_system(text)).flatten() {
            // Such fonts leave more room around their letters.
            Some(family) => (family, fine(1.2 * size)).into_font().color(color),
            None => font(size, color),
        }
    }

    /// One line of text, made smaller if it would be wider than `max_width`.
    pub(crate) fn text(
        &self,
        text: &str,
        anchor: (Point, HPos),
        size: f64,
        max_width: f64,
        color: &RGBColor,
    ) -> Result<()> {
        let text = printable(text);
        let width = width_of(&text, size)?;
        let size = size * (f64::from(fine(max_width)) / f64::from(width.max(1))).clamp(0.3, 1.0);
        let style = self.font_for(&text, size, color).pos(Pos::new(anchor.1, VPos::Center));
        self.area.draw_text(&text, &style, at(anchor.0)).map_err(Error::from_display)
    }

    /// One line of text that runs upward from a point.
    pub(crate) fn upright_text(&self, text: &str, start: Point, size: f64) -> Result<()> {
        let style = self.font_for(text, size, &style::INK).transform(FontTransform::Rotate270);
        let style = style.pos(Pos::new(HPos::Left, VPos::Center));
        self.area.draw_text(&printable(text), &style, at(start)).map_err(Error::from_display)
    }

    pub(crate) fn bitmap(&mut self, bitmap: &Bitmap, bounds: Bounds) {
        let [width, height] = bounds.size().map(|side| fine(side).max(1) as usize);
        self.bitmaps.push(Placed {
            bitmap: bitmap.clone(),
            corner: at(bounds.min),
            size: (width, height),
        });
    }

    /// Names with their colours across the top of `frame`. Returns the height taken.
    pub(crate) fn legend<'a>(
        &self,
        entries: impl Iterator<Item = (&'a str, crate::Color)>,
        frame: Bounds,
    ) -> Result<f64> {
        let [mut x, mut y] = [frame.min[0], frame.min[1] + 10.0];
        for (index, (name, color)) in entries.enumerate() {
            let width = width_of(&printable(name), 17.0)?;
            let width = 28.0 + f64::from(width) / f64::from(OVERSAMPLING);
            if x + width > frame.max[0] && index > 0 {
                [x, y] = [frame.min[0], y + 22.0];
            }
            self.circle([x + 6.0, y], 6.0, style::rgb(color).filled())?;
            self.text(
                name,
                ([x + 17.0, y], HPos::Left),
                17.0,
                frame.size()[0] - 17.0,
                &style::INK,
            )?;
            x += width;
        }
        Ok((y + 20.0 - frame.min[1]).min(frame.size()[1] / 3.0))
    }

    /// A frame just outside a box of `size`.
    pub(crate) fn marker(&self, marker: Marker, center: Point, size: Point) -> Result<()> {
        match marker {
            Marker::Circle => {
                let radius = (size[0] * size[0] + size[1] * size[1]).sqrt() / 2.0 + 1.0;
                self.circle(center, radius + 4.0, style::BLUE.filled())?;
                self.circle(center, radius, WHITE.filled())
            }
            Marker::Square => {
                self.rectangle(
                    around(center, size.map(|side| side + 16.0)),
                    style::GREEN.filled(),
                )?;
                self.rectangle(around(center, size.map(|side| side + 8.0)), WHITE.filled())
            }
        }
    }
}

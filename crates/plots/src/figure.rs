use std::fmt::Write;
use std::sync::Once;

use base64::Engine;
use graph_layout::Bounds;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::{Canvas, FONT, OVERSAMPLING, Placed};
use crate::names::Tag;
use crate::{Bars, Bitmap, Curves, Dots, Entries, Error, Map, Network, Result, style};

const HEADER: f64 = 84.0;
const PANEL_TITLE: f64 = 36.0;
const PADDING: f64 = 22.0;

/// One picture within a figure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Panel {
    /// A graph of units.
    Network(Network),
    /// Values with a picture each.
    Entries(Entries),
    /// Lines over an axis.
    Curves(Curves),
    /// Rows at their positions.
    Map(Map),
    /// A grid of dots, each with a size and a shade.
    Dots(Dots),
    /// Shares in a row of periods.
    Bars(Bars),
}

/// Titled panels on a grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// The heading.
    pub title: String,
    /// A smaller line under the heading.
    pub caption: String,
    /// Each panel with its title.
    pub panels: Vec<(String, Panel)>,
    /// Panels side by side. Default 2.
    pub columns: usize,
    /// The width and height of a panel, in pixels. Default 700 by 700.
    pub panel_size: [u32; 2],
}

impl Figure {
    /// A figure with no caption and the default grid.
    pub fn new(title: impl Into<String>, panels: Vec<(String, Panel)>) -> Self {
        Self {
            title: title.into(),
            caption: String::new(),
            panels,
            columns: 2,
            panel_size: [700, 700],
        }
    }

    /// Checks the size, as drawing does: a panel's sides from 200 pixels, the whole up to 6,000.
    pub fn check_size(panels: usize, columns: usize, panel_size: [u32; 2]) -> Result<[u32; 2]> {
        let columns = columns.clamp(1, panels.max(1));
        let width = f64::from(panel_size[0]) * columns as f64;
        let height = HEADER + f64::from(panel_size[1]) * panels.div_ceil(columns) as f64;
        if panel_size.iter().any(|&side| side < 200) || width.max(height) > 6000.0 {
            return Err(Error(format!(
                "it would be {width} by {height} pixels; keep a panel's sides above 200 and the whole under 6000"
            )));
        }
        Ok([width as u32, height as u32])
    }

    fn size(&self) -> Result<[u32; 2]> {
        Self::check_size(self.panels.len(), self.columns, self.panel_size)
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let size = self.size()?;
        let [width, height] = size.map(|side| side * OVERSAMPLING);
        let mut rgb = vec![0; 3 * width as usize * height as usize];
        let (bitmaps, tags) =
            self.draw(BitMapBackend::with_buffer(&mut rgb, (width, height)), true)?;
        let mut backend = BitMapBackend::with_buffer(&mut rgb, (width, height));
        for Placed { bitmap, corner, size: (width, height) } in bitmaps {
            let fits = (bitmap.width, bitmap.height) == (width, height);
            let pixels = if fits { bitmap.rgb } else { bitmap.resized(width, height).rgb };
            backend
                .blit_bitmap(corner, (width as u32, height as u32), &pixels)
                .map_err(Error::from_display)?;
        }
        overlay(backend, &tags, true)?;
        Bitmap { width: width as usize, height: height as usize, rgb }
            .resized(size[0] as usize, size[1] as usize)
            .png()
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> Result<String> {
        let [width, height] = self.size()?;
        let fine = (width * OVERSAMPLING, height * OVERSAMPLING);
        let mut svg = String::new();
        let (bitmaps, tags) = self.draw(SVGBackend::with_string(&mut svg, fine), false)?;
        svg.truncate(svg.rfind("</svg>").unwrap_or(svg.len()));
        // plotters' own SVG bitmaps have a data URI that not every viewer takes.
        for Placed { bitmap, corner: (x, y), size: (width, height) } in bitmaps {
            let data = base64::prelude::BASE64_STANDARD.encode(bitmap.png()?);
            let place = format!(
                r#"x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none""#
            );
            let look = r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated""#;
            writeln!(svg, r#"<image {place} {look} href="data:image/png;base64,{data}"/>"#)
                .map_err(Error::from_display)?;
        }
        if !tags.is_empty() {
            let mut above = String::new();
            overlay(SVGBackend::with_string(&mut above, fine), &tags, false)?;
            svg += above
                .split_once(">\n")
                .map_or("", |(_, elements)| elements)
                .trim_end()
                .trim_end_matches("</svg>");
        }
        let dimensions = |(width, height)| format!(r#"<svg width="{width}" height="{height}""#);
        Ok(svg.replacen(&dimensions(fine), &dimensions((width, height)), 1) + "</svg>\n")
    }

    fn draw<B: DrawingBackend>(&self, backend: B, raster: bool) -> Result<(Vec<Placed>, Vec<Tag>)> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let registered =
                plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular());
            assert!(registered.is_ok(), "the embedded font is valid");
        });
        let mut canvas = Canvas { area: backend.into_drawing_area(), raster, bitmaps: Vec::new() };
        canvas.area.fill(&WHITE).map_err(Error::from_display)?;
        let text_width = f64::from(self.size()?[0]) - 2.0 * PADDING;
        canvas.text(&self.title, ([PADDING, 30.0], HPos::Left), 30.0, text_width, &style::INK)?;
        canvas.text(
            &self.caption,
            ([PADDING, 62.0], HPos::Left),
            19.0,
            text_width,
            &style::MUTED,
        )?;

        let [width, height] = self.panel_size.map(f64::from);
        let (columns, mut tags) = (self.columns.max(1), Vec::new());
        for (index, (title, panel)) in self.panels.iter().enumerate() {
            let (left, top) =
                (width * (index % columns) as f64, HEADER + height * (index / columns) as f64);
            let frame = Bounds {
                min: [left + PADDING, top + PANEL_TITLE + 8.0],
                max: [left + width - PADDING, top + height - PADDING],
            };
            let rule = top + PANEL_TITLE;
            canvas.text(
                title,
                ([frame.min[0], rule - 16.0], HPos::Left),
                22.0,
                frame.size()[0],
                &style::INK,
            )?;
            canvas.line(
                [frame.min[0], rule],
                [frame.max[0], rule],
                crate::canvas::stroke(style::GRID, 1.0),
            )?;
            match panel {
                Panel::Network(network) => network.draw(&mut canvas, frame)?,
                Panel::Entries(entries) => entries.draw(&mut canvas, frame)?,
                Panel::Map(map) => tags.extend(map.draw(&mut canvas, frame)?),
                Panel::Curves(curves) => curves.draw(&canvas, frame)?,
                Panel::Bars(bars) => bars.draw(&canvas, frame)?,
                Panel::Dots(dots) => dots.draw(&canvas, frame)?,
            }
        }
        canvas.area.present().map_err(Error::from_display)?;
        Ok((canvas.bitmaps, tags))
    }
}

/// Names go over the bitmaps.
fn overlay<B: DrawingBackend>(backend: B, tags: &[Tag], raster: bool) -> Result<()> {
    let canvas = Canvas { area: backend.into_drawing_area(), raster, bitmaps: Vec::new() };
    tags.iter().try_for_each(|tag| tag.draw(&canvas))?;
    canvas.area.present().map_err(Error::from_display)
}

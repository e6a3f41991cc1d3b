use graph_layout::{Bounds, Point};
use plotters::prelude::*;

use crate::canvas::{Canvas, fine, font, printable, stroke};
use crate::{Error, Result, style};

/// One line of a [`Curves`] panel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// The name in the legend.
    pub name: String,
    /// The points, by rising x.
    pub points: Vec<Point>,
    /// For each point, how far a band reaches above and below it. Default no band.
    pub spread: Vec<f64>,
}

impl Curve {
    /// A line with no band.
    pub fn new(name: impl Into<String>, points: Vec<Point>) -> Self {
        Self { name: name.into(), points, spread: Vec::new() }
    }
}

/// A line chart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curves {
    /// The horizontal axis.
    pub x_label: String,
    /// The vertical axis.
    pub y_label: String,
    /// Whether the horizontal axis is logarithmic. It is only if every x is above 0 and they span
    /// a factor of 20, since fewer would leave one tick or none.
    pub log_x: bool,
    /// The lines.
    pub curves: Vec<Curve>,
}

fn tick(value: f64) -> String {
    // Six significant digits hide the rounding of the tick positions.
    format!("{value:.5e}")
        .parse::<f64>()
        .map_or_else(|_| String::new(), |rounded| (rounded + 0.0).to_string())
}

impl Curves {
    /// A chart with linear axes and no lines yet.
    pub fn new(x_label: impl Into<String>, y_label: impl Into<String>) -> Self {
        Self { x_label: x_label.into(), y_label: y_label.into(), log_x: false, curves: Vec::new() }
    }

    pub(crate) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, frame: Bounds) -> Result<()> {
        let band = |curve: &Curve, sign: f64| -> Vec<Point> {
            curve
                .points
                .iter()
                .zip(&curve.spread)
                .map(|(&[x, y], spread)| [x, y + sign * spread])
                .collect()
        };
        let all: Vec<Point> = self
            .curves
            .iter()
            .flat_map(|c| [c.points.clone(), band(c, 1.0), band(c, -1.0)].concat())
            .collect();
        if !all.iter().flatten().all(|value| value.is_finite()) {
            return Err(Error("a curve has a value that is not finite".to_owned()));
        }
        let bounds = Bounds::around(all);
        let padded = |axis: usize, share: f64| {
            let pad = (share * bounds.size()[axis]).max(1e-3 * bounds.max[axis].abs()).max(1e-9);
            bounds.min[axis] - pad..bounds.max[axis] + pad
        };
        let [width, height] = frame.size().map(fine);
        let area =
            canvas.area.clone().shrink((fine(frame.min[0]), fine(frame.min[1])), (width, height));
        let mut builder = ChartBuilder::on(&area);
        builder
            .x_label_area_size(fine(54.0))
            .y_label_area_size(fine(76.0))
            .margin_right(fine(12.0));
        builder.margin_top(fine(
            canvas.legend(
                self.curves
                    .iter()
                    .map(|curve| curve.name.as_str())
                    .zip((0..).map(style::category_color)),
                frame,
            )?,
        ));

        // The two kinds of axis are different types, so one body is expanded for each.
        macro_rules! chart {
            ($x_range:expr) => {{
                let mut chart = builder
                    .build_cartesian_2d($x_range, padded(1, 0.06))
                    .map_err(Error::from_display)?;
                let mut mesh = chart.configure_mesh();
                mesh.x_labels(7)
                    .y_labels(7)
                    .max_light_lines(0)
                    .bold_line_style(stroke(style::GRID, 1.0));
                mesh.axis_style(stroke(style::MUTED, 1.0)).set_all_tick_mark_size(fine(4.0));
                mesh.label_style(font(17.0, &style::MUTED))
                    .axis_desc_style(font(19.0, &style::INK));
                mesh.x_desc(printable(&self.x_label)).y_desc(printable(&self.y_label));
                mesh.x_label_formatter(&|&x| tick(x))
                    .y_label_formatter(&|&y| tick(y))
                    .draw()
                    .map_err(Error::from_display)?;
                for (index, curve) in self.curves.iter().enumerate() {
                    let color = style::category(index);
                    let outline =
                        band(curve, 1.0).into_iter().chain(band(curve, -1.0).into_iter().rev());
                    let shade = Polygon::new(
                        outline.map(|[x, y]| (x, y)).collect::<Vec<_>>(),
                        color.mix(0.2),
                    );
                    chart.draw_series([shade]).map_err(Error::from_display)?;
                    let points = curve.points.iter().map(|&[x, y]| (x, y));
                    let dot = if curve.points.len() <= 20 { fine(3.5) as u32 } else { 0 };
                    let line = LineSeries::new(points, stroke(color, 2.5).filled()).point_size(dot);
                    chart.draw_series(line).map_err(Error::from_display)?;
                }
            }};
        }
        if self.log_x && bounds.min[0] > 0.0 && bounds.max[0] >= 20.0 * bounds.min[0] {
            chart!((bounds.min[0] / 1.1..bounds.max[0] * 1.1).log_scale());
        } else {
            chart!(padded(0, 0.03));
        }
        Ok(())
    }
}

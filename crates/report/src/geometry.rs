//! A map's places, as pictures need them.

use graph_layout::Point;
use numeric::Matrix;
use pipeline::Analysis;

#[derive(Clone, Copy)]
pub(crate) struct Geometry<'a> {
    /// One to three columns.
    pub(crate) positions: &'a Matrix<f64>,
    /// Whether neighbouring points are 1 apart.
    pub(crate) is_lattice: bool,
}

impl<'a> Geometry<'a> {
    /// `None` without a map.
    pub(crate) fn of(analysis: &Analysis<'a>) -> Option<Self> {
        Some(Self { positions: analysis.answers().positions()?, is_lattice: analysis.is_lattice() })
    }

    /// As seen from above.
    pub(crate) fn planar(&self) -> Vec<Point> {
        self.positions.iter_rows().map(|row| [row[0], row.get(1).copied().unwrap_or(0.0)]).collect()
    }

    /// For pictures, in which a long line is wrapped like text.
    pub(crate) fn wrapped(&self) -> Vec<Point> {
        if self.positions.columns() > 1 || !self.is_lattice {
            return self.planar();
        }
        let width = (self.positions.rows() as f64).sqrt().ceil().max(40.0);
        self.positions.values().iter().map(|x| [x % width, -(x / width).floor()]).collect()
    }

    /// For square pictures, which would overlap on the closer lines of hexagons.
    pub(crate) fn tiled(&self) -> Vec<Point> {
        let mut positions = self.wrapped();
        if self.is_lattice && positions.iter().any(|point| point[1].fract() != 0.0) {
            positions.iter_mut().for_each(|point| point[1] = (point[1] / 0.75f64.sqrt()).round());
        }
        positions
    }

    /// The room of one row, on the scale of the positions.
    pub(crate) fn spacing(&self) -> f64 {
        let [width, height] = graph_layout::Bounds::around(self.planar()).size();
        let side = (self.positions.rows() as f64).sqrt();
        let even = f64::max(
            0.7 * (width * height).sqrt() / side,
            width.max(height) / (side * side).min(8.0 * side),
        );
        if self.is_lattice || even == 0.0 { 1.0 } else { even }
    }
}

//! Columns that keep the swaps near the layout.
//!
//! Swaps make neighbours on the map alike, and to that end would carry a row far from its own
//! neighbours. So they also compare the rows' places in the layout, and where their neighbours start.

use graph_layout::center_and_radius;
use numeric::{Matrix, MatrixView, Observer, Result, Rows};

use crate::nearby::Nearby;
use crate::placing::GUIDES;

/// A squared distance to the last of a row's guides that is usual in many dimensions.
const WIDE_GAP: f64 = 0.35;

/// Two matrices as one, side by side.
pub(crate) struct Beside<'a>(pub(crate) &'a Matrix, pub(crate) &'a Matrix);

impl Rows for Beside<'_> {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn columns(&self) -> usize {
        self.0.columns() + self.1.columns()
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        let (left, right) = out.split_at_mut(self.0.columns());
        left.copy_from_slice(self.0.row(row));
        right.copy_from_slice(self.1.row(row));
    }
}

/// For each row, given its place in the `layout` and its `start` among the points. The `weights` are
/// the radii of the two kinds of place, beside the coordinates' 1.
pub(crate) fn ties(
    nearby: &Nearby,
    layout: Matrix<f64>,
    (points, start): (MatrixView<'_, f64>, &[usize]),
    weights: [f64; 2],
    observer: &dyn Observer,
) -> Result<Matrix> {
    let (axes, count) = (layout.columns(), nearby.found.columns().min(GUIDES));
    // Where neighbours are close, the rows' own columns already hold them together.
    let mut gaps = Vec::from_iter(nearby.found.iter_rows().map(|near| near[count - 1].squared));
    let gap = f64::from(*gaps.select_nth_unstable_by(nearby.chosen.len() / 2, f32::total_cmp).1);
    let [(layout_center, layout_radius), (center, radius)] =
        [layout.view(), points].map(center_and_radius);
    let [layout_weight, start_weight] =
        weights.map(|weight| weight * (gap / WIDE_GAP).min(1.0).powi(2));
    let starts = Matrix::from_fn(nearby.chosen.len(), axes, |own, axis| {
        points.row(start[nearby.chosen[own]])[axis]
    });
    let slots = &nearby.slots;
    observer.fill_rows((slots.len(), 2 * axes), 1024, |block, out| {
        for (row, out) in block.zip(out.chunks_mut(2 * axes)) {
            let near = &nearby.in_slot(slots[row]).1[..count];
            for axis in 0..axes {
                let sum: f64 = near.iter().map(|near| starts.row(near.row as usize)[axis]).sum();
                out[axis] = (layout_weight * (layout.row(row)[axis] - layout_center[axis])
                    / layout_radius) as f32;
                out[axes + axis] =
                    (start_weight * (sum / count as f64 - center[axis]) / radius) as f32;
            }
        }
    })
}

use graph_layout::{Bounds, Point};

use crate::Bitmap;

/// No mosaic is wider or higher, in pixels.
const MAX_SIDE: f64 = 4096.0;
/// Small pictures are enlarged, by a whole factor, until the mosaic is about this large.
const GOOD_SIDE: f64 = 1000.0;

/// Each row's picture at its position, with y upward, on white and at most 4,096 pixels a side.
///
/// Pictures are `spacing` wide and high on the scale of the positions, which must be finite. They
/// are asked for one at a time, and have the given `size` in pixels.
pub fn mosaic(
    positions: &[Point],
    spacing: f64,
    size: [usize; 2],
    picture: impl Fn(usize) -> Bitmap,
) -> Bitmap {
    let bounds = Bounds::around(positions.iter().copied());
    let cells = bounds.size().map(|extent| extent / spacing + 1.0);
    let longest = f64::max(cells[0] * size[0] as f64, cells[1] * size[1] as f64);
    let zoom = (GOOD_SIDE / longest).floor().clamp(1.0, 8.0).min(MAX_SIDE / longest);
    // Whole pixels for each cell leave no seams, unless there are more cells than pixels.
    let pitch = size
        .map(|side| side as f64 * zoom)
        .map(|side| if side >= 1.0 { side.floor() } else { side });
    let tile = pitch.map(|side| (side as usize).max(1));
    let [width, height] =
        [0, 1].map(|axis| (cells[axis] * pitch[axis]).ceil().clamp(1.0, MAX_SIDE) as usize);
    let mut mosaic = Bitmap::filled(width, height, [255; 3]);
    for (row, [x, y]) in positions.iter().enumerate() {
        let offset = [x - bounds.min[0], bounds.max[1] - y];
        let corner = [0, 1].map(|axis| (offset[axis] / spacing * pitch[axis]).round() as usize);
        mosaic.paste(&picture(row).resized(tile[0], tile[1]), corner, false);
    }
    mosaic
}

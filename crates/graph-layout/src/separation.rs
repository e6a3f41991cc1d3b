use numeric::Rng;

use crate::{Bounds, Point};

const ROUNDS: usize = 400;

/// Nudges the centres of equal boxes apart, keeping them within `frame`.
///
/// Returns the factor, at most 1, by which `size` must shrink for no two boxes to overlap. It is
/// under 1 only where the frame is crowded.
pub fn separate_boxes(centers: &mut [Point], size: Point, frame: Bounds) -> f64 {
    let mut rng = Rng::new(0);
    for _ in 0..ROUNDS {
        let mut moved = false;
        for a in 0..centers.len() {
            for b in 0..a {
                let gap = [0, 1].map(|axis| (centers[a][axis] - centers[b][axis]) / size[axis]);
                let apart = gap[0].abs().max(gap[1].abs());
                if apart >= 1.0 {
                    continue;
                }
                moved = true;
                // A little noise frees boxes that share a spot, or stand in a line against a wall.
                let direction = gap.map(|v| v / apart.max(1e-9) + 0.3 * (rng.uniform() - 0.5));
                for (index, sign) in [(a, 1.0), (b, -1.0)] {
                    centers[index] = [0, 1].map(|axis| {
                        let push = sign * direction[axis] * size[axis] * (1.01 - apart) / 2.0;
                        (centers[index][axis] + push).max(frame.min[axis]).min(frame.max[axis])
                    });
                }
            }
        }
        if !moved {
            return 1.0;
        }
    }
    let apart =
        |a: Point, b: Point| f64::max((a[0] - b[0]).abs() / size[0], (a[1] - b[1]).abs() / size[1]);
    let pairs = (0..centers.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| apart(centers[a], centers[b])).fold(1.0, f64::min)
}

use crate::{Bounds, Point};

/// The space between drawings, in units of an edge's natural length.
const GAP: f64 = 1.8;

/// Turns each drawing to lie flat, and shelves them all into a roughly square area.
pub(crate) fn side_by_side(mut drawings: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    if drawings.len() == 1 {
        // A diagonal makes the most of a square frame.
        let squarest = (0..24).map(|turn| turned(&drawings[0], f64::from(turn) / 48.0));
        let side = |points: &[Point]| {
            Bounds::around(points.iter().copied()).size().into_iter().fold(0.0, f64::max)
        };
        return squarest.min_by(|a, b| side(a).total_cmp(&side(b))).into_iter().collect();
    }
    let bounds = |points: &[Point]| Bounds::around(points.iter().copied());
    for drawing in &mut drawings {
        let flattest = (0..24).map(|turn| turned(drawing, f64::from(turn) / 48.0));
        *drawing = flattest
            .min_by(|a, b| bounds(a).size()[1].total_cmp(&bounds(b).size()[1]))
            .expect("24 turns");
    }
    let sizes: Vec<Point> =
        drawings.iter().map(|drawing| bounds(drawing).size().map(|side| side + GAP)).collect();
    let area: f64 = sizes.iter().map(|size| size[0] * size[1]).sum();
    let shelvings =
        (0..16).map(|step| shelve(&sizes, area.sqrt() * (0.8 + 0.05 * f64::from(step))));
    let (centers, _) = shelvings.min_by(|a, b| a.1.total_cmp(&b.1)).expect("16 widths");
    for (drawing, center) in drawings.iter_mut().zip(centers) {
        let from = bounds(drawing).center();
        drawing
            .iter_mut()
            .for_each(|point| *point = [0, 1].map(|axis| point[axis] - from[axis] + center[axis]));
    }
    drawings
}

fn turned(points: &[Point], share_of_circle: f64) -> Vec<Point> {
    let (sin, cos) = libm::sincos(share_of_circle * std::f64::consts::TAU);
    points.iter().map(|&[x, y]| [cos * x - sin * y, sin * x + cos * y]).collect()
}

/// Centres of boxes on centred shelves, tallest first, and the longer side of the whole.
fn shelve(sizes: &[Point], max_width: f64) -> (Vec<Point>, f64) {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b][1].total_cmp(&sizes[a][1]));
    let mut shelves: Vec<(Vec<usize>, f64)> = Vec::new();
    for index in order {
        match shelves.iter_mut().find(|(_, width)| width + sizes[index][0] <= max_width) {
            Some((members, width)) => {
                members.push(index);
                *width += sizes[index][0];
            }
            None => shelves.push((vec![index], sizes[index][0])),
        }
    }
    let mut centers = vec![[0.0; 2]; sizes.len()];
    let (mut top, mut widest) = (0.0, 0.0);
    for (members, width) in shelves {
        let height = sizes[members[0]][1];
        let mut left = -width / 2.0;
        for index in members {
            centers[index] = [left + sizes[index][0] / 2.0, -top - height / 2.0];
            left += sizes[index][0];
        }
        top += height;
        widest = width.max(widest);
    }
    (centers, f64::max(top, widest))
}

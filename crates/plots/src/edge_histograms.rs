//! Small histograms, each set on its edge where it covers the least.

use graph_layout::{Bounds, Point};
use plotters::prelude::*;

use crate::canvas::{Canvas, around, stroke};
use crate::{Link, Result, style};

const COUNTS: RGBColor = RGBColor(253, 184, 99);
const ROOTS: RGBColor = RGBColor(150, 20, 20);
/// The share of a panel that histograms may cover.
const COVERAGE: f64 = 0.11;

fn overlap(a: Bounds, b: Bounds) -> f64 {
    let shared =
        |axis: usize| (a.max[axis].min(b.max[axis]) - a.min[axis].max(b.min[axis]) + 2.0).max(0.0);
    shared(0) * shared(1)
}

pub(crate) fn draw<B: DrawingBackend>(
    canvas: &Canvas<B>,
    links: &[Link],
    centers: &[Point],
    unit_size: Point,
    frame: Bounds,
) -> Result<()> {
    let ends = |link: &Link| link.ends.map(|end| centers[end]);
    let length =
        |link: &Link| Bounds::around(ends(link)).size().iter().map(|side| side * side).sum::<f64>();
    let mut links: Vec<&Link> = links.iter().filter(|link| !link.histogram.is_empty()).collect();
    // Short edges have the fewest places to offer, so they choose first.
    links.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let width =
        (COVERAGE * frame.size()[0] * frame.size()[1] / links.len() as f64 / 0.6).sqrt().min(64.0);
    let mut taken: Vec<Bounds> = centers.iter().map(|&center| around(center, unit_size)).collect();
    for link in links {
        let [from, to] = ends(link);
        let shares = (0..41)
            .map(|step| 0.5 + f64::from((step + 1) / 2) * if step % 2 == 0 { 0.02 } else { -0.02 });
        let spots = shares.map(|share| {
            let spot = around(
                [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])),
                [width, 0.6 * width],
            );
            (taken.iter().map(|&other| overlap(spot, other)).sum::<f64>(), spot)
        });
        let (_, spot) = spots.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are 41 spots");
        taken.push(spot);
        let mut counts = link.histogram.clone();
        // Each half then faces its own unit.
        if from[0] > to[0] {
            counts.reverse();
        }
        bars(canvas, &counts, spot)?;
    }
    Ok(())
}

fn bars<B: DrawingBackend>(canvas: &Canvas<B>, counts: &[u64], spot: Bounds) -> Result<()> {
    canvas.rectangle(spot, WHITE.filled())?;
    canvas.rectangle(spot, stroke(style::MUTED, 0.5))?;
    let tallest = counts.iter().copied().max().unwrap_or(0) as f64;
    let [width, height] = spot.size().map(|side| side - 2.0);
    let (left, bottom) = (spot.min[0] + 1.0, spot.max[1] - 1.0);
    let x = |bin: usize| left + width * bin as f64 / counts.len() as f64;
    for (bin, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
        for (value, color) in [(count as f64, COUNTS), ((count as f64).sqrt(), ROOTS)] {
            let bar = Bounds {
                min: [x(bin), bottom - height * value / tallest],
                max: [x(bin + 1), bottom],
            };
            canvas.rectangle(bar, color.filled())?;
        }
    }
    Ok(())
}

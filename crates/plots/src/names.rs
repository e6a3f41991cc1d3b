//! Names on a map, none of which covers another.

use graph_layout::{Bounds, Point};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::canvas::{Canvas, OVERSAMPLING, around, printable, width_of};
use crate::{Bitmap, Result, style};

/// A longer name takes two lines.
const LINE_CHARACTERS: usize = 15;
/// The steps from its place at which a name may stand, in its own widths and heights.
const STEPS: [[f64; 2]; 11] = [
    [0.0, 0.0],
    [0.0, -0.4],
    [0.0, 0.4],
    [0.25, 0.0],
    [-0.25, 0.0],
    [0.0, -0.8],
    [0.0, 0.8],
    [0.5, 0.0],
    [-0.5, 0.0],
    [0.0, -1.3],
    [0.0, 1.3],
];

/// The pixels between a place and a name that stands beside it.
const CLEARANCE: f64 = 11.0;

/// The side of a picture above a name, in the heights of its letters.
const PICTURE: f64 = 3.0;

/// A name in its place, in pixels of the finished picture.
pub(crate) struct Tag {
    lines: Vec<String>,
    picture: Option<Bitmap>,
    bounds: Bounds,
    size: f64,
    /// What it names.
    place: Point,
}

fn lines(name: &str) -> Vec<String> {
    let (name, spaces) = (printable(name), name.match_indices(' ').map(|(at, _)| at));
    let distance = |&at: &usize| {
        at.abs_diff(name.len() / 2).saturating_sub(
            if name.get(..at).is_some_and(|start| start.ends_with(',')) { 5 } else { 0 },
        )
    };
    match spaces
        .min_by_key(distance)
        .and_then(|at| name.split_at_checked(at))
        .filter(|_| name.chars().count() > LINE_CHARACTERS)
    {
        Some((first, second)) => vec![first.to_owned(), second.trim_start().to_owned()],
        None => vec![name],
    }
}

/// Places the names in order, and leaves out those that find no room. They get smaller until all do.
/// Among loose points, a name stands `beside` its place, as it would hide a small cluster.
pub(crate) fn place(
    (names, pictures): (&[(String, Point)], &[Option<Bitmap>]),
    frame: Bounds,
    beside: bool,
) -> Result<Vec<Tag>> {
    let mut tags: Vec<Tag> = Vec::new();
    for size in [24.0, 20.0, 17.0, 15.0, 13.0] {
        let mut moved = 0;
        tags.clear();
        for (index, (name, place)) in names.iter().enumerate() {
            let (lines, mut width) = (lines(name), 0);
            for line in &lines {
                width = width.max(width_of(line, size)?);
            }
            let picture = pictures.get(index).cloned().flatten();
            let above = if picture.is_some() { PICTURE * size } else { 0.0 };
            let extent = [
                (f64::from(width / OVERSAMPLING) + 8.0).max(above),
                above + size * lines.len() as f64 + 3.0,
            ];
            let at = |step: &[f64; 2]| {
                let center = |axis: usize| {
                    (place[axis] + step[axis] * extent[axis])
                        .min(frame.max[axis] - extent[axis] / 2.0)
                        .max(frame.min[axis] + extent[axis] / 2.0)
                };
                around([center(0), center(1)], extent)
            };
            let is_free = |own: &Bounds| {
                tags.iter().all(|tag| {
                    (0..2).any(|axis| {
                        own.min[axis] > tag.bounds.max[axis] + 1.0
                            || own.max[axis] + 1.0 < tag.bounds.min[axis]
                    })
                })
            };
            let clear = [-1.0, 1.0].map(|side| [0.0, side * (0.5 + CLEARANCE / extent[1])]);
            let steps = clear.iter().filter(|_| beside).chain(&STEPS);
            let found = steps.map(at).enumerate().find(|(_, bounds)| is_free(bounds));
            moved += found.map_or(names.len(), |(step, _)| usize::from(step > 4));
            tags.extend(found.map(|(_, bounds)| Tag {
                lines,
                picture,
                bounds,
                size,
                place: *place,
            }));
        }
        if 10 * moved <= names.len() {
            break;
        }
    }
    Ok(tags)
}

impl Tag {
    /// Moves its picture to the canvas, and keeps the room below that.
    pub(crate) fn put_picture<B: DrawingBackend>(&mut self, canvas: &mut Canvas<B>) {
        let Some(picture) = self.picture.take() else { return };
        let (side, shape) =
            (PICTURE * self.size, [picture.width, picture.height].map(|own| own as f64));
        let center = [self.bounds.center()[0], self.bounds.min[1] + side / 2.0];
        canvas
            .bitmap(&picture, around(center, shape.map(|own| side * own / shape[0].max(shape[1]))));
        self.bounds.min[1] += side;
        if (0..2)
            .all(|axis| (self.place[axis] - center[axis]).abs() <= side / 2.0 + 2.0 * CLEARANCE)
        {
            self.place = self.bounds.center();
        }
    }

    pub(crate) fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Result<()> {
        let nearest =
            [0, 1].map(|axis| self.place[axis].clamp(self.bounds.min[axis], self.bounds.max[axis]));
        if nearest != self.place {
            canvas.line(nearest, self.place, crate::canvas::stroke(style::INK, 1.0))?;
        }
        canvas.rectangle(self.bounds, WHITE.mix(0.8).filled())?;
        self.lines.iter().zip(0..).try_for_each(|(line, index)| {
            let middle = [
                self.bounds.center()[0],
                self.bounds.min[1] + 1.5 + self.size * (f64::from(index) + 0.5),
            ];
            canvas.text(line, (middle, HPos::Center), self.size, 1e4, &style::INK)
        })
    }
}

//! Where each picture goes, in pixels.

use graph_layout::Bounds;
use pipeline::{Input, Message, Observer, Severity};

use crate::geometry::Geometry;

pub(super) const MAX_TILE: usize = 2000;
const MAX_SIDE: f64 = 20_000.0;
const USUAL_TILE: usize = 256;
const USUAL_SIDE: f64 = 10_000.0;
/// Pictures that have no more pixels are by default enlarged no further.
const USUAL_ZOOM: usize = 4;

pub(super) struct Plan {
    pub(super) size: [usize; 2],
    pub(super) tile: [usize; 2],
    /// Each used row's top, its left and itself, in that order.
    pub(super) corners: Vec<[usize; 3]>,
}

impl Plan {
    pub(super) fn new(
        (tile, margin): (Option<usize>, Option<usize>),
        input: &Input<'_>,
        placement: Geometry<'_>,
        observer: &dyn Observer,
    ) -> Self {
        let pictures = input.source.pictures.as_ref().expect("a poster has been checked");
        let (positions, spacing, shape) = (placement.tiled(), placement.spacing(), pictures.size());
        let (bounds, longer) = (Bounds::around(positions.iter().copied()), shape[0].max(shape[1]));
        let steps = bounds.size().map(|extent| extent / spacing);
        let tile_of = |side: usize| shape.map(|own| (side * own / longer).max(1));
        let extent = |side: usize, margin: usize| {
            [0, 1].map(|axis| {
                (steps[axis] + 1.0) * (tile_of(side)[axis] + margin) as f64 + margin as f64
            })
        };
        let largest = |most: usize, margin: usize, room: f64| {
            (1..=most).rfind(|&side| extent(side, margin).iter().all(|&own| own <= room))
        };
        let (asked, usual) = (
            margin.unwrap_or(0),
            if pictures.have_files() { USUAL_TILE } else { USUAL_TILE.min(USUAL_ZOOM * longer) },
        );
        let wanted = tile.or_else(|| largest(usual, asked, USUAL_SIDE)).unwrap_or(usual);
        let (side, margin) = largest(wanted, asked, MAX_SIDE)
            .map_or_else(|| (largest(wanted, 0, MAX_SIDE).unwrap_or(1), 0), |side| (side, asked));
        if tile.is_some_and(|tile| side < tile) || margin < asked {
            let text = format!(
                "the poster's tiles are {side} pixels and its margin {margin}, so that it is within 20,000 a side"
            );
            observer.note(
                Severity::Warning,
                &Message::plain(text).with_remedy("lower `tile` or `margin`"),
            );
        }
        let (tile, size) =
            (tile_of(side), extent(side, margin).map(|own| own.ceil().min(MAX_SIDE) as usize));
        let corner = |(row, [x, y]): (usize, &[f64; 2])| {
            let offset = [x - bounds.min[0], bounds.max[1] - y];
            let [left, top] = [0, 1].map(|axis| {
                let room = (size[axis] - tile[axis] - 2 * margin) as f64;
                let pitch = ((tile[axis] + margin) as f64).min(room / steps[axis]);
                margin + (offset[axis] / spacing * pitch).round() as usize
            });
            [top, left, row]
        };
        let mut corners = Vec::from_iter(positions.iter().enumerate().map(corner));
        corners.sort_unstable();
        Self { size, tile, corners }
    }
}

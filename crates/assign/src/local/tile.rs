//! A part of the map, copied so that it fits the cache and no other thread sees it change.

use numeric::Rng;

use super::board::{Board, Cut};
use super::vectors::Vectors;

const NO_SITE: u32 = u32::MAX;

/// Places are the tile's own numbering: first the sites that may swap, then all that stand still.
pub(super) struct Tile {
    pub(super) axes: usize,
    pub(super) movable: usize,
    pub(super) sites: Vec<usize>,
    /// In cells from the tile's lowest corner.
    pub(super) positions: Vec<[f32; 3]>,
    pub(super) extent: [f32; 3],
    pub(super) vectors: Vectors,
    rows: Vec<usize>,
}

impl Tile {
    pub(super) fn gather(board: &Board, cut: &Cut, rows: &[usize], vectors: &Vectors) -> Self {
        let (mut sites, pinned): (Vec<usize>, Vec<usize>) =
            cut.own.iter().partition(|&&site| !board.pinned[site]);
        let movable = sites.len();
        sites.extend(pinned.iter().chain(&cut.halo));
        let corner = [0, 1, 2].map(|axis| {
            sites.iter().map(|&site| board.positions[site][axis]).fold(f64::INFINITY, f64::min)
        });
        let positions: Vec<[f32; 3]> = sites
            .iter()
            .map(|&site| [0, 1, 2].map(|axis| (board.positions[site][axis] - corner[axis]) as f32))
            .collect();
        let extent = [0, 1, 2]
            .map(|axis| positions.iter().map(|position| position[axis]).fold(0.0, f32::max));
        let rows: Vec<usize> = sites.iter().map(|&site| rows[site]).collect();
        Self {
            axes: board.axes,
            movable,
            sites,
            positions,
            extent,
            vectors: vectors.select(&rows),
            rows,
        }
    }

    #[inline(always)]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.vectors.swap(a, b);
        self.rows.swap(a, b);
    }

    /// Each movable site with the row that it now holds.
    pub(super) fn into_moves(self) -> Vec<(usize, usize)> {
        self.sites.into_iter().zip(self.rows).take(self.movable).collect()
    }
}

/// Finds the place at a random offset from another, through a table of cells.
pub(super) struct Partners {
    /// One movable place in each cell; padded by the radius, so that no offset leaves it.
    table: Vec<u32>,
    /// The movable places with their cells, in the table's order.
    pub(super) places: Vec<(usize, usize)>,
    offsets: Vec<isize>,
}

impl Partners {
    /// Offsets reach up to `radius` cells, and short ones are the more likely.
    pub(super) fn new(tile: &Tile, radius: f64, rng: &mut Rng) -> Self {
        let padding = [0, 1, 2].map(|axis| {
            if axis < tile.axes {
                radius.min(f64::from(tile.extent[axis]) + 1.0).ceil() as usize
            } else {
                0
            }
        });
        let sizes = [0, 1, 2].map(|axis| tile.extent[axis] as usize + 2 + 2 * padding[axis]);
        let strides = [1, sizes[0], sizes[0] * sizes[1]];
        // Cells are shifted and filled in random order, so that places that share one take turns.
        let shift = [(); 3].map(|()| rng.uniform() as f32);
        let cell = |place: usize| {
            (0..tile.axes)
                .map(|axis| {
                    ((tile.positions[place][axis] + shift[axis]) as usize + padding[axis])
                        * strides[axis]
                })
                .sum()
        };
        let mut places: Vec<(usize, usize)> =
            (0..tile.movable).map(|place| (cell(place), place)).collect();
        rng.shuffle(&mut places);
        let mut table = vec![NO_SITE; sizes[..tile.axes].iter().product()];
        places.iter().for_each(|&(cell, place)| table[cell] = place as u32);
        places.sort_unstable();

        let mut offsets = Vec::new();
        while offsets.len() < 256 {
            let reach = 1.0 + (radius - 1.0) * rng.uniform();
            let steps = padding.map(|limit| {
                ((2.0 * rng.uniform() - 1.0) * (reach.min(limit as f64) + 0.499)).round() as isize
            });
            if steps != [0; 3] {
                offsets.push((0..3).map(|axis| steps[axis] * strides[axis] as isize).sum());
            }
        }
        Self { table, places, offsets }
    }

    /// The place at the offset that the low byte of `bits` chooses, if one is there.
    #[inline(always)]
    pub(super) fn find(&self, cell: usize, bits: u64) -> Option<usize> {
        let place = *self.table.get(cell.wrapping_add_signed(self.offsets[bits as u8 as usize]))?;
        (place != NO_SITE).then_some(place as usize)
    }
}

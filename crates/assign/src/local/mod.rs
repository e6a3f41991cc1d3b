//! ELMVIS with local neurons, from coarse to fine.
//!
//! The gain of a swap has the same form for any symmetric A. Here A joins only nearby points, so a
//! swap costs O(d), and far parts of the map can be worked on at the same time. The coarse levels
//! take A from a lattice of neurons, and the last ones from each point's own neighbours.

mod board;
mod kernels;
mod lattice;
mod springs;
mod tile;
mod vectors;

use std::ops::ControlFlow;

use numeric::indices::inverse;
use numeric::{
    MatrixView, Observer, Result, Rng, Rows, Selected, Unobserved, check_length, check_rows,
    require,
};

use self::board::Board;
use self::tile::Tile;
use self::vectors::Vectors;
use crate::bisection::check_points;
use crate::spread::{Pin, check_pins};

const MAX_UNSORTED_SITES: usize = 30_000;

/// The effort of [`refine_observed`]. Lengths are in cells, the typical spacing of the points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RefineParams {
    /// The pitch of the first lattice: about the size of the largest flaw to mend. Default 6.
    pub first_pitch: f64,
    /// Lattices, whose pitch falls geometrically to 1. Default 20.
    pub lattice_levels: usize,
    /// Levels on each point's own neighbours, under falling noise. Default 15.
    pub neighbor_levels: usize,
    /// The noise of the first of those, from 0 to 10. Default 0.25; twice as much begins to melt a map.
    pub first_heat: f64,
    /// How many neighbours those are, from 2 to 64. Default 20.
    pub neighbors: usize,
    /// Swaps tried for each point at each level. Default 48.
    pub tries: usize,
    /// Rows that stay where they are. Default none.
    pub pins: Vec<Pin>,
    /// Default 0.
    pub seed: u64,
}

impl Default for RefineParams {
    fn default() -> Self {
        Self {
            first_pitch: 6.0,
            lattice_levels: 20,
            neighbor_levels: 15,
            first_heat: 0.25,
            neighbors: 20,
            tries: 48,
            pins: Vec::new(),
            seed: 0,
        }
    }
}

/// Improves an assignment of rows to points by swaps that lower the squared distances between
/// rows that are near on the map. Points that have no row stay empty.
///
/// It runs on all cores, and gives the same result on any CPU.
pub fn refine_observed(
    data: &dyn Rows,
    points: MatrixView<'_, f64>,
    assignment: &[usize],
    params: &RefineParams,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let report = &mut |share| {
        observer.progress(share);
        ControlFlow::Continue(())
    };
    swap_by_levels(data, (points, assignment), params, observer, report)
}

/// Like [`refine_observed`], calling `report` after each level with the share that is done. If it
/// breaks, the assignment is returned as it then is.
pub fn refine(
    data: &dyn Rows,
    points: MatrixView<'_, f64>,
    assignment: &[usize],
    params: &RefineParams,
    mut report: impl FnMut(f64) -> ControlFlow<()>,
) -> Result<Vec<usize>> {
    swap_by_levels(data, (points, assignment), params, &Unobserved, &mut report)
}

fn swap_by_levels(
    data: &dyn Rows,
    (points, assignment): (MatrixView<'_, f64>, &[usize]),
    params: &RefineParams,
    observer: &dyn Observer,
    report: &mut dyn FnMut(f64) -> ControlFlow<()>,
) -> Result<Vec<usize>> {
    check_rows(data, 1)?;
    check_points(points)?;
    check_length("assigned points", data.rows(), assignment.len())?;
    require(
        (1.0..=1e3).contains(&params.first_pitch),
        "first_pitch",
        "from 1 to 1000",
        params.first_pitch,
    )?;
    require(
        (0.0..=10.0).contains(&params.first_heat),
        "first_heat",
        "from 0 to 10",
        params.first_heat,
    )?;
    require((2..=64).contains(&params.neighbors), "neighbors", "from 2 to 64", params.neighbors)?;
    let as_pins: Vec<Pin> =
        assignment.iter().enumerate().map(|(row, &point)| Pin { row, point }).collect();
    require(
        check_pins(&as_pins, data.rows(), points.rows()).is_ok(),
        "assignment",
        "a different point for each row",
        "not",
    )?;
    let in_place = params.pins.iter().all(|pin| assignment.get(pin.row) == Some(&pin.point));
    require(in_place, "pins", "where the assignment has them", "not")?;

    // A site is an occupied point. Where sites outgrow the cache, they keep the points' order.
    let mut rows: Vec<usize> = (0..data.rows()).collect();
    if data.rows() > MAX_UNSORTED_SITES {
        rows.sort_unstable_by_key(|&row| assignment[row]);
    }
    let (site_points, first_sites) =
        (Vec::from_iter(rows.iter().map(|&row| assignment[row])), inverse(&rows));
    let mut board = Board::new(
        points.to_owned_matrix().select_rows(&site_points).view(),
        params.neighbors,
        observer,
    )?;
    params.pins.iter().for_each(|pin| board.pinned[first_sites[pin.row]] = true);
    // From here on a row goes by its first site, so that the rows of a tile lie together in memory.
    let vectors = Vectors::from_rows(&Selected { data, rows: &rows });
    observer.check()?;
    rows = (0..data.rows()).collect();
    let mut rng = Rng::new(params.seed);
    let levels = params.lattice_levels + params.neighbor_levels;
    for level in 0..levels {
        let progress = |level: usize, levels: usize| level as f64 / (levels - 1).max(1) as f64;
        let pitch = (level < params.lattice_levels).then(|| {
            params.first_pitch
                * libm::pow(1.0 / params.first_pitch, progress(level, params.lattice_levels))
        });
        let (cuts, seed) = (board.cut(pitch.unwrap_or(1.0), &mut rng), rng.bits());
        let swept = observer.map_blocks(cuts.len(), 1, |block| {
            let (index, cut) = (block.start, &cuts[block.start]);
            let mut rng = Rng::stream(seed, index as u64);
            let mut tile = Tile::gather(&board, cut, &rows, &vectors);
            match pitch {
                Some(pitch) => lattice::sweep(&mut tile, pitch, params.tries, &mut rng),
                None => {
                    let remaining = (levels - 1 - level) as f64 / params.neighbor_levels as f64;
                    springs::sweep(
                        &mut tile,
                        &board,
                        params.first_heat * remaining,
                        params.tries,
                        &mut rng,
                    );
                }
            }
            tile.into_moves()
        })?;
        swept.into_iter().flatten().for_each(|(site, row)| rows[site] = row);
        if report((level + 1) as f64 / levels as f64).is_break() {
            break;
        }
    }
    let sites = inverse(&rows);
    Ok(first_sites.into_iter().map(|first| site_points[sites[first]]).collect())
}

#[cfg(test)]
mod tests {
    use numeric::Matrix;

    use super::*;
    use crate::PointSet;

    #[test]
    fn the_last_tiles_leave_no_seams() {
        const SIDE: usize = 120;
        let (points, mut rng) = (PointSet::grid(SIDE * SIDE, SIDE), Rng::new(1));
        let noise = Matrix::from_fn(SIDE * SIDE, 8, |_, _| rng.normal() as f32);
        let (start, params) = (Vec::from_iter(0..SIDE * SIDE), RefineParams::default());
        let assignment =
            refine(&noise, points.view(), &start, &params, |_| ControlFlow::Continue(())).unwrap();
        let rows = inverse(&assignment);

        // Each level draws three shifts and a seed.
        let mut replay = Rng::new(params.seed);
        replay.skip(4 * (params.lattice_levels + params.neighbor_levels - 1) as u64);
        let mut tiles = vec![0; SIDE * SIDE];
        for (tile, cut) in Board::new(points.view(), params.neighbors, &Unobserved)
            .unwrap()
            .cut(1.0, &mut replay)
            .iter()
            .enumerate()
        {
            cut.own.iter().for_each(|&site| tiles[site] = tile);
        }
        let [across, within] = [true, false].map(|across| {
            let pairs = (0..SIDE * (SIDE - 1))
                .filter(|cell| cell % SIDE + 1 < SIDE)
                .flat_map(|cell| [(cell, cell + 1), (cell, cell + SIDE)]);
            let distance = |(a, b): (usize, usize)| {
                numeric::Metric::Euclidean.distance(noise.row(rows[a]), noise.row(rows[b])).unwrap()
            };
            let distances = Vec::from_iter(
                pairs.filter(|&(a, b)| (tiles[a] != tiles[b]) == across).map(distance),
            );
            distances.iter().sum::<f32>() / distances.len() as f32
        });
        assert!(across < 1.04 * within && within < 2.5, "{across} and {within}");
    }
}

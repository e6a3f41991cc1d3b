//! Swaps that lower Σ w·|xᵢ − xⱼ|² over each point's own neighbours, with annealing.
//!
//! This is the gain of ELMVIS for A = −L, the Laplacian of the weights w.

use std::collections::HashMap;

use super::kernels::{add_scaled, gain_terms};
use foldhash::fast::FixedState;
use numeric::Rng;
use numeric::kernels::vectorized;

use super::board::Board;
use super::tile::{Partners, Tile};
use super::vectors::Vectors;

/// Partners lie within so many cells.
const RADIUS: f64 = 5.0;
const TRIES_PER_PASS: usize = 6;

struct Springs {
    /// For each movable place, its neighbours among the tile's places.
    neighbors: Vec<Vec<(usize, f32)>>,
    degrees: Vec<f32>,
    /// Σ w·(xⱼ − xᵢ), a row of A·X.
    pulls: Vectors,
}

impl Springs {
    #[inline(always)]
    fn new(tile: &Tile, board: &Board) -> Self {
        let mut places =
            HashMap::with_capacity_and_hasher(2 * tile.sites.len(), FixedState::default());
        places.extend(tile.sites.iter().map(|&site| site as u32).zip(0u32..));
        let local = |&site: &usize| {
            let mut list = Vec::with_capacity(board.neighbors[site].len());
            list.extend(
                board.neighbors[site]
                    .iter()
                    .filter_map(|(other, weight)| Some((*places.get(other)? as usize, *weight))),
            );
            list
        };
        let neighbors: Vec<Vec<(usize, f32)>> =
            tile.sites[..tile.movable].iter().map(local).collect();
        let degrees: Vec<f32> =
            neighbors.iter().map(|list| list.iter().map(|edge| edge.1).sum()).collect();
        let mut pulls = Vectors::zeros(tile.movable, tile.vectors.width);
        for (place, list) in neighbors.iter().enumerate() {
            let own = tile.vectors.row(place);
            add_scaled(pulls.row_mut(place), -degrees[place], own);
            for &(other, weight) in list {
                add_scaled(pulls.row_mut(place), weight, tile.vectors.row(other));
            }
        }
        Self { neighbors, degrees, pulls }
    }

    /// The gain of a swap but for its term −2·w·|δ|², and |δ|².
    #[inline(always)]
    fn gain_bound(&self, tile: &Tile, a: usize, b: usize) -> (f32, f32) {
        let (linear, squared) = gain_terms(
            self.pulls.row(a),
            self.pulls.row(b),
            tile.vectors.row(a),
            tile.vectors.row(b),
        );
        (2.0 * linear - (self.degrees[a] + self.degrees[b]) * squared, squared)
    }

    /// What a swap with a neighbour loses around each place. Noise is relative to this, so that one
    /// heat suits any data, and a dense cluster does not melt at what a sparse one needs.
    #[inline(always)]
    fn stiffness(&self, tile: &Tile) -> Vec<f32> {
        let mut losses = vec![0.0; tile.movable];
        for (place, loss) in losses.iter_mut().enumerate() {
            for &(other, weight) in
                self.neighbors[place].iter().filter(|edge| edge.0 < tile.movable)
            {
                let (bound, squared) = self.gain_bound(tile, place, other);
                *loss += weight * (2.0 * weight * squared - bound).max(0.0) / self.degrees[place];
            }
        }
        let around = |place: usize| {
            let others = self.neighbors[place].iter().filter_map(|edge| losses.get(edge.0));
            (losses[place] + others.clone().sum::<f32>()) / (1 + others.count()) as f32
        };
        (0..tile.movable).map(around).collect()
    }

    /// Accounts for the row at `place` changing by `sign · delta`.
    #[inline(always)]
    fn shift(&mut self, place: usize, sign: f32, delta: &Vectors) {
        add_scaled(self.pulls.row_mut(place), -sign * self.degrees[place], delta.row(0));
        for &(other, weight) in &self.neighbors[place] {
            if other < self.degrees.len() {
                add_scaled(self.pulls.row_mut(other), sign * weight, delta.row(0));
            }
        }
    }
}

/// A swap may lose about `heat` times the stiffness at its places.
pub(super) fn sweep(tile: &mut Tile, board: &Board, heat: f64, tries: usize, rng: &mut Rng) {
    let partners = Partners::new(tile, RADIUS, rng);
    let noise: Vec<f32> = (0..256)
        .map(|index| (-heat * libm::log((f64::from(index) + 0.5) / 256.0)) as f32)
        .collect();
    let mut delta = Vectors::zeros(1, tile.vectors.width);
    vectorized(
        #[inline(always)]
        || {
            let mut springs = Springs::new(tile, board);
            let stiffness = springs.stiffness(tile);
            for done in (0..tries).step_by(TRIES_PER_PASS) {
                for &(cell, a) in &partners.places {
                    for _ in done..tries.min(done + TRIES_PER_PASS) {
                        let bits = rng.bits();
                        let Some(b) = partners.find(cell, bits) else { continue };
                        let (bound, squared) = springs.gain_bound(tile, a, b);
                        let bound = bound
                            + noise[(bits >> 8) as u8 as usize] * stiffness[a].min(stiffness[b]);
                        if bound <= 0.0 || squared == 0.0 {
                            continue;
                        }
                        let between = springs.neighbors[a]
                            .iter()
                            .find(|edge| edge.0 == b)
                            .map_or(0.0, |edge| edge.1);
                        if bound > 2.0 * between * squared {
                            delta.row_mut(0).copy_from_slice(tile.vectors.row(b));
                            add_scaled(delta.row_mut(0), -1.0, tile.vectors.row(a));
                            springs.shift(a, 1.0, &delta);
                            springs.shift(b, -1.0, &delta);
                            tile.swap(a, b);
                        }
                    }
                }
            }
        },
    );
}

//! Swaps under quadratic B-spline neurons on a lattice.
//!
//! At any point three neurons along each axis are active, and they add up to 1. With H their
//! outputs and D its column sums, A = H·D⁻¹·Hᵀ, and each neuron holds a weighted mean of the rows.

use super::kernels::{Group, add_scaled, combine, gain_terms};
use numeric::Rng;
use numeric::kernels::vectorized;

use super::tile::{Partners, Tile};
use super::vectors::Vectors;

/// Partners lie within so many pitches.
const RADIUS: f64 = 4.0;
/// Tries for each point before the cached reconstructions are made afresh.
const TRIES_PER_PASS: usize = 12;

pub(super) fn sweep(tile: &mut Tile, pitch: f64, tries: usize, rng: &mut Rng) {
    let partners = Partners::new(tile, (RADIUS * pitch).max(3.0), rng);
    vectorized(
        #[inline(always)]
        || match tile.axes {
            1 => Lattice::<3>::new(tile, pitch, rng).sweep(tile, &partners, tries, rng),
            2 => Lattice::<9>::new(tile, pitch, rng).sweep(tile, &partners, tries, rng),
            _ => Lattice::<27>::new(tile, pitch, rng).sweep(tile, &partners, tries, rng),
        },
    );
}

/// The neurons that are active at one place.
struct Footprint<const ACTIVE: usize> {
    first: usize,
    outputs: [f32; ACTIVE],
}

struct Lattice<const ACTIVE: usize> {
    /// From a footprint's first neuron to each of its neurons.
    steps: [usize; ACTIVE],
    footprints: Vec<Footprint<ACTIVE>>,
    /// D⁻¹.
    inverse_loads: Vec<f32>,
    /// D⁻¹·Hᵀ·X.
    means: Vectors,
    /// For each movable place, x̂ as it last was, and the diagonal of A.
    rebuilt: Vectors,
    own_weights: Vec<f32>,
}

impl<const ACTIVE: usize> Lattice<ACTIVE> {
    #[inline(always)]
    fn new(tile: &Tile, pitch: f64, rng: &mut Rng) -> Self {
        let (pitch, shift) = (pitch as f32, [(); 3].map(|()| rng.uniform() as f32));
        let sizes = [0, 1, 2].map(|axis| {
            if axis < tile.axes { (tile.extent[axis] / pitch) as usize + 5 } else { 1 }
        });
        let strides = [1, sizes[0], sizes[0] * sizes[1]];
        let digits = |index: usize| [index % 3, index / 3 % 3, index / 9];
        let steps = std::array::from_fn(|index| {
            digits(index).iter().zip(strides).map(|(digit, stride)| digit * stride).sum()
        });
        let footprint = |position: &[f32; 3]| {
            let (mut first, mut splines) = (0, [[1.0; 3]; 3]);
            for axis in 0..tile.axes {
                let along = position[axis] / pitch + shift[axis];
                let t = along - (along as usize) as f32;
                first += along as usize * strides[axis];
                splines[axis] = [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t];
            }
            let outputs = std::array::from_fn(|index| {
                splines[0][digits(index)[0]]
                    * splines[1][digits(index)[1]]
                    * splines[2][digits(index)[2]]
            });
            Footprint { first, outputs }
        };
        let footprints: Vec<Footprint<ACTIVE>> = tile.positions.iter().map(footprint).collect();
        let mut loads = vec![1e-6; sizes.iter().product()];
        for footprint in &footprints {
            footprint
                .outputs
                .iter()
                .zip(steps)
                .for_each(|(output, step)| loads[footprint.first + step] += output);
        }
        let mut lattice = Self {
            steps,
            footprints,
            means: Vectors::zeros(loads.len(), tile.vectors.width),
            inverse_loads: loads.into_iter().map(|load| 1.0 / load).collect(),
            rebuilt: Vectors::zeros(tile.movable, tile.vectors.width),
            own_weights: Vec::new(),
        };
        for place in 0..tile.positions.len() {
            lattice.deposit(place, 1.0, tile.vectors.row(place));
        }
        lattice.own_weights = (0..tile.movable).map(|place| lattice.weight(place, place)).collect();
        lattice
    }

    #[inline(always)]
    fn deposit(&mut self, place: usize, sign: f32, vector: &[Group]) {
        let Footprint { first, outputs } = &self.footprints[place];
        for (output, step) in outputs.iter().zip(self.steps) {
            add_scaled(
                self.means.row_mut(first + step),
                sign * output * self.inverse_loads[first + step],
                vector,
            );
        }
    }

    #[inline(always)]
    fn rebuild(&mut self, place: usize) {
        let Footprint { first, outputs } = &self.footprints[place];
        let mut sources = [self.means.row(0); ACTIVE];
        for (source, step) in sources.iter_mut().zip(self.steps) {
            *source = self.means.row(first + step);
        }
        combine(self.rebuilt.row_mut(place), outputs, sources);
    }

    /// An entry of A.
    #[inline(always)]
    fn weight(&self, a: usize, b: usize) -> f32 {
        let (a, b) = (&self.footprints[a], &self.footprints[b]);
        let (mut sum, mut index) = (0.0, 0);
        // Both footprints list their neurons in rising order.
        for (output, step) in a.outputs.iter().zip(self.steps) {
            while index + 1 < ACTIVE && b.first + self.steps[index] < a.first + step {
                index += 1;
            }
            if b.first + self.steps[index] == a.first + step {
                sum += output * b.outputs[index] * self.inverse_loads[a.first + step];
            }
        }
        sum
    }

    /// The gain of a swap, from the cached reconstructions, but for its term −2·A_ab·|δ|²; and |δ|².
    #[inline(always)]
    fn gain_bound(&self, tile: &Tile, a: usize, b: usize) -> (f32, f32) {
        let (linear, squared) = gain_terms(
            self.rebuilt.row(a),
            self.rebuilt.row(b),
            tile.vectors.row(a),
            tile.vectors.row(b),
        );
        (2.0 * linear + (self.own_weights[a] + self.own_weights[b]) * squared, squared)
    }

    #[inline(always)]
    fn sweep(&mut self, tile: &mut Tile, partners: &Partners, tries: usize, rng: &mut Rng) {
        let mut delta = Vectors::zeros(1, tile.vectors.width);
        for done in (0..tries).step_by(TRIES_PER_PASS) {
            for place in 0..tile.movable {
                self.rebuild(place);
            }
            for &(cell, a) in &partners.places {
                for _ in done..tries.min(done + TRIES_PER_PASS) {
                    let Some(b) = partners.find(cell, rng.bits()) else { continue };
                    let (bound, squared) = self.gain_bound(tile, a, b);
                    if bound <= 0.0 {
                        continue;
                    }
                    let crossing = 2.0 * self.weight(a, b) * squared;
                    if bound <= crossing {
                        continue;
                    }
                    self.rebuild(a);
                    self.rebuild(b);
                    if self.gain_bound(tile, a, b).0 > crossing {
                        delta.row_mut(0).copy_from_slice(tile.vectors.row(b));
                        add_scaled(delta.row_mut(0), -1.0, tile.vectors.row(a));
                        self.deposit(a, 1.0, delta.row(0));
                        self.deposit(b, -1.0, delta.row(0));
                        tile.swap(a, b);
                        self.rebuild(a);
                        self.rebuild(b);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use numeric::Matrix;

    use super::super::board::{Board, Cut};
    use super::*;

    /// trace(Xᵀ·A·X), from H and D written out.
    fn plain_trace(lattice: &Lattice<9>, tile: &Tile) -> f32 {
        let mut h = Matrix::zeros(tile.movable, lattice.inverse_loads.len());
        for (place, footprint) in lattice.footprints.iter().enumerate() {
            assert!((footprint.outputs.iter().sum::<f32>() - 1.0).abs() < 1e-6);
            footprint
                .outputs
                .iter()
                .zip(lattice.steps)
                .for_each(|(&output, step)| h.row_mut(place)[footprint.first + step] = output);
        }
        let neuron = |outputs: &[f32]| {
            let sum = |lane: usize| {
                outputs
                    .iter()
                    .enumerate()
                    .map(|(place, output)| output * tile.vectors.row(place)[0].0[lane])
                    .sum::<f32>()
            };
            (0..8).map(|lane| sum(lane) * sum(lane)).sum::<f32>()
                / outputs.iter().sum::<f32>().max(1e-6)
        };
        h.transposed().iter_rows().map(neuron).sum()
    }

    #[test]
    fn the_gain_is_the_change_in_the_trace() {
        let mut rng = Rng::new(1);
        let vectors = Vectors::from_rows(&Matrix::from_fn(40, 8, |_, _| rng.normal() as f32));
        let board = Board::new(
            Matrix::from_fn(40, 2, |_, _| rng.uniform()).view(),
            8,
            &numeric::Unobserved,
        )
        .unwrap();
        let all: Vec<usize> = (0..40).collect();
        let mut tile =
            Tile::gather(&board, &Cut { own: all.clone(), halo: Vec::new() }, &all, &vectors);
        for (a, b) in (0..39).map(|a| (a, a + 1)) {
            let mut lattice = Lattice::<9>::new(&tile, 1.7, &mut rng);
            lattice.rebuild(a);
            lattice.rebuild(b);
            let ((bound, squared), before) =
                (lattice.gain_bound(&tile, a, b), plain_trace(&lattice, &tile));
            tile.swap(a, b);
            let gain = bound - 2.0 * lattice.weight(a, b) * squared;
            assert!((plain_trace(&lattice, &tile) - before - gain).abs() < 1e-4);
        }
    }
}

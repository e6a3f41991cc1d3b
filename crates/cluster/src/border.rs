//! How far two groups of rows stand apart.
//!
//! The *width* of their border compares the choices of neighbours that cross it with those that
//! would cross a cut through the middle of the pieces beside it. It is near 1 within one smooth
//! cloud, in any dimension. Where those pieces lie in a valley between denser ones, it counts so much less.

use numeric::indices::{count, members};
use numeric::kernels::{mixed_dot, vectorized};
use numeric::prefetch;

use crate::graph::Graph;
use crate::neighborhoods::{ISOLATED, Neighborhoods};

/// A side is judged by so many pieces, those with the most choices across.
const MAIN_PIECES: usize = 6;
/// So many choices from a piece's rows tell its section to within about a tenth.
const SAMPLED_CHOICES: usize = 256;
/// Modularity seeks the thinnest places, and where few choices pass, chance makes very thin ones.
/// A narrow border counts half where as many pass as along so many lines of rows.
const THIN: f64 = 16.0;

/// Compact pieces of the rows, and the choices between them.
pub(crate) struct Borders<'a> {
    pub(crate) near: &'a Neighborhoods<'a>,
    pub(crate) rows: Vec<Vec<usize>>,
    centers: Vec<Vec<f64>>,
    /// The mean over each piece's rows.
    pub(crate) sparseness: Vec<f64>,
    pub(crate) crossings: Graph,
}

impl<'a> Borders<'a> {
    pub(crate) fn new(near: &'a Neighborhoods<'a>, pieces: &[usize]) -> Self {
        let rows = members(count(pieces), pieces.iter().copied());
        let centers = rows.iter().map(|own| near.rows.mean_of(own)).collect();
        let mean = |own: &Vec<usize>| {
            own.iter().map(|&row| f64::from(near.sparseness[row])).sum::<f64>() / own.len() as f64
        };
        let sparseness = Vec::from_iter(rows.iter().map(mean));
        // A stray between two groups chooses in both, and must not tie them together. It lies far
        // sparser than its piece, and sparser than all its neighbours.
        let far = 2.0 * f64::from(libm::logf(ISOLATED));
        let is_stray = |row: usize| {
            let own = f64::from(near.sparseness[row]);
            own > sparseness[pieces[row]] + far
                && near
                    .chosen
                    .row(row)
                    .iter()
                    .all(|other| near.sparseness[other.0 as usize] < near.sparseness[row])
        };
        let crossings = Graph::of_choices(&near.chosen, pieces, |row| !is_stray(row));
        Self { near, rows, centers, sparseness, crossings }
    }

    /// From 0, where the border between some `pieces` and those `beyond` it is as wide as they are
    /// themselves, to 1, where no choice crosses it. `peaks` has the sparseness of each side's densest piece.
    pub(crate) fn separation(
        &self,
        pieces: &[usize],
        beyond: &dyn Fn(usize) -> bool,
        peaks: [f64; 2],
    ) -> f64 {
        let of_piece = |&own: &usize| {
            let across = self.crossings.edges(own).filter(|edge| beyond(edge.0));
            across.map(move |(other, weight)| (own, other, weight))
        };
        let there = Vec::from_iter(pieces.iter().flat_map(of_piece));
        if there.is_empty() {
            return 1.0;
        }
        let back = there.iter().map(|&(own, other, weight)| (other, own, weight)).collect();
        let crossing: f64 = there.iter().map(|contact| contact.2).sum();
        let passes = there.iter().map(|own| self.sparseness[own.0].max(self.sparseness[own.1]));
        let valley = passes.fold(f64::MAX, f64::min) - peaks[0].max(peaks[1]);
        let width = (self.width(there) * self.width(back)).sqrt().min(1.0);
        // Along a line of rows, a quarter of the square of the neighbours pass any point.
        let lines = crossing / width / (self.near.chosen.columns().pow(2) as f64 / 4.0);
        1.0 - libm::pow(width * libm::exp(-valley), 1.0 / (1.0 + (THIN / lines).sqrt()))
    }

    /// The sparseness of the densest of some pieces.
    pub(crate) fn peak(&self, pieces: &[usize]) -> f64 {
        pieces.iter().map(|&own| self.sparseness[own]).fold(f64::MAX, f64::min)
    }

    /// Of one side, from the contacts of its pieces. A group may bend, so each is measured in its own direction.
    fn width(&self, mut contacts: Vec<(usize, usize, f64)>) -> f64 {
        contacts.sort_by_key(|contact| contact.0);
        let with_total =
            |own: &'_ [(usize, usize, f64)]| own.iter().map(|contact| contact.2).sum::<f64>();
        let mut pieces =
            Vec::from_iter(contacts.chunk_by(|a, b| a.0 == b.0).map(|own| (with_total(own), own)));
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        pieces.truncate(MAIN_PIECES);
        let weighted = |&(crossing, own): &(f64, &[(usize, usize, f64)])| {
            let mut across = self.centers[own[0].0].clone();
            for &(_, other, weight) in own {
                across
                    .iter_mut()
                    .zip(&self.centers[other])
                    .for_each(|(own, other)| *own -= other * weight / crossing);
            }
            crossing * crossing / self.section(own[0].0, &across).max(1e-9)
        };
        pieces.iter().map(weighted).sum::<f64>() / pieces.iter().map(|own| own.0).sum::<f64>()
    }

    /// The choices that cross a cut through a piece. Each does so with the chance of its own length over
    /// the piece's, both taken `across`. An even piece is 4 times as long as its mean absolute deviation.
    fn section(&self, piece: usize, across: &[f64]) -> f64 {
        let (Neighborhoods { rows, chosen, .. }, own) = (self.near, &self.rows[piece]);
        let sample = own.iter().step_by(own.len().div_ceil(SAMPLED_CHOICES / 2));
        let followed = (SAMPLED_CHOICES / sample.len()).min(chosen.columns());
        // The rows take turns at the ranks. What they choose lies anywhere in memory, so it is asked for first.
        let (mut ranks, mut choices) = ((0..chosen.columns()).cycle(), Vec::new());
        for &row in sample.clone() {
            choices.extend(ranks.by_ref().take(followed).map(|rank| chosen.row(row)[rank]));
        }
        choices.iter().for_each(|own| prefetch(rows.row(own.0 as usize)));
        let (mut places, mut steps) = (Vec::new(), Vec::with_capacity(choices.len()));
        vectorized(
            #[inline(always)]
            || {
                for (&row, choices) in sample.zip(choices.chunks(followed)) {
                    let place = mixed_dot(across, rows.row(row));
                    places.push(place);
                    for &(other, weight) in choices {
                        let step = mixed_dot(across, rows.row(other as usize)) - place;
                        steps.push((step.abs(), weight));
                    }
                }
            },
        );
        let mean = places.iter().sum::<f64>() / places.len() as f64;
        let length = 4.0 * places.iter().map(|place| (place - mean).abs()).sum::<f64>()
            / places.len() as f64;
        // Pieces with one centre give 0/0, for which `min` takes the 1.
        let crossing =
            steps.iter().map(|&(step, weight)| f64::from(weight) * (step / length).min(1.0));
        crossing.sum::<f64>() * (own.len() * chosen.columns()) as f64 / steps.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{cloud, neighborhoods, sides};

    fn separation(distance: f64, spreads: &[f64], cuts: &[f32]) -> f64 {
        let rows = cloud(&[(1000, -distance / 2.0), (1000, distance / 2.0)], spreads, 1);
        let (near, half) = (neighborhoods(&rows), cuts.len().div_ceil(2));
        let borders = Borders::new(&near, &sides(&rows, cuts));
        let peaks = [0..half, half..cuts.len() + 1].map(|own| borders.peak(&Vec::from_iter(own)));
        borders.separation(&Vec::from_iter(0..half), &|piece| piece >= half, peaks)
    }

    #[test]
    fn the_separation_rises_as_two_clouds_part_in_any_dimension() {
        for columns in [2, 8, 40] {
            let found =
                [0.0, 6.0, 30.0].map(|distance| separation(distance, &vec![1.0; columns], &[0.0]));
            assert!(
                found[0] < 0.1 && (0.4..1.0).contains(&found[1]) && found[2] == 1.0,
                "{columns}: {found:?}"
            );
        }
    }

    #[test]
    fn a_valley_shows_also_where_the_pieces_beside_the_border_lie_within_it() {
        let cuts = [-3.0, -1.5, -0.7, 0.0, 0.7, 1.5, 3.0];
        let [one, two] = [0.0, 5.0].map(|distance| separation(distance, &[1.0; 2], &cuts));
        assert!(one < 0.1 && two > 0.35, "{one}, {two}");
    }

    #[test]
    fn one_stray_does_not_tie_two_groups_together() {
        let rows = cloud(&[(120, 0.0), (120, 11.0), (1, 5.5)], &[1.0], 1);
        let near = neighborhoods(&rows);
        let borders = Borders::new(&near, &sides(&rows, &[5.5]));
        assert_eq!(borders.separation(&[0], &|piece| piece == 1, [0.0; 2]), 1.0);
    }

    #[test]
    fn no_place_along_a_line_stands_apart_by_chance() {
        let places = (-20..20).map(|place| separation(0.0, &[1.0], &[place as f32 / 10.0]));
        assert!(places.fold(0.0, f64::max) < 0.3);
    }

    #[test]
    fn a_sampled_section_is_near_the_choices_that_cross_the_middle() {
        let mut rng = numeric::Rng::new(1);
        let rows = numeric::Matrix::from_fn(4000, 3, |_, _| rng.uniform() as f32);
        let near = neighborhoods(&rows);
        let section = Borders::new(&near, &[0; 4000]).section(0, &[1.0, 0.0, 0.0]);
        let counted = Borders::new(&near, &sides(&rows, &[0.5])).crossings.volumes[0];
        assert!((section / counted - 1.0).abs() < 0.2, "{section} for {counted}");
    }
}

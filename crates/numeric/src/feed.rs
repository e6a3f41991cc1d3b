//! Searches for a stream of rows while the prototypes move.
//!
//! With wide rows a plain search waits on the cache. So the feed estimates the distances of several coming rows in
//! one pass over the prototypes, and then bounds how far each prototype has drifted since. By the
//! triangle inequality only a few can still be among a row's nearest two. Those are measured
//! exactly, so the result is that of a plain search, bit for bit.

use std::collections::VecDeque;

use fearless_simd::{dispatch, f32x4, f32x8, prelude::*};

use crate::lanes::{self, Lanes, WIDTH};
use crate::{
    Metric, Nearest, Observer, Prototypes, Query, Result, Rows, Unobserved, machine, search,
};

/// Rows measured in one pass. More would not stay in the first-level cache.
const WINDOW: usize = 6;
/// Below this many columns, or this many prototypes, bounds cost more than they save.
const MIN_COLUMNS: usize = 128;
const MIN_PROTOTYPES: usize = 12;

impl Prototypes {
    /// The two nearest prototypes for every row, on all cores.
    pub fn nearest(&self, data: &dyn Rows) -> Result<Vec<Nearest>> {
        self.nearest_observed(data, &Unobserved)
    }

    #[doc(hidden)]
    pub fn nearest_observed(
        &self,
        data: &dyn Rows,
        observer: &dyn Observer,
    ) -> Result<Vec<Nearest>> {
        self.check(data, 0)?;
        let blocks = observer.map_blocks(data.rows(), 256, |block| {
            let mut feed = Feed::new(self, data, block);
            std::iter::from_fn(|| Some(feed.advance(self)?.1)).collect::<Vec<_>>()
        })?;
        Ok(blocks.concat())
    }
}

/// Hands out rows of checked data one by one, each with its two nearest prototypes.
///
/// Whoever changes the prototypes between two rows must tell the feed, by
/// [`note_moves`](Self::note_moves) or [`note_renumbering`](Self::note_renumbering).
pub struct Feed<'a, I> {
    data: &'a dyn Rows,
    order: std::iter::Fuse<I>,
    prefetched: VecDeque<usize>,
    window: Window,
}

impl<'a, I: Iterator<Item = usize>> Feed<'a, I> {
    /// Feeds the rows that `order` names. `data` must have passed [`Prototypes::check`].
    pub fn new(prototypes: &Prototypes, data: &'a dyn Rows, order: I) -> Self {
        let mut order = order.fuse();
        let prefetched = order.by_ref().take(WINDOW).collect();
        let window = Window {
            queries: vec![prototypes.query(); WINDOW],
            metric: prototypes.metric(),
            ..Window::default()
        };
        Self { data, order, prefetched, window }
    }

    /// The next row, and what [`Prototypes::nearest_to`] gives for it.
    pub fn advance(&mut self, prototypes: &Prototypes) -> Option<(&Query, Nearest)> {
        let window = &mut self.window;
        if window.served == window.filled {
            (window.served, window.filled) = (0, self.prefetched.len());
            for (query, row) in window.queries.iter_mut().zip(self.prefetched.drain(..)) {
                query.read(self.data, row);
            }
            if window.filled == 0 {
                return None;
            }
            window.measure(prototypes);
        }
        if let Some(row) = self.order.next() {
            self.data.prefetch_row(row);
            self.prefetched.push_back(row);
        }
        Some(window.serve(prototypes))
    }

    /// Notes that `winner` moved toward the last row at `winner_rate`, and any others at no more
    /// than `other_rate`.
    pub fn note_moves(&mut self, winner: usize, winner_rate: f32, other_rate: f32) {
        self.window.add_drift(winner, winner_rate, other_rate);
    }

    /// Notes any other change, such as prototypes added or removed.
    pub fn note_renumbering(&mut self) {
        self.window.drift.clear();
    }
}

#[derive(Default)]
struct Window {
    metric: Metric,
    queries: Vec<Query>,
    count: usize,
    filled: usize,
    served: usize,
    /// For each query, the distances to the prototypes as they were, padded with infinity.
    distances: Vec<Lanes>,
    /// For each query, how wrong those distances can be.
    margins: [f32; WINDOW],
    /// How far each prototype can be from where it was. Empty when the distances are of no use.
    drift: Vec<Lanes>,
    candidates: Vec<usize>,
}

impl Window {
    fn measure(&mut self, prototypes: &Prototypes) {
        self.drift.clear();
        let count = prototypes.count();
        if prototypes.columns() < MIN_COLUMNS
            || count < MIN_PROTOTYPES
            || self.metric.exponent().is_some()
        {
            return;
        }
        self.count = count;
        self.drift.resize(count.div_ceil(WIDTH), Lanes::default());
        self.distances.clear();
        self.distances.resize(WINDOW * self.drift.len(), Lanes([f32::INFINITY; WIDTH]));
        dispatch!(machine::level(), simd => self.fill_distances(simd, prototypes));
        if self.metric == Metric::Cosine {
            // A zero prototype jumps onto the sphere at its first move.
            for index in (0..count).filter(|&index| prototypes.squared_lengths[index] < 0.5) {
                self.drift[index / WIDTH].0[index % WIDTH] = 2.0;
            }
        }
    }

    /// Estimates |x − w|² as |x|² + |w|² − 2·x·w, which is quick but loses digits.
    #[inline(always)]
    fn fill_distances<S: Simd>(&mut self, simd: S, prototypes: &Prototypes) {
        let lengths = &prototypes.squared_lengths;
        let longest = lengths.iter().copied().fold(0.0, f32::max);
        let mut query_lengths = [0.0; WINDOW];
        for (slot, query) in self.queries.iter().enumerate() {
            query_lengths[slot] = lanes::squared_length(simd, &query.lanes);
            // The constant covers underflow and flushed values.
            self.margins[slot] = (self.rounding() * (query_lengths[slot] + longest)).sqrt() + 1e-9;
        }
        let stride = self.drift.len() * WIDTH;
        let distances: &mut [f32] = bytemuck::cast_slice_mut(&mut self.distances);
        for first in (0..self.count).step_by(4) {
            let members = search::run(first, self.count);
            let length = |offset| lengths.get(first + offset).copied().unwrap_or(f32::INFINITY);
            let row_lengths = f32x4::from_fn(simd, length);
            for start in (0..self.filled).step_by(3) {
                let queries = [0, 1, 2].map(|offset| &self.queries[start + offset].lanes[..]);
                for (slot, products) in
                    (start..).zip(search::products(simd, &prototypes.padded, members, queries))
                {
                    let squares = row_lengths + query_lengths[slot] - products * 2.0;
                    squares
                        .max(0.0)
                        .sqrt()
                        .store_slice(&mut distances[slot * stride + first..][..4]);
                }
            }
        }
    }

    /// Generously, the relative error of a sum over a row.
    fn rounding(&self) -> f32 {
        2.0 * (self.queries[0].lanes.len() + 16) as f32 * f32::EPSILON
    }

    fn serve(&mut self, prototypes: &Prototypes) -> (&Query, Nearest) {
        let slot = self.served;
        self.served += 1;
        let nearest = if self.drift.is_empty() {
            prototypes.nearest_to(&self.queries[slot])
        } else {
            dispatch!(machine::level(), simd => self.search(simd, slot, prototypes))
        };
        (&self.queries[slot], nearest)
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, slot: usize, prototypes: &Prototypes) -> Nearest {
        let known = self.distances[slot * self.drift.len()..].iter().zip(&self.drift);
        // The second smallest upper bound limits the runner-up's distance.
        let [mut least, mut next] = [f32x8::splat(simd, f32::INFINITY); 2];
        for (distances, drift) in known.clone() {
            let upper = distances.load(simd) + drift.load(simd);
            (least, next) = (least.min(upper), next.min(least.max(upper)));
        }
        let limit = least.simd_eq(least.reduce_min()).select(next, least).reduce_min();
        let rounding = 1.0 + self.rounding();
        let limit = (limit + 2.0 * self.margins[slot]) * rounding;
        self.candidates.clear();
        for (group, (distances, drift)) in known.enumerate() {
            let possible = distances.load(simd).simd_le((drift.load(simd) + limit) * rounding);
            self.candidates
                .extend(lanes::set_in(possible.to_bitmask()).map(|lane| group * WIDTH + lane));
        }
        search::among(simd, &prototypes.padded, &self.candidates, &self.queries[slot].lanes)
            .into_nearest(f32::sqrt)
    }

    fn add_drift(&mut self, winner: usize, winner_rate: f32, other_rate: f32) {
        if self.drift.is_empty() {
            return;
        }
        // Rounding can at most double a move. Scaling back to length 1 can double it again, and
        // shifts even a prototype that stood still by the error of its computed length.
        let (stretch, jitter) = match self.metric {
            Metric::Cosine => (4.1, self.rounding()),
            _ => (2.1, 0.0),
        };
        let margin = self.margins[self.served - 1];
        let grown = |drift: f32, distance: f32, rate: f32| {
            drift + stretch * rate * (distance + margin + drift) + jitter
        };
        let distances: &[f32] =
            bytemuck::cast_slice(&self.distances[(self.served - 1) * self.drift.len()..]);
        let drift = &mut bytemuck::cast_slice_mut::<_, f32>(&mut self.drift)[..self.count];
        let winners = grown(drift[winner], distances[winner], winner_rate);
        for (drift, &distance) in drift.iter_mut().zip(distances) {
            *drift = grown(*drift, distance, other_rate);
        }
        drift[winner] = winners;
    }
}

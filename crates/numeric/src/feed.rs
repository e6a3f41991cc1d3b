//! Searches for a stream of rows while the prototypes move.
//!
//! A plain search waits on the cache. So the feed estimates the distances of many coming rows at once, by a
//! matrix product on all cores, and then bounds how far each prototype has drifted since. By the
//! triangle inequality only a few can still be among a row's nearest two. Those are measured
//! exactly, so the result is that of a plain search, bit for bit.

use std::collections::VecDeque;

use fearless_simd::{dispatch, f32x4, f32x8, prelude::*};

use crate::lanes::{self, Lanes, WIDTH};
use crate::{
    Factor, MatrixView, Metric, Nearest, Observer, Prototypes, Query, Result, Rows, Unobserved,
    machine, parallel, search,
};

/// Among few prototypes, so many rows are measured at once. In a longer window all would drift.
const SHORT_WINDOW: usize = 6;
/// Below this many columns, or this many prototypes, a short window costs more than it saves.
const MIN_COLUMNS: usize = 128;
const MIN_PROTOTYPES: usize = 12;
/// A longer window is made of parts of this many rows, which are measured side by side.
const PART: usize = 16;
const PROTOTYPES_PER_PART: usize = 48;
const MAX_PARTS: usize = 16;
const MIN_PART_COLUMNS: usize = 16;
/// Fewer take less time than waking a thread does.
const MIN_PARALLEL_PRODUCTS: usize = 2_000_000;

impl Prototypes {
    /// The two nearest prototypes for every row, on all cores.
    pub fn nearest(&self, data: &dyn Rows) -> Result<Vec<Nearest>> {
        self.nearest_observed(data, &Unobserved)
    }

    /// Like [`nearest`](Self::nearest), under an observer.
    pub fn nearest_observed(
        &self,
        data: &dyn Rows,
        observer: &dyn Observer,
    ) -> Result<Vec<Nearest>> {
        self.check(data, 0)?;
        let blocks = observer.map_blocks(data.rows(), 768, |block| {
            let mut feed = Feed::new(self, data, block);
            std::iter::from_fn(|| Some(feed.advance(self)?.1)).collect::<Vec<_>>()
        })?;
        Ok(blocks.concat())
    }
}

/// Hands out rows of checked data one by one, each with its two nearest prototypes.
///
/// Whoever changes the prototypes between two rows, other than by adding some at the end, must tell the
/// feed, by [`note_moves`](Self::note_moves) or [`note_renumbering`](Self::note_renumbering).
pub struct Feed<'a, I> {
    data: &'a dyn Rows,
    order: std::iter::Fuse<I>,
    prefetched: VecDeque<usize>,
    window: Window,
}

impl<'a, I: Iterator<Item = usize>> Feed<'a, I> {
    /// Feeds the rows that `order` names. `data` must have passed [`Prototypes::check`].
    pub fn new(prototypes: &Prototypes, data: &'a dyn Rows, order: I) -> Self {
        let window = Window { metric: prototypes.metric(), ..Window::default() };
        Self { data, order: order.fuse(), prefetched: VecDeque::new(), window }
    }

    /// The next row, and what [`Prototypes::nearest_to`] gives for it.
    pub fn advance(&mut self, prototypes: &Prototypes) -> Option<(&Query, Nearest)> {
        let window = &mut self.window;
        if window.served == window.filled {
            let size = window_size(prototypes);
            self.prefetched
                .extend(self.order.by_ref().take(size.saturating_sub(self.prefetched.len())));
            (window.served, window.filled) = (0, size.min(self.prefetched.len()));
            window.queries.resize_with(size, || prototypes.query());
            for (query, row) in
                window.queries.iter_mut().zip(self.prefetched.drain(..window.filled))
            {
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

    /// Notes that some prototypes have moved toward the last row at `rate`.
    pub fn note_moves(&mut self, moved: &[usize], rate: f32) {
        self.window.add_drift(moved, rate);
    }

    /// Notes any other change, such as a prototype removed.
    pub fn note_renumbering(&mut self) {
        self.window.drift.clear();
    }
}

fn window_size(prototypes: &Prototypes) -> usize {
    match prototypes.count() / PROTOTYPES_PER_PART {
        parts @ 2.. if prototypes.columns() >= MIN_PART_COLUMNS => {
            PART * (parts - parts % 2).min(MAX_PARTS)
        }
        _ => SHORT_WINDOW,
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
    margins: Vec<f32>,
    /// How far each prototype can be from where it was. Empty when the distances are of no use.
    drift: Vec<Lanes>,
    candidates: Vec<usize>,
}

impl Window {
    fn measure(&mut self, prototypes: &Prototypes) {
        self.drift.clear();
        let (count, is_short) = (prototypes.count(), self.queries.len() == SHORT_WINDOW);
        if is_short && (prototypes.columns() < MIN_COLUMNS || count < MIN_PROTOTYPES)
            || self.metric.exponent().is_some()
        {
            return;
        }
        self.count = count;
        self.drift.resize(count.div_ceil(WIDTH), Lanes::default());
        self.distances.resize(self.queries.len() * self.drift.len(), Lanes::default());
        // Distances are estimated as |x|² + |w|² − 2·x·w, which is quick but loses digits.
        let length = |query: &Query| dispatch!(machine::level(), simd => lanes::squared_length(simd, &query.lanes));
        let lengths = Vec::from_iter(self.queries.iter().map(length));
        let longest = prototypes.squared_lengths.iter().copied().fold(0.0, f32::max);
        // One chain of roundings is longer than eight side by side. The constant covers underflow and flushed values.
        let chain = if is_short {
            self.rounding()
        } else {
            2.0 * (prototypes.columns() + 16) as f32 * f32::EPSILON
        };
        self.margins =
            lengths.iter().map(|length| (chain * (length + longest)).sqrt() + 1e-9).collect();
        match is_short {
            true => {
                dispatch!(machine::level(), simd => self.fill_short(simd, prototypes, &lengths))
            }
            false => self.fill_parts(prototypes, &lengths),
        }
        for line in self.distances.chunks_mut(self.drift.len()) {
            bytemuck::cast_slice_mut(line)[count..].fill(f32::INFINITY);
        }
        if self.metric == Metric::Cosine {
            // A zero prototype jumps onto the sphere at its first move.
            for index in (0..count).filter(|&index| prototypes.squared_lengths[index] < 0.5) {
                self.drift[index / WIDTH].0[index % WIDTH] = 2.0;
            }
        }
    }

    fn fill_parts(&mut self, prototypes: &Prototypes, query_lengths: &[f32]) {
        let (stride, count) = (self.drift.len() * WIDTH, self.count);
        let padded: &[f32] = bytemuck::cast_slice(&prototypes.padded);
        let left = MatrixView::new(padded, count, padded.len() / count)
            .expect("the prototypes are whole rows");
        let distances: &mut [f32] = bytemuck::cast_slice_mut(&mut self.distances);
        let (queries, used) = (&self.queries, self.filled.next_multiple_of(PART) * stride);
        let fill = |part: usize, lines: &mut [f32]| {
            let mut factor = Factor::zeros(left.columns(), PART);
            for (output, query) in queries[part * PART..][..PART].iter().enumerate() {
                factor.set_output(output, bytemuck::cast_slice(&query.lanes));
            }
            let products = factor.multiply(left);
            dispatch!(machine::level(), _simd => for (output, line) in lines.chunks_mut(stride).enumerate() {
                let own = query_lengths[part * PART + output];
                for (distance, products) in line.iter_mut().zip(products.values().as_chunks::<PART>().0) {
                    *distance = products[output % PART];
                }
                for (distance, length) in line.iter_mut().zip(&prototypes.squared_lengths) {
                    *distance = (length + own - 2.0 * *distance).max(0.0).sqrt();
                }
            });
        };
        if padded.len() * self.filled >= MIN_PARALLEL_PRODUCTS {
            parallel::for_each_chunk(&mut distances[..used], PART * stride, fill);
        } else {
            distances[..used]
                .chunks_mut(PART * stride)
                .enumerate()
                .for_each(|(part, lines)| fill(part, lines));
        }
    }

    #[inline(always)]
    fn fill_short<S: Simd>(&mut self, simd: S, prototypes: &Prototypes, query_lengths: &[f32]) {
        let lengths = &prototypes.squared_lengths;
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
        self.candidates.extend(self.count..prototypes.count());
        search::among(simd, &prototypes.padded, &self.candidates, &self.queries[slot].lanes)
            .into_nearest(f32::sqrt)
    }

    fn add_drift(&mut self, moved: &[usize], rate: f32) {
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
        let distances: &[f32] =
            bytemuck::cast_slice(&self.distances[(self.served - 1) * self.drift.len()..]);
        let drift = &mut bytemuck::cast_slice_mut::<_, f32>(&mut self.drift)[..self.count];
        for &index in moved.iter().filter(|&&index| index < self.count) {
            drift[index] += stretch * rate * (distances[index] + margin + drift[index]) + jitter;
        }
    }
}

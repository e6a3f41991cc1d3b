//! Exact neighbours and ranks. The device's distances are right to within a known error, and the
//! host measures the rows for which that leaves a comparison open.

mod sieve;

use numeric::device::{Distances, Near, Space};
use numeric::{Observer, Result};
use sieve::{Entry, Sieve, Sifted, WRONG};

use crate::adapter::Gpu;

/// Covers squares that are flushed to zero, on the device's scale.
const UNDERFLOW: f64 = 1e-30;

pub(crate) struct Settler<'a> {
    sieve: Sieve<'a>,
    judge: Judge<'a>,
    observer: &'a dyn Observer,
}

/// Holds the device's distances against the exact ones.
struct Judge<'a> {
    gpu: &'a Gpu,
    space: &'a dyn Space,
    scale: f64,
    /// The most that rounding changes a squared distance by, as a share of it.
    share: f64,
}

impl<'a> Settler<'a> {
    pub(crate) fn new(
        gpu: &'a Gpu,
        space: &'a dyn Space,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let sieve = Sieve::new(gpu, space.rounded(), observer)?;
        // A whole last place for each operation, since WGSL leaves the direction of rounding open.
        let share = libm::expm1((sieve.columns + 8) as f64 * f64::from(f32::EPSILON));
        Ok(Self { judge: Judge { gpu, space, scale: sieve.scale, share }, sieve, observer })
    }
}

impl Judge<'_> {
    /// The device's value for an exact squared distance is at least the first, and under the second.
    fn bounds(&self, exact: f64) -> [f32; 2] {
        let (distance, blur) = (exact.sqrt() * self.scale, self.space.rounding() * self.scale);
        let (low, high) = ((distance - blur).max(0.0), distance + blur);
        [
            (low * low * (1.0 - self.share) - UNDERFLOW).max(0.0) as f32,
            (high * high * (1.0 + self.share) + UNDERFLOW) as f32,
        ]
    }

    /// Each row after its exact squared distance, which also tests the device.
    fn measure(&self, query: usize, entries: &[Entry]) -> Result<Vec<Near>> {
        let rows = Vec::from_iter(entries.iter().map(|entry| entry.1));
        let checked = |(exact, &(estimate, row)): (f64, &Entry)| {
            let [low, high] = self.bounds(exact);
            (low..high)
                .contains(&estimate)
                .then_some((exact, row))
                .ok_or_else(|| self.gpu.fail(WRONG))
        };
        self.space.measure(query, &rows).into_iter().zip(entries).map(checked).collect()
    }

    fn nearest(
        &self,
        query: usize,
        mut entries: Vec<Entry>,
        count: usize,
        kept: usize,
    ) -> Result<Option<Vec<Near>>> {
        if entries.len() != kept {
            return Err(self.gpu.fail(WRONG));
        }
        let unlisted =
            if kept < self.space.rounded().rows() { entries[kept - 1].0 } else { f32::INFINITY };
        entries.retain(|entry| entry.1 != query);
        let mut best = self.measure(query, &entries[..count])?;
        let [_, limit] = self.bounds(best.iter().fold(0.0, |worst, found| found.0.max(worst)));
        if unlisted < limit {
            return Ok(None);
        }
        let open = entries[count..].partition_point(|entry| entry.0 < limit);
        best.extend(self.measure(query, &entries[count..][..open])?);
        best.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        best.truncate(count);
        Ok(Some(best))
    }

    /// The bounds of some distances, rising, and joined where they touch.
    fn intervals(&self, exact: &[f64]) -> Vec<f32> {
        let (mut sorted, mut edges) = (exact.to_vec(), Vec::<f32>::new());
        sorted.sort_unstable_by(f64::total_cmp);
        for [low, high] in sorted.into_iter().map(|exact| self.bounds(exact)) {
            match edges.last_mut().filter(|end| low <= **end) {
                Some(end) => *end = high,
                None => edges.extend([low, high]),
            }
        }
        edges
    }

    fn ranks(
        &self,
        query: usize,
        targets: impl Iterator<Item = Near>,
        edges: &[f32],
        sifted: Sifted,
    ) -> Result<Vec<usize>> {
        let close = self.measure(query, &sifted.close)?;
        let rank = |target: Near| {
            let interval = edges.partition_point(|&edge| edge <= self.bounds(target.0)[0]) / 2;
            let before: usize = sifted.gaps[..=interval].iter().sum();
            let closer = close.iter().filter(|&&other| other < target || other.1 == query).count();
            // The query itself is among those rows, which makes ranks start at 1.
            (close.contains(&target) && before + closer > 0)
                .then_some(before + closer)
                .ok_or_else(|| self.gpu.fail(WRONG))
        };
        targets.map(rank).collect()
    }
}

impl Distances for Settler<'_> {
    fn nearest(&self, queries: &[usize], count: usize) -> Result<Vec<Option<Vec<Near>>>> {
        // The query itself, and enough more to see past the ties of a lattice.
        let judge = &self.judge;
        let kept = (count + count / 2 + 17).min(judge.space.rounded().rows());
        self.sieve.nearest(queries, kept, |index, entries| {
            judge.nearest(queries[index], entries, count, kept)
        })
    }

    fn ranks(&self, queries: &[usize], targets: &[Vec<usize>]) -> Result<Vec<Option<Vec<usize>>>> {
        let judge = &self.judge;
        let measure = |index: usize| judge.space.measure(queries[index], &targets[index]);
        let exact = self
            .observer
            .map_blocks(queries.len(), 256, |block| Vec::from_iter(block.map(measure)))?
            .concat();
        let intervals = Vec::from_iter(exact.iter().map(|exact| judge.intervals(exact)));
        self.sieve.sift(queries, &intervals, |index, sifted| {
            let targets = exact[index].iter().copied().zip(targets[index].iter().copied());
            judge.ranks(queries[index], targets, &intervals[index], sifted).map(Some)
        })
    }
}

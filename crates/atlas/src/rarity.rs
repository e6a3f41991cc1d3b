//! Rows that a sample stands for badly, since they may belong to a group that it has missed.

use cluster::LEAST_GROUP;
use numeric::{Observer, Result, Rows};

use crate::{Atlas, RowAnswer};

/// A row is rare if its unit is so many times farther from it than from most of the unit's rows.
const RARE_DISTANCE: f32 = 2.0;
/// And farther than this share of all sampled rows lie from theirs.
const RARE_QUANTILE: f64 = 0.999;

/// For each unit, the distance beyond which a row is rare, given each sampled row's unit and distance. At a
/// unit that the sample hardly reaches, every row is.
pub(crate) fn limits(units: usize, sample: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
    let mut by_unit = vec![Vec::new(); units];
    sample.for_each(|(unit, distance)| by_unit[unit].push(distance));
    let quantile = |mut distances: Vec<f32>, share: f64| {
        let rank = (share * distances.len() as f64) as usize;
        *distances.select_nth_unstable_by(rank, f32::total_cmp).1
    };
    // Too few rows for a group of their own must not hide the rest of theirs.
    let all = by_unit.concat();
    let share = RARE_QUANTILE.min(1.0 - LEAST_GROUP as f64 / all.len() as f64);
    let far = quantile(all, share);
    let limit = |distances: Vec<f32>| match distances.len() < 2 * LEAST_GROUP {
        true => -1.0,
        false => far.max(RARE_DISTANCE * quantile(distances, 0.5)),
    };
    by_unit.into_iter().map(limit).collect()
}

/// Gathers such rows from an input that comes in parts.
#[derive(Debug)]
pub struct RareRows<'a> {
    atlas: &'a Atlas,
    limits: Vec<f32>,
    most: usize,
    /// Each one's unit, its distance negated, and its row.
    found: Vec<(usize, f32, usize)>,
}

impl<'a> RareRows<'a> {
    /// For at `most` so many, given an atlas with its answers for the `sample` that it was fitted on.
    pub fn new(atlas: &'a Atlas, sample: &[RowAnswer], most: usize) -> Self {
        let own = |row: &RowAnswer| (row.unit, (row.distance / atlas.reduction().unit()) as f32);
        let limits = limits(atlas.graph().units(), sample.iter().map(own));
        Self { atlas, limits, most, found: Vec::new() }
    }

    /// Looks at a part, whose rows have these `numbers`.
    pub fn add(
        &mut self,
        part: &dyn Rows,
        numbers: &[usize],
        observer: &dyn Observer,
    ) -> Result<()> {
        let located = self.atlas.network.locate(part, observer)?;
        let all = numbers.iter().enumerate().map(|(own, &number)| {
            (located.nearest[own].winner, -located.distance(own) as f32, number)
        });
        self.found.extend(all.filter(|own| -own.1 > self.limits[own.0]));
        if self.found.len() > self.most {
            // The units take turns, each with its farthest, so that one long tail crowds out no group.
            self.found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let of_units = self.found.chunk_by(|a, b| a.0 == b.0);
            let mut turns =
                Vec::from_iter(of_units.flat_map(|own| own.iter().copied().enumerate()));
            turns.sort_by_key(|own| own.0);
            self.found = turns.into_iter().take(self.most).map(|own| own.1).collect();
        }
        Ok(())
    }

    /// Their numbers, rising.
    pub fn finish(self) -> Vec<usize> {
        let mut rows = Vec::from_iter(self.found.into_iter().map(|own| own.2));
        rows.sort_unstable();
        rows
    }
}

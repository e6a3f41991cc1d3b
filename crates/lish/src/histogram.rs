use gng_core::{Payload, Visit};
use numeric::{Error, Result, require};
use serde::{Deserialize, Serialize};

const MAX_BINS: usize = 4096;

/// An end of an edge. `A` is the unit with the lower index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Owns the first half of the bins.
    A,
    /// Owns the second half.
    B,
}

/// The paper's r: 0 for an input at the winner, 1 for one as far from the runner-up.
///
/// It is `(winner_distance − runner_up_distance) / edge_length + 1`, clamped to [0, 1], and 1
/// where the two prototypes coincide.
pub fn distance_ratio(winner_distance: f32, runner_up_distance: f32, edge_length: f32) -> f32 {
    if edge_length > 0.0 {
        ((winner_distance - runner_up_distance) / edge_length + 1.0).clamp(0.0, 1.0)
    } else {
        1.0
    }
}

/// Counts of inputs along an edge, from end A to end B. The default has the paper's 16 bins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u64>", into = "Vec<u64>")]
pub struct Histogram {
    counts: Vec<u64>,
}

fn check_bins(bins: usize) -> Result<()> {
    let valid = bins.is_multiple_of(2) && (2..=MAX_BINS).contains(&bins);
    require(valid, "bins", format_args!("an even number from 2 to {MAX_BINS}"), bins)
}

impl Histogram {
    /// An empty histogram with an even number of bins (k), from 2 to 4,096.
    pub fn new(bins: usize) -> Result<Self> {
        check_bins(bins)?;
        Ok(Self { counts: vec![0; bins] })
    }

    /// The counts, from end A to end B.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Counts an input that `winner` won with the given [`distance_ratio`].
    pub fn record(&mut self, winner: End, ratio: f32) {
        let half = self.counts.len() / 2;
        let from_winner = ((half as f32 * ratio) as usize).min(half - 1);
        let bin = match winner {
            End::A => from_winner,
            End::B => 2 * half - 1 - from_winner,
        };
        self.counts[bin] = self.counts[bin].saturating_add(1);
    }

    /// The mean over the bins of √h / h, with 1 for an empty bin (ē). Near 0 in dense data.
    pub fn bin_error(&self) -> f64 {
        let errors = self.counts.iter().map(|&count| 1.0 / (count.max(1) as f64).sqrt());
        errors.sum::<f64>() / self.counts.len() as f64
    }

    /// 1 − [`bin_error`](Self::bin_error): near 1 in dense data, near 0 across a gap.
    pub fn strength(&self) -> f64 {
        1.0 - self.bin_error()
    }

    /// Whether the middle half of the edge holds almost none of its inputs. In few dimensions an
    /// edge across a gap is crowded at its ends, which makes it look strong.
    pub fn spans_gap(&self) -> bool {
        let (bins, sum) = (self.counts.len(), |counts: &[u64]| {
            counts.iter().map(|&count| count as f64).sum::<f64>()
        });
        sum(&self.counts[bins / 4..bins - bins / 4]) < 0.02 * sum(&self.counts)
    }
}

impl Default for Histogram {
    fn default() -> Self {
        Self { counts: vec![0; 16] }
    }
}

impl TryFrom<Vec<u64>> for Histogram {
    type Error = Error;

    fn try_from(counts: Vec<u64>) -> Result<Self> {
        check_bins(counts.len())?;
        Ok(Self { counts })
    }
}

impl From<Histogram> for Vec<u64> {
    fn from(histogram: Histogram) -> Self {
        histogram.counts
    }
}

impl Payload for Histogram {
    fn observe(&mut self, visit: &Visit<'_>) {
        let found = visit.nearest;
        let length = visit.prototypes.distance(found.winner, found.runner_up);
        let winner = if found.winner < found.runner_up { End::A } else { End::B };
        self.record(
            winner,
            distance_ratio(found.winner_distance, found.runner_up_distance, length),
        );
    }
}

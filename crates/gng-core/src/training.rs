use std::ops::ControlFlow;

use numeric::{Feed, Matrix, Observer, Result, Rng, Rows, check_rows};

use crate::{Gas, GasParams, Payload};

const START_STREAM: u64 = 0;
const INPUT_STREAM: u64 = 1;
const STEPS_PER_REPORT: u64 = 1000;
/// The values of units that are compared in a tenth of a second or so.
const VALUES_PER_CHECK: u64 = 200_000_000;

/// How far a call of [`Gas::train_with`] has come.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a, P> {
    /// Steps done in this call.
    pub done: u64,
    /// Steps asked for in this call.
    pub total: u64,
    /// The gas as it is now, to inspect or save.
    pub gas: &'a Gas<P>,
}

impl<P: Payload> Gas<P> {
    /// Starts from two rows of `data`, drawn by the seed. Nothing is learnt yet.
    pub fn from_data(params: GasParams, data: &dyn Rows, blank: P) -> Result<Self> {
        check_rows(data, 1)?;
        let rows = data.rows();
        let mut rng = Rng::stream(params.seed, START_STREAM);
        let first = rng.below(rows);
        let second = (first + 1 + rng.below(rows - 1)) % rows;
        let mut pair = Matrix::zeros(2, data.columns());
        data.read_row(first, pair.row_mut(0));
        data.read_row(second, pair.row_mut(1));
        Self::from_pair(params, &pair, blank)
    }

    /// Learns from `steps` rows of `data`, drawn with replacement.
    ///
    /// A draw depends only on the seed and [`steps`](Self::steps), so several calls equal one.
    pub fn train(&mut self, data: &dyn Rows, steps: u64) -> Result<()> {
        self.train_with(data, steps, |_| ControlFlow::Continue(()))
    }

    /// Like [`train`](Self::train), under an observer. A cancelled gas can be trained on later.
    pub fn train_observed(
        &mut self,
        data: &dyn Rows,
        steps: u64,
        observer: &dyn Observer,
    ) -> Result<()> {
        let values = self.params.max_units.saturating_mul(self.prototypes.columns());
        let interval = (VALUES_PER_CHECK / values as u64).clamp(1, STEPS_PER_REPORT);
        self.train_in_runs(data, steps, interval, &mut |progress| {
            observer.advance(progress.done as f64 / progress.total as f64)
        })?;
        observer.check()
    }

    /// Like [`train`](Self::train), calling `report` after every 1,000 steps and after the last.
    /// If it breaks, training ends there, and can go on later.
    pub fn train_with(
        &mut self,
        data: &dyn Rows,
        steps: u64,
        mut report: impl FnMut(Progress<'_, P>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.train_in_runs(data, steps, STEPS_PER_REPORT, &mut report)
    }

    fn train_in_runs(
        &mut self,
        data: &dyn Rows,
        steps: u64,
        interval: u64,
        report: &mut dyn FnMut(Progress<'_, P>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.prototypes.check(data, 1)?;
        let rows = data.rows();
        let mut rng = Rng::stream(self.params.seed, INPUT_STREAM);
        rng.skip(self.steps);
        let mut feed = Feed::new(&self.prototypes, data, (0..steps).map(|_| rng.below(rows)));
        let (mut done, mut moved) = (0u64, Vec::new());
        while let Some((input, nearest)) = feed.advance(&self.prototypes) {
            if self.step(input, nearest, &mut moved) {
                feed.note_renumbering();
            } else {
                feed.note_moves(&[nearest.winner], self.params.winner_rate);
                feed.note_moves(&moved, self.params.neighbor_rate);
            }
            done += 1;
            let due = done.is_multiple_of(interval) || done == steps;
            if due && report(Progress { done, total: steps, gas: self }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

use numeric::{Feed, Matrix, Observer, Result, Rng, Rows, Unobserved, check_rows};

use crate::{Gas, GasParams, Payload};

const START_STREAM: u64 = 0;
const INPUT_STREAM: u64 = 1;
const STEPS_PER_REPORT: u64 = 1000;
/// The values of units that are compared in a tenth of a second or so.
const VALUES_PER_CHECK: u64 = 200_000_000;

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
        self.train_observed(data, steps, &Unobserved)
    }

    /// Like [`train`](Self::train), under an observer. A cancelled gas can be trained on later.
    pub fn train_observed(
        &mut self,
        data: &dyn Rows,
        steps: u64,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.prototypes.check(data, 1)?;
        let values = self.params.max_units.saturating_mul(self.prototypes.columns());
        let (rows, interval) =
            (data.rows(), (VALUES_PER_CHECK / values as u64).clamp(1, STEPS_PER_REPORT));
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
            if done.is_multiple_of(interval) || done == steps {
                observer.progress(done as f64 / steps as f64);
                observer.check()?;
            }
        }
        Ok(())
    }
}

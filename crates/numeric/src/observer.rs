//! Progress, notes and cancelling, for any long piece of work.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Matrix, Message, Result, Rows, parallel};

/// Follows long work, and can stop it. It never changes a result.
///
/// Every method may be called from any thread, and does nothing by default. An `AtomicBool` is an
/// observer that cancels once it is true.
pub trait Observer: Sync {
    /// A stage begins. Stages do not overlap.
    fn started(&self, _stage: Stage) {}

    /// The share of the work at hand that is done. Not every stage can tell.
    fn progress(&self, _share: f64) {}

    /// A stage has ended, with or without an error.
    fn finished(&self, _stage: Stage) {}

    /// Something that the owner of the data should hear.
    fn note(&self, _severity: Severity, _message: &Message) {}

    /// Whether the work is to end with a `Cancelled` error. It is asked very often, so it should be
    /// cheap. Once true, it must stay true.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// The observer that hears nothing and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobserved;

impl Observer for Unobserved {}

impl Observer for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

/// How much a [note](Observer::note) matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// What was done.
    Info,
    /// More about the last `Info`.
    Detail,
    /// The result may not be what was meant.
    Warning,
}

/// A part of the way from a file to a report. `Display` says what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading an input.
    Reading,
    /// Filling and scaling its values.
    Preparing,
    /// Training the gas, and finding its clusters.
    Training,
    /// Giving each row its place on a map.
    Arranging,
    /// The search of ELMVIS+.
    Swapping,
    /// Finding a model's answers for new rows.
    Applying,
    /// Drawing a sample of a long input, and looking for the groups that it misses.
    Sampling,
    /// Writing the model and the tables.
    WritingTables,
    /// Laying out the rows of a fit without a map, to show them.
    LayingOut,
    /// Scoring layouts.
    Scoring,
    /// Drawing the pictures.
    Drawing,
    /// Listing each row's neighbours and near-duplicates.
    FindingNeighbors,
    /// Making the report's page.
    WritingReport,
    /// Running the steps of a config.
    Experimenting,
    /// Downloading a model that embeds texts or photos.
    Downloading,
    /// Turning texts or photos into vectors.
    Embedding,
}

impl std::fmt::Display for Stage {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Reading => "Reading",
            Self::Preparing => "Preparing",
            Self::Training => "Training the gas",
            Self::Arranging => "Arranging the map",
            Self::Swapping => "Swapping rows",
            Self::Applying => "Applying the model",
            Self::Sampling => "Drawing a sample",
            Self::WritingTables => "Writing tables",
            Self::LayingOut => "Laying out the rows",
            Self::Scoring => "Scoring",
            Self::Drawing => "Drawing",
            Self::FindingNeighbors => "Listing neighbours for the report",
            Self::WritingReport => "Writing the report",
            Self::Experimenting => "Running the experiment",
            Self::Downloading => "Downloading the model",
            Self::Embedding => "Embedding",
        })
    }
}

/// The working side. The loops are those of [`parallel`], with a check before each block.
impl dyn Observer + '_ {
    /// Fails once the work is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Does `work` as a stage, unless the work is cancelled by then.
    pub fn during<T, E: From<Error>>(
        &self,
        stage: Stage,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.check()?;
        self.started(stage);
        let outcome = work();
        self.finished(stage);
        outcome
    }

    /// [`parallel::map_blocks`].
    pub fn map_blocks<T: Send>(
        &self,
        count: usize,
        block: usize,
        work: impl Fn(Range<usize>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let checked = |block| (!self.is_cancelled()).then(|| work(block));
        let blocks = parallel::map_blocks(count, block, checked);
        // A block may have been cut short from within.
        self.check()?;
        blocks.into_iter().map(|block| block.ok_or(Error::Cancelled)).collect()
    }

    /// [`parallel::map_rows`].
    pub fn map_rows<T: Send>(
        &self,
        data: &dyn Rows,
        work: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let rows = parallel::map_rows(data, |row| (!self.is_cancelled()).then(|| work(row)));
        rows.into_iter().map(|row| row.ok_or(Error::Cancelled)).collect()
    }

    /// [`parallel::fill_rows`].
    pub fn fill_rows<T: Copy + Default + Send>(
        &self,
        shape: (usize, usize),
        block: usize,
        fill: impl Fn(Range<usize>, &mut [T]) + Sync,
    ) -> Result<Matrix<T>> {
        let matrix = parallel::fill_rows(shape, block, |block, out| {
            if !self.is_cancelled() {
                fill(block, out);
            }
        });
        self.check().map(|()| matrix)
    }

    /// [`parallel::sum_blocks`].
    pub fn sum_blocks(
        &self,
        count: usize,
        block: usize,
        length: usize,
        add: impl Fn(Range<usize>, &mut [f64]) + Sync,
    ) -> Result<Vec<f64>> {
        let sums = parallel::sum_blocks(count, block, length, |block, sums| {
            if !self.is_cancelled() {
                add(block, sums);
            }
        });
        self.check().map(|()| sums)
    }
}

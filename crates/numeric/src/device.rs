//! Where heavy work runs. The methods know a GPU only by these traits, so none depends on its crate.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::{Choice, Matrix, Message, Observer, Result, Rows, Severity};

/// The kind of processor for ELMVIS+'s batched search, the rows' neighbours and the scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// All cores.
    #[default]
    Cpu,
    /// The best adapter that Vulkan, Metal or DirectX 12 offers.
    Gpu,
}

impl Choice for Device {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("cpu", Self::Cpu), ("gpu", Self::Gpu)]
    }
}

/// A device that is ready for work: by default the CPU, or a GPU from `gasmap_gpu::open`.
#[derive(Clone, Debug, Default)]
pub struct Processor(Option<Arc<dyn Accelerator>>);

// A GPU that failed halfway refuses all further work.
impl UnwindSafe for Processor {}
impl RefUnwindSafe for Processor {}

impl PartialEq for Processor {
    fn eq(&self, other: &Self) -> bool {
        self.adapter() == other.adapter()
    }
}

impl Processor {
    /// A GPU.
    pub fn of(accelerator: Arc<dyn Accelerator>) -> Self {
        Self(Some(accelerator))
    }

    /// `None` for the CPU.
    pub fn accelerator(&self) -> Option<&dyn Accelerator> {
        self.0.as_deref()
    }

    /// A GPU's name, with that of the interface that drives it.
    pub fn adapter(&self) -> Option<&str> {
        self.accelerator().map(Accelerator::name)
    }

    /// Whether it only imitates a GPU, on the CPU.
    pub fn is_software(&self) -> bool {
        self.accelerator().is_some_and(Accelerator::is_software)
    }
}

/// What the methods ask of a GPU.
pub trait Accelerator: Debug + Send + Sync {
    /// As [`Processor::adapter`] gives it.
    fn name(&self) -> &str;

    /// Whether it only imitates a GPU.
    fn is_software(&self) -> bool;

    /// Uploads the rows of a space.
    fn distances<'a>(
        &'a self,
        space: &'a dyn Space,
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn Distances + 'a>>;

    /// Uploads what all searches of ELMVIS+ share. The data is taken times `scale`, which must bring
    /// each row within length 1. `basis` has a multiple of 4 columns, and a tour is an order of the points.
    fn swaps<'a>(
        &'a self,
        data: (&dyn Rows, f64),
        basis: &Matrix,
        tours: &[Vec<usize>],
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn Swaps + 'a>>;
}

/// The most neighbours and targets of one query.
pub const MOST_NEIGHBORS: usize = 64;

/// Says how many queries a device has left to the host.
pub fn note_ties(queries: usize, observer: &dyn Observer) {
    let text =
        format!("rows with so many equal distances that the CPU has settled them: {queries}");
    observer.note(Severity::Detail, &Message::plain(text));
}

/// Rows whose exact distances define their order, with ties going to the lower row.
pub trait Space: Sync {
    /// The rows in `f32`.
    fn rounded(&self) -> &dyn Rows;

    /// The most that a distance between those is off by.
    fn rounding(&self) -> f64;

    /// The exact squared distances from one row to some others.
    fn measure(&self, query: usize, rows: &[usize]) -> Vec<f64>;
}

/// An exact squared distance, and the row that lies so far away.
pub type Near = (f64, usize);

/// Exact answers for each query, or `None` where so many distances tie that the host must count.
pub trait Distances {
    /// The `count` nearest other rows, nearest first.
    fn nearest(&self, queries: &[usize], count: usize) -> Result<Vec<Option<Vec<Near>>>>;

    /// The rank from 1 of each of a query's targets, which are other rows.
    fn ranks(&self, queries: &[usize], targets: &[Vec<usize>]) -> Result<Vec<Option<Vec<usize>>>>;
}

/// Disjoint pairs of points. A tour is read from `shift` on, around its end, and cut into runs of
/// `offset` points. Each point of the first run pairs with one of the second, and so on.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// Which of the tours.
    pub tour: usize,
    /// Where its reading begins.
    pub shift: usize,
    /// The length of a run.
    pub offset: usize,
    /// How many of the pairs are tried.
    pub pairs: usize,
}

/// An arrangement on a device. Its *gain* is |B|², for the scaled data.
pub trait Swaps {
    /// Puts a row on each point, and gives the gain.
    fn start(&mut self, rows: &[usize]) -> Result<f64>;

    /// Freezes B, and swaps each pair whose linear term rises by over `least`. Gives the number of
    /// swaps and the new gain.
    fn round(&mut self, sweeps: &[Sweep], least: f32) -> Result<(u64, f64)>;

    /// The row at each point, now or before the last round.
    fn rows(&mut self, before_last_round: bool) -> Result<Vec<usize>>;
}

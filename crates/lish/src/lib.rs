//! Local input space histograms (Kerdels and Peters 2016).
//!
//! An edge of a prototype graph only says that some input lay near both its ends. A [`Histogram`]
//! on the edge records *where* those inputs lay, and its [`strength`](Histogram::strength) tells a
//! dense stretch of data from an empty gap.
//!
//! ```
//! use gasmap_lish::{Gas, GasParams, Histogram, HistogramGraph, Matrix};
//!
//! // Two runs of points on a line, with a gap between them.
//! let data = Matrix::from_fn(400, 1, |row, _| (row + row / 200 * 300) as f32);
//! let mut params = GasParams::default();
//! params.max_units = 4;
//! let mut gas = Gas::from_data(params, &data, Histogram::default())?;
//! gas.train(&data, 20_000)?;
//! assert!(gas.edges().all(|edge| edge.payload.strength() > 0.9));
//!
//! // Any other prototypes serve too: here, one for each run.
//! let centres = Matrix::from_rows(&[[100.0], [600.0]])?;
//! let centres = gasmap_lish::Prototypes::new(&centres, Default::default())?;
//! let graph = HistogramGraph::count(centres, &data, 16)?;
//! assert!(graph.edges()[0].histogram.strength() < 0.5);
//! # Ok::<(), gasmap_lish::Error>(())
//! ```

mod graph;
mod histogram;
mod training;

pub use gng_core::{Gas, GasParams};
pub use graph::{HistogramEdge, HistogramGraph};
pub use histogram::{End, Histogram, distance_ratio};
pub use numeric::{Adjacency, Error, Matrix, MatrixView, Metric, Prototypes, Result, Rows};
pub use training::{learn, train};

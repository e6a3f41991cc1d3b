//! Sparse codes that keep the neighbourhoods of a prototype graph (Kerdels and Peters 2016).
//!
//! The *relaxed one-hot code* of an input is 1 at its nearest unit, the edge's strength at each of
//! that unit's neighbours, and 0 elsewhere. Codes of neighbouring units overlap, so an ordinary
//! distance between codes reflects the graph, and a second gas can learn from them.
//!
//! ```
//! use gasmap_sparse_code::{Cascade, Codes, Level, Matrix, Rows};
//!
//! let ring = Matrix::from_fn(500, 2, |row, axis| (row as f32 + axis as f32 * 1.571).sin());
//! let levels = [20, 5].map(|units| {
//!     let mut level = Level::default();
//!     (level.gas.max_units, level.steps) = (units, 30_000);
//!     level
//! });
//! let cascade = Cascade::fit(&ring, &levels)?;
//!
//! let codes = cascade.encode(&ring)?;
//! assert_eq!(codes[0].row(0).0.len(), 3); // A unit of a ring has two neighbours.
//! let features = Codes::join(&codes)?;
//! assert_eq!((features.rows(), features.columns()), (500, 25));
//! # Ok::<(), gasmap_sparse_code::Error>(())
//! ```

mod blend;
mod cascade;
mod codes;
mod encoder;

pub use blend::interpolate;
pub use blend::{blend, blend_weight};
pub use cascade::{Cascade, Level};
pub use codes::Codes;
pub use encoder::{Encoder, Output};
pub use gng_core::GasParams;
pub use lish::HistogramGraph;
pub use numeric::{Error, Matrix, MatrixView, Result, Rows};

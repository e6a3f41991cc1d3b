//! A growing neural gas (Fritzke 1995), with the steps and defaults of Kerdels and Peters (2016).
//!
//! The gas covers its input with *units*, each holding a prototype vector, and joins units that
//! are neighbours by *edges*. An edge can carry a [`Payload`] that sees every input that falls on
//! it. One seed gives the same bytes on every CPU, and a gas that was serialised goes on exactly
//! as it would have.
//!
//! ```
//! use gasmap_gng_core::{Gas, GasParams, Matrix};
//!
//! let ring = Matrix::from_fn(500, 2, |row, axis| (row as f32 + axis as f32 * 1.571).sin());
//! let mut params = GasParams::default();
//! params.max_units = 12;
//!
//! let mut gas = Gas::from_data(params, &ring, ())?;
//! gas.train(&ring, 30_000)?;
//!
//! assert_eq!((gas.units(), gas.edges().count()), (12, 12));
//! let nearest = gas.prototypes().nearest(&ring)?;
//! assert!(nearest.iter().all(|found| found.winner_distance < 0.4));
//! # Ok::<(), gasmap_gng_core::Error>(())
//! ```

mod gas;
mod graph;
mod params;
mod payload;
mod state;
mod tallies;
mod training;

pub use gas::Gas;
pub use graph::Edge;
pub use numeric::{Error, Matrix, MatrixView, Metric, Nearest, Observer, Prototypes, Result, Rows};
pub use params::GasParams;
pub use payload::{Payload, Visit};

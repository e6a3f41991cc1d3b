//! Fitted filling and scaling: from values as they were read to `f32` rows that keep their distances,
//! in steps that a model can store.
//!
//! ```
//! use gasmap_preprocess::{Matrix, Scale, Values};
//!
//! let years = Values::from(Matrix::from_rows(&[[1990.0f64], [2010.0]])?);
//! assert_eq!(Scale::Standard.apply(&years).values(), [-1.0, 1.0]);
//! # Ok::<(), gasmap_preprocess::Error>(())
//! ```

mod applying;
mod narrowing;
mod prepared;
mod scaling;
mod steps;
mod values;
mod wild;

pub use numeric::{Error, Matrix, Result};
pub use prepared::Prepared;
pub use scaling::Scale;
pub use steps::{PrepareParams, Preprocessing};
pub use values::Values;
// Hidden items serve gasmap's other crates, and may change in any release.
#[doc(hidden)]
pub use {
    scaling::{Moments, blurred_column},
    wild::wild_rows,
};

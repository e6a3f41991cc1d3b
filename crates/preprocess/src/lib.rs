//! Fitted filling and scaling: from values as they were read to `f32` rows that keep their distances,
//! in steps that a model can store. A [`Recipe`] is fitted to some values, and makes them or new ones [`Prepared`].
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
mod recipe;
mod scaling;
mod wild;

pub use numeric::{Error, Matrix, Result, Values};
pub use prepared::Prepared;
pub use recipe::{Findings, Recipe, RecipeParams};
pub use scaling::Scale;
pub use wild::wild_rows;

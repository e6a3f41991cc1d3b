//! Fitted filling and scaling: from values as they were read to `f32` rows that keep their distances,
//! in steps that a model can store. A [`Recipe`] is fitted to some values, and makes them or new ones [`Prepared`].
//! Before that, [`Gaps`] finds the codes for missing values, and [`Nature`] tells whether columns need scaling at all.
//!
//! ```
//! use gasmap_preprocess::{Matrix, Scale, Values};
//!
//! let years = Values::from(Matrix::from_rows(&[[1990.0f64], [2010.0]])?);
//! assert_eq!(Scale::Standard.apply(&years).values(), [-1.0, 1.0]);
//! # Ok::<(), gasmap_preprocess::Error>(())
//! ```

mod agreement;
mod applying;
mod donors;
mod gaps;
mod kind;
mod narrowing;
mod nature;
mod prepared;
mod profile;
mod ranges;
mod recipe;
mod scaling;
mod variable;
mod wild;

pub use donors::Donors;
pub use gaps::Gaps;
pub use kind::Kind;
pub use nature::{Names, Nature};
pub use numeric::{Error, Matrix, Result, Values};
pub use prepared::Prepared;
pub use recipe::{Findings, Recipe, RecipeParams};
pub use scaling::Scale;
pub use variable::{Sort, Variable};
pub use wild::wild_rows;

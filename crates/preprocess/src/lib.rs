//! Fitted filling and scaling: from values as they were read to `f32` rows that keep their distances,
//! in steps that a model can store. A [`Recipe`] is fitted to some values, and makes them or new ones [`Prepared`].
//! Before that, [`Gaps`] finds the codes for missing values, and [`Nature`] tells whether columns need scaling at all.
//! Counts are evened out by [`Depth`], and they and rows in [`Batches`] reach the methods as [`Components`].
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
mod batches;
mod components;
mod counts;
mod donors;
mod gaps;
mod kind;
mod matching;
mod narrowing;
mod nature;
mod prepared;
mod profile;
mod ranges;
mod recipe;
mod scaling;
mod telling;
mod variable;
mod wild;

pub use batches::{Batches, LEAST_BATCH};
pub use components::Components;
pub use counts::{Depth, Form, are_counts, least_entries};
pub use donors::Donors;
pub use gaps::Gaps;
pub use kind::Kind;
pub use matching::Shifts;
pub use nature::{Names, Nature};
pub use numeric::{Error, Matrix, Result, Values};
pub use prepared::Prepared;
pub use recipe::{Findings, Recipe, RecipeParams};
pub use scaling::Scale;
pub use telling::TellingColumns;
pub use variable::{Sort, Variable};
pub use wild::wild_rows;

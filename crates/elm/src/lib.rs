//! Extreme learning machines: a random hidden layer, and output weights by least squares.
//!
//! All arithmetic is in `f64`, on faer, whose last bits may differ between CPU families.
//!
//! ```
//! use gasmap_elm::{Elm, ElmParams, Matrix};
//!
//! let inputs = Matrix::from_fn(200, 1, |row, _| row as f64 / 40.0);
//! let targets = inputs.map(|x| x.sin() as f32);
//! let elm = Elm::fit(inputs.view(), &targets, &ElmParams::default())?;
//!
//! let at_one = elm.predict(Matrix::from_rows(&[[1.0]])?.view())?;
//! assert!((at_one.row(0)[0] - 1f32.sin()).abs() < 1e-3);
//! assert!(elm.leave_one_out_error(inputs.view(), &targets)? < 1e-6);
//! # Ok::<(), gasmap_elm::Error>(())
//! ```

mod classifier;
mod dense;
mod fitting;
mod hidden;
mod model;
mod params;
mod parts;
mod trainer;

pub use classifier::Classifier;
pub use hidden::HiddenLayer;
pub use model::Elm;
pub use numeric::{Error, Matrix, MatrixView, Observer, Result, Rows};
pub use params::{Activation, ElmParams};
pub use trainer::Trainer;

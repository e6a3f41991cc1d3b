//! ELMVIS+ (Akusok et al. 2016): a map that gives each row one of a set of fixed points.
//!
//! An extreme learning machine learns to reconstruct the rows from their points. Rows swap places
//! while that improves the *objective* S, the mean of x·x̂. Nothing of size N×N is ever formed.
//! One seed gives the same map on every CPU.
//!
//! ```
//! use gasmap_elmvis::{Elmvis, ElmvisParams, Matrix, PointSet};
//!
//! let data = Matrix::from_fn(100, 3, |row, column| ((row * (column + 2)) % 17) as f32);
//! let points = PointSet::Grid.points(&data, 0)?;
//! let map = Elmvis::fit(&data, points.view(), &ElmvisParams::default())?;
//!
//! assert_eq!(map.positions().rows(), 100);
//! let between_cells = Matrix::from_rows(&[[4.5, 4.5]])?;
//! assert_eq!(map.reconstruct(between_cells.view())?.columns(), 3);
//! # Ok::<(), gasmap_elmvis::Error>(())
//! ```

mod accelerated;
mod arrangement;
mod basis;
mod batched;
mod greedy;
mod locator;
mod model;
mod params;
mod stopping;

pub use assign::PointSet;
pub use elm::{Activation, HiddenLayer};
pub use locator::Locator;
pub use model::Elmvis;
pub use numeric::{Error, Matrix, MatrixView, Observer, Processor, Result, Rows};
pub use params::{ElmvisParams, Objective, Search, Start};
pub use stopping::{Progress, Stop};

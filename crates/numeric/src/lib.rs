//! Matrices, seeded streams and SIMD kernels that give the same bytes on every CPU.
//!
//! Every sum runs over eight lanes in a fixed order, and every multiply-add is fused, so neither
//! the instruction set nor the number of threads reaches a result.
//!
//! ```
//! use gasmap_numeric::{Matrix, Metric, Prototypes};
//!
//! let corners = Matrix::from_rows(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])?;
//! let prototypes = Prototypes::new(&corners, Metric::Euclidean)?;
//! let found = prototypes.nearest(&Matrix::from_rows(&[[0.9, 0.2]])?)?;
//! assert_eq!((found[0].winner, found[0].runner_up), (1, 0));
//! # Ok::<(), gasmap_numeric::Error>(())
//! ```

mod adjacency;
mod checks;
mod choice;
pub mod device;
mod eigen;
mod error;
mod feed;
pub mod indices;
pub mod kernels;
mod lanes;
mod least;
mod machine;
mod matrix;
mod message;
mod metric;
mod minkowski;
mod observer;
pub mod parallel;
mod pca;
mod product;
mod prototypes;
mod query;
mod rng;
mod rows;
mod search;
mod sparse;
mod sparse_pca;
mod unit_rows;
mod values;

pub use adjacency::Adjacency;
pub use checks::MAX_MAGNITUDE;
pub use choice::Choice;
pub use device::{Device, Processor};
pub use error::{Error, ErrorKind, Result};
pub use lanes::Lanes;
pub use matrix::{Matrix, MatrixView};
pub use message::Message;
pub use metric::Metric;
pub use observer::{Observer, Severity, Stage, Unobserved};
pub use pca::Pca;
pub use prototypes::Prototypes;
pub use rng::Rng;
pub use rows::Rows;
pub use search::Nearest;
pub use sparse::SparseMatrix;
pub use unit_rows::normalize;
pub use values::Values;

pub use checks::{check_finite, check_rows};
pub use choice::by_name;
pub use error::{check_length, check_width, require};
pub use feed::Feed;
pub use least::Least;
pub use machine::{Machine, prefetch};
pub use product::Factor;
pub use query::Query;
pub use rows::Selected;
pub use unit_rows::UnitRows;

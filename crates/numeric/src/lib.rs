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
mod eigen;
mod error;
mod feed;
#[doc(hidden)]
pub mod groups;
#[doc(hidden)]
pub mod kernels;
mod lanes;
mod machine;
mod matrix;
mod metric;
mod minkowski;
#[doc(hidden)]
pub mod parallel;
mod pca;
mod product;
mod prototypes;
mod rng;
mod rows;
mod search;

pub use adjacency::Adjacency;
pub use error::{Error, Result};
pub use matrix::{Matrix, MatrixView};
pub use metric::{Metric, normalize};
pub use pca::Pca;
pub use prototypes::{Nearest, Prototypes};
pub use rng::Rng;
pub use rows::{MAX_MAGNITUDE, Rows};

// Hidden items serve gasmap's other crates, and may change in any release.
#[doc(hidden)]
pub use {
    error::{check_length, require},
    feed::Feed,
    machine::Machine,
    product::Factor,
    prototypes::Query,
    rows::{UnitRows, check_finite, check_rows, check_width},
};

//! Gives each row one of a set of fixed points: first by spreading free positions onto them, and
//! then by local swaps. One seed gives the same result on every CPU.
//!
//! ```
//! use gasmap_assign::{Matrix, PointSet, RefineParams, Unobserved, refine_observed, spread_onto};
//!
//! let rows = Matrix::from_fn(100, 2, |row, column| ((row * (column + 2)) % 17) as f32);
//! let grid = PointSet::grid(100, 10);
//! let start = spread_onto(rows.map(f64::from).view(), grid.view(), &[])?;
//! let mut cells = refine_observed(&rows, grid.view(), &start, &RefineParams::default(), &Unobserved)?;
//! cells.sort_unstable();
//! assert!(cells.into_iter().eq(0..100));
//! # Ok::<(), gasmap_assign::Error>(())
//! ```

mod bisection;
mod local;
mod points;
mod spread;

pub use bisection::{check_axes, match_by_bisection};
pub use local::{RefineParams, refine, refine_observed};
pub use numeric::{Error, Matrix, MatrixView, Observer, Result, Rows, Unobserved};
pub use points::PointSet;
pub use spread::{Pin, spread, spread_onto};

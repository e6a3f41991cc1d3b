//! Nearest rows: exactly, among the rows of near prototypes, or in a k-d tree. Every search gives
//! the same result on every CPU and at any thread count.
//!
//! ```
//! use gasmap_neighbors::{Matrix, nearest_rows};
//!
//! let squares = Matrix::from_fn(10, 1, |row, _| (row * row) as f32);
//! assert_eq!(nearest_rows(&squares, &[3], 2)?.row(0), [2, 4]);
//! # Ok::<(), gasmap_neighbors::Error>(())
//! ```

mod accelerated;
mod cells;
mod distinct;
mod exact;
mod graph;
mod halving;
mod index;
#[doc(hidden)]
pub mod kd_tree;
mod scan;
mod tiles;
mod top_k;

pub use accelerated::nearest_rows_on;
pub use exact::{nearest_rows, nearest_rows_observed};
pub use numeric::{Error, Matrix, MatrixView, Observer, Processor, Result, Rows};
// Hidden items serve gasmap's other crates, and may change in any release.
#[doc(hidden)]
pub use {
    accelerated::nearest_of_all_on,
    cells::Cells,
    distinct::{Distinct, hash},
    exact::squared_distances,
    graph::nearest_of_all,
    halving::halve,
    index::Index,
    scan::Neighbor,
    tiles::{Aim, Tile, Tiles, gather},
    top_k::TopK,
};

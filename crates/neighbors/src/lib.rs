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
mod duplicates;
mod exact;
mod graph;
mod halving;
mod index;
pub mod kd_tree;
mod mending;
mod of_all;
mod ranking;
mod scan;
mod tiles;
mod top_k;

pub use accelerated::nearest_rows_on;
pub use cells::Cells;
pub use distinct::{Distinct, hash};
pub use duplicates::{Duplicates, duplicates, joined};
pub use exact::squared_distances;
pub use exact::{nearest_rows, nearest_rows_observed};
pub use graph::Graph;
pub use halving::halve;
pub use index::Index;
pub use numeric::{Error, Matrix, MatrixView, Observer, Processor, Result, Rows};
pub use of_all::nearest_of_all;
pub use ranking::rank_by_all_columns;
pub use scan::Neighbor;
pub use tiles::{Aim, Tile, Tiles, gather};
pub use top_k::TopK;

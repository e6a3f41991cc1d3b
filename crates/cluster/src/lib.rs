//! Nested clusters on the graph of nearest rows.
//!
//! Modularity cuts the graph into pieces where it is thinnest, and a tree joins those and their parts.
//! The cut that is chosen says the most about the rows at the borders that part them best, and leaves a
//! smooth cloud whole. [`Clustering`] hands the result to any prototypes.
//!
//! ```
//! use gasmap_cluster::{Adjacency, Clustering, Matrix, Prototypes};
//!
//! // Two runs of rows on a line, and two prototypes on each.
//! let rows = Matrix::from_fn(400, 1, |row, _| (row + row / 200 * 300) as f32);
//! let centres = Matrix::from_rows(&[[50.0], [150.0], [550.0], [650.0]])?;
//! let prototypes = Prototypes::new(&centres, Default::default())?;
//! let graph = Adjacency::new(4, [(0, 1, 1.0), (1, 2, 0.1), (2, 3, 1.0)])?;
//! let clustering = Clustering::fit(&prototypes, &graph, &rows, 0)?;
//! assert_eq!(clustering.cut(clustering.natural_count())?, [0, 0, 1, 1]);
//! # Ok::<(), gasmap_cluster::Error>(())
//! ```

mod border;
mod choosing;
mod clustering;
mod communities;
mod graph;
mod handfuls;
mod hierarchy;
mod levels;
mod neighborhoods;
#[cfg(test)]
mod samples;
mod smooth;
mod stability;
mod support;
mod tree;

pub use clustering::Clustering;
pub use neighborhoods::{LEAST_GROUP, Trust, neighbor_count};
pub use numeric::{Adjacency, Error, Matrix, Observer, Prototypes, Result, Rows};
pub use support::{Standing, Support};
pub use tree::{Cut, MAX_ROWS, Nesting, Tree};

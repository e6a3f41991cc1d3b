//! Nested clusters on the graph of nearest rows.
//!
//! Modularity cuts the graph into pieces where it is thinnest. It also cuts smooth data, so the
//! pieces are joined again unless a narrow throat or a dip in density parts them. A whole that is
//! lumpier than a smooth twin keeps all but its closest pieces apart. A tree over finer
//! communities then has a cut for every count. [`Clustering`] hands the result to any prototypes.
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
mod branches;
mod clustering;
mod communities;
mod graph;
mod hierarchy;
mod joining;
mod levels;
mod neighborhoods;
#[cfg(test)]
mod samples;
mod support;
mod survey;
mod tree;
mod twin;

pub use clustering::Clustering;
pub use neighborhoods::{Trust, neighbor_count};
pub use numeric::{Adjacency, Error, Matrix, Observer, Prototypes, Result, Rows};
pub use support::Support;
pub use tree::{Cut, LEAST_GROUP, MAX_ROWS, Nesting, Tree};

//! Clusters of a prototype graph.
//!
//! Modularity on the edges' strengths finds where the data is thinnest, but it also cuts smooth
//! data into pieces. So its communities are joined again wherever the rows between two of them
//! show no dip in density and the graph no bottleneck.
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

mod bottleneck;
mod clustering;
mod communities;
mod dip;
mod hierarchy;
mod joining;
mod partition;

pub use clustering::Clustering;
pub use hierarchy::Merge;
pub use numeric::{Adjacency, Error, Matrix, Observer, Prototypes, Result, Rows};

//! Drawings of a weighted graph. One seed gives the same positions on every CPU.
//!
//! ```
//! use gasmap_graph_layout::{Adjacency, force_directed};
//!
//! let chain = Adjacency::new(3, [(0, 1, 1.0), (1, 2, 0.1)])?;
//! let at = force_directed(&chain, 0);
//! let length = |a: usize, b: usize| (at[a][0] - at[b][0]).hypot(at[a][1] - at[b][1]);
//! assert!(length(0, 1) < length(1, 2));
//! # Ok::<(), gasmap_graph_layout::Error>(())
//! ```

mod affinities;
mod descent;
mod embedding;
mod forces;
mod geometry;
mod packing;
mod repulsion;
mod separation;
mod tree;

pub use affinities::Affinities;
pub use descent::{Descent, Step, center_and_radius};
pub use embedding::{EmbeddingParams, neighbor_embedding, neighbor_embedding_observed};
pub use forces::force_directed;
pub use geometry::{Bounds, Point};
pub use numeric::{Adjacency, Error, Matrix, MatrixView, Observer, Result};
pub use separation::separate_boxes;

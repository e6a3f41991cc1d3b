//! Clusters, a map and honest scores from a table, embeddings or images.

pub use pipeline::*;
pub use report::*;

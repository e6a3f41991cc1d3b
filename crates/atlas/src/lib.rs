//! Clusters and maps from a growing neural gas and ELMVIS together.
//!
//! The gas finds the data's large-scale structure, and its edge histograms tell which
//! neighbourhoods are real. That gives clusters and a free layout, from which swaps under local
//! neurons make a map on any fixed points. One seed gives the same bytes on every CPU.
//!
//! ```
//! use gasmap_atlas::{Atlas, AtlasParams, MapParams, Matrix, PointSet};
//!
//! let mut rng = numeric::Rng::new(1);
//! let blobs = Matrix::from_fn(600, 8, |row, _| rng.normal() as f32 + (row % 3 * 9) as f32);
//! let atlas = Atlas::fit(&blobs, &AtlasParams::default())?;
//! assert_eq!(atlas.clusters(), 3);
//!
//! let rows = atlas.describe(&blobs)?;
//! assert_eq!(rows[0].cluster, rows[3].cluster);
//! let free = atlas.free_layout(&blobs)?;
//! let cells = atlas.map(&blobs, PointSet::grid(625, 25).view(), &MapParams::default())?;
//! assert_eq!((free.rows(), cells.len()), (600, 600));
//! # Ok::<(), gasmap_atlas::Error>(())
//! ```

mod archive;
mod coarse_layout;
mod describe;
mod edges;
mod fitting;
mod landmarks;
mod map;
mod model;
mod params;
mod projection;
mod recipe;
mod reduction;
mod stored;

pub use archive::{Archive, Element};
pub use assign::{Pin, PointSet};
pub use cluster::{Clustering, Merge};
pub use describe::Description;
pub use landmarks::Landmarks;
pub use lish::HistogramGraph;
pub use map::{MapParams, MapStart, Neurons};
pub use model::Atlas;
pub use numeric::{Error, Matrix, MatrixView, Metric, Result, Rows};
pub use params::{AtlasParams, Quality};
pub use reduction::Reduction;
// Hidden items serve gasmap's other crates, and may change in any release.
#[doc(hidden)]
pub use {
    params::{MAX_COMPONENTS, MAX_STEPS, MAX_UNITS},
    projection::Projected,
};

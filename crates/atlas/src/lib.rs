//! Clusters and maps from a growing neural gas and ELMVIS together.
//!
//! The gas finds the data's large-scale structure, and through it each row's nearest rows. Their
//! graph gives nested levels of clusters, and a free layout that starts from a drawing of the gas.
//! From that, swaps under local neurons make a map on any fixed points.
//! One seed gives the same bytes on every CPU.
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

mod affinities;
mod archive;
mod coarse_layout;
mod describe;
mod description;
mod edges;
mod fitting;
mod free_layout;
mod known;
mod landmarks;
mod layout_recipe;
mod levels;
mod map;
mod model;
mod nearby;
mod novel_groups;
mod novelty;
mod old_landmarks;
mod params;
mod placing;
mod projected;
mod projection;
mod recipe;
mod reduction;
mod searching;
mod selection;
mod stored;
mod stored_known;
mod ties;
mod unfolding;

pub use archive::{Archive, Element};
pub use assign::{Pin, PointSet};
pub use cluster::{Clustering, Merge};
pub use description::Description;
pub use landmarks::Landmarks;
pub use levels::{ClusterLevel, FittedCluster};
pub use lish::HistogramGraph;
pub use map::{MapParams, MapStart, Neurons};
pub use model::Atlas;
pub use numeric::{Error, Matrix, MatrixView, Metric, Result, Rows};
pub use params::{AtlasParams, Quality};
pub use reduction::Reduction;
// Hidden items serve gasmap's other crates, and may change in any release.
#[doc(hidden)]
pub use {
    describe::typical_among,
    fitting::Trained,
    free_layout::MapInput,
    layout_recipe::Purpose,
    params::{HistogramTrial, MAX_COMPONENTS, MAX_LEVELS, MAX_STEPS, MAX_UNITS},
    projected::Projected,
};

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
//!
//! Those calls are short ways through the stages [`Projected`], [`Neighbors`], [`Levels`] and [`Layout`],
//! and [`Applied`] for new rows. Call the stages to follow or cancel the work, to train further, or to let
//! one search for neighbours serve both the clusters and the map.

mod affinities;
mod answering;
mod archive;
mod clustering;
mod defaults;
mod free_layout;
mod heritage;
mod known;
mod landmarks;
mod layout;
mod layout_plan;
mod levels;
mod located;
mod map;
mod model;
mod nearby;
mod nesting;
mod network;
mod novel_groups;
mod novelty;
mod offsets;
mod overlap;
mod params;
mod placing;
mod projected;
mod rarity;
mod reduction;
mod regrouping;
mod row_answer;
mod selection;
mod shortcuts;
mod stored;
mod stored_levels;
mod succession;
mod ties;
mod typical;
mod unfolding;
mod unit_landmarks;
mod upgrading;

pub use answering::Applied;
pub use archive::{Archive, Element};
pub use assign::{Pin, PointSet};
pub use cluster::Standing;
pub use clustering::Levels;
pub use heritage::Earlier;
pub use landmarks::Landmarks;
pub use layout::Layout;
pub use layout_plan::Purpose;
pub use levels::{ClusterLevel, FittedCluster};
pub use lish::HistogramGraph;
pub use map::{MapParams, MapStart, Neurons};
pub use model::Atlas;
pub use nearby::Neighbors;
pub use numeric::{Error, Matrix, MatrixView, Metric, Observer, Result, Rows, Unobserved};
pub use params::{AtlasParams, MAX_COMPONENTS, MAX_LEVELS, MAX_STEPS, MAX_UNITS, Quality};
pub use projected::Projected;
pub use rarity::RareRows;
pub use reduction::Reduction;
pub use regrouping::{Regrouped, Regrouping};
pub use row_answer::{RowAnswer, typical_among};
pub use succession::{Change, Fate, Succession};

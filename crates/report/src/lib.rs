//! An [`Analysis`](pipeline::Analysis) as files, and as one interactive page.
//!
//! ```
//! use gasmap_report::Report;
//! use pipeline::{Dataset, Settings};
//!
//! # let folder = tempfile::tempdir()?;
//! let data = Dataset::from_slice(&Vec::from_iter((0..200).map(|at| f64::from(at * at % 31))), 2)?;
//! let summary = Settings::default().fit(&data)?.analyze(&data)?.write(folder.path())?;
//! assert!(summary.files().iter().any(|name| name == "report.html"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod cluster_colors;
mod cluster_tables;
mod codes;
mod dot_plot;
mod findings;
mod geometry;
mod graphml;
mod memory;
mod npy;
mod output;
mod page;
mod palette;
mod pictures;
mod poster;
mod scores;
mod summary;
mod tables;
mod tally;
mod text;
mod thumbnails;
mod trends;
mod writing;

pub use memory::bytes_to_report;
pub use output::Output;
pub use palette::color;
pub use pictures::named_places;
pub use poster::{Poster, PosterFormat, word_layout};
pub use scores::{RowScoresFile, scores_to_json};
pub use summary::Summary;
pub use tables::Format;
pub use writing::Report;

//! The one way from data to clusters and a map, which every front end of gasmap calls.
//!
//! A [`Dataset`] is read, or made from an array. [`Settings`] fit it, which gives a [`Fit`]: a
//! [`Model`] that can be saved, loaded and applied to new rows, and its [`Answers`] for the fitted
//! ones. An [`Analysis`] sets those beside the data's ids, labels and texts, which no fit sees.
//!
//! ```
//! use gasmap_pipeline::{Dataset, Layout, Model, Scale, Settings};
//!
//! let mut rng = numeric::Rng::new(1);
//! let values = Vec::from_iter((0..600).map(|at| rng.normal() + (at / 300 * 20) as f64));
//! let data = Dataset::from_slice(&values, 3)?;
//! let fit = Settings::default().scale(Scale::Standard).layout(Layout::Free).fit(&data)?;
//! assert_eq!(fit.analyze(&data)?.clusters().len(), 2);
//!
//! let model = Model::from_bytes(&fit.model().to_bytes()?)?;
//! assert_eq!(model.apply(&data)?.positions(), fit.answers().positions());
//! # Ok::<(), gasmap_pipeline::Error>(())
//! ```

mod analysis;
mod answers;
mod applying;
mod batches;
mod canvas;
mod cleaning;
mod clusters;
mod comparing;
mod conditions;
mod counts;
mod dataset;
mod describing;
mod device;
mod earlier;
mod editing;
mod editor;
mod edits;
mod embedding;
mod error;
mod expression;
mod fitting;
mod input;
mod layout;
pub mod limits;
pub mod memory;
mod missing;
mod model;
mod names;
mod nearest;
mod neighborhoods;
mod new_rows;
mod notes;
mod parts;
mod passes;
mod preparation;
mod preparing;
mod reading;
mod resolved;
mod resuming;
mod rewording;
mod row_texts;
mod sampling;
mod schema;
mod scoring;
mod segments;
mod settings;
mod shifts;
mod stored;
mod stored_components;
mod succeeding;
mod timeline;
mod timing;
mod traits;
mod variables;
pub mod wording;

pub use analysis::agreement;
pub use analysis::{Analysis, Evaluation};
pub use answers::Task;
pub use answers::{Answers, Fit};
pub use assign::PointSet;
pub use atlas::{Atlas, ClusterLevel, Fate, FittedCluster, Quality, RowAnswer, Standing};
pub use batches::looks_like_batch;
pub use cleaning::{Cleaning, Confusion};
pub use clusters::{Cluster, JUNK_NAME};
pub use comparing::Comparison;
pub use data::Supply;
pub use data::{DecimalMark, Period, ReadOptions, Taking, read_mask, read_words};
pub use dataset::{Dataset, Loan};
pub use describe::{Contrast, Swing, Telling, anchor};
pub use device::open_device;
pub use edits::{Destination, Edits};
pub use elmvis::Search;
pub use embedding::EmbedderId;
pub use embedding::{Embedded, VECTORS_FILE};
#[cfg(feature = "embed")]
pub use embedding::{Items, embed_items};
pub use error::{Error, Place, Result};
pub use input::Input;
pub use layout::{Layout, Places};
pub use metrics::{Doubt, Measure};
pub use missing::Missing;
pub use model::Model;
pub use names::Names;
pub use neighborhoods::Neighborhoods;
pub use neighbors::Duplicates;
pub use numeric::{
    Choice, Device, ErrorKind, Matrix, Message, Metric, Observer, Severity, SparseMatrix, Stage,
    Unobserved,
};
pub use preparation::{Preparation, Treatment};
pub use preprocess::{Kind, Prepared, Recipe, Scale};
pub use reading::Reading;
pub use rewording::Brief;
pub use scoring::usual_k;
pub use scoring::{LayoutScores, Sample, Score, Scoring};
pub use segments::Rule;
pub use settings::{Method, Settings};
pub use stored::MODEL_FILE;
pub use succeeding::Change;
pub use timeline::{Span, Timeline, Trends};
pub use traits::Trait;
pub use traits::is_prose;

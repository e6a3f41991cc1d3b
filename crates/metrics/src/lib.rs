//! Quality measures for layouts, clusterings and graphs. They give the same bits on every CPU.
//!
//! ```
//! use gasmap_metrics::{Agreement, Matrix, Measure, ScoreParams, score_layouts};
//!
//! let data = Matrix::from_fn(50, 3, |row, column| (row * row * (column + 1)) as f32);
//! let layout = Matrix::from_fn(50, 1, |row, _| (row * row) as f64);
//! let scores = score_layouts(&data, &[layout.view()], None, &ScoreParams::default())?;
//! assert_eq!(scores[0].get(Measure::Trustworthiness, 12).map(|found| found.value), Some(1.0));
//!
//! let agreement = Agreement::between(&[0, 0, 1, 1], &[7, 7, 3, 3])?;
//! assert_eq!((agreement.nmi, agreement.ari), (1.0, 1.0));
//! # Ok::<(), gasmap_metrics::Error>(())
//! ```

mod agreement;
mod auc;
mod discriminant;
mod doubt;
mod graph;
mod layout;
mod local_trust;

pub use agreement::{Agreement, majority_labels};
pub use auc::roc_auc;
pub use doubt::{Doubt, label_doubts};
pub use graph::GraphShape;
pub use layout::{Estimate, Measure, ScoreParams, Scores, score_layouts, score_layouts_observed};
pub use local_trust::estimate_local_trust;
pub use numeric::{Error, Matrix, MatrixView, Metric, Observer, Result, Rows};

//! Quality measures for clusterings and graphs.
//!
//! ```
//! use gasmap_metrics::Agreement;
//!
//! let agreement = Agreement::between(&[0, 0, 1, 1], &[7, 7, 3, 3])?;
//! assert_eq!((agreement.nmi, agreement.ari), (1.0, 1.0));
//! # Ok::<(), gasmap_metrics::Error>(())
//! ```

mod agreement;
mod auc;
mod graph;

pub use agreement::{Agreement, majority_labels};
pub use auc::roc_auc;
pub use graph::GraphShape;
pub use numeric::{Error, Result};

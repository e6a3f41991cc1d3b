//! Readers, generators and the embedded MNIST test set.
//!
//! ```
//! let digits = gasmap_data::mnist::test_set();
//! assert_eq!((digits.values.rows(), digits.image_size), (10_000, Some([28, 28])));
//! ```

mod dataset;
mod error;
mod generators;
mod idx;
mod mask;
pub mod mnist;
mod scaling;
mod table;

pub use dataset::{Dataset, Labels};
pub use error::{Error, Result};
pub use generators::Generator;
pub use mask::read_mask;
pub use scaling::Scale;
pub use table::{TableOptions, read_table};

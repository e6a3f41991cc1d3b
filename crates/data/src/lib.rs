//! Readers for tables, arrays and images; preprocessing; generators and the MNIST test set.
//!
//! ```
//! use gasmap_data::{ReadOptions, Source};
//!
//! let table = "id;height;label\nfir;12,5;tree\nrose;0,8;shrub\n";
//! let source = Source::from_reader(table.as_bytes(), "plants".as_ref(), &ReadOptions::default())?;
//! assert_eq!((source.id(1).as_ref(), source.values.get(1, 0)), ("rose", 0.8));
//!
//! let digits = gasmap_data::mnist::test_set();
//! assert_eq!((digits.values.rows(), digits.image_size), (10_000, Some([28, 28])));
//! # Ok::<(), gasmap_data::Error>(())
//! ```

mod arrays;
mod bytes;
mod content;
mod dataset;
mod decoding;
mod doubts;
mod error;
mod formulas;
mod generators;
mod ids;
mod images;
mod key;
mod limits;
mod lists;
mod mask;
#[doc(hidden)]
pub mod memory;
pub mod mnist;
mod options;
mod pictures;
mod positions;
mod preparing;
mod reading;
mod source;
mod table;
mod within;

pub use dataset::{Dataset, Labels};
pub use error::{Error, Note, Result};
pub use formulas::spreadsheet_safe;
pub use generators::Generator;
#[doc(hidden)]
pub use limits::beyond_limits;
pub use mask::read_mask;
pub use numeric::{ErrorKind, Message};
pub use options::{DecimalMark, ReadOptions};
pub use pictures::Pictures;
pub use positions::Positions;
pub use preprocess::{PrepareParams, Prepared, Preprocessing, Scale, Values};
pub use source::{Source, TextColumn};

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
mod dataset;
mod doubts;
mod error;
mod formulas;
mod generators;
mod ids;
mod images;
mod lists;
mod mask;
pub mod mnist;
mod options;
mod pictures;
mod positions;
mod preprocessing;
mod reading;
mod scaling;
mod source;
mod table;
mod values;

pub use dataset::{Dataset, Labels};
pub use error::{Error, Note, Result};
pub use formulas::spreadsheet_safe;
pub use generators::Generator;
pub use mask::read_mask;
pub use options::{DecimalMark, ReadOptions};
pub use pictures::Pictures;
pub use positions::Positions;
pub use preprocessing::{PrepareParams, Prepared, Preprocessing};
pub use scaling::Scale;
pub use source::{Source, TextColumn};
pub use values::Values;

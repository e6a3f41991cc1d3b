//! Readers for tables, arrays and images; generators and the MNIST test set.
//!
//! The feature `parquet` adds Parquet and Arrow, `xlsx` Excel workbooks, and `hdf5` the files of AnnData and Cell Ranger.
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

mod archives;
mod arrays;
mod bytes;
mod carried;
mod cells;
mod choosing;
#[cfg(feature = "parquet")]
mod columnar;
mod companions;
mod content;
mod dates;
mod decoding;
mod documents;
mod doubts;
mod edits;
mod embedded;
mod error;
mod features;
mod folders;
mod formulas;
mod frame;
mod generators;
mod genes;
mod growing;
#[cfg(any(feature = "hdf5", feature = "parquet", feature = "xlsx"))]
mod guarded;
mod ids;
mod images;
mod key;
mod limits;
mod lists;
mod mask;
pub mod memory;
mod metadata;
mod missing;
pub mod mnist;
mod names;
mod options;
mod origins;
mod packed;
mod periods;
mod photo;
mod pictures;
mod positions;
mod reading;
mod samples;
mod shards;
mod shrinking;
mod sink;
mod source;
mod sparse;
mod table;
mod text;
mod thinning;
mod typed;
mod within;
#[cfg(feature = "xlsx")]
mod workbook;
mod written;

pub use carried::TextColumn;
pub use carried::{Carried, NumberColumn, shortest};
#[cfg(feature = "parquet")]
pub use columnar::writing::ParquetTable;
pub use companions::Companions;
pub use dates::{Dates, Moment, WEEKDAYS};
pub use edits::{Action, EditLine, EditTable};
pub use error::{Error, Note, Result};
pub use features::{Feature, Features, LeftOut, Shape};
pub use formulas::spreadsheet_safe;
pub use frame::{Frame, FrameColumn, ReadNumbers};
pub use generators::Generator;
pub use genes::Genes;
pub use limits::{beyond_limits, is_read_in_parts};
pub use mask::read_mask;
pub use names::{NameLine, read_names, read_words};
pub use numeric::{ErrorKind, Message, Values};
pub use options::{DecimalMark, ReadOptions, Seeking, Taking};
pub use periods::{Days, Period};
pub use photo::read_photo;
pub use pictures::Pictures;
pub use positions::Positions;
pub use reading::Supply;
pub use samples::{Labels, Samples};
pub use source::Source;
pub use table::{SENTENCE_BYTES, folded, is_label_name};
pub use thinning::Draw;
pub use written::{Written, WrittenColumn};

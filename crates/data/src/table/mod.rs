//! Tables, in whatever format they came: each column's use, and the rows as they are gathered.
//!
//! The first rows tell which columns can be read as numbers at once. The others are held as text, and
//! all rows settle their use, so the order of the rows does not change a reading.

mod amounts;
mod categories;
mod deriving;
mod finishing;
mod free_text;
mod gathering;
mod head;
mod identifiers;
mod judging;
mod names;
pub(crate) mod numbers;
mod record;
mod roles;
mod selecting;
pub(crate) mod vectors;

pub use self::categories::folded;
pub(crate) use self::free_text::names_texts;
#[cfg(feature = "parquet")]
pub(crate) use self::gathering::Cells;
pub(crate) use self::gathering::Table;
pub(crate) use self::head::Head;
pub use self::judging::SENTENCE_BYTES;
pub(crate) use self::names::is_id_name;
pub use self::names::is_label_name;
pub(crate) use self::record::Record;
pub(crate) use self::roles::{Purpose, find_columns};

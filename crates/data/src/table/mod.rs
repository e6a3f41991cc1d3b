//! Tables, in whatever format they came: each column's use, and the rows as they are gathered.
//!
//! The first rows settle each column's use. All rows are then held to that, so a later surprise is
//! an error and never a different reading.

mod categories;
mod finishing;
mod gathering;
mod head;
mod names;
mod near_numbers;
pub(crate) mod numbers;
mod record;
mod roles;
pub(crate) mod vectors;

#[cfg(feature = "parquet")]
pub(crate) use self::gathering::Cells;
pub(crate) use self::gathering::Table;
pub(crate) use self::head::Head;
pub(crate) use self::names::is_id_name;
pub use self::names::is_label_name;
pub(crate) use self::record::Record;
pub(crate) use self::roles::{Purpose, find_columns};

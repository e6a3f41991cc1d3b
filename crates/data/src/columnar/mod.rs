//! Parquet and Arrow, whose rows come in batches of typed columns.

mod batches;
mod cells;
pub(crate) mod ipc;
mod pages;
pub(crate) mod parquet;
pub(crate) mod writing;

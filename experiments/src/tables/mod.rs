//! Tables of measures: what a config asks for, and the values.

mod computing;
mod maps;
mod spec;
mod values;

pub(crate) use self::spec::{TableSpec, TableSpecs};
pub(crate) use self::values::{Group, Table, format_number};

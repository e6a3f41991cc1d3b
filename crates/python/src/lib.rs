//! `gasmap._native`: it converts types, and runs the library while the interpreter goes on.
//!
//! `python/gasmap/_native.pyi` describes it from the other side.
#![cfg(feature = "extension")]

mod answered;
mod arrays;
mod cells;
mod editing;
mod embedding;
mod errors;
mod findings;
mod gas;
mod inputs;
mod machine;
mod model;
mod params;
mod running;
mod scoring;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        answered::Answered,
        cells::looks_like_batch,
        embedding::embed,
        gas::Gas,
        machine::Machine,
        model::{Model, colors, name_places},
        scoring::score,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| gasmap::command::main(words))
    }
}

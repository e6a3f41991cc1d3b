//! The library's errors and warnings in Python's terms.

use gasmap::{Error, ErrorKind, Message};
use pyo3::PyErr;
use pyo3::exceptions::{
    PyFileNotFoundError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};

/// With each setting under the name of its parameter.
pub(crate) fn spelled(message: &Message) -> String {
    message.spelled(|setting| {
        let name = match setting {
            "bins" => "n_bins",
            "clusters" => "n_clusters",
            "columns" => return setting.to_owned(),
            "dimensions" => "n_components",
            "from" => "start",
            "label_column" => "labels",
            "neurons" => "n_neurons",
            "pin" => "pins",
            "points" | "grid" | "mask" => "layout",
            "seed" => "random_state",
            "steps" => "n_steps",
            "units" | "max_units" => "n_units",
            same => same,
        };
        format!("`{name}`")
    })
}

pub(crate) fn raised(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let text = spelled(error.message());
    let is_missing = error.place().path.as_ref().is_some_and(|path| !path.exists());
    match error.kind() {
        ErrorKind::Unreadable if is_missing => PyFileNotFoundError::new_err(text),
        ErrorKind::Unreadable | ErrorKind::Unwritable => PyOSError::new_err(text),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(text),
        ErrorKind::Device => PyRuntimeError::new_err(text),
        _ => PyValueError::new_err(text),
    }
}

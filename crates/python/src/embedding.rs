//! `gasmap.embed`.

use std::path::PathBuf;

use numpy::PyArray2;
use pipeline::{Items, embed_items};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::to_numpy;
use crate::running::run;

/// `items` are paths if `are_photos`, and else strings. `None` is a missing one. `like` is a model's record of its embedding, as JSON.
#[pyfunction]
pub(crate) fn embed<'py>(
    items: &Bound<'py, PyAny>,
    are_photos: bool,
    model: Option<String>,
    like: Option<&str>,
    cache: Option<PathBuf>,
    monitor: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let like = like.map(serde_json::from_str).transpose();
    let model = (model, like.map_err(|cause| PyValueError::new_err(cause.to_string()))?);
    let vectors = if are_photos {
        let paths: Vec<Option<PathBuf>> = items.extract()?;
        let paths = Vec::from_iter(paths.iter().map(Option::as_deref));
        run(monitor, |observer| embed_items(Items::Photos(&paths), model, cache, observer))
    } else {
        let texts: Vec<Option<String>> = items.extract()?;
        let texts = Vec::from_iter(texts.iter().map(|text| text.as_deref().unwrap_or_default()));
        run(monitor, |observer| embed_items(Items::Texts(&texts), model, cache, observer))
    };
    Ok(to_numpy(monitor.py(), vectors?))
}

//! `gasmap score`.

use gasmap::{Dataset, Places, Sample, Scoring};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use serde_json::Value;

use crate::arrays::matrix;
use crate::inputs::Input;
use crate::params::{Params, choice};
use crate::running::run;

fn scoring(params: &Params<'_>) -> PyResult<Scoring> {
    let sample = match params.raw("sample")? {
        Some(given) if given.extract::<String>().is_ok_and(|word| word == "all") => Sample::All,
        _ => params
            .get("sample", "a count of rows or 'all'")?
            .map_or(Sample::Automatic, Sample::Rows),
    };
    let scoring = Scoring::default().k(params.count::<usize>("k")?).sample(sample);
    let measures = params.get::<Vec<String>>("measures", "a list of names")?.unwrap_or_default();
    measures.iter().try_fold(scoring, |scoring, name| {
        Ok(if name == "all" {
            scoring.all_measures()
        } else {
            scoring.measure(choice("measures", name)?)
        })
    })
}

/// As JSON.
#[pyfunction]
pub(crate) fn score(
    values: Input<'_>,
    layout: PyReadonlyArray2<'_, f64>,
    labels: Option<Vec<String>>,
    params: Params<'_>,
    monitor: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let (settings, scoring, values) = (params.comparing()?, scoring(&params)?, values.view()?);
    let reading = params.reading(&settings)?;
    let layouts = [Places::Matrix(matrix(&layout))];
    run(monitor, |observer| {
        let mut data = labels
            .into_iter()
            .try_fold(values.dataset(&reading, observer)?, Dataset::with_labels)?;
        let found = settings.score(data.spend(), &layouts, &scoring, observer)?;
        Ok(Value::Object(found.scores[0].to_json()).to_string())
    })
}

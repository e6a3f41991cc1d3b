//! The first paper's gas with its histograms, and its codes.

use gasmap::{Matrix, Metric, Stage};
use lish::{GasParams, Histogram, HistogramGraph};
use numeric::Rows;
use numpy::{IntoPyArray, PyArray1};
use pipeline::limits;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use sparse_code::{Encoder, Level};

use crate::arrays::{Array, to_numpy};
use crate::params::Params;
use crate::running::{quietly, run};

#[pyclass(frozen, module = "gasmap._native")]
pub(crate) struct Gas(lish::Gas<Histogram>);

type Column<'py, T> = Bound<'py, PyArray1<T>>;

fn level(params: &Params<'_>) -> PyResult<Level> {
    let mut level = Level::default();
    let GasParams {
        max_units,
        winner_rate,
        neighbor_rate,
        max_edge_age,
        insert_every,
        insertion_error_factor,
        error_decay,
        utility_factor,
        metric,
        seed,
        ..
    } = &mut level.gas;
    *max_units = params.count("n_units")?.unwrap_or(*max_units);
    *winner_rate = params.number("winner_rate")?.unwrap_or(*winner_rate);
    *neighbor_rate = params.number("neighbor_rate")?.unwrap_or(*neighbor_rate);
    *max_edge_age = params.count("max_edge_age")?.unwrap_or(*max_edge_age);
    *insert_every = params.count("insert_every")?.unwrap_or(*insert_every);
    *insertion_error_factor =
        params.number("insertion_error_factor")?.unwrap_or(*insertion_error_factor);
    *error_decay = params.number("error_decay")?.unwrap_or(*error_decay);
    *utility_factor = params.number("utility_factor")?;
    *seed = params.count("random_state")?.unwrap_or(*seed);
    *metric = match params.raw("metric")?.is_some_and(|given| given.is_instance_of::<PyString>()) {
        true => params.choice("metric")?,
        false => params.get("metric", "a name or an exponent")?.map(Metric::Minkowski),
    }
    .unwrap_or(*metric);
    level.steps = params.count("n_steps")?.unwrap_or(level.steps);
    level.bins = params.count("n_bins")?.unwrap_or(level.bins);
    level.output = params.choice("output")?.unwrap_or(level.output);
    Ok(level)
}

fn untrained(level: &Level, rows: &dyn Rows) -> gasmap::Result<lish::Gas<Histogram>> {
    level.validate()?;
    limits::check("units", Some(level.gas.max_units), limits::UNITS)?;
    Ok(lish::Gas::from_data(level.gas.clone(), rows, Histogram::new(level.bins)?)?)
}

#[pymethods]
impl Gas {
    #[new]
    fn new(py: Python<'_>, stored: &str) -> PyResult<Self> {
        let gas = quietly(py, || Ok(serde_json::from_str(stored)))?;
        gas.map(Self)
            .map_err(|error| PyValueError::new_err(format!("this is no stored gas: {error}")))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (serde_json::to_string(&self.0).expect("a gas is plain numbers"),))
    }

    #[staticmethod]
    fn fit(values: Array<'_>, params: Params<'_>, monitor: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (level, values) = (level(&params)?, values.view()?);
        run(monitor, |observer| {
            let rows = values.rows()?;
            let mut gas = untrained(&level, &*rows)?;
            observer
                .during(Stage::Training, || lish::train(&mut gas, &*rows, level.steps, observer))?;
            Ok(Self(gas))
        })
    }

    /// A gas that has also learnt each row once, in order.
    #[staticmethod]
    fn learn(
        earlier: Option<&Self>,
        values: Array<'_>,
        params: Params<'_>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (level, values) = (level(&params)?, values.view()?);
        run(monitor, |observer| {
            let rows = values.rows()?;
            let mut gas =
                earlier.map_or_else(|| untrained(&level, &*rows), |gas| Ok(gas.0.clone()))?;
            observer.during(Stage::Training, || lish::learn(&mut gas, &*rows, observer))?;
            Ok(Self(gas))
        })
    }

    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (graph, all) = (HistogramGraph::from_gas(&self.0), PyDict::new(py));
        let (units, edges, bins) =
            (graph.prototypes(), graph.edges(), self.0.blank().counts().len());
        let vectors =
            Matrix::from_fn(units.count(), units.columns(), |unit, at| units.row(unit)[at]);
        let ends =
            Matrix::from_fn(edges.len(), 2, |edge, end| [edges[edge].a, edges[edge].b][end] as i64);
        let counts = Matrix::from_fn(edges.len(), bins, |edge, bin| {
            edges[edge].histogram.counts()[bin] as i64
        });
        all.set_item("prototypes", to_numpy(py, vectors))?;
        all.set_item("edges", to_numpy(py, ends))?;
        all.set_item("histograms", to_numpy(py, counts))?;
        all.set_item(
            "strengths",
            PyArray1::from_iter(py, edges.iter().map(|edge| edge.histogram.strength())),
        )?;
        all.set_item("steps", self.0.steps())?;
        Ok(all)
    }

    /// Each row's nearest unit, and its distance.
    fn nearest<'py>(
        &self,
        values: Array<'py>,
        monitor: &Bound<'py, PyAny>,
    ) -> PyResult<(Column<'py, i64>, Column<'py, f32>)> {
        let (py, values) = (monitor.py(), values.view()?);
        let found = run(monitor, |_| Ok(self.0.prototypes().nearest(&*values.rows()?)?))?;
        let (units, distances): (Vec<_>, Vec<_>) =
            found.iter().map(|own| (own.winner as i64, own.winner_distance)).unzip();
        Ok((units.into_pyarray(py), distances.into_pyarray(py)))
    }

    /// The code of each unit, as a count of columns and each row's columns and values.
    #[expect(clippy::type_complexity, reason = "Python gets it as plain lists")]
    fn unit_codes(&self, params: Params<'_>) -> PyResult<(usize, Vec<(Vec<usize>, Vec<f32>)>)> {
        let encoder = Encoder::new(HistogramGraph::from_gas(&self.0), level(&params)?.output);
        let codes = encoder.unit_codes();
        let rows = (0..codes.rows())
            .map(|unit| codes.row(unit))
            .map(|(at, values)| (at.to_vec(), values.to_vec()));
        Ok((codes.columns(), rows.collect()))
    }
}

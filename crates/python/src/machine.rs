//! An extreme learning machine.

use elm::{Classifier, Elm, ElmParams};
use gasmap::Choice;
use numeric::MatrixView;
use numpy::{PyArray2, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arrays::{Array, matrix, to_numpy};
use crate::errors::raised;
use crate::params::{Params, choice};
use crate::running::run;

#[pyclass(frozen, module = "gasmap._native")]
pub(crate) struct Machine(Elm);

type Stored<'py> = (&'static str, bool, [Bound<'py, PyArray2<f64>>; 5]);

fn elm_params(params: &Params<'_>) -> PyResult<ElmParams> {
    let mut own = ElmParams::default();
    own.neurons = params.count("n_neurons")?.unwrap_or(own.neurons);
    own.activation = params.choice("activation")?.unwrap_or(own.activation);
    own.linear_inputs = params.flag("linear_inputs")?.unwrap_or(own.linear_inputs);
    own.ridge = params.number("ridge")?.unwrap_or(own.ridge);
    own.seed = params.count("random_state")?.unwrap_or(own.seed);
    Ok(own)
}

/// `inputs` must be in C's order.
fn view<'a>(inputs: &'a PyReadonlyArray2<'_, f64>) -> PyResult<MatrixView<'a, f64>> {
    MatrixView::new(inputs.as_slice()?, inputs.shape()[0], inputs.shape()[1]).map_err(raised)
}

#[pymethods]
impl Machine {
    #[new]
    fn new(
        activation: &str,
        linear_inputs: bool,
        matrices: [PyReadonlyArray2<'_, f64>; 5],
    ) -> PyResult<Self> {
        let parts =
            (choice("activation", activation)?, linear_inputs, matrices.each_ref().map(matrix));
        Elm::from_parts(parts).map(Self).map_err(raised)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Stored<'py>) {
        let (activation, linear_inputs, matrices) = self.0.to_parts();
        (
            py.get_type::<Self>(),
            (activation.name(), linear_inputs, matrices.map(|own| to_numpy(py, own))),
        )
    }

    #[staticmethod]
    fn regress(
        inputs: PyReadonlyArray2<'_, f64>,
        targets: Array<'_>,
        params: Params<'_>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (params, inputs, targets) = (elm_params(&params)?, view(&inputs)?, targets.view()?);
        run(monitor, |observer| {
            Ok(Self(Elm::fit_observed(inputs, &*targets.rows()?, &params, observer)?))
        })
    }

    #[staticmethod]
    fn classify(
        inputs: PyReadonlyArray2<'_, f64>,
        labels: Vec<usize>,
        params: Params<'_>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let (params, inputs) = (elm_params(&params)?, view(&inputs)?);
        run(monitor, |observer| {
            Ok(Self(Classifier::fit(inputs, &labels, &params, observer)?.into_elm()))
        })
    }

    fn outputs<'py>(
        &self,
        inputs: PyReadonlyArray2<'py, f64>,
        monitor: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let inputs = view(&inputs)?;
        Ok(to_numpy(monitor.py(), run(monitor, |_| Ok(self.0.predict(inputs)?))?))
    }
}

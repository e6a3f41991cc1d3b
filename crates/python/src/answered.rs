//! Some rows with a model's answers for them.

use gasmap::{Answers, Choice, Dataset, Matrix, Period, Timeline};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Value, json};

use crate::arrays::to_numpy;
use crate::errors::raised;
use crate::findings;

#[pyclass(frozen, module = "gasmap._native")]
pub(crate) struct Answered {
    pub(crate) answers: Answers,
    /// Its values are spent.
    pub(crate) data: Dataset,
}

#[pymethods]
impl Answered {
    fn __len__(&self) -> usize {
        self.data.rows()
    }

    /// The names of the columns that a frame has brought along.
    fn carried(&self) -> Vec<&str> {
        let source = self.data.source();
        let own = source.ids.iter().chain(&source.label).map(|column| column.name.as_str());
        own.chain(source.carried().into_iter().map(|column| column.name())).collect()
    }

    #[getter]
    fn objective(&self) -> Option<f64> {
        self.answers.objective()
    }

    /// As JSON, what has become of an earlier model's clusters.
    fn changes(&self) -> String {
        Value::from_iter(self.answers.changes().iter().map(findings::of_change)).to_string()
    }

    /// As JSON, the lines of trends.csv; `null` if the rows have no times.
    fn trends(
        &self,
        dates: Option<Vec<String>>,
        column: Option<&str>,
        period: Option<&str>,
        level: usize,
    ) -> PyResult<String> {
        let fault = || PyValueError::new_err("`period` must be day, week, month, quarter or year");
        let period = period.map(|own| Period::from_name(own).ok_or_else(fault)).transpose()?;
        let (mut data, mut column) = (self.data.clone(), column);
        if let Some(dates) = dates {
            // No frame's column is likely to bear this name.
            data = data.with_texts(column.insert("`dates`"), dates).map_err(raised)?;
        }
        let timeline = self.answers.timeline(&data.with_time(column, period)).map_err(raised)?;
        let level = self
            .answers
            .levels()
            .get(level)
            .ok_or_else(|| PyValueError::new_err("there are no clusters"))?;
        let clusters = Vec::from_iter(level.in_use().map(|own| own.0));
        let lines = |own: Timeline| {
            own.trends(level.clusters().len())
                .map_or(json!([]), |own| findings::of_trends(&own, &clusters))
        };
        Ok(json!(timeline.map(lines)).to_string())
    }

    /// An entry for every row, which is −1 or NaN for a dropped one.
    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (answers, all) = (&self.answers, PyDict::new(py));
        let (rows, levels) = (answers.row_answers(), answers.levels());
        if let Some(positions) = answers.positions() {
            let places =
                self.spread(positions.columns(), f64::NAN, &|row, axis| positions.row(row)[axis]);
            all.set_item("position", to_numpy(py, places))?;
        }
        let mut junk = vec![false; self.data.rows()];
        self.data.junk().iter().for_each(|&row| junk[row] = true);
        let is_new = |used: usize| answers.novel_groups().get(used).is_some_and(Option::is_some);
        let marked = (0..rows.len()).filter(|&used| rows[used].is_junk && !is_new(used));
        marked.for_each(|used| junk[answers.rows()[used]] = true);
        all.set_item("junk", junk.into_pyarray(py))?;
        if levels.is_empty() {
            return Ok(all);
        }
        let whole = |of: &dyn Fn(usize) -> Option<usize>| {
            self.spread(1, -1, &|row, _| of(row).map_or(-1, |number| number as i64))
                .into_values()
                .into_pyarray(py)
        };
        let real = |of: &dyn Fn(usize) -> f64| {
            self.spread(1, f64::NAN, &|row, _| of(row)).into_values().into_pyarray(py)
        };
        let at_level = |row: usize, level: usize| match rows[row].is_junk {
            true => -1,
            false => levels[level].cluster_of(&rows[row]) as i64,
        };
        all.set_item("cluster", whole(&|row| (!rows[row].is_junk).then_some(rows[row].cluster)))?;
        all.set_item("levels", to_numpy(py, self.spread(levels.len(), -1, &at_level)))?;
        all.set_item("membership", real(&|row| rows[row].membership))?;
        all.set_item("outlier_score", real(&|row| rows[row].outlier_score))?;
        all.set_item("novel_group", whole(&|row| *answers.novel_groups().get(row)?))?;
        Ok(all)
    }
}

impl Answered {
    fn spread<T: Copy>(&self, width: usize, none: T, of: &dyn Fn(usize, usize) -> T) -> Matrix<T> {
        let mut all = Matrix::from_fn(self.data.rows(), width, |_, _| none);
        for (used, &row) in self.answers.rows().iter().enumerate() {
            all.row_mut(row).iter_mut().zip(0..).for_each(|(out, column)| *out = of(used, column));
        }
        all
    }
}

#[derive(FromPyObject)]
enum Cells<'py> {
    Narrow(PyReadonlyArray1<'py, f32>),
    Wide(PyReadonlyArray1<'py, f64>),
    Texts(Vec<String>),
}

/// What else is known of some rows.
#[derive(FromPyObject)]
pub(crate) struct About<'py> {
    title: String,
    ids: Option<Vec<String>>,
    labels: Option<Vec<String>>,
    columns: Vec<(String, Cells<'py>)>,
}

impl About<'_> {
    pub(crate) fn added_to(self, data: &Dataset) -> gasmap::Result<Dataset> {
        let mut data = data.clone().with_name(&self.title);
        data = self.ids.into_iter().try_fold(data, Dataset::with_ids)?;
        data = self.labels.into_iter().try_fold(data, Dataset::with_labels)?;
        // Widened as it is, 0.1 would be shown with 17 digits.
        let as_written = |value: &f32| value.to_string().parse().unwrap_or(f64::NAN);
        self.columns.into_iter().try_fold(data, |data, (name, cells)| match cells {
            Cells::Narrow(values) => {
                data.with_numbers(&name, &Vec::from_iter(values.as_array().iter().map(as_written)))
            }
            Cells::Wide(values) => data.with_numbers(&name, &values.as_array().to_vec()),
            // They are often one of the frame's own columns.
            Cells::Texts(texts) if data.source().texts.iter().any(|own| own.cells == texts) => {
                Ok(data)
            }
            Cells::Texts(texts) => data.with_texts(&name, texts),
        })
    }
}

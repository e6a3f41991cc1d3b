//! The model that the command saves, and all that it does.

use std::path::PathBuf;
use std::sync::Arc;

use gasmap::{Analysis, Brief, Choice, Cluster, Names, Reading, Report, Settings, Standing};
use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::{Value, json};

use crate::answered::{About, Answered};
use crate::arrays::{matrix, to_numpy};
use crate::editing::Edit;
use crate::errors::raised;
use crate::findings;
use crate::inputs::{Input, Seen};
use crate::params::Params;
use crate::running::{quietly, run};

#[pyclass(frozen, module = "gasmap._native")]
pub(crate) struct Model(Arc<gasmap::Model>);

fn described(
    analysis: &Analysis<'_>,
    number: usize,
    cluster: &Cluster,
    standing: Option<Standing>,
) -> Value {
    let telling = cluster
        .telling
        .iter()
        .map(|found| (analysis.traits()[found.column].to_string(), found.difference.into()));
    json!({
        "cluster": number,
        "name": cluster.name,
        "coverage": cluster.coverage,
        "rule": cluster.rule.as_ref().map(|own| &own.expression),
        "rule_precision": cluster.rule.as_ref().map(|own| own.precision),
        "rule_recall": cluster.rule.as_ref().map(|own| own.recall),
        "size": cluster.size,
        "standing": standing.map(|own| own.name()),
        "keywords": cluster.keywords,
        "examples": cluster.examples,
        "typical_rows": cluster.typical_rows,
        "telling_columns": Value::Object(telling.collect()),
    })
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, stored: &[u8]) -> PyResult<Self> {
        quietly(py, || Ok(Self(gasmap::Model::from_bytes(stored)?.into())))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (quietly(py, || self.0.to_bytes())?,)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        quietly(py, || Ok(Self(gasmap::Model::load(path)?.into())))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        quietly(py, || self.0.save(path))
    }

    #[staticmethod]
    fn fit(
        kind: &str,
        values: Input<'_>,
        columns: Option<Vec<String>>,
        params: Params<'_>,
        start: Option<PyRef<'_, Self>>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<(Self, Answered)> {
        let settings = start
            .iter()
            .fold(params.settings(kind)?, |settings, start| settings.from(start.0.clone()));
        let (values, mut reading) = (values.view()?, params.reading(&settings)?);
        reading = start.iter().fold(reading, |reading, start| reading.like(&start.0));
        run(monitor, |observer| {
            settings.validate()?;
            let mut data = values.dataset(&reading, observer)?;
            data = columns.into_iter().try_fold(data, gasmap::Dataset::with_columns)?;
            let (model, answers) = settings.fit_observed(data.spend(), observer)?.into_parts();
            Ok((Self(model.into()), Answered { answers, data }))
        })
    }

    fn apply(
        &self,
        values: Input<'_>,
        first_row: usize,
        params: Params<'_>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<Answered> {
        let (settings, values) = (Settings::default().missing(params.missing()?), values.view()?);
        let reading =
            params.model()?.into_iter().fold(Reading::default().like(&self.0), Reading::embedder);
        run(monitor, |observer| {
            let mut data = match values {
                Seen::Array(values) => {
                    self.0.adopt_columns(values.dataset(first_row, observer)?)?
                }
                Seen::AnnData(cells) => cells.dataset(Some(&self.0), observer)?,
                other => other.dataset(&reading, observer)?,
            }
            .among_others();
            Ok(Answered {
                answers: self.0.apply_observed(data.spend(), &settings, observer)?,
                data,
            })
        })
    }

    /// As JSON: what kind of model it is, how it was fitted, and its clusters' names.
    fn outline(&self) -> String {
        let (model, atlas) = (&self.0, self.0.atlas());
        let levels = atlas.into_iter().flat_map(|atlas| atlas.levels());
        let names = (1..).zip(levels.map(|level| level.clusters().len())).map(|(level, count)| {
            Vec::from_iter((0..count).map(|cluster| model.name(level, cluster)))
        });
        let params = atlas.map(|atlas| {
            let own = atlas.params();
            json!({ "quality": own.quality.name(), "n_clusters": own.clusters, "level": own.level, "random_state": own.seed })
        });
        let outline = json!({
            "columns": if model.has_named_columns() { model.input_columns() } else { model.columns().to_vec() },
            "preparation": model.preparation().columns(),
            "embedder": model.embedder().map(gasmap::EmbedderId::pinned),
            "embedding": model.embedder(),
            "has_names": model.has_named_columns(),
            "axes": model.axes(),
            "level": atlas.map(|atlas| atlas.level()),
            "names": Vec::from_iter(names),
            "in_use": atlas.map(|own| Vec::from_iter(own.levels()[own.level() - 1].in_use().map(|own| own.0))),
            "comparing": { "kind": model.preparation().kind().name(), "metric": model.metric().name(), "scale": model.scale().name(), "batch": model.batch() },
            "params": params,
        });
        outline.to_string()
    }

    fn renamed(&self, level: Option<usize>, names: Vec<(usize, String)>) -> PyResult<Self> {
        let names = names
            .into_iter()
            .fold(Names::default(), |all, (cluster, name)| all.with(level, cluster, name));
        let mut model = gasmap::Model::clone(&self.0);
        model.rename(&names).map_err(raised)?;
        Ok(Self(model.into()))
    }

    /// `rows` are those that the edit may name.
    fn edited(
        &self,
        edit: Edit,
        rows: Option<&Answered>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let rows = rows.map(|own| (&own.answers, &own.data));
        run(monitor, |observer| Ok(Self(self.0.edited(&edit.edits()?, rows, observer)?.into())))
    }

    fn answer_again(&self, rows: &Answered, monitor: &Bound<'_, PyAny>) -> PyResult<Answered> {
        run(monitor, |observer| {
            Ok(Answered {
                answers: self.0.answer_again(rows.answers.clone(), observer)?,
                data: rows.data.clone(),
            })
        })
    }

    /// As JSON, the duplicates, the order of labelling and the doubts.
    fn cleaning(
        &self,
        rows: &Answered,
        about: About<'_>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<String> {
        let data = about.added_to(&rows.data).map_err(raised)?;
        run(monitor, |observer| {
            let analysis = self.0.analyze(&rows.answers, &data, observer)?;
            Ok(findings::of_cleaning(&analysis, analysis.cleaning(observer)?).to_string())
        })
    }

    fn without(&self, stop_words: Vec<String>) -> PyResult<Self> {
        let mut model = gasmap::Model::clone(&self.0);
        model.rename(&Names::default().stop_words(stop_words)).map_err(raised)?;
        Ok(Self(model.into()))
    }

    /// Where the names of a level stand, as far as that is known.
    fn name_places(&self, level: usize, count: usize) -> Vec<Option<[f64; 2]>> {
        (0..count).map(|cluster| self.0.name_place(level, cluster)).collect()
    }

    /// The model with the names that were found, and as JSON the clusters of each level and the new groups.
    fn describe(
        &self,
        rows: &Answered,
        about: About<'_>,
        namer: Option<Py<PyAny>>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<(Self, String)> {
        let data = about.added_to(&rows.data).map_err(raised)?;
        run(monitor, |observer| {
            let mut analysis = self.0.analyze(&rows.answers, &data, observer)?;
            if let Some(namer) = &namer {
                let mut ask = |brief: &Brief| {
                    let words = (brief.keywords.clone(), brief.examples.clone());
                    Python::attach(|py| namer.call1(py, words)?.extract::<String>(py))
                        .map_err(|own| own.to_string())
                };
                analysis.reword(&mut ask, observer)?;
            }
            let list = |(clusters, level): (&Vec<Cluster>, &gasmap::ClusterLevel)| {
                Value::from_iter(clusters.iter().enumerate().map(|(number, own)| {
                    described(&analysis, number, own, level.standing_of(&level.clusters()[number]))
                }))
            };
            let levels =
                Vec::from_iter(analysis.levels().iter().zip(rows.answers.levels()).map(list));
            let groups = analysis
                .novel_groups()
                .iter()
                .map(|(number, own)| described(&analysis, *number, own, None));
            let found = json!({ "levels": levels, "novel_groups": Value::from_iter(groups) });
            Ok((Self(analysis.named_model().into()), found.to_string()))
        })
    }

    /// Each used row's number, its nearest among all rows, and their distances.
    fn neighbors(
        &self,
        rows: &Answered,
        count: usize,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<Py<PyAny>> {
        let (used, py) = (rows.answers.rows(), monitor.py());
        let found = run(monitor, |observer| rows.answers.nearest_rows(&self.0, count, observer))?;
        let (others, distances) = (found.map(|own| used[own.0] as i64), found.map(|own| own.1));
        let all = (used.to_vec(), to_numpy(py, others), to_numpy(py, distances));
        Ok(all.into_pyobject(py)?.into_any().unbind())
    }

    fn page(
        &self,
        rows: &Answered,
        about: About<'_>,
        monitor: &Bound<'_, PyAny>,
    ) -> PyResult<String> {
        let data = about.added_to(&rows.data).map_err(raised)?;
        run(monitor, |observer| self.0.analyze(&rows.answers, &data, observer)?.page(observer))
    }
}

/// The colours of so many categories.
#[pyfunction]
pub(crate) fn colors(count: u16) -> Vec<(u8, u8, u8)> {
    (0..count).map(|index| report::color(index.into()).into()).collect()
}

/// Each cluster's name with the place where it is to stand, the largest cluster first.
#[pyfunction]
pub(crate) fn name_places(
    places: PyReadonlyArray2<'_, f64>,
    clusters: Vec<usize>,
    names: Vec<String>,
    known: Vec<Option<[f64; 2]>>,
) -> PyResult<Vec<(String, [f64; 2])>> {
    let places = matrix(&places);
    if places.columns() != 2
        || places.rows() != clusters.len()
        || clusters.iter().any(|&own| own >= names.len())
    {
        return Err(PyValueError::new_err("each row needs a place, and a cluster with a name"));
    }
    let (name, known) = (|own: usize| names[own].clone(), |own: usize| *known.get(own)?);
    Ok(report::named_places(places.values().as_chunks().0, &clusters, &name, &known))
}

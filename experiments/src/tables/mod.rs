//! Tables of measures: what a config asks for, and the values.

mod values;

use rayon::prelude::*;
use serde::Deserialize;

pub(crate) use self::values::{Column, Group, Table, format_number};
use crate::Experiment;
use crate::config::{Located, Point, one_or_many};
use crate::error::{Origin, Result};
use crate::runner::Run;
use crate::steps::{GAS_MEASURES, GasRun, Measure};

/// A `[table.NAME]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableSpec {
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) of: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) measures: Vec<String>,
}

impl TableSpec {
    pub(crate) fn check(table: &Located<Self>, name: &str, experiment: &Experiment) -> Result<()> {
        let origin = &table.origin;
        origin.ensure(
            !name.ends_with("-summary"),
            "",
            "names ending in -summary are kept for the summaries; choose another",
        )?;
        for (key, names) in [("of", &table.of), ("measures", &table.measures)] {
            let repeated = (1..names.len()).any(|index| names[..index].contains(&names[index]));
            origin.ensure(!repeated, key, format!("`{key}` has a name twice; remove one"))?;
        }
        for step in &table.of {
            experiment.pipelines[0].find(step, origin, "of")?;
        }
        table.resolve(origin).map(drop)
    }

    fn resolve(&self, origin: &Origin) -> Result<Vec<&'static Measure<GasRun>>> {
        let find = |name: &String| {
            origin.find("measures", "measure", name, GAS_MEASURES.iter().map(|m| (m.name, m)))
        };
        self.measures.iter().map(find).collect()
    }

    pub(crate) fn check_data(&self, origin: &Origin, run: Run<'_>) -> Result<()> {
        let Some(measure) = self.resolve(origin)?.into_iter().find(|measure| measure.needs_labels)
        else {
            return Ok(());
        };
        for (point, step) in self.cases(run.experiment) {
            let problem = format!(
                "`{}` needs labels, and the data of `{step}` has none; set its `label_column`",
                measure.name
            );
            origin.ensure(run.data_of(point, step).labels.is_some(), "measures", problem)?;
        }
        Ok(())
    }

    /// The points at which each step has a line.
    pub(crate) fn points(&self, experiment: &Experiment) -> Vec<Point> {
        experiment.points.clone()
    }

    fn cases(&self, experiment: &Experiment) -> Vec<(usize, &String)> {
        self.of
            .iter()
            .flat_map(|step| (0..experiment.points.len()).map(move |point| (point, step)))
            .collect()
    }

    pub(crate) fn compute(&self, origin: &Origin, run: Run<'_>) -> Result<Table> {
        let (experiment, measures) = (run.experiment, self.resolve(origin)?);
        let group = |(point, step): (usize, &String)| {
            let line = |&seed: &u64| {
                let gas = run.outcome(point, step, seed).as_gas();
                measures.iter().map(|measure| (measure.compute)(gas)).collect()
            };
            Group {
                step: step.clone(),
                point: experiment.points[point].clone(),
                by_seed: experiment.seeds.iter().map(line).collect(),
            }
        };
        Ok(Table {
            subject: "network",
            seeds: experiment.seeds.clone(),
            columns: measures
                .iter()
                .map(|m| Column { name: m.name, meaning: m.meaning, tolerance: 0.0 })
                .collect(),
            groups: self.cases(experiment).into_par_iter().map(group).collect(),
        })
    }
}

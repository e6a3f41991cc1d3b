//! Tables of measures: what a config asks for, and the values.

mod maps;
mod values;

use numeric::Metric;
use rayon::prelude::*;
use serde::Deserialize;

pub(crate) use self::values::{Column, Group, Table, format_number};
use crate::Experiment;
use crate::config::{Located, Point, one_or_many};
use crate::error::{Origin, Result};
use crate::runner::Run;
use crate::steps::{GAS_MEASURES, MAP_MEASURES, Measure, Need, Step};

const MAP_KEYS: [&str; 5] = ["k", "relevant", "metric", "sample", "neurons"];

/// A `[table.NAME]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableSpec {
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) of: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) measures: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    k: Vec<usize>,
    relevant: Option<usize>,
    #[serde(default)]
    metric: Metric,
    sample: Option<usize>,
    neurons: Option<usize>,
}

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    (1..items.len()).any(|index| items[..index].contains(&items[index]))
}

impl TableSpec {
    pub(crate) fn check(table: &Located<Self>, name: &str, experiment: &Experiment) -> Result<()> {
        let origin = &table.origin;
        origin.ensure(
            !name.ends_with("-summary"),
            "",
            "names ending in -summary are kept for the summaries; choose another",
        )?;
        for (key, repeats) in [
            ("of", has_repeats(&table.of)),
            ("measures", has_repeats(&table.measures)),
            ("k", has_repeats(&table.k)),
        ] {
            origin.ensure(!repeats, key, format!("`{key}` has an item twice; remove one"))?;
        }
        for step in &table.of {
            let is_gas = experiment.pipelines[0].find(step, origin, "of")?.step.is_gas();
            origin.ensure(
                is_gas == table.is_of_gases(experiment),
                "of",
                "gases and maps have different measures; make a table for each",
            )?;
        }
        if let Some((key, _)) = origin.keys.iter().find(|(key, _)| MAP_KEYS.contains(&key.as_str()))
        {
            origin.ensure(
                !table.is_of_gases(experiment),
                key,
                format!("`{key}` is only for tables of maps; remove it"),
            )?;
        }
        let steps = || table.of.iter().map(|step| &experiment.pipelines[0].nodes[step].step.value);
        for (need, measure) in table.needs(experiment, origin)?.into_iter().zip(&table.measures) {
            let (given, kind) = match need {
                Need::Search => (steps().any(|step| matches!(step, Step::Elmvis(_))), "elmvis"),
                Need::Clusters | Need::ClustersAndLabels => {
                    (steps().any(|step| matches!(step, Step::Atlas(_))), "atlas")
                }
                _ => continue,
            };
            origin.ensure(
                given,
                "measures",
                format!("`{measure}` needs an `{kind}` step in `of`; add one or remove it"),
            )?;
        }
        Ok(())
    }

    fn is_of_gases(&self, experiment: &Experiment) -> bool {
        experiment.pipelines[0].nodes[&self.of[0]].step.is_gas()
    }

    fn resolve<T>(
        &self,
        known: &'static [Measure<T>],
        origin: &Origin,
    ) -> Result<Vec<&'static Measure<T>>> {
        let find = |name: &String| {
            origin.find("measures", "measure", name, known.iter().map(|m| (m.column.name, m)))
        };
        self.measures.iter().map(find).collect()
    }

    fn needs(&self, experiment: &Experiment, origin: &Origin) -> Result<Vec<Need>> {
        Ok(match self.is_of_gases(experiment) {
            true => {
                self.resolve(GAS_MEASURES, origin)?.iter().map(|measure| measure.need).collect()
            }
            false => {
                self.resolve(MAP_MEASURES, origin)?.iter().map(|measure| measure.need).collect()
            }
        })
    }

    pub(crate) fn check_data(&self, origin: &Origin, run: Run<'_>) -> Result<()> {
        let needs = self.needs(run.experiment, origin)?;
        let labelled = needs.iter().position(|need| {
            matches!(need, Need::Labels | Need::RanksAndLabels | Need::ClustersAndLabels)
        });
        for (point, step) in self.cases(run.experiment) {
            let data = run.data_of(point, step);
            if let Some(measure) =
                labelled.filter(|_| data.labels.is_none()).map(|index| &self.measures[index])
            {
                return Err(origin.error("measures", format!("`{measure}` needs labels, and the data of `{step}` has none; set its `label_column`")));
            }
            self.validate_scoring(&needs, data.values.rows())
                .map_err(|error| origin.method_error(error))?;
        }
        Ok(())
    }

    /// The points at which each step has a line: the sweep's, each with every `k`.
    pub(crate) fn points(&self, experiment: &Experiment) -> Vec<Point> {
        experiment.points.iter().flat_map(|point| self.with_each_k(point)).collect()
    }

    fn with_each_k(&self, point: &Point) -> Vec<Point> {
        let with = |k: &usize| {
            point.clone().into_iter().chain([("k".to_owned(), k.to_string())]).collect()
        };
        if self.k.is_empty() { vec![point.clone()] } else { self.k.iter().map(with).collect() }
    }

    fn cases(&self, experiment: &Experiment) -> Vec<(usize, &String)> {
        self.of
            .iter()
            .flat_map(|step| (0..experiment.points.len()).map(move |point| (point, step)))
            .collect()
    }

    pub(crate) fn compute(&self, origin: &Origin, run: Run<'_>) -> Result<Table> {
        let experiment = run.experiment;
        if !self.is_of_gases(experiment) {
            return self.compute_maps(origin, run);
        }
        let measures = self.resolve(GAS_MEASURES, origin)?;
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
            columns: measures.iter().map(|measure| measure.column.clone()).collect(),
            groups: self.cases(experiment).into_par_iter().map(group).collect(),
        })
    }
}

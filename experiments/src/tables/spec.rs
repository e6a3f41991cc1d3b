use indexmap::IndexMap;
use numeric::Metric;
use serde::Deserialize;

use crate::config::{Located, Point, one_or_many};
use crate::error::{Origin, Result};
use crate::plan::Plan;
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
    pub(super) k: Vec<usize>,
    pub(super) relevant: Option<usize>,
    #[serde(default)]
    pub(super) metric: Metric,
    pub(super) sample: Option<usize>,
    pub(super) neurons: Option<usize>,
}

/// All of a config, by name.
pub(crate) type TableSpecs = IndexMap<String, Located<TableSpec>>;

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    (1..items.len()).any(|index| items[..index].contains(&items[index]))
}

impl TableSpec {
    pub(crate) fn check(table: &Located<Self>, name: &str, plan: &Plan) -> Result<()> {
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
            let is_gas = plan.chains[0].find(step, origin, "of")?.step.is_gas();
            origin.ensure(
                is_gas == table.is_of_gases(plan),
                "of",
                "gases and maps have different measures; make a table for each",
            )?;
        }
        if let Some((key, _)) = origin.keys.iter().find(|(key, _)| MAP_KEYS.contains(&key.as_str()))
        {
            origin.ensure(
                !table.is_of_gases(plan),
                key,
                format!("`{key}` is only for tables of maps; remove it"),
            )?;
        }
        let steps = || table.of.iter().map(|step| &plan.chains[0].nodes[step].step.value);
        for (need, measure) in table.needs(plan, origin)?.into_iter().zip(&table.measures) {
            let (given, kind) = match need {
                Need::Search => (steps().any(|step| matches!(step, Step::Elmvis(_))), "`elmvis`"),
                Need::Clusters | Need::ClustersAndLabels => {
                    (steps().any(Step::has_clusters), "`atlas` or `kmeans`")
                }
                _ => continue,
            };
            origin.ensure(
                given,
                "measures",
                format!("`{measure}` needs an {kind} step in `of`; add one or remove it"),
            )?;
        }
        Ok(())
    }

    pub(super) fn is_of_gases(&self, plan: &Plan) -> bool {
        plan.chains[0].nodes[&self.of[0]].step.is_gas()
    }

    pub(super) fn resolve<T>(
        &self,
        known: &'static [Measure<T>],
        origin: &Origin,
    ) -> Result<Vec<&'static Measure<T>>> {
        let find = |name: &String| {
            origin.find("measures", "measure", name, known.iter().map(|m| (m.column.name, m)))
        };
        self.measures.iter().map(find).collect()
    }

    pub(super) fn needs(&self, plan: &Plan, origin: &Origin) -> Result<Vec<Need>> {
        Ok(match self.is_of_gases(plan) {
            true => {
                self.resolve(GAS_MEASURES, origin)?.iter().map(|measure| measure.need).collect()
            }
            false => {
                self.resolve(&MAP_MEASURES, origin)?.iter().map(|measure| measure.need).collect()
            }
        })
    }

    /// The points at which each step has a line: the sweep's, each with every `k`.
    pub(crate) fn points(&self, plan: &Plan) -> Vec<Point> {
        plan.points.iter().flat_map(|point| self.with_each_k(point)).collect()
    }

    pub(super) fn with_each_k(&self, point: &Point) -> Vec<Point> {
        let with = |k: &usize| {
            point.clone().into_iter().chain([("k".to_owned(), k.to_string())]).collect()
        };
        if self.k.is_empty() { vec![point.clone()] } else { self.k.iter().map(with).collect() }
    }

    pub(super) fn cases(&self, plan: &Plan) -> Vec<(usize, &String)> {
        self.of
            .iter()
            .flat_map(|step| (0..plan.points.len()).map(move |point| (point, step)))
            .collect()
    }
}

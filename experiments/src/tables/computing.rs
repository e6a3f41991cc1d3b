//! From what a config asks for to the values.

use numeric::parallel;

use super::{Group, Table, TableSpec};
use crate::error::{Origin, Result};
use crate::run::Run;
use crate::steps::{GAS_MEASURES, Need};

impl TableSpec {
    pub(crate) fn check_data(&self, origin: &Origin, run: Run<'_>) -> Result<()> {
        let needs = self.needs(run.plan, origin)?;
        let labelled = needs.iter().position(|need| {
            matches!(need, Need::Labels | Need::RanksAndLabels | Need::ClustersAndLabels)
        });
        for (point, step) in self.cases(run.plan) {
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

    pub(crate) fn compute(&self, origin: &Origin, run: Run<'_>) -> Result<Table> {
        let plan = run.plan;
        if !self.is_of_gases(plan) {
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
                point: plan.points[point].clone(),
                by_seed: plan.seeds.iter().map(line).collect(),
            }
        };
        let cases = self.cases(plan);
        Ok(Table {
            subject: "network",
            seeds: plan.seeds.clone(),
            columns: measures.iter().map(|measure| measure.column.clone()).collect(),
            groups: parallel::map_blocks(cases.len(), 1, |case| group(cases[case.start])),
        })
    }
}

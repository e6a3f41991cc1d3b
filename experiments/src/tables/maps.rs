//! Tables of maps. All maps of the same data are scored in one pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use ::data::Samples;
use elm::{Elm, ElmParams};
use metrics::{Agreement, ScoreParams, Scores, score_layouts_observed};
use numeric::{Metric, Rows, UnitRows};
use pipeline::limits;

use super::{Group, Table, TableSpec};
use crate::error::{Origin, Result};
use crate::run::Run;
use crate::steps::{MAP_MEASURES, MapRun, Need, ScoredMap};

/// A map's scores and reconstruction error, where the table needs them.
type Findings = (Option<Arc<Scores>>, Option<f64>);

impl TableSpec {
    fn score_params(&self, needs: &[Need]) -> Option<ScoreParams> {
        let mut params = ScoreParams::default();
        if !self.k.is_empty() {
            params.ks = self.k.clone();
        }
        (params.relevant, params.metric, params.sample) = (self.relevant, self.metric, self.sample);
        params.all_ranks = needs.contains(&Need::AllRanks);
        params.global = needs.contains(&Need::Global);
        (params.all_ranks
            || params.global
            || needs.contains(&Need::Ranks)
            || needs.contains(&Need::RanksAndLabels))
        .then_some(params)
    }

    fn elm_params(&self) -> ElmParams {
        let mut params = ElmParams::default();
        (params.neurons, params.linear_inputs) = (self.neurons.unwrap_or(50), true);
        // Without it, a row alone at the rim of a free layout is extrapolated wildly.
        params.ridge = 1e-4;
        params
    }

    pub(super) fn validate_scoring(&self, needs: &[Need], rows: usize) -> numeric::Result<()> {
        limits::check("neurons", self.neurons, limits::NEURONS)?;
        self.elm_params().validate(2)?;
        self.score_params(needs).map_or(Ok(()), |params| params.validate(rows))
    }

    fn examine(
        &self,
        data: &Samples,
        maps: &[&MapRun],
        needs: &[Need],
        Run { store, observer, .. }: Run<'_>,
    ) -> numeric::Result<Vec<Findings>> {
        let layouts: Vec<_> = maps.iter().map(|map| map.positions.view()).collect();
        let labels = data.labels.as_ref().map(|labels| labels.classes.as_slice());
        let scores = self.score_params(needs).map(|mut params| {
            params.processor = store.processor.clone();
            score_layouts_observed(&data.values, &layouts, labels, &params, observer)
        });
        let mut scores = scores.transpose()?.into_iter().flatten().map(Arc::new);

        let unit_rows =
            (self.metric == Metric::Cosine).then(|| UnitRows::new(&data.values)).transpose()?;
        let targets: &dyn Rows = unit_rows.as_ref().map_or(&data.values, |rows| rows);
        let error = |layout| {
            Elm::fit(layout, targets, &self.elm_params())?.leave_one_out_error(layout, targets)
        };
        let errors = observer.map_blocks(layouts.len(), 1, |index| {
            needs.contains(&Need::Reconstruction).then(|| error(layouts[index.start])).transpose()
        })?;
        let errors: Vec<Option<f64>> = errors.into_iter().collect::<numeric::Result<_>>()?;
        Ok(errors
            .into_iter()
            .map(|error| (scores.next(), error.filter(|error| error.is_finite())))
            .collect())
    }

    pub(super) fn compute_maps(&self, origin: &Origin, run: Run<'_>) -> Result<Table> {
        let (plan, measures) = (run.plan, self.resolve(&MAP_MEASURES, origin)?);
        let node = |point: usize, step: &String| &plan.chains[point].nodes[step];
        let mut by_data: BTreeMap<String, (&Samples, BTreeMap<_, &MapRun>)> = BTreeMap::new();
        for (point, step) in self.cases(plan) {
            let fingerprint = plan.chains[point].data[&node(point, step).data].fingerprint();
            let (_, maps) = by_data
                .entry(fingerprint)
                .or_insert_with(|| (run.data_of(point, step), BTreeMap::new()));
            maps.extend(plan.seeds.iter().map(|&seed| {
                (node(point, step).key(seed), run.outcome(point, step, seed).as_map())
            }));
        }
        let needs: Vec<Need> = measures.iter().map(|measure| measure.need).collect();
        let mut findings = BTreeMap::new();
        for (data, maps) in by_data.into_values() {
            let found = self.examine(data, &Vec::from_iter(maps.values().copied()), &needs, run);
            findings
                .extend(maps.into_keys().zip(found.map_err(|error| origin.method_error(error))?));
        }

        let ks = if self.k.is_empty() { ScoreParams::default().ks } else { self.k.clone() };
        let mut groups = Vec::new();
        for (point, step) in self.cases(plan) {
            for (coordinates, &k) in self.with_each_k(&plan.points[point]).into_iter().zip(&ks) {
                let line = |&seed: &u64| {
                    let (scores, reconstruction_error) =
                        findings[&node(point, step).key(seed)].clone();
                    let map = run.outcome(point, step, seed).as_map();
                    let scored = ScoredMap {
                        scores,
                        k,
                        reconstruction_error,
                        clusters: map.clusters.iter().flatten().max().map(|last| last + 1),
                        agreement: map
                            .clusters
                            .as_ref()
                            .zip(run.data_of(point, step).labels.as_ref())
                            .and_then(|(clusters, labels)| {
                                Agreement::between(clusters, &labels.classes).ok()
                            }),
                        search: map.elmvis.as_ref().map(|map| map.summary()),
                    };
                    measures.iter().map(|measure| (measure.compute)(&scored)).collect()
                };
                groups.push(Group {
                    step: step.clone(),
                    point: coordinates,
                    by_seed: plan.seeds.iter().map(line).collect(),
                });
            }
        }
        let columns = measures.iter().map(|measure| measure.column.clone()).collect();
        Ok(Table { subject: "map", seeds: plan.seeds.clone(), columns, groups })
    }
}

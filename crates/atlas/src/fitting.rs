//! From rows to an atlas: reduce them, train the gas, find its clusters and lay it out.

use std::ops::ControlFlow;

use cluster::Clustering;
use lish::{Gas, Histogram, HistogramGraph};
use numeric::indices::members;
use numeric::{
    Matrix, Nearest, Observer, Prototypes, Result, Rows, Selected, Unobserved, parallel, require,
};

use crate::coarse_layout::embed_units;
use crate::describe::typical_distances;
use crate::known::Known;
use crate::layout_recipe::{LayoutRecipe, Purpose};
use crate::nearby::Nearby;
use crate::selection::Selection;
use crate::{Atlas, AtlasParams, Description, Projected, Reduction, levels, projected};

/// A unit with fewer rows is dropped. It sits in a gap, or on outliers that it would hide.
const MIN_ROWS_PER_UNIT: usize = 3;

/// An atlas with what fitting has found out about its rows.
#[derive(Debug)]
pub struct Trained {
    /// What was learnt.
    pub atlas: Atlas,
    /// The rows as it sees them.
    pub rows: Projected,
    /// Of each row.
    pub descriptions: Vec<Description>,
    /// The rows that lay too far out to be learnt from, in rising order.
    pub wild: Vec<usize>,
}

impl Atlas {
    /// Learns from one or more rows. Their order and their copies do not matter, and a few rows that
    /// lie very far from all others are left out.
    pub fn fit(data: &dyn Rows, params: &AtlasParams) -> Result<Self> {
        Ok(Self::fit_observed(data, params, Purpose::Clusters, &Unobserved)?.atlas)
    }

    /// Like [`fit`](Self::fit), calling `report` with the share of the gas's training that is
    /// done. If it breaks, the atlas is built on the gas as it then is.
    pub fn fit_with(
        data: &dyn Rows,
        params: &AtlasParams,
        mut report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Self> {
        Training::start(data, params, &Unobserved)?.run_until(&mut report)
    }

    /// The `purpose` changes no result. It lets one search for neighbours serve a map too.
    #[doc(hidden)]
    pub fn fit_observed(
        data: &dyn Rows,
        params: &AtlasParams,
        purpose: Purpose,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        Training::start(data, params, observer)?.run(purpose, observer)
    }

    /// Trains on until the gas has had `steps` in all, and finds the clusters and the layout anew.
    ///
    /// On the same rows this equals one unbroken fit with those `steps` and `clusters`. Other rows
    /// of the same width serve too; the reduction then stays as it is. By default `steps` is what a
    /// fit would take, or what is done if that is more.
    ///
    /// If `clusters` is as it was, the clusters that persist keep their numbers, and so those may
    /// differ from an unbroken fit's. New clusters then get new numbers.
    pub fn resume_with(
        &self,
        data: &dyn Rows,
        steps: Option<u64>,
        clusters: Option<usize>,
        mut report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Self> {
        let level = self.params.level.filter(|_| clusters.is_none());
        let params = AtlasParams { steps, clusters, level, ..self.params.clone() };
        Training::resume(self, data, params, &Unobserved)?.run_until(&mut report)
    }

    #[doc(hidden)]
    pub fn resume_observed(
        &self,
        data: &dyn Rows,
        params: AtlasParams,
        observer: &dyn Observer,
    ) -> Result<Trained> {
        Training::resume(self, data, params, observer)?.run(Purpose::Clusters, observer)
    }
}

/// A gas with the rows that it is to learn from.
struct Training<'a> {
    data: &'a dyn Rows,
    params: AtlasParams,
    selection: Selection,
    reduction: Reduction,
    /// Of all rows, and of the selection's sample.
    scores: Matrix,
    sample: Matrix,
    gas: Gas<Histogram>,
    earlier: Option<&'a Atlas>,
}

impl<'a> Training<'a> {
    fn start(data: &'a dyn Rows, params: &AtlasParams, observer: &dyn Observer) -> Result<Self> {
        params.validate()?;
        let selection = Selection::new(data, params.metric, observer)?;
        let chosen = Selected { data, rows: params.rows_for_axes(selection.sample()) };
        let reduction = Reduction::fit_observed(
            &chosen,
            params.metric,
            params.resolved_components(),
            observer,
        )?;
        let scores = reduction.transform_observed(data, observer)?;
        let sample = scores.select_rows(selection.sample());
        let gas = Gas::from_data(params.gas(selection.tame.len()), &sample, Histogram::default())?;
        Ok(Self {
            data,
            params: params.clone(),
            selection,
            reduction,
            scores,
            sample,
            gas,
            earlier: None,
        })
    }

    fn resume(
        earlier: &'a Atlas,
        data: &'a dyn Rows,
        params: AtlasParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        params.validate()?;
        let (done, total) = (earlier.gas.steps(), params.steps.unwrap_or(u64::MAX));
        require(total >= done, "steps", format_args!("at least the {done} that are done"), total)?;
        let (reduction, gas) = (earlier.reduction.clone(), earlier.gas.clone());
        let scores = reduction.transform_observed(data, observer)?;
        let selection = Selection::new(data, params.metric, observer)?;
        let sample = scores.select_rows(selection.sample());
        Ok(Self { data, params, selection, reduction, scores, sample, gas, earlier: Some(earlier) })
    }

    fn steps_left(&self) -> Result<u64> {
        let (clusters, rows) = (self.params.clusters.unwrap_or(1), self.data.rows());
        require(clusters <= rows, "clusters", format_args!("at most the {rows} rows"), clusters)?;
        Ok(self.params.resolved_steps(self.gas.params()).saturating_sub(self.gas.steps()))
    }

    fn run(mut self, purpose: Purpose, observer: &dyn Observer) -> Result<Trained> {
        let steps = self.steps_left()?;
        lish::train(&mut self.gas, &self.sample, steps, observer)?;
        self.finish(purpose, observer)
    }

    fn run_until(mut self, report: &mut dyn FnMut(f64) -> ControlFlow<()>) -> Result<Atlas> {
        let steps = self.steps_left()?;
        lish::train_until(&mut self.gas, &self.sample, steps, report)?;
        Ok(self.finish(Purpose::Clusters, &Unobserved)?.atlas)
    }

    fn finish(self, purpose: Purpose, observer: &dyn Observer) -> Result<Trained> {
        let Self { data, params, selection, reduction, scores, sample, gas, earlier } = self;
        drop(sample);
        let mut nearest = gas.prototypes().nearest_observed(&scores, observer)?;
        let loads = Vec::from_iter(selection.sample().iter().map(|&row| nearest[row]));
        let graph = HistogramGraph::from_gas(&gas).pruned_by(&loads, MIN_ROWS_PER_UNIT, 0)?;
        renumber_nearest(&mut nearest, [gas.prototypes(), graph.prototypes()], &scores, observer)?;
        let residuals = reduction.residuals(data, &scores, observer)?;
        let reach = projected::reach(&scores, &residuals, &selection.tame, observer)?;
        let mut rows =
            Projected::new(scores, residuals, (graph.prototypes(), nearest), reach, observer)?;

        let count = LayoutRecipe::new(params.quality, purpose, &rows).candidates;
        let nearby = Nearby::find(&rows, &selection, (graph.prototypes(), count), observer)?;
        let chosen = &nearby.chosen;
        let (clustered, unit_positions) = parallel::both(
            || Known::fit(&rows, (&selection, &nearby), &graph, &params, observer),
            || embed_units(&graph, &params, 2, observer),
        );
        let (mut known, belongings) = clustered?;
        if let Some(earlier) = earlier {
            keep_numbers(&mut known, earlier, &Selected { data, rows: chosen }, &params, observer)?;
        }
        levels::link(&mut known.levels);

        let won = members(graph.units(), chosen.iter().map(|&row| rows.nearest[row].winner));
        let unit_leaves = Vec::from_iter(
            won.iter().map(|own| known.elect(own.iter().map(|&row| (known.leaves[row], 1)))),
        );
        let [natural, unit_clusters] = [known.natural, known.shown].map(|level| {
            Vec::from_iter(unit_leaves.iter().map(|&leaf| known.levels[level].of_leaves[leaf]))
        });
        let (units, bonds) = (graph.prototypes().to_matrix(), params.edge_weights(&graph, 1)?);
        let shown = &known.levels[known.shown];
        let clustered =
            chosen.iter().zip(&known.leaves).map(|(&row, &leaf)| (row, shown.of_leaves[leaf]));
        let atlas = Atlas {
            clustering: Clustering::around(
                &units,
                &bonds,
                &natural,
                &unit_clusters,
                params.seed,
                observer,
            )?,
            typical_distances: typical_distances(&rows, clustered, shown.clusters.len()),
            unit_positions: unit_positions?,
            params: params.resolved_by(&gas),
            known: Some(known),
            reduction,
            reach,
            gas,
            graph,
            unit_clusters,
        };
        let descriptions = atlas.described(&rows, &belongings);
        rows.nearby = Some(nearby);
        Ok(Trained { atlas, rows, descriptions, wild: selection.all_wild() })
    }
}

/// Carries the rows' nearest units over from `all` to those that are `kept`, which are in the same
/// order. Only the rows that have lost one are searched for again.
fn renumber_nearest(
    nearest: &mut [Nearest],
    [all, kept]: [&Prototypes; 2],
    scores: &Matrix,
    observer: &dyn Observer,
) -> Result<()> {
    let mut next = (0..kept.count()).peekable();
    let numbers = Vec::from_iter(
        (0..all.count()).map(|unit| next.next_if(|&own| kept.row(own) == all.row(unit))),
    );
    let mut lost = Vec::new();
    for (row, found) in nearest.iter_mut().enumerate() {
        match (numbers[found.winner], numbers[found.runner_up]) {
            (Some(winner), Some(runner_up)) => {
                (found.winner, found.runner_up) = (winner, runner_up)
            }
            _ => lost.push(row),
        }
    }
    let again = kept.nearest_observed(&Selected { data: scores, rows: &lost }, observer)?;
    lost.into_iter().zip(again).for_each(|(row, found)| nearest[row] = found);
    Ok(())
}

/// Numbers the clusters as the `earlier` atlas numbers most of their `rows`, which are the known ones.
/// Levels are paired outward from the shown ones, unless those were chosen in different ways.
fn keep_numbers(
    known: &mut Known,
    earlier: &Atlas,
    rows: &dyn Rows,
    params: &AtlasParams,
    observer: &dyn Observer,
) -> Result<()> {
    if (params.clusters, params.level) != (earlier.params.clusters, earlier.params.level) {
        return Ok(());
    }
    let before = earlier.describe_projected(&earlier.project(rows, observer)?, observer)?;
    for (index, level) in known.levels.iter_mut().enumerate() {
        let paired = (index + earlier.level() - 1)
            .checked_sub(known.shown)
            .and_then(|index| earlier.levels().get(index));
        let taken = match paired {
            // A given count numbers its clusters without gaps.
            _ if index == known.shown && params.clusters.is_some() => 0,
            Some(paired) => paired.clusters.len(),
            None if index == known.shown => earlier.clusters(),
            None => continue,
        };
        let cluster = |row: &Description| {
            (!row.is_novel).then(|| paired.map_or(row.cluster, |paired| paired.cluster_of(row)))
        };
        level.keep_numbers(known.leaves.iter().copied().zip(before.iter().map(cluster)), taken);
    }
    Ok(())
}

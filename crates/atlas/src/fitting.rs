//! From rows to an atlas: reduce them, train the gas, find its clusters and lay it out.

use std::ops::ControlFlow;

use cluster::Clustering;
use lish::{Gas, Histogram, HistogramGraph};
use neighbors::Cells;
use numeric::{Adjacency, Matrix, Observer, Result, Rng, Rows, Unobserved, require};

use crate::coarse_layout::embed_units;
use crate::describe::{by_falling_size, typical_distances};
use crate::recipe::ROW_NEIGHBORS;
use crate::{Atlas, AtlasParams, Projected, Reduction};

/// A unit with fewer rows is dropped. It sits in a gap, or on outliers that it would hide.
const MIN_ROWS_PER_UNIT: usize = 3;

impl Atlas {
    /// Learns from one or more rows.
    pub fn fit(data: &dyn Rows, params: &AtlasParams) -> Result<Self> {
        Ok(Self::fit_observed(data, params, &Unobserved)?.0)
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

    #[doc(hidden)]
    pub fn fit_observed(
        data: &dyn Rows,
        params: &AtlasParams,
        observer: &dyn Observer,
    ) -> Result<(Self, Projected)> {
        Training::start(data, params, observer)?.run(observer)
    }

    /// Trains on until the gas has had `steps` in all, and finds the clusters and the layout anew.
    ///
    /// On the same rows this equals one unbroken fit with those `steps` and `clusters`. Other rows
    /// of the same width serve too; the reduction then stays as it is. By default `steps` is what a
    /// fit would take, or what is done if that is more.
    ///
    /// Many clusters call for a larger gas. If `clusters` changes the size that the gas was given by
    /// default, it is trained from the start, as an unbroken fit's would have been.
    pub fn resume_with(
        &self,
        data: &dyn Rows,
        steps: Option<u64>,
        clusters: Option<usize>,
        mut report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Self> {
        let params = self.resumed_params(data.rows(), steps, clusters, None);
        Training::resume(self, data, params, &Unobserved)?.run_until(&mut report)
    }

    /// `units`, if it is given, keeps the gas at its size.
    #[doc(hidden)]
    pub fn resumed_params(
        &self,
        rows: usize,
        steps: Option<u64>,
        clusters: Option<usize>,
        units: Option<usize>,
    ) -> AtlasParams {
        let by_default = |clusters| {
            Some(AtlasParams { units: None, clusters, ..self.params.clone() }.gas(rows).max_units)
        };
        let was_default = units.is_none() && self.params.units == by_default(self.params.clusters);
        let units = if was_default { by_default(clusters) } else { self.params.units };
        AtlasParams { steps, clusters, units, ..self.params.clone() }
    }

    #[doc(hidden)]
    pub fn resume_observed(
        &self,
        data: &dyn Rows,
        params: AtlasParams,
        observer: &dyn Observer,
    ) -> Result<(Self, Projected)> {
        Training::resume(self, data, params, observer)?.run(observer)
    }
}

/// A gas with the rows that it is to learn from.
struct Training<'a> {
    data: &'a dyn Rows,
    params: AtlasParams,
    reduction: Reduction,
    scores: Matrix,
    gas: Gas<Histogram>,
}

impl<'a> Training<'a> {
    fn start(data: &'a dyn Rows, params: &AtlasParams, observer: &dyn Observer) -> Result<Self> {
        params.validate()?;
        let reduction =
            Reduction::fit_observed(data, params.metric, params.resolved_components(), observer)?;
        let scores = reduction.transform_observed(data, observer)?;
        let gas = Gas::from_data(params.gas(data.rows()), &scores, Histogram::default())?;
        Ok(Self { data, params: params.clone(), reduction, scores, gas })
    }

    fn resume(
        earlier: &Atlas,
        data: &'a dyn Rows,
        params: AtlasParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        params.validate()?;
        let (done, total) = (earlier.gas.steps(), params.steps.unwrap_or(u64::MAX));
        require(total >= done, "steps", format_args!("at least the {done} that are done"), total)?;
        let scores = earlier.reduction.transform_observed(data, observer)?;
        let gas = match params.units == earlier.params.units {
            true => earlier.gas.clone(),
            false => Gas::from_data(params.gas(data.rows()), &scores, Histogram::default())?,
        };
        Ok(Self { data, params, reduction: earlier.reduction.clone(), scores, gas })
    }

    fn steps_left(&self) -> Result<u64> {
        let (clusters, rows) = (self.params.clusters.unwrap_or(1), self.data.rows());
        require(clusters <= rows, "clusters", format_args!("at most the {rows} rows"), clusters)?;
        Ok(self.params.resolved_steps(self.gas.params()).saturating_sub(self.gas.steps()))
    }

    fn run(mut self, observer: &dyn Observer) -> Result<(Atlas, Projected)> {
        let steps = self.steps_left()?;
        lish::train(&mut self.gas, &self.scores, steps, observer)?;
        self.finish(observer)
    }

    fn run_until(mut self, report: &mut dyn FnMut(f64) -> ControlFlow<()>) -> Result<Atlas> {
        let steps = self.steps_left()?;
        lish::train_until(&mut self.gas, &self.scores, steps, report)?;
        Ok(self.finish(&Unobserved)?.0)
    }

    fn finish(self, observer: &dyn Observer) -> Result<(Atlas, Projected)> {
        let Self { data, params, reduction, scores, gas } = self;
        let mut nearest = gas.prototypes().nearest_observed(&scores, observer)?;
        let least_units = params.clusters.unwrap_or(0);
        let graph =
            HistogramGraph::from_gas(&gas).pruned_by(&nearest, MIN_ROWS_PER_UNIT, least_units)?;
        if graph.units() < gas.prototypes().count() {
            nearest = graph.prototypes().nearest_observed(&scores, observer)?;
        }
        let rows =
            Projected { residuals: reduction.residuals(data, &scores, observer)?, scores, nearest };

        let bonds = bonds(&graph, &params, &rows, observer)?;
        let clustering = Clustering::fit_observed(
            graph.prototypes(),
            &bonds,
            &rows.scores,
            params.seed,
            observer,
        )?;
        let cut = clustering.cut(params.clusters.unwrap_or(clustering.natural_count()))?;
        let unit_clusters = by_falling_size(&cut, &rows.nearest);
        let atlas = Atlas {
            typical_distances: typical_distances(&unit_clusters, &rows.nearest, &rows.residuals),
            unit_positions: embed_units(&graph, &params, 2, observer)?,
            params: params.resolved_by(&gas),
            reduction,
            gas,
            graph,
            clustering,
            unit_clusters,
        };
        Ok((atlas, rows))
    }
}

/// What joins units into clusters: the pairs of neighbouring rows between them, and up to twice as
/// much along a strong edge. A histogram alone sees too few distinct rows to be trusted.
fn bonds(
    graph: &HistogramGraph,
    params: &AtlasParams,
    rows: &Projected,
    observer: &dyn Observer,
) -> Result<Adjacency> {
    let wanted = params.linked_rows_per_unit() * graph.units();
    let sample = rows.select(&Rng::new(params.seed).sample(rows.rows(), wanted));
    let (units, around) = (graph.prototypes(), params.search_order(graph)?);
    let cells = Cells::new(units, &sample.nearest);
    let links = cells.links(&cells.row_graph(
        &sample.scores,
        units,
        &around,
        ROW_NEIGHBORS,
        observer,
    )?)?;
    let strengths = params.edge_weights(graph, 1)?;
    let strength = |a: usize, b: usize| {
        strengths.neighbors(a).iter().find(|edge| edge.0 == b).map_or(0.0, |edge| edge.1)
    };
    let bonds = links.edges().map(|(a, b, count)| {
        (a, b, count * if params.histograms { 1.0 + strength(a, b) } else { 1.0 })
    });
    Adjacency::new(graph.units(), bonds)
}

use std::ops::ControlFlow;

use graph_layout::neighbor_embedding;
use lish::{Clustering, Gas, Histogram, HistogramGraph};
use numeric::{Adjacency, Matrix, Pca, Result, Rng, Rows, require};

use crate::describe::{by_falling_size, typical_distances};
use crate::recipe::ROW_NEIGHBORS;
use crate::{AtlasParams, Landmarks, Reduction};

/// A unit with fewer rows is dropped. It sits in a gap, or on outliers that it would hide.
const MIN_ROWS_PER_UNIT: usize = 3;

/// A fitted model of some data: a graph of units, their clusters, and their places in the plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    pub(crate) params: AtlasParams,
    pub(crate) reduction: Reduction,
    /// As training left it, so that it can go on.
    pub(crate) gas: Gas<Histogram>,
    pub(crate) graph: HistogramGraph,
    pub(crate) clustering: Clustering,
    pub(crate) unit_clusters: Vec<usize>,
    /// The median distance from a row to its unit, for each cluster.
    pub(crate) typical_distances: Vec<f64>,
    pub(crate) unit_positions: Matrix<f64>,
}

impl Atlas {
    /// Learns from one or more rows.
    pub fn fit(data: &dyn Rows, params: &AtlasParams) -> Result<Self> {
        Self::fit_with(data, params, |_| ControlFlow::Continue(()))
    }

    /// Like [`fit`](Self::fit), calling `report` with the share of the gas's training that is
    /// done. If it breaks, the atlas is built on the gas as it then is.
    pub fn fit_with(
        data: &dyn Rows,
        params: &AtlasParams,
        report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Self> {
        params.validate()?;
        let reduction = Reduction::fit(data, params.metric, params.resolved_components())?;
        let scores = reduction.transform(data)?;
        let gas = Gas::from_data(params.gas(data.rows()), &scores, Histogram::default())?;
        Self::train(data, params, reduction, scores, gas, report)
    }

    /// Trains on until the gas has had `steps` in all, and finds the clusters and the layout anew.
    ///
    /// On the same rows this equals one unbroken fit with those `steps` and `clusters`. Other rows
    /// of the same width serve too; the reduction then stays as it is. By default `steps` is what a
    /// fit would take, or what is done if that is more.
    pub fn resume_with(
        &self,
        data: &dyn Rows,
        steps: Option<u64>,
        clusters: Option<usize>,
        report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Self> {
        let params = AtlasParams { steps, clusters, ..self.params.clone() };
        params.validate()?;
        let (done, total) = (self.gas.steps(), steps.unwrap_or(u64::MAX));
        require(total >= done, "steps", format_args!("at least the {done} that are done"), total)?;
        let scores = self.reduction.transform(data)?;
        Self::train(data, &params, self.reduction.clone(), scores, self.gas.clone(), report)
    }

    fn train(
        data: &dyn Rows,
        params: &AtlasParams,
        reduction: Reduction,
        scores: Matrix,
        mut gas: Gas<Histogram>,
        mut report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Self> {
        let (clusters, rows) = (params.clusters.unwrap_or(1), data.rows());
        require(clusters <= rows, "clusters", format_args!("at most the {rows} rows"), clusters)?;
        let steps = params.resolved_steps(gas.params()).saturating_sub(gas.steps());
        gas.train_with(&scores, steps, |progress| {
            report(progress.done as f64 / progress.total as f64)
        })?;
        let graph = HistogramGraph::from_gas(&gas).pruned(
            &scores,
            MIN_ROWS_PER_UNIT,
            params.clusters.unwrap_or(0),
        )?;

        let clustering = Clustering::fit(
            graph.prototypes(),
            &bonds(&graph, params, &scores)?,
            &scores,
            params.seed,
        )?;
        let nearest = graph.prototypes().nearest(&scores)?;
        let unit_clusters = by_falling_size(
            &clustering.cut(params.clusters.unwrap_or(clustering.natural_count()))?,
            &nearest,
        );
        let typical_distances =
            typical_distances(&unit_clusters, &nearest, &reduction.residuals(data, &scores)?);

        let unit_positions = embed(&graph, params, 2)?;
        Ok(Self {
            params: params.resolved_by(&gas),
            reduction,
            gas,
            graph,
            clustering,
            unit_clusters,
            typical_distances,
            unit_positions,
        })
    }

    /// The settings, with `components`, `units`, `steps` and `insert_every` as they were resolved.
    pub fn params(&self) -> &AtlasParams {
        &self.params
    }

    /// The first stage, which takes rows to the space of the units.
    pub fn reduction(&self) -> &Reduction {
        &self.reduction
    }

    /// The units and the histograms on their edges.
    pub fn graph(&self) -> &HistogramGraph {
        &self.graph
    }

    /// The hierarchy over the units, which can be cut at any count.
    pub fn hierarchy(&self) -> &Clustering {
        &self.clustering
    }

    /// The number of clusters.
    pub fn clusters(&self) -> usize {
        self.typical_distances.len()
    }

    /// Each unit's cluster. Clusters are numbered from 0 by falling size.
    pub fn unit_clusters(&self) -> &[usize] {
        &self.unit_clusters
    }

    /// Each unit's place in the plane, from which every layout starts.
    pub fn unit_positions(&self) -> &Matrix<f64> {
        &self.unit_positions
    }

    /// A place in the plane for each row. To place further rows on it, keep its [`Landmarks`].
    pub fn free_layout(&self, data: &dyn Rows) -> Result<Matrix<f64>> {
        Landmarks::free(self, data)?.locate(self, data)
    }

    /// The rows in the order of their nearest units.
    pub(crate) fn by_unit(&self, scores: &Matrix) -> Result<Vec<usize>> {
        let (nearest, mut order) =
            (self.graph.prototypes().nearest(scores)?, Vec::from_iter(0..scores.rows()));
        order.sort_by_key(|&row| (self.unit_clusters[nearest[row].winner], nearest[row].winner));
        Ok(order)
    }

    pub(crate) fn place(&self, scores: &Matrix, axes: usize) -> Result<Matrix<f64>> {
        let other = (axes != 2).then(|| embed(&self.graph, &self.params, axes)).transpose()?;
        sparse_code::interpolate(
            &self.graph,
            other.as_ref().unwrap_or(&self.unit_positions).view(),
            scores,
        )
    }
}

/// The edges' strengths to a power, or all 1 without histograms.
fn weights(graph: &HistogramGraph, params: &AtlasParams, power: u8) -> Result<Adjacency> {
    graph.weighted(|histogram| match params.histograms {
        true if histogram.spans_gap() => 0.0,
        true => (0..power).map(|_| histogram.strength()).product(),
        false => 1.0,
    })
}

fn embed(graph: &HistogramGraph, params: &AtlasParams, axes: usize) -> Result<Matrix<f64>> {
    let start = Pca::fit(graph.prototypes(), axes)?.transform(graph.prototypes())?.map(f64::from);
    neighbor_embedding(&weights(graph, params, 3)?, start.view(), &params.unit_embedding())
}

/// What joins units into clusters: the pairs of neighbouring rows between them, and up to twice as
/// much along a strong edge. A histogram alone sees too few distinct rows to be trusted.
fn bonds(graph: &HistogramGraph, params: &AtlasParams, scores: &Matrix) -> Result<Adjacency> {
    let sample =
        Rng::new(params.seed).sample(scores.rows(), params.linked_rows_per_unit() * graph.units());
    let (links, strengths) = (
        graph.unit_links(&scores.select_rows(&sample), ROW_NEIGHBORS)?,
        weights(graph, params, 1)?,
    );
    let strength = |a: usize, b: usize| {
        strengths.neighbors(a).iter().find(|edge| edge.0 == b).map_or(0.0, |edge| edge.1)
    };
    let bonds = links.edges().map(|(a, b, count)| {
        (a, b, count * if params.histograms { 1.0 + strength(a, b) } else { 1.0 })
    });
    Adjacency::new(graph.units(), bonds)
}

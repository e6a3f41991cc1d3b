//! The gas of an atlas, with the way from rows to its units and from those to the plane.

use graph_layout::neighbor_embedding_observed;
use lish::{Gas, Histogram, HistogramGraph};
use numeric::{Adjacency, Matrix, Nearest, Observer, Pca, Prototypes, Result, Rows, Selected};
use sparse_code::{blend, blend_weight};

use crate::located::Located;
use crate::{AtlasParams, Reduction};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// As resolved.
    pub(crate) params: AtlasParams,
    pub(crate) reduction: Reduction,
    /// Coordinates are drawn in to this radius.
    pub(crate) reach: f64,
    /// As training left it, so that it can go on.
    pub(crate) gas: Gas<Histogram>,
    pub(crate) graph: HistogramGraph,
    pub(crate) unit_positions: Matrix<f64>,
}

impl Network {
    pub(crate) fn locate(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Located> {
        let coordinates = self.reduction.transform(data, observer)?;
        let residuals = self.reduction.residuals(data, &coordinates, observer)?;
        let units = self.graph.prototypes();
        let nearest = units.nearest_observed(&coordinates, observer)?;
        Located::new(coordinates, residuals, (units, nearest), self.reach, observer)
    }

    /// Some rows' places among their units; and on the principal axes from which those started.
    pub(crate) fn place(
        &self,
        (rows, asked): (&Located, &[usize]),
        axes: usize,
        observer: &dyn Observer,
    ) -> Result<[Matrix<f64>; 2]> {
        let Self { graph, params, .. } = self;
        let other = (axes != 2).then(|| embed_units(graph, params, axes, observer)).transpose()?;
        let (units, places) = (graph.prototypes(), other.as_ref().unwrap_or(&self.unit_positions));
        let (own, strengths) =
            (Selected { data: &rows.coordinates, rows: asked }, edge_weights(graph, params, 1)?);
        let nearest = Vec::from_iter(asked.iter().map(|&row| rows.nearest[row]));
        Ok([
            blend(units, &strengths, places.view(), &own, &nearest, observer)?,
            Pca::fit(units, axes)?.transform_observed(&own, observer)?.map(f64::from),
        ])
    }
}

/// The edges' strengths to a power, and 0 across a gap; or all 1 without histograms. Nothing else in
/// an atlas reads a histogram.
fn edge_weights(graph: &HistogramGraph, params: &AtlasParams, power: u8) -> Result<Adjacency> {
    graph.weighted(|histogram| match params.histograms {
        true => (0..power).map(|_| blend_weight(histogram)).product(),
        false => 1.0,
    })
}

pub(crate) fn embed_units(
    graph: &HistogramGraph,
    params: &AtlasParams,
    axes: usize,
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    let start = Pca::fit(graph.prototypes(), axes)?.transform(graph.prototypes())?.map(f64::from);
    let weights = edge_weights(graph, params, 3)?;
    neighbor_embedding_observed(&weights, start.view(), &params.unit_embedding(), observer)
}

/// Carries the rows' nearest units over from `all` to those that are `kept`, which are in the same
/// order. Only the rows that have lost one are searched for again.
pub(crate) fn renumber_nearest(
    nearest: &mut [Nearest],
    [all, kept]: [&Prototypes; 2],
    coordinates: &Matrix,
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
    let again = kept.nearest_observed(&Selected { data: coordinates, rows: &lost }, observer)?;
    lost.into_iter().zip(again).for_each(|(row, found)| nearest[row] = found);
    Ok(())
}

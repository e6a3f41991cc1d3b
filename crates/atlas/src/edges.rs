//! What the edges between units weigh. Nothing else in an atlas reads a histogram.

use lish::{Histogram, HistogramGraph};
use numeric::{Adjacency, Result};
use sparse_code::blend_weight;

use crate::AtlasParams;

impl AtlasParams {
    /// The edges' strengths to a power, and 0 across a gap; or all 1 without histograms.
    pub(crate) fn edge_weights(&self, graph: &HistogramGraph, power: u8) -> Result<Adjacency> {
        graph.weighted(|histogram| match self.histograms {
            true => (0..power).map(|_| blend_weight(histogram)).product(),
            false => 1.0,
        })
    }

    /// Heaviest toward the units among whose rows a unit's rows should seek their neighbours first.
    pub(crate) fn search_order(&self, graph: &HistogramGraph) -> Result<Adjacency> {
        if self.histograms {
            return graph.weighted(Histogram::strength);
        }
        let nearness = |a, b| 1.0 / (1.0 + f64::from(graph.prototypes().distance(a, b)));
        Adjacency::new(
            graph.units(),
            graph.edges().iter().map(|edge| (edge.a, edge.b, nearness(edge.a, edge.b))),
        )
    }
}

//! What the edges between units weigh. Nothing else in an atlas reads a histogram.

use lish::HistogramGraph;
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
}

/// How far to trust a pair of neighbours in two units, under a [`HistogramTrial`](crate::HistogramTrial):
/// fully within a unit and along an edge of median strength, and half without an edge or across a gap.
pub(crate) fn unit_trust(graph: &HistogramGraph) -> impl Fn(usize, usize) -> f64 {
    let mut strengths = Vec::from_iter(graph.edges().iter().map(|edge| edge.histogram.strength()));
    strengths.sort_unstable_by(f64::total_cmp);
    let median = strengths.get(strengths.len() / 2).copied().unwrap_or(1.0).max(f64::MIN_POSITIVE);
    move |a, b| match graph
        .edges()
        .binary_search_by_key(&(a.min(b), a.max(b)), |edge| (edge.a, edge.b))
    {
        Ok(edge) => 0.5 + 0.5 * (blend_weight(&graph.edges()[edge].histogram) / median).min(1.0),
        Err(_) => 0.5 + 0.5 * f64::from(a == b),
    }
}

use std::collections::BTreeMap;

use gng_core::{Gas, Payload, Visit};
use numeric::{Adjacency, Nearest, Prototypes, Result, Rows, require};

use crate::Histogram;

/// An undirected edge with its histogram.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HistogramEdge {
    /// The end with the lower index.
    pub a: usize,
    /// The end with the higher index.
    pub b: usize,
    /// The inputs between the two.
    pub histogram: Histogram,
}

/// Fixed prototypes with a histogram on each edge, from a gas or from any other method.
#[derive(Clone, Debug, PartialEq)]
pub struct HistogramGraph {
    prototypes: Prototypes,
    edges: Vec<HistogramEdge>,
}

impl HistogramGraph {
    /// Freezes a gas, with the histograms that it filled during training.
    pub fn from_gas(gas: &Gas<Histogram>) -> Self {
        let edges =
            gas.edges().map(|e| HistogramEdge { a: e.a, b: e.b, histogram: e.payload.clone() });
        Self { prototypes: gas.prototypes().clone(), edges: edges.collect() }
    }

    /// Takes edges in the order of their ends, each with the lower end first.
    pub fn from_edges(
        prototypes: Prototypes,
        edges: impl IntoIterator<Item = ([usize; 2], Histogram)>,
    ) -> Result<Self> {
        let edges = Vec::from_iter(edges.into_iter().map(|([a, b], histogram)| HistogramEdge {
            a,
            b,
            histogram,
        }));
        let valid = edges.iter().all(|edge| edge.a < edge.b && edge.b < prototypes.count())
            && edges.is_sorted_by(|x, y| (x.a, x.b) < (y.a, y.b));
        require(valid, "edges", "different pairs of units, in order", "not")?;
        Ok(Self { prototypes, edges })
    }

    /// Counts each row of `data` once, on the edge between its two nearest prototypes.
    ///
    /// Strength grows with the counts, so compare strengths only within one graph.
    pub fn count(prototypes: Prototypes, data: &dyn Rows, bins: usize) -> Result<Self> {
        let blank = Histogram::new(bins)?;
        let mut histograms = BTreeMap::new();
        for found in prototypes.nearest(data)? {
            let ends = (found.winner.min(found.runner_up), found.winner.max(found.runner_up));
            let histogram = histograms.entry(ends).or_insert_with(|| blank.clone());
            histogram.observe(&Visit::new(&prototypes, found));
        }
        let edges =
            histograms.into_iter().map(|((a, b), histogram)| HistogramEdge { a, b, histogram });
        Ok(Self { prototypes, edges: edges.collect() })
    }

    /// Drops the units that are the `nearest` of fewer than `min_rows` rows, with their edges. The
    /// fullest two always stay, and all keep their order.
    pub fn pruned(self, nearest: &[Nearest], min_rows: usize) -> Result<Self> {
        let mut loads = vec![0; self.units()];
        nearest.iter().for_each(|found| loads[found.winner] += 1);
        let mut kept: Vec<usize> = (0..self.units()).collect();
        kept.sort_by_key(|&unit| std::cmp::Reverse(loads[unit]));
        kept.truncate(loads.iter().filter(|&&load| load >= min_rows).count().max(2));
        kept.sort_unstable();
        let renumber = |edge: HistogramEdge| {
            Some(HistogramEdge {
                a: kept.binary_search(&edge.a).ok()?,
                b: kept.binary_search(&edge.b).ok()?,
                ..edge
            })
        };
        let vectors = self.prototypes.to_matrix().select_rows(&kept);
        let edges = self.edges.into_iter().filter_map(renumber).collect();
        Ok(Self { prototypes: Prototypes::restore(&vectors, self.prototypes.metric())?, edges })
    }

    /// The graph with each edge weighted by a function of its histogram, such as
    /// [`Histogram::strength`]. Weights must be finite and at least 0.
    pub fn weighted(&self, weight: impl Fn(&Histogram) -> f64) -> Result<Adjacency> {
        Adjacency::new(
            self.units(),
            self.edges.iter().map(|edge| (edge.a, edge.b, weight(&edge.histogram))),
        )
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.prototypes.count()
    }

    /// The units' vectors.
    pub fn prototypes(&self) -> &Prototypes {
        &self.prototypes
    }

    /// All edges, ordered by their ends.
    pub fn edges(&self) -> &[HistogramEdge] {
        &self.edges
    }
}

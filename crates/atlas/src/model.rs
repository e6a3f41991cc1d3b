use cluster::Clustering;
use lish::{Gas, Histogram, HistogramGraph};
use numeric::Matrix;

use crate::{AtlasParams, Reduction};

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
}

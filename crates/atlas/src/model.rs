use cluster::Clustering;
use lish::{Gas, Histogram, HistogramGraph};
use numeric::Matrix;

use crate::known::Known;
use crate::{AtlasParams, ClusterLevel, Reduction};

/// A fitted model of some data: a graph of units with their places in the plane, and levels of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Atlas {
    pub(crate) params: AtlasParams,
    pub(crate) reduction: Reduction,
    /// Scores are drawn in to this radius.
    pub(crate) reach: f64,
    /// As training left it, so that it can go on.
    pub(crate) gas: Gas<Histogram>,
    pub(crate) graph: HistogramGraph,
    /// An atlas of format 1 has none, and gives each row the cluster of its unit.
    pub(crate) known: Option<Known>,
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

    /// One to six strictly nested partitions of the rows, from broad to fine. An atlas that was
    /// saved in format 1 has none.
    pub fn levels(&self) -> &[ClusterLevel] {
        self.known.as_ref().map_or(&[], |known| &known.levels)
    }

    /// Which level is a row's [`cluster`](crate::Description::cluster), from 1.
    pub fn level(&self) -> usize {
        self.known.as_ref().map_or(1, |known| known.shown + 1)
    }

    /// A hierarchy over the units, which can be cut at any count. Units are coarser than
    /// [`levels`](Self::levels): a small cluster may have none.
    pub fn hierarchy(&self) -> &Clustering {
        &self.clustering
    }

    /// The number of clusters, with any numbers that further training has left vacant.
    pub fn clusters(&self) -> usize {
        self.typical_distances.len()
    }

    /// The cluster of most of each unit's rows. Clusters are numbered from 0 by falling size.
    pub fn unit_clusters(&self) -> &[usize] {
        &self.unit_clusters
    }

    /// Each unit's place in the plane, from which every layout starts.
    pub fn unit_positions(&self) -> &Matrix<f64> {
        &self.unit_positions
    }
}

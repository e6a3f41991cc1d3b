//! The units' places, and the rows' first places among them.

use graph_layout::neighbor_embedding_observed;
use lish::HistogramGraph;
use numeric::{Matrix, Observer, Pca, Result};

use crate::{Atlas, AtlasParams, Projected};

pub(crate) fn embed_units(
    graph: &HistogramGraph,
    params: &AtlasParams,
    axes: usize,
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    let start = Pca::fit(graph.prototypes(), axes)?.transform(graph.prototypes())?.map(f64::from);
    let weights = params.edge_weights(graph, 3)?;
    neighbor_embedding_observed(&weights, start.view(), &params.unit_embedding(), observer)
}

impl Atlas {
    pub(crate) fn place(
        &self,
        rows: &Projected,
        axes: usize,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let other = (axes != 2)
            .then(|| embed_units(&self.graph, &self.params, axes, observer))
            .transpose()?;
        let units = other.as_ref().unwrap_or(&self.unit_positions).view();
        let strengths = self.params.edge_weights(&self.graph, 1)?;
        sparse_code::blend(
            self.graph.prototypes(),
            &strengths,
            units,
            &rows.scores,
            &rows.nearest,
            observer,
        )
    }
}

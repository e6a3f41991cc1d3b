//! The units' places, and the rows' first places among them.

use graph_layout::neighbor_embedding_observed;
use lish::HistogramGraph;
use numeric::{Matrix, Observer, Pca, Result, Selected};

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
    /// Some rows' places among their units; and on the principal axes from which those started.
    pub(crate) fn place(
        &self,
        (rows, asked): (&Projected, &[usize]),
        axes: usize,
        observer: &dyn Observer,
    ) -> Result<[Matrix<f64>; 2]> {
        let other = (axes != 2)
            .then(|| embed_units(&self.graph, &self.params, axes, observer))
            .transpose()?;
        let (units, places) =
            (self.graph.prototypes(), other.as_ref().unwrap_or(&self.unit_positions));
        let (scores, strengths) = (
            Selected { data: &rows.scores, rows: asked },
            self.params.edge_weights(&self.graph, 1)?,
        );
        let nearest = Vec::from_iter(asked.iter().map(|&row| rows.nearest[row]));
        Ok([
            sparse_code::blend(units, &strengths, places.view(), &scores, &nearest, observer)?,
            Pca::fit(units, axes)?.transform_observed(&scores, observer)?.map(f64::from),
        ])
    }
}

//! A heavy-tailed neighbour embedding of a graph, with the cost of t-SNE (van der Maaten and
//! Hinton 2008).

use numeric::{
    Adjacency, Matrix, MatrixView, Observer, Result, Rng, Unobserved, check_finite, check_length,
    require,
};

use crate::{Affinities, Descent, Step, center_and_radius};

/// The settings of [`neighbor_embedding`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EmbeddingParams {
    /// Default 500.
    pub iterations: usize,
    /// The factor on attraction at the start, and from halfway on. A strong one lets groups pass
    /// through one another, and draws them tight. Default 9 and 1.5.
    pub exaggeration: [f32; 2],
    /// The start is scaled to this root-mean-square radius, where neighbours end about 1 apart.
    /// The default, 0.5, keeps only its large-scale arrangement.
    pub start_radius: f64,
    /// With more nodes than this, far ones repel in groups, which makes the time nearly linear in
    /// the nodes and not quadratic. Default 4,096.
    pub max_repellers: usize,
    /// Chooses the slight shifts that part nodes with the same start. Default 0.
    pub seed: u64,
}

impl Default for EmbeddingParams {
    fn default() -> Self {
        Self {
            iterations: 500,
            exaggeration: [9.0, 1.5],
            start_radius: 0.5,
            max_repellers: 4096,
            seed: 0,
        }
    }
}

/// Places the nodes so that heavily joined ones are near, and all others keep apart.
///
/// `start` has a row for each node and 1 to 3 columns, as the result has. Each node's weights
/// count relative to one another.
pub fn neighbor_embedding(
    graph: &Adjacency,
    start: MatrixView<'_, f64>,
    params: &EmbeddingParams,
) -> Result<Matrix<f64>> {
    neighbor_embedding_observed(graph, start, params, &Unobserved)
}

/// Like [`neighbor_embedding`], under an observer that can cancel it.
pub fn neighbor_embedding_observed(
    graph: &Adjacency,
    start: MatrixView<'_, f64>,
    params: &EmbeddingParams,
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    check_finite(start, 1)?;
    check_length("rows in the start", graph.nodes(), start.rows())?;
    require(
        start.columns() <= 3,
        "start",
        "in 1 to 3 dimensions",
        format_args!("in {}", start.columns()),
    )?;
    let [first, last] = params.exaggeration;
    require(
        [first, last].iter().all(|factor| (0.1..=100.0).contains(factor)),
        "exaggeration",
        "from 0.1 to 100",
        format_args!("{first} and {last}"),
    )?;
    require(
        (1e-6..=1e3).contains(&params.start_radius),
        "start_radius",
        "from 1e-6 to 1000",
        params.start_radius,
    )?;
    require(params.max_repellers >= 8, "max_repellers", "at least 8", params.max_repellers)?;

    let step = |iteration: usize| {
        let remaining = 1.0 - iteration as f32 / params.iterations as f32;
        let exaggeration = last + (first - last) * (2.0 * remaining - 1.0).max(0.0);
        Step {
            exaggeration,
            momentum: 0.8,
            rate: 0.5 * (4.0 * remaining).min(1.0),
            anchoring: 0.0,
            growth: 1.0,
        }
    };
    let (mut rng, radius) = (Rng::new(params.seed), center_and_radius(start).1);
    let start = start.to_owned_matrix().map(|value| value + 1e-4 * radius * rng.normal());
    let coarseness = if graph.nodes() > params.max_repellers { 0.25 } else { 0.0 };
    let descent =
        Descent { affinities: &Affinities::of_graph(graph), anchors: None, room: 0.05, coarseness };
    let steps = Vec::from_iter((0..params.iterations).map(step));
    descent.run((start.view(), params.start_radius), &steps, observer)
}

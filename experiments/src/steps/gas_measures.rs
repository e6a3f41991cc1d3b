//! What a table can say about a gas.

use lish::HistogramEdge;
use metrics::{Agreement, GraphShape, majority_labels, roc_auc};
use numeric::Rows;
use sparse_code::{Encoder, Output};

use super::{GasRun, Measure};

/// The paper's threshold for an entry "of substantial size".
const LARGE_ENTRY: f32 = 0.05;

pub(crate) const GAS_MEASURES: &[Measure<GasRun>] = &[
    Measure::new("units", "the number of units", |run| Some(run.graph.units() as f64)),
    Measure::new("edges", "the number of edges", |run| Some(run.graph.edges().len() as f64)),
    Measure::new("mean_degree", "edges at a unit", |run| Some(run.shape()?.mean_degree)),
    Measure::new(
        "path_length",
        "edges on a shortest path, over the pairs of units that have one",
        |run| run.shape()?.path_length,
    ),
    Measure::new("components", "connected pieces of the graph", |run| {
        Some(run.shape()?.components as f64)
    }),
    Measure::new(
        "quantization_error",
        "the mean squared distance from an input to its unit, in the gas's own input space",
        |run| Some(run.quantization_error),
    ),
    Measure::new("mean_strength", "1 − bin error, averaged over the edges", |run| {
        mean(run.graph.edges().iter().map(|edge| edge.histogram.strength()))
    }),
    Measure::new("large_entries", "entries of a prototype above 0.05 in magnitude", |run| {
        Some(run.large_entries())
    }),
    Measure::new(
        "sparsity",
        "the share of a prototype's entries that are at most 0.05 in magnitude",
        |run| Some(1.0 - run.large_entries() / run.graph.prototypes().columns() as f64),
    ),
    Measure::new(
        "code_sparsity",
        "the share of zeros in the relaxed codes that the gas gives its rows",
        GasRun::code_sparsity,
    ),
    Measure::labelled(
        "nmi",
        "normalised mutual information between units and labels; 1 is best",
        |run| Some(run.agreement()?.nmi),
    ),
    Measure::labelled(
        "ari",
        "the adjusted Rand index between units and labels; 1 is best",
        |run| Some(run.agreement()?.ari),
    ),
    Measure::labelled(
        "purity",
        "the share of rows that have their unit's most common label",
        |run| Some(run.agreement()?.purity),
    ),
    Measure::labelled(
        "same_label_edges",
        "the share of edges whose two units have the same most common label",
        |run| mean(run.judged_edges()?.iter().map(|&(_, same)| f64::from(same))),
    ),
    Measure::labelled(
        "strength_auc",
        "the chance that such a same-label edge is stronger than another edge; 0.5 is no information",
        |run| run.same_label_auc(|edge| edge.histogram.strength()),
    ),
    Measure::labelled(
        "length_auc",
        "the chance that a same-label edge is shorter than another edge; 0.5 is no information",
        |run| {
            run.same_label_auc(|edge| -f64::from(run.graph.prototypes().distance(edge.a, edge.b)))
        },
    ),
];

fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.sum::<f64>() / count as f64)
}

impl GasRun {
    fn shape(&self) -> Option<GraphShape> {
        let ends: Vec<_> = self.graph.edges().iter().map(|edge| (edge.a, edge.b)).collect();
        GraphShape::of(self.graph.units(), &ends).ok()
    }

    fn large_entries(&self) -> f64 {
        let prototypes = self.graph.prototypes().to_matrix();
        prototypes.values().iter().filter(|value| value.abs() > LARGE_ENTRY).count() as f64
            / prototypes.rows() as f64
    }

    fn code_sparsity(&self) -> Option<f64> {
        let encoder = Encoder::new(self.graph.clone(), Output::Relaxed);
        let entries =
            self.winners.iter().map(|&unit| encoder.unit_codes().row(unit).0.len() as f64);
        Some(1.0 - mean(entries)? / self.graph.units() as f64)
    }

    fn agreement(&self) -> Option<Agreement> {
        Agreement::between(&self.winners, &self.data.set.labels.as_ref()?.classes).ok()
    }

    /// Edges between units that have rows, and whether their majority labels agree.
    fn judged_edges(&self) -> Option<Vec<(&HistogramEdge, bool)>> {
        let majority =
            majority_labels(&self.winners, &self.data.set.labels.as_ref()?.classes).ok()?;
        let edges = self.graph.edges().iter();
        Some(
            edges
                .filter_map(|edge| Some((edge, majority.get(&edge.a)? == majority.get(&edge.b)?)))
                .collect(),
        )
    }

    fn same_label_auc(&self, score: impl Fn(&HistogramEdge) -> f64) -> Option<f64> {
        roc_auc(self.judged_edges()?.into_iter().map(|(edge, same)| (score(edge), same)))
    }
}

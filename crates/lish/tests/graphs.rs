//! Gaps in histograms, and pruning.

use gasmap_lish::{Histogram, HistogramGraph, Matrix, Metric, Prototypes};

fn column(values: impl IntoIterator<Item = f32>) -> Matrix {
    Matrix::from_rows(&Vec::from_iter(values.into_iter().map(|value| [value]))).unwrap()
}

#[test]
fn an_empty_middle_is_a_gap() {
    let gap = |counts: [u64; 8]| Histogram::try_from(counts.to_vec()).unwrap().spans_gap();
    assert!(gap([90, 10, 0, 1, 0, 0, 10, 90]));
    assert!(!gap([90, 10, 2, 1, 1, 2, 10, 90]) && !gap([0, 0, 0, 1, 0, 0, 0, 0]) && !gap([0; 8]));
}

#[test]
fn pruning_drops_thin_units_with_their_edges() {
    let prototypes = Prototypes::new(&column([0.0, 10.0, 20.0, 30.0]), Metric::Euclidean).unwrap();
    let data = column([1.0, 2.0, 11.0, 21.0, 22.0, 28.0, 29.0]);
    let graph = HistogramGraph::count(prototypes, &data, 2).unwrap();
    let nearest = graph.prototypes().nearest(&data).unwrap();
    let pruned = graph.clone().pruned(&nearest, 2).unwrap();
    assert_eq!((pruned.units(), pruned.prototypes().row(1)), (3, &[20.0][..]));
    assert_eq!(Vec::from_iter(pruned.edges().iter().map(|edge| (edge.a, edge.b))), [(1, 2)]);
    assert_eq!(graph.pruned(&nearest, 9).unwrap().units(), 2);
}

//! What is built on a histogram graph: pruning, clusters and the rows' neighbours.

use gasmap_lish::{
    Adjacency, Clustering, Gas, GasParams, Histogram, HistogramGraph, Matrix, Metric, Prototypes,
};
use numeric::Rng;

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
    let pruned = graph.clone().pruned(&data, 2, 0).unwrap();
    assert_eq!((pruned.units(), pruned.prototypes().row(1)), (3, &[20.0][..]));
    assert_eq!(Vec::from_iter(pruned.edges().iter().map(|edge| (edge.a, edge.b))), [(1, 2)]);
    assert_eq!([0, 4].map(|least| graph.clone().pruned(&data, 9, least).unwrap().units()), [2, 4]);
}

#[test]
fn only_a_dip_in_the_rows_keeps_communities_apart() {
    // A chain of twenty units, whose every fifth edge is weak.
    let prototypes =
        Prototypes::new(&column((0..20).map(|unit| unit as f32)), Metric::Euclidean).unwrap();
    let chain = Adjacency::new(
        20,
        (0..19).map(|unit| (unit, unit + 1, if unit % 5 == 4 { 0.1 } else { 1.0 })),
    )
    .unwrap();
    let even = (0..1000).map(|row| row as f32 / 50.0 - 0.5);
    let whole = Clustering::fit(&prototypes, &chain, &column(even.clone()), 0).unwrap();
    assert_eq!(whole.natural_count(), 1);
    assert!(whole.cut(4).unwrap().into_iter().eq((0..20).map(|unit| unit / 5)));
    assert!(
        whole.cut(0).is_err()
            && whole.cut(21).is_err()
            && whole.cut(20).unwrap().into_iter().eq(0..20)
    );

    let broken = Clustering::fit(
        &prototypes,
        &chain,
        &column(even.filter(|value| (value - 4.5).abs() > 0.6)),
        0,
    )
    .unwrap();
    assert!(
        broken
            .cut(broken.natural_count())
            .unwrap()
            .into_iter()
            .eq((0..20).map(|unit| usize::from(unit > 4)))
    );
}

#[test]
fn row_neighbours_are_nearly_the_true_ones() {
    let mut rng = Rng::new(1);
    let data = Matrix::from_fn(800, 5, |_, _| rng.normal() as f32);
    let mut params = GasParams::default();
    params.insert_every = 100;
    let mut gas = Gas::from_data(params, &data, Histogram::default()).unwrap();
    gas.train(&data, 20_000).unwrap();
    let neighbors = HistogramGraph::from_gas(&gas).row_neighbors(&data, 5).unwrap();
    let found_for = |row: usize| {
        let distance = |other: usize| {
            data.row(row).iter().zip(data.row(other)).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
        };
        let mut order: Vec<usize> = (0..800).collect();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        order[1..6]
            .iter()
            .filter(|&&near| neighbors.neighbors(row).iter().any(|edge| edge.0 == near))
            .count()
    };
    assert!((0..800).map(found_for).sum::<usize>() > 3900);
    assert_eq!(
        (0..800).flat_map(|row| neighbors.neighbors(row)).map(|edge| edge.1).sum::<f64>(),
        2.0 * 800.0 * 5.0
    );
}

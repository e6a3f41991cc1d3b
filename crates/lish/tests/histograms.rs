//! Histogram values worked out on paper, and seeded runs pinned on every machine.

use std::fmt::Write;

use gasmap_lish::{
    End, Gas, GasParams, Histogram, HistogramGraph, Matrix, Metric, Prototypes, distance_ratio,
};
use numeric::{Machine, Rng};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn ratios() {
    // Prototypes at (0, 0) and (4, 0): the input (0, 3) is 3 and 5 away.
    assert_eq!(distance_ratio(3.0, 5.0, 4.0), 0.5);
    assert_eq!(distance_ratio(0.0, 4.0, 4.0), 0.0);
    assert_eq!(distance_ratio(2.0, 2.0, 4.0), 1.0);
    assert_eq!(distance_ratio(1.0, 5.001, 4.0), 0.0);
    assert_eq!(distance_ratio(1.0, 1.0, 0.0), 1.0);
}

#[test]
fn each_end_keeps_to_its_own_half() {
    let bin = |end, ratio| {
        let mut histogram = Histogram::default();
        histogram.record(end, ratio);
        histogram.counts().iter().position(|&count| count == 1).unwrap()
    };
    let ratios = [0.0, 0.124, 0.125, 0.5, 0.99, 1.0];
    assert_eq!(ratios.map(|ratio| bin(End::A, ratio)), [0, 0, 1, 4, 7, 7]);
    assert_eq!(ratios.map(|ratio| bin(End::B, ratio)), [15, 15, 14, 11, 8, 8]);
}

#[test]
fn bin_error_and_strength() {
    // (1 + 1 + 1/2 + 1/4) / 4
    let histogram = Histogram::try_from(vec![0, 1, 4, 16]).unwrap();
    assert_eq!((histogram.bin_error(), histogram.strength()), (0.6875, 0.3125));
    assert_eq!(Histogram::default().strength(), 0.0);
}

#[test]
fn odd_and_absurd_bin_counts_are_refused() {
    assert!([0, 1, 7, 4098, usize::MAX].into_iter().all(|bins| Histogram::new(bins).is_err()));
    assert!(serde_json::from_str::<Histogram>("[1, 2, 3]").is_err());
}

#[test]
fn counting_over_given_prototypes() {
    let prototypes = Matrix::from_rows(&[[0.0], [8.0], [24.0]]).unwrap();
    let prototypes = Prototypes::new(&prototypes, Metric::Euclidean).unwrap();
    // r on edge 0–1: 0, 1/4, 3/4 from unit 0, and 1/2, 0 from unit 1. On 1–2: 3/4, then 1/8.
    let data = Matrix::new(vec![-3.0, 1.0, 3.0, 6.0, 9.0, 14.0, 23.0], 7, 1).unwrap();
    let graph = HistogramGraph::count(prototypes, &data, 4).unwrap();
    let edges: Vec<_> = graph.edges().iter().map(|e| (e.a, e.b, e.histogram.counts())).collect();
    assert_eq!(edges, [(0, 1, &[2, 1, 1, 1][..]), (1, 2, &[0, 1, 0, 1])]);
}

#[test]
fn training_takes_the_ratio_before_anything_moves() {
    let mut params = GasParams::default();
    (params.winner_rate, params.neighbor_rate) = (1.0, 0.0);
    let mut gas = Gas::new(params, &[0.0], &[8.0], Histogram::new(8).unwrap()).unwrap();
    gas.learn(&[2.0]).unwrap(); // r = (2 − 6) / 8 + 1 = 1/2; unit 0 moves to 2.
    gas.learn(&[7.0]).unwrap(); // r = (1 − 5) / 6 + 1 = 1/3, from unit 1.
    assert_eq!(gas.edges().next().unwrap().payload.counts(), [0, 0, 1, 0, 0, 0, 1, 0]);
}

#[test]
fn a_seeded_gas_is_the_same_on_every_machine() {
    let describe = || {
        let mut text = String::new();
        let cases = [
            (Metric::Euclidean, 2),
            (Metric::Euclidean, 30),
            (Metric::Cosine, 9),
            (Metric::Minkowski(1.5), 9),
        ];
        for (metric, columns) in cases {
            let mut rng = Rng::new(1);
            let data =
                Matrix::from_fn(700, columns, |row, _| rng.normal() as f32 + (row % 3) as f32);
            let mut params = GasParams::default();
            (params.max_units, params.insert_every, params.metric) = (10, 200, metric);
            let mut gas = Gas::from_data(params, &data, Histogram::new(6).unwrap()).unwrap();
            gas.train(&data, 5000).unwrap();
            let counted = HistogramGraph::count(gas.prototypes().clone(), &data, 6).unwrap();
            writeln!(
                text,
                "{metric:?}, {columns} columns: unit 9 starts {:?}",
                &gas.prototypes().row(9)[..2]
            )
            .unwrap();
            for graph in [HistogramGraph::from_gas(&gas), counted] {
                let strength: f64 =
                    graph.edges().iter().map(|edge| edge.histogram.strength()).sum();
                let (edges, first) = (graph.edges().len(), graph.edges()[0].histogram.counts());
                writeln!(text, "  {edges} edges of total strength {strength}, the first {first:?}")
                    .unwrap();
            }
        }
        text
    };
    for machine in Machine::all() {
        let text = machine.run(describe);
        insta::allow_duplicates! { insta::assert_snapshot!("seeded_gas", text) }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn counts_mirror_and_only_add_strength(half in 1usize..20, ratios in prop::collection::vec(0f32..=1.0, 0..60)) {
        let [mut from_a, mut from_b] = [(); 2].map(|()| Histogram::new(2 * half).unwrap());
        for &ratio in &ratios {
            let before = from_a.strength();
            from_a.record(End::A, ratio);
            from_b.record(End::B, ratio);
            prop_assert!((before..1.0).contains(&from_a.strength()));
        }
        prop_assert_eq!(from_a.counts()[..half].iter().sum::<u64>(), ratios.len() as u64);
        prop_assert!(from_a.counts().iter().eq(from_b.counts().iter().rev()));
    }
}

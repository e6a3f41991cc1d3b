//! The SIMD kernels against plain formulas, and against each other on every machine.

use gasmap_numeric::{Error, Machine, Matrix, Metric, Prototypes, Rng, Rows, normalize};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const METRICS: [Metric; 7] = [
    Metric::Euclidean,
    Metric::Cosine,
    Metric::Minkowski(1.0),
    Metric::Minkowski(1.5),
    Metric::Minkowski(2.0),
    Metric::Minkowski(3.0),
    Metric::Minkowski(40.0),
];

fn normals(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = Rng::new(seed);
    Matrix::from_fn(rows, columns, |_, _| rng.normal() as f32)
}

fn plain_distance(metric: Metric, a: &[f32], b: &[f32]) -> f64 {
    let prepare = |row: &[f32]| -> Vec<f64> {
        let length = row.iter().map(|&v| f64::from(v).powi(2)).sum::<f64>().sqrt();
        let divisor = if metric == Metric::Cosine && length > 0.0 { length } else { 1.0 };
        row.iter().map(|&v| f64::from(v) / divisor).collect()
    };
    let p = if let Metric::Minkowski(p) = metric { f64::from(p) } else { 2.0 };
    let sum: f64 = prepare(a).iter().zip(prepare(b)).map(|(a, b)| (a - b).abs().powf(p)).sum();
    sum.powf(1.0 / p)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn search_finds_the_plain_two_nearest(
        count in 2usize..30, columns in prop_oneof![1usize..20, 120usize..150], metric in 0..METRICS.len(), seed: u64,
    ) {
        let metric = METRICS[metric];
        let (vectors, inputs) = (normals(count, columns, seed), normals(4, columns, !seed));
        let found = Prototypes::new(&vectors, metric).unwrap().nearest(&inputs).unwrap();
        for (input, found) in inputs.iter_rows().zip(found) {
            let plain: Vec<f64> = vectors.iter_rows().map(|v| plain_distance(metric, input, v)).collect();
            let mut sorted = plain.clone();
            sorted.sort_by(f64::total_cmp);
            prop_assert_ne!(found.winner, found.runner_up);
            let results = [(found.winner, found.winner_distance), (found.runner_up, found.runner_up_distance)];
            for ((index, distance), expected) in results.into_iter().zip(sorted) {
                prop_assert!((plain[index] - expected).abs() < 1e-5 * (1.0 + expected));
                prop_assert!((f64::from(distance) - expected).abs() < 1e-5 * (1.0 + expected));
                // Every search layout adds in the order of the single distance.
                prop_assert_eq!(distance, metric.distance(input, vectors.row(index)).unwrap());
            }
        }
    }
}

#[test]
fn every_machine_gives_the_same_bits() {
    let work = || {
        let mut results = Vec::new();
        for (metric, columns) in METRICS.into_iter().flat_map(|m| [1, 4, 5, 130].map(|c| (m, c))) {
            let data = normals(600, columns, 3);
            let mut prototypes = Prototypes::new(&normals(21, columns, 4), metric).unwrap();
            let mut query = prototypes.query();
            for row in 0..100 {
                query.set(data.row(row)).unwrap();
                prototypes.move_toward([row % 21], &query, 0.3);
            }
            prototypes.push_midpoint(2, 7);
            prototypes.remove(5);
            results.push((prototypes.nearest(&data).unwrap(), prototypes.to_matrix()));
        }
        results
    };
    let expected = work();
    for machine in Machine::all() {
        assert!(machine.run(work) == expected, "{machine:?}");
    }
}

#[test]
fn ties_go_to_the_lower_index() {
    for (metric, columns) in METRICS.into_iter().flat_map(|m| [(m, 2), (m, 9), (m, 200)]) {
        let same = Matrix::from_fn(19, columns, |_, _| 1.0);
        let found =
            Prototypes::new(&same, metric).unwrap().nearest(&normals(1, columns, 0)).unwrap();
        assert_eq!((found[0].winner, found[0].runner_up), (0, 1));
    }
}

#[test]
fn cosine_is_the_chord_at_any_magnitude() {
    let chord = |a: [f32; 2], b: [f32; 2]| Metric::Cosine.distance(&a, &b).unwrap();
    assert_eq!(chord([4.0, 0.0], [-2.0, 0.0]), 2.0);
    assert_eq!(chord([0.0, 0.0], [0.0, 8.0]), 1.0);
    assert!((chord([1e-30, 0.0], [0.0, 1e14]) - 2f32.sqrt()).abs() < 1e-6);
    let mut row = [3.0, 4.0].map(|value| value * 2f32.powi(100));
    normalize(&mut row);
    assert_eq!(row, [0.6, 0.8]);
}

#[test]
fn a_large_exponent_does_not_overflow() {
    let distance = Metric::Minkowski(1e30).distance(&[1e15, 3.0], &[0.0, 0.0]).unwrap();
    assert_eq!(distance, 1e15);
}

#[test]
fn errors_say_where_and_what_to_do() {
    let refuse = |value| {
        let mut data = Matrix::zeros(3000, 3);
        data.row_mut(2500)[1] = value;
        data.row_mut(2900)[0] = f32::NAN;
        Prototypes::new(&data, Metric::Euclidean).unwrap_err()
    };
    insta::assert_snapshot!(refuse(f32::NAN), @"the value at row 2500, column 1 (from 0) is not finite; drop or fill it");
    insta::assert_snapshot!(refuse(-1e30), @"the value at row 2500, column 1 (from 0) is beyond ±1e15, where squared distances overflow; rescale the data");
    let ragged = Matrix::from_rows(&[vec![1.0], vec![1.0, 2.0]]);
    assert_eq!(ragged, Err(Error::WrongWidth { expected: 1, found: 2 }));
    assert_eq!(
        Matrix::new(vec![1.0], 2, 2),
        Err(Error::WrongLength { what: "values", expected: 4, found: 1 })
    );
}

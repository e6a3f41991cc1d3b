//! Matrix products, wide kernels and PCA against plain formulas.

use gasmap_numeric::{Error, Factor, Machine, Matrix, Pca, Rng, kernels};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_entry_of_a_product_is_one_fused_chain(rows in 0usize..11, inner in 1usize..30, outputs in 1usize..60, seed: u64) {
        let mut rng = Rng::new(seed);
        let [left, right] = [rows, outputs].map(|rows| Matrix::from_fn(rows, inner, |_, _| rng.normal() as f32));
        let plain = Matrix::from_fn(rows, outputs, |a, b| left.row(a).iter().zip(right.row(b)).fold(0.0, |sum, (a, b)| a.mul_add(*b, sum)));
        prop_assert_eq!(&Factor::transposed(right.view()).multiply(left.view()), &plain);
        let mut by_rows = Factor::zeros(inner, outputs);
        right.transposed().iter_rows().enumerate().for_each(|(index, row)| by_rows.set_row(index, row));
        prop_assert_eq!(by_rows.multiply(left.view()), plain);
        let plain = Matrix::from_fn(rows, outputs, |a, b| left.row(a).iter().zip(right.row(b)).fold(0.0, |sum, (a, b)| (b - a).mul_add(b - a, sum)));
        let mut squares = Matrix::zeros(rows, outputs);
        by_rows.squared_distances_into(left.view(), squares.values_mut());
        prop_assert_eq!(squares, plain);
    }

    #[test]
    fn kernels_sum_every_term(pairs in prop::collection::vec((-99i8..99, -99i8..99), 0..70)) {
        let (a, b): (Vec<f64>, Vec<f64>) = pairs.iter().map(|&(a, b)| (f64::from(a), f64::from(b))).unzip();
        let plain = |term: fn(f64, f64) -> f64| a.iter().zip(&b).map(|(&a, &b)| term(a, b)).sum::<f64>();
        prop_assert_eq!(kernels::dot(&a, &b), plain(|a, b| a * b));
        prop_assert_eq!(kernels::mixed_dot(&a, &Vec::from_iter(b.iter().map(|&b| b as f32))), plain(|a, b| a * b));
        prop_assert_eq!(kernels::squared_distance(&a, &b), plain(|a, b| (a - b) * (a - b)));
    }
}

/// Rows along orthogonal cosine axes, with exactly the deviations 1, 1/2, 1/3, … around 100.
fn known_axes(rows: usize, columns: usize) -> (Matrix, impl Fn(usize, usize) -> f64) {
    let wave = |length: usize, frequency: usize, at: usize| {
        (std::f64::consts::PI * (frequency * (2 * at + 1)) as f64 / (2 * length) as f64).cos()
            * 2f64.sqrt()
    };
    let axis = move |index: usize, column: usize| {
        wave(columns, index + 1, column) / (columns as f64).sqrt()
    };
    let rank = (columns - 1).min(40);
    let value = |row, column| {
        100.0
            + (0..rank)
                .map(|index| wave(rows, index + 1, row) / (index + 1) as f64 * axis(index, column))
                .sum::<f64>()
    };
    (Matrix::from_fn(rows, columns, |row, column| value(row, column) as f32), axis)
}

#[test]
fn pca_finds_known_axes_and_variances() {
    // With many components the covariance is formed.
    for (rows, columns, components) in
        [(200, 6, 3), (200, 150, 3), (50, 900, 3), (25_000, 8, 3), (700, 250, 36)]
    {
        let (data, axis) = known_axes(rows, columns);
        let pca = Pca::fit(&data, components).unwrap();
        let scores = pca.transform(&data).unwrap();
        for index in 0..components {
            let expected = 1.0 / ((index + 1) * (index + 1)) as f64;
            let cosine: f64 = (0..columns)
                .map(|column| axis(index, column) * f64::from(pca.axes().row(index)[column]))
                .sum();
            let variance = scores.iter_rows().map(|row| f64::from(row[index]).powi(2)).sum::<f64>()
                / rows as f64;
            assert!(
                cosine.abs() > 0.9999 && (variance / expected - 1.0).abs() < 1e-3,
                "{rows} by {columns}: {cosine}"
            );
            assert!((pca.variances()[index] / expected - 1.0).abs() < 0.025);
        }
    }
}

#[test]
fn pca_is_the_same_on_every_machine() {
    let (data, _) = known_axes(700, 90);
    for machine in Machine::all() {
        let scores = machine.run(|| Pca::fit(&data, 4)?.transform(&data)).unwrap();
        insta::allow_duplicates! { insta::assert_compact_debug_snapshot!("pca_scores", scores.row(300)) }
        assert_eq!(machine.run(|| Pca::fit(&data, 36)), Pca::fit(&data, 36));
    }
}

#[test]
fn a_projection_names_the_first_value_that_it_cannot_take() {
    let mut rows = Matrix::from_fn(300, 4, |row, column| (row * (column + 1) % 7) as f32);
    let pca = Pca::fit(&rows, 2).unwrap();
    rows.row_mut(250)[1] = f32::NAN;
    assert!(matches!(pca.transform(&rows), Err(Error::NotFinite { row: 250, column: 1 })));
    rows.row_mut(120)[3] = f32::MAX;
    assert!(matches!(pca.transform(&rows), Err(Error::TooLarge { row: 120, column: 3 })));
}

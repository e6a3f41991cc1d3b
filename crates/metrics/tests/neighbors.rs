//! The pruned search and the estimate of local trust, against plain versions.

use gasmap_metrics::{
    Matrix, Measure, ScoreParams, estimate_local_trust, nearest_rows, score_layouts,
};
use numeric::{Pca, Rng};

fn assert_nearest(data: &Matrix, queries: &[usize], checked: usize) {
    let found = nearest_rows(data, queries, 5).unwrap();
    for (&query, found) in queries.iter().zip(found.iter_rows()).step_by(queries.len() / checked) {
        let distance = |&row: &usize| {
            data.row(row)
                .iter()
                .zip(data.row(query))
                .map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2))
                .sum::<f64>()
        };
        let mut plain: Vec<f64> =
            (0..data.rows()).filter(|&row| row != query).map(|row| distance(&row)).collect();
        plain.sort_by(f64::total_cmp);
        assert!(
            !found.contains(&query) && (1..5).all(|index| !found[..index].contains(&found[index]))
        );
        assert!(
            found.iter().map(distance).zip(plain).all(|(a, b)| (a - b).abs() <= 1e-6 * b),
            "row {query}"
        );
    }
}

#[test]
fn the_search_is_exact_with_ties_offsets_and_any_scale() {
    let mut rng = Rng::new(1);
    let queries = rng.sample(5000, 40);
    let kinds: [fn(usize, f64) -> f64; 5] = [
        |_, noise| noise,
        |_, noise| noise.round(),
        |row, _| (row % 7) as f64,
        |row, noise| noise + (row % 2) as f64 * 1e6,
        |_, noise| noise * 1e-30,
    ];
    for kind in kinds {
        assert_nearest(
            &Matrix::from_fn(5000, 3, |row, _| kind(row, rng.normal()) as f32),
            &queries,
            40,
        );
    }
}

#[test]
fn the_search_is_exact_on_wide_rows_whether_or_not_a_projection_helps() {
    let mut rng = Rng::new(2);
    for decay in [0.97f64, 1.0] {
        let spreads: Vec<f64> = (0..340).map(|column| decay.powi(column).max(0.02)).collect();
        let data = Matrix::from_fn(4200, 340, |_, column| (rng.normal() * spreads[column]) as f32);
        assert_nearest(&data, &Vec::from_iter(0..4200), 40);
    }
}

#[test]
fn estimated_local_trust_is_close_to_the_exact() {
    let mut rng = Rng::new(3);
    let data = Matrix::from_fn(6000, 4, |_, _| rng.normal() as f32);
    let layout = Pca::fit(&data, 2).unwrap().transform(&data).unwrap().map(f64::from);
    let mut params = ScoreParams::default();
    params.sample = Some(200);
    let scores = score_layouts(&data, &[layout.view()], None, &params).unwrap().remove(0);
    let neighbors = nearest_rows(&data, scores.queries(), 12).unwrap();
    let estimates =
        estimate_local_trust(&data, layout.view(), scores.queries(), &neighbors).unwrap();
    let exact = scores.per_row(Measure::Trustworthiness, 12).unwrap();
    let errors: Vec<f64> = estimates.iter().zip(&exact).map(|(a, b)| (a - b).abs()).collect();
    assert!(exact.iter().any(|&trust| trust < 0.6) && errors.iter().all(|&error| error < 0.05));
    assert!(errors.iter().sum::<f64>() / 200.0 < 0.012);
}

//! The pruned search and the estimate of local trust, against plain versions.

use gasmap_metrics::{Matrix, Measure, Metric, ScoreParams, estimate_local_trust, score_layouts};
use neighbors::nearest_rows;
use numeric::{Rng, Unobserved};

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
    let kinds: [fn(usize, f64) -> f64; 6] = [
        |_, noise| noise,
        |_, noise| noise.round(),
        |row, _| (row % 7) as f64,
        |row, noise| noise + (row % 2) as f64 * 1e6,
        |_, noise| noise * 1e-30,
        |row, noise| if row % 10 > 0 { 3.0 + noise * 1e-5 } else { noise * 10.0 },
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
    let even = Matrix::from_fn(6000, 4, |_, _| rng.normal() as f32);
    assert_trust_is_close(&even);
    let tight = |row: usize, column| {
        even.row(row)[column] * 1e-3
            + if !row.is_multiple_of(10) { 0.0 } else { 100.0 * even.row(row)[column] + 500.0 }
    };
    assert_trust_is_close(&Matrix::from_fn(6000, 4, tight));
}

fn assert_trust_is_close(data: &Matrix) {
    let layout = Matrix::from_fn(data.rows(), 2, |row, axis| f64::from(data.row(row)[axis]));
    let mut params = ScoreParams::default();
    params.sample = Some(200);
    let scores = score_layouts(data, &[layout.view()], None, &params).unwrap().remove(0);
    let neighbors = nearest_rows(data, scores.queries(), 12).unwrap();
    let estimates =
        estimate_local_trust(data, layout.view(), scores.queries(), &neighbors, &Unobserved)
            .unwrap();
    let exact = scores.per_row(Measure::Trustworthiness, 12).unwrap();
    let errors: Vec<f64> = estimates.iter().zip(&exact).map(|(a, b)| (a - b).abs()).collect();
    let worst = errors.iter().fold(0.0, |worst, &error| error.max(worst));
    assert!(exact.iter().any(|&trust| trust < 0.6));
    assert!(worst < 0.05, "{worst}");
    assert!(errors.iter().sum::<f64>() / 200.0 < 0.012);
}

/// Sorting measures every distance exactly.
#[test]
fn counted_ranks_are_the_sorted_ones_over_several_tiles_with_tight_clusters_and_copies() {
    let mut rng = Rng::new(4);
    let data = Matrix::from_fn(2500, 5, |row, column| match row % 5 {
        0 => rng.normal() * 10.0,
        1 => rng.normal().round(),
        2 => column as f64,
        _ => 3.0 + rng.normal() * 1e-6,
    } as f32);
    let layout =
        Matrix::from_fn(2500, 2, |row, _| (rng.normal() * 3.0 + (row % 5 * 9) as f64).round());
    for metric in [Metric::Euclidean, Metric::Cosine] {
        let [counted, sorted] = [false, true].map(|all_ranks| {
            let mut params = ScoreParams::default();
            (params.metric, params.sample, params.all_ranks) = (metric, Some(300), all_ranks);
            let scores = score_layouts(&data, &[layout.view()], None, &params).unwrap().remove(0);
            [Measure::MrreFalse, Measure::MrreMissing].map(|measure| scores.per_row(measure, 12))
        });
        assert!(counted == sorted, "{metric:?}");
    }
}

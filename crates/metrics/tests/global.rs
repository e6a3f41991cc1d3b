//! The measures of the large scale, against their definitions written plainly.

use gasmap_metrics::{Estimate, Matrix, Measure, ScoreParams, score_layouts};
use numeric::Rng;

fn global(data: &Matrix, layout: &Matrix<f64>, sample: Option<usize>, seed: u64) -> [Estimate; 2] {
    let mut params = ScoreParams::default();
    (params.global, params.sample, params.seed) = (true, sample, seed);
    let scores = score_layouts(data, &[layout.view()], None, &params).unwrap().remove(0);
    assert_eq!(scores.per_row(Measure::Triplets, 12), None);
    [Measure::Triplets, Measure::DistanceCorrelation]
        .map(|measure| scores.get(measure, 12).unwrap())
}

/// Whole numbers, so that both sides are full of ties. The layout is the first two columns.
fn lattice(rows: usize) -> (Matrix, Matrix<f64>) {
    let mut rng = Rng::new(1);
    let data = Matrix::from_fn(rows, 4, |_, _| rng.below(6) as f32);
    let layout = Matrix::from_fn(rows, 2, |row, axis| data.row(row)[axis].into());
    (data, layout)
}

#[test]
fn few_rows_get_the_exact_values() {
    let (data, layout) = lattice(30);
    let others = |row: usize| (0..30).filter(move |&other| other != row);
    let [in_data, on_map] = [data.map(f64::from), layout.clone()].map(|points| {
        let gap = |a: usize, b: usize| {
            points.row(a).iter().zip(points.row(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
        };
        Vec::from_iter((0..30).flat_map(|a| others(a).map(move |b| (a, b))).map(|(a, b)| gap(a, b)))
    });
    let mut kept = 0.0;
    for (in_data, on_map) in in_data.chunks(29).zip(on_map.chunks(29)) {
        for (a, b) in (0..29).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let orders = [in_data, on_map].map(|gaps| gaps[a].total_cmp(&gaps[b]));
            kept += if orders[0] == orders[1] {
                1.0
            } else if orders.iter().any(|order| order.is_eq()) {
                0.5
            } else {
                0.0
            };
        }
    }
    let [a, b] = [&in_data, &on_map].map(|all| {
        let rank =
            |own: &f64| all.iter().map(|other| f64::from(other.total_cmp(own) as i8)).sum::<f64>();
        Vec::from_iter(all.iter().map(rank))
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let plain = [kept / (30.0 * 406.0), dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()];
    for (found, plain) in global(&data, &layout, None, 0).into_iter().zip(plain) {
        assert!(
            (found.value - plain).abs() < 1e-12 && found.standard_error == 0.0,
            "{found:?} {plain}"
        );
    }
}

#[test]
fn a_sample_is_off_by_about_its_standard_error() {
    let (data, layout) = lattice(700);
    let exact = global(&data, &layout, None, 0);
    for (measure, exact) in exact.into_iter().enumerate() {
        let miss = |seed| {
            let found = global(&data, &layout, Some(30), seed)[measure];
            ((found.value - exact.value) / found.standard_error).powi(2)
        };
        let spread = ((0..20).map(miss).sum::<f64>() / 20.0).sqrt();
        assert!((0.5..1.6).contains(&spread), "{measure}: {spread}");
    }
}

#[test]
fn a_layout_of_one_point_scores_as_chance() {
    let data = Matrix::from_fn(20, 1, |row, _| (1 << row) as f32);
    assert_eq!(global(&data, &Matrix::zeros(20, 2), None, 0).map(|found| found.value), [0.5, 0.0]);
}

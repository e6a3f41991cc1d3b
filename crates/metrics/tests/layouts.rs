//! Layout scores against other tools' values, and against the definitions written plainly.

use gasmap_metrics::{Matrix, Measure, Metric, ScoreParams, Scores, score_layouts};
use numeric::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RANK_MEASURES: [Measure; 5] = [
    Measure::Trustworthiness,
    Measure::Continuity,
    Measure::MrreFalse,
    Measure::MrreMissing,
    Measure::Lcmc,
];

fn table(text: &str) -> Matrix<f64> {
    let rows: Vec<Vec<f64>> = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    Matrix::from_rows(&rows).unwrap()
}

fn score(data: &Matrix, layout: &Matrix<f64>, change: impl FnOnce(&mut ScoreParams)) -> Scores {
    let mut params = ScoreParams::default();
    change(&mut params);
    let labels: Vec<usize> = (0..data.rows()).map(|row| row % 3).collect();
    score_layouts(data, &[layout.view()], Some(&labels), &params).unwrap().remove(0)
}

#[test]
fn scores_equal_the_reference_at_any_offset() {
    let layouts =
        [include_str!("reference/layout-scatter.csv"), include_str!("reference/layout-grid.csv")]
            .map(table);
    for (offset, all_ranks) in [(0.0, false), (0.0, true), (1e6, false), (1e6, true)] {
        let data = table(include_str!("reference/points.csv")).map(|value| (value + offset) as f32);
        let layouts = layouts.each_ref().map(|layout| layout.map(|value| value + offset));
        let mut params = ScoreParams::default();
        (params.ks, params.all_ranks) = (vec![1, 5, 12, 40], all_ranks);
        let scores =
            score_layouts(&data, &layouts.each_ref().map(Matrix::view), None, &params).unwrap();
        for line in include_str!("reference/scores.csv").lines().skip(1) {
            let (layout, numbers) = line.split_once(',').unwrap();
            let expected: Vec<f64> = numbers.split(',').map(|cell| cell.parse().unwrap()).collect();
            let scores = &scores[usize::from(layout == "grid")];
            for (measure, expected_value) in RANK_MEASURES.into_iter().zip(&expected[1..]) {
                let found = scores.get(measure, expected[0] as usize).unwrap();
                assert!(
                    (found.value - expected_value).abs() < 1e-9 && found.standard_error == 0.0,
                    "{measure:?} in {line}"
                );
            }
            assert_eq!(
                scores.dpq().map(|dpq| (dpq.value - expected[6]).abs() < 1e-6),
                all_ranks.then_some(true)
            );
            assert_eq!(scores.get(Measure::Hit, 12), None);
        }
    }
}

/// `ranks[i][j]`, by a stable sort of plain distances.
fn plain_ranks(points: &Matrix<f64>) -> Vec<Vec<usize>> {
    let rank_row = |i: usize| {
        let distance = |j: usize| {
            points.row(i).iter().zip(points.row(j)).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
        };
        let mut order: Vec<usize> = (0..points.rows()).filter(|&j| j != i).collect();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        (0..points.rows())
            .map(|j| {
                order.iter().position(|&other| other == j).map_or(usize::MAX, |place| place + 1)
            })
            .collect()
    };
    (0..points.rows()).map(rank_row).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn both_paths_follow_the_definitions(
        rows in 3usize..90,
        columns in 1usize..40,
        // Few levels make duplicates and ties; an outlier makes every call a close one.
        levels in prop::sample::select(vec![1usize, 2, 3, 1000]),
        outlier in prop::sample::select(vec![0.0f32, 1e7]),
        k_share in 0.0..1.0,
        seed: u64,
    ) {
        let mut rng = Rng::new(seed);
        let mut data = Matrix::from_fn(rows, columns, |_, _| rng.below(levels) as f32);
        data.row_mut(1)[0] += outlier;
        let layout = Matrix::from_fn(rows, 2, |_, _| rng.below(6) as f64);
        let (k, relevant) = (1 + ((rows - 2) as f64 * k_share) as usize, 1 + rng.below(rows - 2));
        let [counted, sorted] = [false, true].map(|all| score(&data, &layout, |p| (p.ks, p.relevant, p.all_ranks) = (vec![k], Some(relevant), all)));

        let (rho, r) = (plain_ranks(&data.map(f64::from)), plain_ranks(&layout));
        let n = rows as f64;
        let sum = |term: &dyn Fn(usize, usize, bool) -> f64| -> f64 {
            let pairs = (0..rows).flat_map(|i| (0..rows).map(move |j| (i, j))).filter(|(i, j)| i != j);
            pairs.map(|(i, j)| term(rho[i][j], r[i][j], i % 3 == j % 3)).sum()
        };
        let kf = k as f64;
        let g = if kf < n / 2.0 { n * kf * (2.0 * n - 3.0 * kf - 1.0) } else { n * (n - kf) * (n - kf - 1.0) };
        let h = n * (1..=k).map(|i| (n - 2.0 * i as f64 + 1.0).abs() / i as f64).sum::<f64>();
        let q_nx = |k: usize| sum(&|rho, r, _| f64::from(rho <= k && r <= k)) / (n * k as f64);
        let r_nx = |k: usize| ((n - 1.0) * q_nx(k) - k as f64) / (n - 1.0 - k as f64);
        let found = sum(&|rho, r, _| f64::from(rho <= relevant && r <= k));
        let expected = [
            (Measure::Trustworthiness, 1.0 - 2.0 / g * sum(&|rho, r, _| if r <= k && k < rho { (rho - k) as f64 } else { 0.0 })),
            (Measure::Continuity, 1.0 - 2.0 / g * sum(&|rho, r, _| if rho <= k && k < r { (r - k) as f64 } else { 0.0 })),
            (Measure::MrreFalse, sum(&|rho, r, _| if r <= k { rho.abs_diff(r) as f64 / r as f64 } else { 0.0 }) / h),
            (Measure::MrreMissing, sum(&|rho, r, _| if rho <= k { rho.abs_diff(r) as f64 / rho as f64 } else { 0.0 }) / h),
            (Measure::QNx, q_nx(k)),
            (Measure::RNx, r_nx(k)),
            (Measure::Precision, found / (n * kf)),
            (Measure::Recall, found / (n * relevant as f64)),
            (Measure::Hit, sum(&|_, r, same| f64::from(r <= k && same)) / (n * kf)),
        ];
        for (measure, expected) in expected {
            prop_assert_eq!(counted.per_row(measure, k), sorted.per_row(measure, k));
            prop_assert!((counted.get(measure, k).unwrap().value - expected).abs() < 1e-10, "{:?}", measure);
        }
        for measure in [Measure::Trustworthiness, Measure::Continuity] {
            prop_assert!(counted.per_row(measure, k).unwrap().iter().all(|value| (0.0..=1.0).contains(value)));
        }
        let weighted = |value: &dyn Fn(usize) -> f64| (1..rows - 1).map(|k| value(k) / k as f64).sum::<f64>();
        prop_assert!((sorted.r_nx_auc().unwrap().value - weighted(&r_nx) / weighted(&|_| 1.0)).abs() < 1e-10);
        prop_assert!((sorted.r_nx_curve().unwrap()[k - 1] - r_nx(k)).abs() < 1e-10);
        prop_assert!((0.0..=1.0 + 1e-9).contains(&sorted.dpq().unwrap().value));
    }
}

fn cloud_and_shadow(rows: usize) -> (Matrix, Matrix<f64>) {
    let mut rng = Rng::new(4);
    let data = Matrix::from_fn(rows, 5, |_, _| rng.normal() as f32);
    let shadow = Matrix::from_fn(rows, 2, |row, axis| data.row(row)[axis].into());
    (data, shadow)
}

#[test]
fn a_random_layout_scores_one_half() {
    let ((data, _), mut rng) = (cloud_and_shadow(1000), Rng::new(5));
    let scores = score(&data, &Matrix::from_fn(1000, 2, |_, _| rng.uniform()), |_| ());
    for measure in [Measure::Trustworthiness, Measure::Continuity] {
        assert!((scores.get(measure, 12).unwrap().value - 0.5).abs() < 0.02);
    }
}

#[test]
fn cosine_ignores_lengths() {
    let (data, layout) = cloud_and_shadow(200);
    let mut unit = data.clone();
    (0..200).for_each(|row| numeric::normalize(unit.row_mut(row)));
    let stretched = Matrix::from_fn(200, 5, |row, column| {
        data.row(row)[column] * 2f32.powi(row as i32 % 90 - 60)
    });
    for all_ranks in [false, true] {
        let by_cosine =
            score(&stretched, &layout, |p| (p.metric, p.all_ranks) = (Metric::Cosine, all_ranks));
        assert_eq!(
            by_cosine.per_row(Measure::MrreFalse, 12),
            score(&unit, &layout, |_| ()).per_row(Measure::MrreFalse, 12)
        );
    }
}

#[test]
fn standard_errors_match_the_spread_between_samples() {
    let (data, layout) = cloud_and_shadow(400);
    let read = |scores: Scores| {
        [scores.get(Measure::Trustworthiness, 12), scores.dpq(), scores.r_nx_auc()]
            .map(Option::unwrap)
    };
    let exact = read(score(&data, &layout, |p| p.all_ranks = true));
    let samples: Vec<_> = (0..60)
        .map(|seed| {
            read(score(&data, &layout, |p| {
                (p.all_ranks, p.sample, p.seed) = (true, Some(100), seed)
            }))
        })
        .collect();
    for index in 0..3 {
        let actual: f64 =
            samples.iter().map(|sample| (sample[index].value - exact[index].value).powi(2)).sum();
        let claimed: f64 = samples.iter().map(|sample| sample[index].standard_error.powi(2)).sum();
        assert!((0.7..1.4).contains(&(actual / claimed).sqrt()), "{index}: {actual} and {claimed}");
    }
}

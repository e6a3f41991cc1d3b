use gasmap_gpu::{Limits, Processor};
use metrics::{ScoreParams, score_layouts, score_layouts_observed};
use neighbors::{nearest_of_all, nearest_rows_on};
use numeric::{Matrix, Metric, Rng};

use crate::{LOW, Listener, blobs, open};

/// Each query's nearest rows after their squared distances, by the plain formula.
fn plainly_nearest(data: &Matrix, query: usize, count: usize) -> Vec<(f64, usize)> {
    let gap = |(one, other): (&f32, &f32)| (f64::from(*one) - f64::from(*other)).powi(2);
    let distance =
        |row: usize| (data.row(query).iter().zip(data.row(row)).map(gap).sum::<f64>(), row);
    let mut all = Vec::from_iter((0..data.rows()).filter(|&row| row != query).map(distance));
    all.sort_by(|one, other| one.partial_cmp(other).unwrap());
    all.into_iter().take(count).collect()
}

/// Rows that `f32` arithmetic gets wrong, or barely right.
fn hard_sets() -> Vec<(&'static str, Matrix)> {
    let (plain, mut rng) = (blobs(333, 5, 1), Rng::new(2));
    let with = |change: &dyn Fn(usize, f32) -> f32| {
        Matrix::from_fn(333, 5, |row, column| change(row, plain.row(row)[column]))
    };
    // Pairs whose distances from the first rows differ only in the eighth digit.
    let twins = Matrix::from_fn(333, 5, |row, column| {
        if column == 0 { 1e-3 * rng.normal() as f32 } else { 9.0 * plain.row(row / 3)[column] }
    });
    vec![
        ("far from the origin", with(&|_, value| 1e5 + value)),
        ("tiny", with(&|_, value| 1e-30 * value)),
        ("huge", with(&|_, value| 1e14 * value)),
        ("one wild row", with(&|row, value| if row == 7 { 1e14 } else { value })),
        (
            "a tight, far cluster",
            with(&|row, value| if row % 2 == 0 { 50.0 + 1e-4 * value } else { value }),
        ),
        ("nearly tied", twins),
    ]
}

#[test]
#[ignore = "needs an adapter"]
fn neighbours_are_those_of_the_plain_formula() {
    let listener = Listener::default();
    for gpu in [open(Limits::NONE), open(LOW)] {
        let sizes =
            [(2, 1, 1), (17, 3, 16), (65, 17, 15), (129, 130, 1), (1031, 37, 15), (700, 2, 12)];
        let sized = sizes.map(|(rows, columns, count)| ("plain", blobs(rows, columns, 3), count));
        for (name, data, count) in
            sized.into_iter().chain(hard_sets().into_iter().map(|(name, data)| (name, data, 12)))
        {
            let queries = Vec::from_iter((0..data.rows()).rev());
            let found = nearest_rows_on(&gpu, &data, &queries, count, &listener).unwrap();
            for (&query, found) in queries.iter().zip(found.iter_rows()) {
                let wanted = Vec::from_iter(
                    plainly_nearest(&data, query, count).into_iter().map(|near| near.1),
                );
                assert_eq!(found, wanted, "{name}, {} rows", data.rows());
            }
            // The device has found them itself, but for the wild row, which is equally far from all.
            assert_eq!(listener.heard().ends_with(": 1"), name == "one wild row", "{name}");
        }
    }
}

#[test]
#[ignore = "needs an adapter"]
fn the_graph_of_all_rows_is_exact_and_numbered_by_its_groups() {
    let (data, listener) = (blobs(500, 6, 4), Listener::default());
    let groups = Vec::from_iter((0..500).map(|row| row % 4));
    let (order, found) = nearest_of_all(&open(LOW), &data, &groups, 13, &listener).unwrap();
    for (&row, found) in order.iter().zip(found.iter_rows()) {
        let wanted = [(0.0, row)]
            .into_iter()
            .chain(plainly_nearest(&data, row, 12))
            .map(|near| (near.0 as f32, near.1));
        assert_eq!(
            Vec::from_iter(found.iter().map(|near| (near.squared, order[near.row as usize]))),
            Vec::from_iter(wanted)
        );
    }
    assert_eq!(listener.heard(), "");
}

/// A grid, whose distances tie; a random map, far off and in `f64`; and one in three axes.
fn layouts(data: &Matrix) -> [Matrix<f64>; 3] {
    let (rows, mut rng) = (data.rows(), Rng::new(5));
    [
        Matrix::from_fn(rows, 2, |row, axis| [row % 19, row / 19][axis] as f64),
        Matrix::from_fn(rows, 2, |_, _| 1e9 + rng.normal()),
        Matrix::from_fn(rows, 3, |row, axis| (row % 4 * axis) as f64 + rng.uniform()),
    ]
}

/// What the listener heard, if the scores of every row are the CPU's.
#[track_caller]
fn scores_agree(
    gpu: &Processor,
    data: &Matrix,
    layouts: &[Matrix<f64>],
    change: impl Fn(&mut ScoreParams),
) -> String {
    let (views, labels) = (
        Vec::from_iter(layouts.iter().map(Matrix::view)),
        Vec::from_iter((0..data.rows()).map(|row| row % 4)),
    );
    let (mut params, listener) = (ScoreParams::default(), Listener::default());
    change(&mut params);
    let on_cpu = score_layouts(data, &views, Some(&labels), &params).unwrap();
    params.processor = gpu.clone();
    assert!(
        score_layouts_observed(data, &views, Some(&labels), &params, &listener).unwrap() == on_cpu,
        "{params:?}"
    );
    listener.heard()
}

#[test]
#[ignore = "needs an adapter"]
fn scores_equal_those_of_the_cpu() {
    for gpu in [open(Limits::NONE), open(LOW)] {
        for (rows, columns, k) in [(3, 1, 1), (65, 3, 12), (777, 41, 12)] {
            let data = blobs(rows, columns, 6);
            assert_eq!(
                scores_agree(&gpu, &data, &layouts(&data), |params| params.ks = vec![k]),
                ""
            );
        }
        let data = blobs(401, 9, 7);
        let others = |params: &mut ScoreParams| {
            (params.metric, params.sample, params.ks) = (Metric::Cosine, Some(99), vec![3, 14])
        };
        assert_eq!(scores_agree(&gpu, &data, &layouts(&data), others), "");
        for (name, data) in hard_sets() {
            let heard = scores_agree(&gpu, &data, &layouts(&data)[..1], |_| ());
            assert_eq!(heard.ends_with(": 1"), name == "one wild row", "{name}: {heard}");
        }
    }
    let data = blobs(300, 4, 8);
    assert_eq!(
        scores_agree(&open(Limits::NONE), &data, &layouts(&data), |params| params.ks = vec![64]),
        ""
    );
}

#[test]
#[ignore = "needs an adapter"]
fn masses_of_ties_and_all_ranks_are_left_to_the_host_with_a_word() {
    let (gpu, plain) = (open(LOW), blobs(600, 3, 9));
    let copies = Matrix::from_fn(600, 3, |row, column| {
        plain.row(if row % 2 == 0 { 0 } else { row })[column]
    });
    for data in [copies, plain.map(f32::round), Matrix::zeros(600, 3)] {
        assert!(
            scores_agree(&gpu, &data, &layouts(&data), |_| ()).contains("the CPU has settled them")
        );
        let (all, listener) = (Vec::from_iter(0..600), Listener::default());
        let found = nearest_rows_on(&gpu, &data, &all, 12, &listener).unwrap();
        for (query, found) in found.iter_rows().enumerate().step_by(7) {
            let distances = plainly_nearest(&data, query, 599);
            let of = |row: &usize| distances.iter().find(|near| near.1 == *row).unwrap().0;
            assert!(found.iter().map(of).eq(distances[..12].iter().map(|near| near.0)));
        }
    }
    assert!(scores_agree(&gpu, &plain, &[Matrix::zeros(600, 2)], |_| ()).ends_with(": 600"));
    assert!(
        scores_agree(&gpu, &plain, &layouts(&plain), |params| params.all_ranks = true)
            .contains("taken on the CPU")
    );
}

//! Local swaps against plain sums over the map.

use gasmap_assign::{
    Matrix, Pin, PointSet, RefineParams, Unobserved, match_by_bisection, refine_observed,
    spread_onto,
};
use numeric::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn squared(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn normals(rows: usize, columns: usize, seed: u64) -> Matrix<f64> {
    let mut rng = Rng::new(seed);
    Matrix::from_fn(rows, columns, |_, _| f64::from(rng.normal() as f32))
}

fn run(
    data: &Matrix<f64>,
    points: &Matrix<f64>,
    start: &[usize],
    change: impl FnOnce(&mut RefineParams),
) -> Vec<usize> {
    let mut params = RefineParams::default();
    change(&mut params);
    refine_observed(&data.map(|value| value as f32), points.view(), start, &params, &Unobserved)
        .unwrap()
}

#[test]
fn a_level_on_neighbours_ends_where_no_swap_lowers_the_plain_cost() {
    // With everyone a neighbour on a ring, each point has the same weights. Its cell is 1/√(11/π)
    // of the ring's diameter.
    let ring = Matrix::from_fn(12, 2, |point, axis| {
        (std::f64::consts::TAU * (point as f64 / 12.0 + axis as f64 / 4.0)).sin()
    });
    let weight = |a: usize, b: usize| {
        (0.5 + squared(ring.row(a), ring.row(b)) * 11.0 / (4.0 * std::f64::consts::PI)).powf(-1.5)
    };
    for seed in 0..10 {
        let data = normals(12, 11, seed);
        let cost = |at: &[usize]| {
            (0..12)
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .map(|(a, b)| weight(at[a], at[b]) * squared(data.row(a), data.row(b)))
                .sum::<f64>()
        };
        let start: Vec<usize> = (0..12).collect();
        let mut at = start.clone();
        // Each run has cells and tiles of its own, so that every pair gets tried.
        for round in 0..40 {
            let next = run(&data, &ring, &at, |p| {
                (p.lattice_levels, p.neighbor_levels, p.tries, p.seed) = (0, 1, 200, round)
            });
            assert!(cost(&next) <= cost(&at) + 1e-4);
            at = next;
        }
        for (a, b) in (0..12).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut swapped = at.clone();
            swapped.swap(a, b);
            assert!(cost(&swapped) > cost(&at) - 1e-4 && cost(&at) < cost(&start));
        }
    }
}

#[test]
fn lattice_levels_alone_sort_a_line_and_mend_a_jittered_grid() {
    for (points, jitter) in
        [(Matrix::from_fn(300, 1, |point, _| point as f64), 3.0), (PointSet::grid(3600, 60), 2.0)]
    {
        let noise = normals(points.rows(), points.columns(), 1);
        let shaken = Matrix::from_fn(points.rows(), points.columns(), |row, axis| {
            points.row(row)[axis] + jitter * noise.row(row)[axis]
        });
        let start = match_by_bisection(shaken.view(), points.view(), &Unobserved).unwrap();
        let at = run(&points, &points, &start, |p| p.neighbor_levels = 0);
        let strayed = |at: &[usize]| {
            at.iter()
                .enumerate()
                .map(|(row, &point)| squared(points.row(row), points.row(point)))
                .sum::<f64>()
        };
        assert!(strayed(&at) < 0.2 * strayed(&start), "{} and {}", strayed(&start), strayed(&at));
    }
}

#[test]
fn a_mask_is_resampled_to_just_enough_cells() {
    let corner = Matrix::from_rows(&[[true, false], [true, true]]).unwrap();
    let points = PointSet::mask(corner.view(), 300).unwrap();
    assert_eq!(points.rows(), 300);
    assert!(points.iter_rows().all(|point| point[0] < 10.0 || point[1] <= -10.0));
    assert!(PointSet::mask(corner.map(|_| false).view(), 5).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rows_keep_distinct_points_and_pins_hold(
        rows in 1usize..60,
        spare in 0usize..30,
        axes in 1usize..=3,
        pinned in 0usize..60,
        // Coarse rounding makes points coincide, and one far point stretches everything.
        grain in prop::sample::select(vec![1e-6, 1.0, 100.0]),
        far in prop::sample::select(vec![0.0, 1e14]),
        seed: u64,
    ) {
        let mut points = normals(rows + spare, axes, seed).map(|value| (value / grain).round());
        points.row_mut(0)[0] += far;
        let pins: Vec<Pin> = (0..pinned.min(rows)).map(|row| Pin { row, point: rows + spare - 1 - row }).collect();
        let start = spread_onto(normals(rows, axes, !seed).view(), points.view(), &pins).unwrap();
        let at = run(&normals(rows, 3, 1), &points, &start, |p| (p.lattice_levels, p.neighbor_levels, p.pins) = (3, 2, pins.clone()));
        prop_assert!(pins.iter().all(|pin| at[pin.row] == pin.point));
        let [mut before, mut after] = [start, at];
        before.sort_unstable();
        after.sort_unstable();
        prop_assert!(before == after && before.is_sorted_by(|a, b| a < b) && before[rows - 1] < rows + spare);
    }
}

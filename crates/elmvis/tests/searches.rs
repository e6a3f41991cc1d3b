//! Both searches against the paper's definition, with a dense A.

use assign::match_by_bisection;
use gasmap_elmvis::{Elmvis, ElmvisParams, Matrix, Objective, PointSet, Search, Start};
use numeric::Unobserved;
use numeric::{Machine, Rng, normalize};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const POINT_SETS: [PointSet; 7] = [
    PointSet::Grid,
    PointSet::Hexagonal,
    PointSet::Disc,
    PointSet::Line,
    PointSet::Uniform,
    PointSet::Gaussian,
    PointSet::Pca,
];

fn blobs(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = Rng::new(seed);
    Matrix::from_fn(rows, columns, |row, column| {
        rng.normal() as f32 + if row % 4 == column % 4 { 2.0 } else { 0.0 }
    })
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The rows' products, and A = H·H⁺ by Gram-Schmidt.
struct Dense {
    products: Matrix<f64>,
    a: Matrix<f64>,
}

impl Dense {
    fn new(data: &Matrix, points: &Matrix<f64>, map: &Elmvis, objective: Objective) -> Self {
        let mut basis: Vec<Vec<f64>> = Vec::new();
        for column in map.hidden().outputs(points.view()).unwrap().transposed().iter_rows() {
            let mut column = column.to_vec();
            for earlier in basis.iter().chain(&basis) {
                let share = dot(&column, earlier);
                column
                    .iter_mut()
                    .zip(earlier)
                    .for_each(|(value, earlier)| *value -= share * earlier);
            }
            basis.push(column.iter().map(|value| value / dot(&column, &column).sqrt()).collect());
        }
        let (mut x, n) = (data.clone(), data.rows());
        (0..n).filter(|_| objective == Objective::Cosine).for_each(|row| normalize(x.row_mut(row)));
        let x = x.map(f64::from);
        Self {
            products: Matrix::from_fn(n, n, |i, j| dot(x.row(i), x.row(j))),
            a: Matrix::from_fn(n, n, |i, j| basis.iter().map(|q| q[i] * q[j]).sum()),
        }
    }

    /// trace(Xᵀ·A·X), given each row's point.
    fn trace(&self, at: &[usize]) -> f64 {
        (0..at.len())
            .map(|i| {
                (0..at.len())
                    .map(|j| self.a.row(at[i])[at[j]] * self.products.row(i)[j])
                    .sum::<f64>()
            })
            .sum()
    }

    /// The terms of the trace that a swap of two rows can change.
    fn terms_with(&self, at: &[usize], pair: [usize; 2]) -> f64 {
        let term = |i: usize, j: usize| {
            let count = if pair.contains(&j) { 1.0 } else { 2.0 };
            count * self.a.row(at[i])[at[j]] * self.products.row(i)[j]
        };
        (0..at.len()).map(|j| term(pair[0], j) + term(pair[1], j)).sum()
    }
}

fn fit(data: &Matrix, points: &Matrix<f64>, params: &ElmvisParams) -> Elmvis {
    Elmvis::fit(data, points.view(), params).unwrap()
}

/// S after so many tries.
fn after(tries: u64, data: &Matrix, points: &Matrix<f64>, params: &ElmvisParams) -> f64 {
    let mut params = params.clone();
    params.stop.max_tries = Some(tries);
    fit(data, points, &params).objective()
}

fn params(search: Search, neurons: usize, seed: u64) -> ElmvisParams {
    let mut params = ElmvisParams::default();
    (params.search, params.neurons, params.seed) = (search, neurons, seed);
    params
}

#[test]
fn a_swap_is_made_exactly_when_the_trace_gains_more_than_the_tolerance() {
    let (data, points) = (blobs(30, 19, 1), PointSet::grid(30, 6));
    let start: Vec<usize> = (0..30).collect();
    let mut positive_gains = 0;
    for seed in 0..60 {
        let mut params = params(Search::Greedy, 7, seed);
        (params.start, params.stop.max_tries) = (Start::Assignment(start.clone()), Some(1));
        let before = after(0, &data, &points, &params);
        let mut one_try = |tolerance: f64| {
            params.tolerance = tolerance;
            fit(&data, &points, &params)
        };
        let swapped = one_try(f64::NEG_INFINITY);
        let dense = Dense::new(&data, &points, &swapped, Objective::Cosine);
        let gain = dense.trace(swapped.assignment()) - dense.trace(&start);
        assert!((30.0 * (swapped.objective() - before) - gain).abs() < 1e-9);
        assert_eq!(
            [gain - 1e-8, gain + 1e-8].map(|tolerance| one_try(tolerance).summary().updates),
            [1, 0]
        );
        positive_gains += usize::from(gain > 0.0);
    }
    assert!((15..45).contains(&positive_gains));
}

#[test]
fn the_greedy_search_makes_the_swaps_of_a_plain_one() {
    // With many rows and no offset, the bound is tight enough that a stale Z would refuse good swaps.
    for (rows, offset) in [(48, 3.0), (600, 0.0)] {
        let data = blobs(rows, 10, 2).map(|value| value + offset);
        let (points, mut at) = (PointSet::grid(rows, rows.isqrt() + 1), Vec::from_iter(0..rows));
        let mut params = params(Search::Greedy, 8, 5);
        (params.start, params.stop.max_tries, params.objective) =
            (Start::Assignment(at.clone()), Some(6000), Objective::SquaredError);
        let map = fit(&data, &points, &params);
        let (dense, mut rng) =
            (Dense::new(&data, &points, &map, params.objective), Rng::stream(5, 1));
        for _ in 0..6000 {
            let (first, other) = (rng.below(rows), rng.below(rows - 1));
            let [a, b] = [first, other + usize::from(other >= first)]
                .map(|point| at.iter().position(|&p| p == point).unwrap());
            let before = dense.terms_with(&at, [a, b]);
            at.swap(a, b);
            if dense.terms_with(&at, [a, b]) <= before {
                at.swap(a, b);
            }
        }
        assert_eq!(map.assignment(), at);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_search_ends_on_a_permutation_with_its_true_objective(
        rows in prop_oneof![5 => 16usize..90, 1 => 4096usize..4200],
        set in 0usize..7,
        search in prop::sample::select(vec![Search::Batched, Search::Greedy]),
        objective in prop::sample::select(vec![Objective::Cosine, Objective::SquaredError]),
        start in prop::sample::select(vec![Start::Pca, Start::Random]),
        seed: u64,
    ) {
        let mut data = blobs(rows, 9, seed);
        data.row_mut(3).fill(0.0);
        let points = POINT_SETS[set].points(&data, seed).unwrap();
        let mut params = params(search, 4, seed);
        (params.objective, params.start) = (objective, start);
        let map = fit(&data, &points, &params);

        let mut taken = map.assignment().to_vec();
        taken.sort_unstable();
        prop_assert!(taken.into_iter().eq(0..rows));
        prop_assert_eq!(map.positions(), &points.select_rows(map.assignment()));
        // The batched rounds judge S to f32 precision.
        let slack = if search == Search::Greedy { 0.0 } else { 1e-6 * map.objective() };
        let [first, second, third] = [0, 100, 10_000].map(|tries| after(tries, &data, &points, &params));
        prop_assert!([first, second, third, map.objective()].is_sorted_by(|a, b| *a <= b + slack));
        let dense = Dense::new(&data, &points, &map, objective);
        prop_assert!((dense.trace(map.assignment()) / rows as f64 / map.objective() - 1.0).abs() < 1e-7);
        if objective == Objective::SquaredError {
            let rebuilt = map.reconstruct(map.positions().view()).unwrap();
            let products = dot(rebuilt.map(f64::from).values(), data.map(f64::from).values());
            prop_assert!((products / rows as f64 / map.objective() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn the_batched_search_does_as_well_as_the_exact_one_on_few_rows() {
    for rows in [8, 64, 400, 1100] {
        let [batched, greedy] = [Search::Batched, Search::Greedy].map(|search| {
            let objective = |seed| {
                let data = blobs(rows, 12, seed);
                fit(&data, &PointSet::Grid.points(&data, 0).unwrap(), &params(search, 20, seed))
                    .objective()
            };
            (0..5).map(objective).sum::<f64>()
        });
        assert!(batched > 0.995 * greedy, "{rows} rows: {batched} and {greedy}");
    }
}

#[test]
fn threads_do_not_change_a_map_of_several_blocks() {
    let (data, points) = (blobs(4200, 8, 3), PointSet::grid(4200, 65));
    let mut params = params(Search::Batched, 10, 1);
    params.stop.max_tries = Some(300_000);
    let expected = fit(&data, &points, &params);
    assert_eq!(expected.summary().tries, 300_000);
    for machine in Machine::all() {
        assert!(machine.run(|| fit(&data, &points, &params)) == expected, "{machine:?}");
    }
}

#[test]
fn budgets_and_restarts() {
    let (data, points) = (blobs(4100, 8, 4), PointSet::grid(4100, 64));
    for search in [Search::Batched, Search::Greedy] {
        let with = |change: fn(&mut ElmvisParams)| {
            let mut params = params(search, 10, 1);
            params.stop.slowdown = 100.0;
            change(&mut params);
            fit(&data, &points, &params)
        };
        let full = with(|_| ()).summary();
        assert_eq!(with(|p| p.stop.max_updates = Some(25)).summary().updates, 25);
        assert_eq!(with(|p| p.stop.max_tries = Some(0)).summary().updates, 0);
        assert!(with(|p| p.stop.max_failures = Some(5)).summary().tries < full.tries);
        assert!(with(|p| p.stop.slowdown = 2.0).summary().tries < full.tries);
        assert!(with(|p| p.tolerance = 0.01).summary().updates < full.updates);

        let mut halfway = params(search, 10, 1);
        let enough = (after(0, &data, &points, &halfway) + full.objective) / 2.0;
        halfway.stop.objective = Some(enough);
        let reached = fit(&data, &points, &halfway).summary();
        assert!(reached.objective >= enough && reached.tries < full.tries);

        let single = with(|p| p.start = Start::Random).objective();
        let best = with(|p| (p.restarts, p.start) = (3, Start::Random)).summary();
        assert!(best.objective >= single && (best.restart > 0) == (best.objective > single));
    }
}

#[test]
fn bisection_recovers_a_stretched_lattice_in_any_dimension() {
    for axes in 1..=3 {
        let points = Matrix::from_fn(4usize.pow(axes), axes as usize, |index, axis| {
            (index >> (2 * axis) & 3) as f64
        });
        let mut order: Vec<usize> = (0..points.rows()).collect();
        Rng::new(1).shuffle(&mut order);
        let positions = points.select_rows(&order).map(f64::exp);
        assert_eq!(
            match_by_bisection(positions.view(), points.view(), &Unobserved).unwrap(),
            order
        );

        let mut params = params(Search::Batched, 8, 0);
        params.start = Start::Positions(positions.clone());
        let data = positions.map(|value| value as f32);
        let map = fit(&data, &points, &params);
        assert!(
            map.objective() >= after(0, &data, &points, &params)
                && map.positions().columns() == axes as usize
        );
    }
}

#[test]
fn lattices_have_distinct_points_at_spacing_one() {
    for set in &POINT_SETS[..4] {
        let points = set.points(&blobs(77, 2, 0), 0).unwrap();
        for (index, a) in points.iter_rows().enumerate() {
            let others = points.iter_rows().enumerate().filter(|&(other, _)| other != index);
            let nearest = others
                .map(|(_, b)| dot(a, a) + dot(b, b) - 2.0 * dot(a, b))
                .fold(f64::INFINITY, f64::min);
            assert!((nearest - 1.0).abs() < 1e-9, "{set:?}");
        }
    }
}

#[test]
fn a_new_row_is_located_where_the_reconstruction_fits_it_best() {
    let (data, new) = (blobs(80, 6, 1), blobs(20, 6, 2));
    for objective in [Objective::Cosine, Objective::SquaredError] {
        let mut params = ElmvisParams::default();
        params.objective = objective;
        let map = Elmvis::fit(&data, PointSet::grid(80, 10).view(), &params).unwrap();
        let mut expected = map.reconstruct(map.positions().view()).unwrap();
        if objective == Objective::Cosine {
            expected.values_mut().chunks_mut(6).for_each(normalize);
        }
        for (row, point) in
            new.iter_rows().zip(map.locator().unwrap().best_points(&new, &Unobserved).unwrap())
        {
            let misfit =
                |other: &[f32]| row.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
            assert!(
                expected
                    .iter_rows()
                    .all(|other| misfit(expected.row(point)) <= misfit(other) + 1e-4)
            );
        }
    }
}

/// The snapshot holds on every CPU, since nothing on the way uses a library's linear algebra.
#[test]
fn every_machine_gives_the_same_map() {
    let mut rng = numeric::Rng::new(1);
    let data = Matrix::from_fn(300, 9, |_, _| rng.normal() as f32);
    let mut params = ElmvisParams::default();
    (params.neurons, params.stop.max_tries) = (60, Some(20_000));
    let fit = || Elmvis::fit(&data, PointSet::grid(300, 20).view(), &params).unwrap();
    let expected = fit();
    assert!(
        numeric::Machine::all().into_iter().step_by(2).all(|machine| machine.run(fit) == expected)
    );
    insta::assert_snapshot!(format!("{} {:?}", expected.objective(), &expected.assignment()[..8]));
}

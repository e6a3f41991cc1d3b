//! The exact search's two rates, as the paper measures them: tries a second with every swap
//! refused, and updates a second with every swap accepted. Setting up is not counted.
#![allow(missing_docs)]

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use elmvis::{Elmvis, ElmvisParams, Matrix, PointSet, Search, Start};

/// The time of `tries` tries at a tolerance: what twice as many take longer.
fn time(data: &Matrix, tolerance: f64, tries: u64) -> Duration {
    let mut params = ElmvisParams::default();
    (params.search, params.start, params.tolerance) = (Search::Greedy, Start::Random, tolerance);
    params.stop.slowdown = 1e9;
    let points = PointSet::Grid.points(data, 0).unwrap();
    let [once, twice] = [tries, 2 * tries].map(|tries| {
        params.stop.max_tries = Some(tries);
        let started = Instant::now();
        let summary = Elmvis::fit(data, points.view(), &params).unwrap().summary();
        assert_eq!(
            (summary.tries, summary.updates),
            (tries, if tolerance < 0.0 { tries } else { 0 })
        );
        started.elapsed()
    });
    twice.saturating_sub(once)
}

fn swaps(criterion: &mut Criterion) {
    let digits = data::mnist::test_set().values;
    let mut group = criterion.benchmark_group("greedy");
    group.sample_size(10).warm_up_time(Duration::from_millis(1));
    group.measurement_time(Duration::from_millis(1));
    for (rows, columns) in
        [(10_000, 16), (10_000, 128), (10_000, 784), (10_000, 3136), (1000, 784), (70_000, 784)]
    {
        let data = Matrix::from_fn(rows, columns, |row, column| {
            digits.row(row % 10_000)[(column + 400) % 784]
        });
        for (name, tolerance, tries) in
            [("refused", f64::INFINITY, 10_000_000), ("accepted", f64::NEG_INFINITY, 30_000)]
        {
            group.throughput(Throughput::Elements(tries));
            group.bench_function(
                BenchmarkId::new(name, format!("{rows} rows, {columns} columns")),
                |bencher| {
                    bencher.iter_custom(|repeats| {
                        (0..repeats).map(|_| time(&data, tolerance, tries)).sum()
                    });
                },
            );
        }
    }
}

criterion_group!(benches, swaps);
criterion_main!(benches);

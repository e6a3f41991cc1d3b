//! What a second thread gains for the two parallel kinds of swaps, on the test digits, which start
//! on a grid in their own order.
#![allow(missing_docs)]

use std::time::Duration;

use assign::{RefineParams, Unobserved, refine_observed};
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use elmvis::{Elmvis, ElmvisParams, PointSet, Start};
use numeric::Pca;

fn threads(criterion: &mut Criterion) {
    let digits = data::mnist::test_set().values;
    let reduced = Pca::fit(&digits, 48).unwrap().transform(&digits).unwrap();
    let points = PointSet::Grid.points(&digits, 0).unwrap();
    let start = Vec::from_iter(0..digits.rows());
    let mut global = ElmvisParams::default();
    global.start = Start::Assignment(start.clone());

    let local = || {
        refine_observed(&reduced, points.view(), &start, &RefineParams::default(), &Unobserved)
            .unwrap()
    };
    let batched = || Elmvis::fit(&digits, points.view(), &global).unwrap();

    let mut group = criterion.benchmark_group("threads");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_secs(15));
    for count in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
        group.bench_function(BenchmarkId::new("local", count), |bencher| {
            bencher.iter(|| pool.install(local));
        });
        group.bench_function(BenchmarkId::new("batched", count), |bencher| {
            bencher.iter(|| pool.install(batched));
        });
    }
}

criterion_group!(benches, threads);
criterion_main!(benches);

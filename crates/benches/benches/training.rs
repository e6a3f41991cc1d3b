//! Steps a second of a full-grown gas with histograms, and rows a second of the batch search.
#![allow(missing_docs)]

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use lish::{Gas, GasParams, Histogram, Matrix, Metric};
use numeric::Rng;

const ROWS: usize = 4000;
const STEPS: u64 = 20_000;

/// An 8-dimensional cloud turned into `columns` dimensions, which gives degrees like real data's.
fn cloud(columns: usize) -> Matrix {
    let mut rng = Rng::new(1);
    let mut normals = |rows| Matrix::from_fn(rows, 8, |_, _| rng.normal() as f32);
    let (latent, axes) = (normals(ROWS), normals(columns));
    Matrix::from_fn(ROWS, columns, |row, column| {
        latent.row(row).iter().zip(axes.row(column)).map(|(a, b)| a * b).sum()
    })
}

fn grown(data: &Matrix, units: usize, metric: Metric) -> Gas<Histogram> {
    let mut params = GasParams::default();
    (params.max_units, params.insert_every, params.metric) = (units, 20, metric);
    let mut gas = Gas::from_data(params, data, Histogram::default()).unwrap();
    gas.train(data, 20 * units as u64 + STEPS).unwrap();
    gas
}

fn training(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("gas");
    group.sample_size(10).warm_up_time(Duration::from_millis(200));
    group.measurement_time(Duration::from_secs(1));
    let sizes = [50, 500, 2000].into_iter().flat_map(|units| [2, 48, 784].map(|d| (units, d)));
    let euclidean = sizes.map(|(units, columns)| (units, columns, Metric::Euclidean));
    let others = [Metric::Cosine, Metric::Minkowski(1.0), Metric::Minkowski(3.0)];
    for (units, columns, metric) in euclidean.chain(others.map(|metric| (50, 784, metric))) {
        let name = format!("{units} units, {columns} columns, {metric:?}");
        let data = cloud(columns);
        let mut gas = None;
        group.throughput(Throughput::Elements(STEPS));
        group.bench_function(BenchmarkId::new("train", &name), |bencher| {
            let gas = gas.get_or_insert_with(|| grown(&data, units, metric));
            bencher.iter(|| gas.train(&data, STEPS).unwrap());
        });
        group.throughput(Throughput::Elements(ROWS as u64));
        group.bench_function(BenchmarkId::new("nearest", &name), |bencher| {
            let gas = gas.get_or_insert_with(|| grown(&data, units, metric));
            bencher.iter(|| black_box(gas.prototypes().nearest(&data).unwrap()));
        });
    }
}

criterion_group!(benches, training);
criterion_main!(benches);

//! The pipeline through its public API.

mod clusters;
mod free_layouts;
mod guarantees;
mod levels;
mod maps;
mod saving;

use gasmap_atlas::{
    Applied, Atlas, AtlasParams, Earlier, Landmarks, Levels, MapParams, Matrix, Neighbors,
    PointSet, Projected, Purpose, Result, Unobserved,
};
use metrics::{Measure, ScoreParams, score_layouts};
use numeric::{Machine, Rng};

/// Gaussians of the given sizes and deviations along the first axis, with each row's blob.
fn blobs(columns: usize, sizes: &[(usize, f64)], seed: u64) -> (Matrix, Vec<usize>) {
    let (mut rng, mut rows, mut labels, mut center) = (Rng::new(seed), Vec::new(), Vec::new(), 0.0);
    let widest = sizes.iter().map(|size| size.1).fold(0.0, f64::max);
    for (blob, &(count, deviation)) in sizes.iter().enumerate() {
        center += widest * (10.0 + (columns as f64).sqrt());
        let mut row = || {
            Vec::from_iter((0..columns).map(|axis| {
                (deviation * rng.normal() + if axis == 0 { center } else { 0.0 }) as f32
            }))
        };
        rows.extend((0..count).map(|_| row()));
        labels.resize(rows.len(), blob);
    }
    (Matrix::from_rows(&rows).unwrap(), labels)
}

fn fit(data: &Matrix, seed: u64) -> Atlas {
    let mut params = AtlasParams::default();
    params.seed = seed;
    Atlas::fit(data, &params).unwrap()
}

fn levels(data: &Matrix, params: &AtlasParams, earlier: Option<&Atlas>) -> Result<Levels> {
    let wild = preprocess::wild_rows(data, params.metric, &Unobserved)?;
    let projected = Projected::new(data, &wild, params, earlier, &Unobserved)?;
    let neighbors = Neighbors::new(projected, Purpose::Clusters, &Unobserved)?;
    let rows = earlier.map(|atlas| atlas.describe(data)).transpose()?.unwrap_or_default();
    let earlier = earlier.map(|atlas| Earlier { atlas, rows: &rows, kept: &[], is_resumed: true });
    Levels::new(&neighbors, earlier, &Unobserved)
}

fn resume(atlas: &Atlas, data: &Matrix, steps: u64) -> Result<Atlas> {
    let mut params = atlas.params().clone();
    params.steps = Some(steps);
    Ok(levels(data, &params, Some(atlas))?.atlas)
}

fn free_landmarks(atlas: &Atlas, data: &Matrix) -> Landmarks {
    atlas.layout(data, Purpose::Free(2), &MapParams::default()).unwrap().landmarks
}

fn locate(landmarks: &Landmarks, atlas: &Atlas, data: &Matrix) -> Result<Matrix<f64>> {
    Ok(Applied::new(data, atlas, Some(landmarks), &Unobserved)?.positions.unwrap())
}

fn clusters(atlas: &Atlas, data: &Matrix) -> Vec<usize> {
    atlas.describe(data).unwrap().iter().map(|row| row.cluster).collect()
}

/// Unit Gaussians around random centres that are `spread` apart in each column, for the given labels.
fn around_centers(labels: &[usize], columns: usize, spread: f64, seed: u64) -> Matrix {
    let mut rng = Rng::new(seed);
    let centers =
        Matrix::from_fn(numeric::indices::count(labels), columns, |_, _| spread * rng.normal());
    Matrix::from_fn(labels.len(), columns, |row, column| {
        (centers.row(labels[row])[column] + rng.normal()) as f32
    })
}

#[test]
fn every_machine_gives_the_same_atlas() {
    // Wide enough for PCA, and large enough for several tiles and sampled repulsion.
    let (data, _) = blobs(24, &[(1400, 1.0), (900, 2.0)], 1);
    let work = || {
        let mut params = AtlasParams::default();
        (params.components, params.units, params.steps) = (Some(7), Some(40), Some(4000));
        params.insert_every = Some(25);
        let atlas = Atlas::fit(&data, &params).unwrap();
        let cells =
            atlas.map(&data, PointSet::grid(2400, 60).view(), &MapParams::default()).unwrap();
        (cells, atlas.free_layout(&data).unwrap(), atlas.describe(&data).unwrap())
    };
    let expected = work();
    insta::assert_snapshot!(format!(
        "{:?}\n{:?}\n{:?}",
        &expected.0[..8],
        expected.1.row(0),
        expected.2[0]
    ));
    // Each level once, with the thread counts taking turns.
    for (level, machines) in Machine::all().chunks(3).enumerate() {
        let machine = machines[2 - level % 3];
        assert!(machine.run(work) == expected, "{machine:?}");
    }
}

fn gap<T: Copy + Into<f64>>(a: &[T], b: &[T]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| (a.into() - b.into()).powi(2)).sum::<f64>().sqrt()
}

fn score(data: &Matrix, layout: &Matrix<f64>, labels: Option<&[usize]>, measure: Measure) -> f64 {
    score_layouts(data, &[layout.view()], labels, &ScoreParams::default()).unwrap()[0]
        .get(measure, 12)
        .unwrap()
        .value
}

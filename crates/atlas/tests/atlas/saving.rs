use gasmap_atlas::{
    Archive, Atlas, AtlasParams, Landmarks, MapParams, Matrix, Metric, PointSet, Purpose, Result,
};
use numeric::Rng;

use crate::{free_landmarks, locate, resume};

fn blobs(rows: usize) -> Matrix {
    let mut rng = Rng::new(2);
    Matrix::from_fn(rows, 5, |row, column| {
        rng.normal() as f32 + if row % 3 == column { 9.0 } else { 0.0 }
    })
}

fn fit(data: &Matrix, steps: u64, metric: Metric) -> Atlas {
    let mut params = AtlasParams::default();
    (params.components, params.steps, params.metric) = (Some(3), Some(steps), metric);
    Atlas::fit(data, &params).unwrap()
}

fn reopened(atlas: &Atlas) -> Atlas {
    let mut archive = Archive::default();
    atlas.save(&mut archive);
    Atlas::load(&Archive::from_bytes(&archive.to_bytes().unwrap()).unwrap()).unwrap()
}

#[test]
fn a_saved_and_resumed_atlas_equals_an_unbroken_one() {
    let data = blobs(200);
    for metric in [Metric::Euclidean, Metric::Cosine] {
        let half = fit(&data, 1234, metric);
        assert!(reopened(&half) == half);
        let resume = |steps| resume(&reopened(&half), &data, steps);
        assert!(resume(6000).unwrap() == fit(&data, 6000, metric) && resume(6000).unwrap() != half);
        assert!(resume(1000).is_err());
    }
}

#[test]
fn fitted_rows_are_located_at_their_own_points() {
    let (data, points) = (blobs(200), PointSet::grid(200, 20));
    let atlas = fit(&data, 6000, Metric::Euclidean);
    let map = atlas.layout(&data, Purpose::Points(points.view()), &MapParams::default()).unwrap();
    let found = locate(&map.landmarks, &atlas, &data.map(|value| value + 1e-3)).unwrap();
    assert!(found == map.positions && found == points.select_rows(&map.points));
}

#[test]
fn a_free_layout_spreads_few_rows_and_places_new_ones_beside_them() {
    let data = blobs(200);
    let atlas = fit(&data, 6000, Metric::Euclidean);
    let (landmarks, places) = (free_landmarks(&atlas, &data), atlas.free_layout(&data).unwrap());
    let gap = |a: &[f64], b: &[f64]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let apart =
        |row: &usize| (0..*row).all(|other| gap(places.row(*row), places.row(other)) > 0.05);
    assert!((0..200).filter(apart).count() > 170);
    let new = locate(&landmarks, &atlas, &data.map(|value| value + 0.02)).unwrap();
    assert!(new != places && (0..200).all(|row| gap(new.row(row), places.row(row)) < 0.3));
}

#[test]
fn no_small_group_of_a_free_layout_shrinks_to_a_point() {
    let data = blobs(60);
    let places = fit(&data, 4800, Metric::Euclidean).free_layout(&data).unwrap();
    let width = |first: usize, step: usize| {
        let xs = (first..60).step_by(step).map(|row| places.row(row)[0]);
        xs.clone().fold(f64::MIN, f64::max) - xs.fold(f64::MAX, f64::min)
    };
    assert!((0..3).all(|group| width(group, 3) > 0.03 * width(0, 1)));
}

#[test]
fn a_damaged_archive_is_refused_or_answers_finitely() {
    let (data, mut archive) = (blobs(20), Archive::default());
    let atlas = fit(&data, 400, Metric::Euclidean);
    atlas.save(&mut archive);
    free_landmarks(&atlas, &data).save(&atlas, &mut archive);
    let answer = |bytes: &[u8]| -> Result<Vec<f64>> {
        let archive = Archive::from_bytes(bytes)?;
        let atlas = Atlas::load(&archive)?;
        let landmarks = Landmarks::load(&archive, &atlas)?;
        let mut numbers = Vec::new();
        let resumed = resume(&atlas, &data, 450)?;
        for atlas in [atlas, resumed] {
            numbers.extend(locate(&landmarks, &atlas, &data)?.into_values());
            numbers.extend(
                atlas.describe(&data)?.iter().flat_map(|row| [row.distance, row.outlier_score]),
            );
        }
        Ok(numbers)
    };
    let mut opened = 0;
    for (case, bytes) in
        conformance::damaged_copies(&[archive.to_bytes().unwrap()], 4000).enumerate()
    {
        if let Ok(numbers) = answer(&bytes) {
            assert!(numbers.iter().all(|number| number.is_finite()), "case {case}");
            opened += 1;
        }
    }
    assert!(opened > 50, "only {opened} cases got past the container");
}

#[test]
fn without_histograms_no_stage_reads_one() {
    // Wide and even, so that a unit has more neighbours than a search has room for.
    let (data, _) = crate::blobs(12, &[(6000, 1.0)], 1);
    for histograms in [false, true] {
        let mut params = AtlasParams::default();
        (params.histograms, params.quality) = (histograms, gasmap_atlas::Quality::Fast);
        (params.units, params.steps, params.clusters) = (Some(40), Some(6000), Some(5));
        let (atlas, mut archive) = (Atlas::fit(&data, &params).unwrap(), Archive::default());
        atlas.save(&mut archive);
        let mut gas: serde_json::Value =
            serde_json::from_slice(&archive.vector::<u8>("training.gas").unwrap()).unwrap();
        scramble_histograms(&mut gas, &mut numeric::Rng::new(1));
        archive.put_vector("training.gas", gas.to_string().as_bytes());

        // With no steps left, resuming does all but train.
        let scrambled = resume(&Atlas::load(&archive).unwrap(), &data, 6000).unwrap();
        assert!(scrambled.graph() != atlas.graph());
        let results = |atlas: &Atlas| (atlas.levels().to_vec(), atlas.free_layout(&data).unwrap());
        assert_eq!(results(&scrambled) == results(&atlas), !histograms);
    }
}

/// Only a histogram is a list of 16 whole numbers.
fn scramble_histograms(value: &mut serde_json::Value, rng: &mut numeric::Rng) {
    match value {
        serde_json::Value::Array(items)
            if items.len() == 16 && items.iter().all(|item| item.is_u64()) =>
        {
            items.fill_with(|| rng.below(40).into())
        }
        serde_json::Value::Array(items) => {
            items.iter_mut().for_each(|item| scramble_histograms(item, rng))
        }
        serde_json::Value::Object(fields) => {
            fields.values_mut().for_each(|field| scramble_histograms(field, rng))
        }
        _ => {}
    }
}

#[test]
fn landmarks_serve_an_atlas_that_was_trained_further() {
    let (data, _) = crate::blobs(3, &[(300, 1.0), (200, 1.0)], 2);
    let atlas = crate::fit(&data, 0);
    let (landmarks, positions) = (free_landmarks(&atlas, &data), atlas.free_layout(&data).unwrap());
    let further = resume(&atlas, &data, 90_000).unwrap();
    assert!(further.graph().prototypes() != atlas.graph().prototypes());
    assert!(
        [atlas, further].iter().all(|atlas| locate(&landmarks, atlas, &data).unwrap() == positions)
    );
}

//! Free layouts.

use gasmap_atlas::{Atlas, AtlasParams, Matrix, Quality};
use metrics::{Measure, ScoreParams, score_layouts};
use numeric::Rng;

use crate::{blobs, fit, free_landmarks, gap, locate, score};

/// From each place to the nearest other, in rising order.
fn nearest_gaps(places: &Matrix<f64>) -> Vec<f64> {
    let nearest = |row: usize| {
        let others = (0..places.rows()).filter(|&other| other != row);
        others.map(|other| gap(places.row(row), places.row(other))).fold(f64::MAX, f64::min)
    };
    let mut gaps = Vec::from_iter((0..places.rows()).map(nearest));
    gaps.sort_by(f64::total_cmp);
    gaps
}

#[test]
fn new_rows_land_among_their_kin() {
    let [(fitted, labels), (new, _)] = [1, 2].map(|seed| blobs(10, &[(300, 1.0); 4], seed));
    let atlas = fit(&fitted, 0);
    let landmarks = free_landmarks(&atlas, &fitted);
    let [old_places, new_places] =
        [&fitted, &new].map(|rows| locate(&landmarks, &atlas, rows).unwrap());
    for (place, label) in new_places.iter_rows().zip(&labels) {
        let nearest = (0..1200).min_by(|&a, &b| {
            gap(place, old_places.row(a)).total_cmp(&gap(place, old_places.row(b)))
        });
        assert_eq!(labels[nearest.unwrap()], *label);
    }
}

#[test]
fn distinct_rows_keep_apart_and_only_copies_share_a_place() {
    let mut rng = Rng::new(1);
    // Near twins draw each other onto one spot, and a lattice is full of ties.
    let singles = Matrix::from_fn(200, 6, |_, _| rng.normal() as f32);
    let twins = Matrix::from_fn(400, 6, |row, column| {
        singles.row(row / 2)[column] + (row % 2) as f32 * 1e-4
    });
    let lattice = Matrix::from_fn(256, 4, |row, column| (row >> (2 * column) & 3) as f32);
    let (tiny_groups, _) = blobs(8, &[(4, 0.01); 8], 2);
    for (index, data) in [twins, lattice, tiny_groups].iter().enumerate() {
        for quality in [Quality::Fast, Quality::Balanced, Quality::Best] {
            let mut params = AtlasParams::default();
            params.quality = quality;
            let with_copy = data.select_rows(&Vec::from_iter((0..data.rows()).chain([3])));
            let places = Atlas::fit(&with_copy, &params).unwrap().free_layout(&with_copy).unwrap();
            let gaps = nearest_gaps(&places);
            assert_eq!(places.row(3), places.row(data.rows()));
            assert!(
                gaps[2] > 0.01 * gaps[gaps.len() / 2] && gaps[2] > 1e-3,
                "{index} {quality:?}: {:?}",
                &gaps[..4]
            );
        }
    }
}

#[test]
fn new_rows_get_places_of_their_own_in_any_batch() {
    let (fitted, _) = blobs(5, &[(150, 1.0); 2], 1);
    let atlas = fit(&fitted, 0);
    let landmarks = free_landmarks(&atlas, &fitted);
    // These all have the same neighbours, at the same distances in `f32`.
    let far = Matrix::from_fn(50, 5, |row, column| 30.0 + (row * (column + 1)) as f32 * 1e-5);
    let places = locate(&landmarks, &atlas, &far).unwrap();
    assert!(nearest_gaps(&places)[0] > 0.0);
    assert_eq!(locate(&landmarks, &atlas, &far.select_rows(&[7])).unwrap().row(0), places.row(7));
}

#[test]
fn the_order_of_rows_and_wild_rows_change_no_place() {
    let (data, _) = blobs(90, &[(150, 1.0); 3], 1);
    let places = fit(&data, 0).free_layout(&data).unwrap();
    let mut order = Vec::from_iter((0..450).chain([0, 1]));
    Rng::new(1).shuffle(&mut order[..450]);
    let mut changed = data.select_rows(&order);
    (changed.row_mut(450)[0], changed.row_mut(451)[1]) = (1e7, -1e9);
    let again = fit(&changed, 0).free_layout(&changed).unwrap();
    assert!(again.values()[..900] == *places.select_rows(&order[..450]).values());
    let reach = |values: &[f64]| values.iter().fold(0.0, |most, value| value.abs().max(most));
    assert!(reach(again.values()) < 1.1 * reach(places.values()));
}

#[test]
fn neighbours_that_the_projection_confuses_are_told_apart_by_all_columns() {
    // Pairs of rows, which only the columns with the least spread tell from the others.
    let mut rng = Rng::new(1);
    let shared = Matrix::from_fn(150, 64, |_, _| rng.normal() as f32);
    let data = Matrix::from_fn(300, 66, |row, column| match column {
        0 | 1 => 4.0 * shared.row(row / 2)[column] + 0.7 * rng.normal() as f32,
        _ => 0.6 * shared.row(row / 2)[column - 2],
    });
    let mut params = AtlasParams::default();
    params.components = Some(2);
    let places = Atlas::fit(&data, &params).unwrap().free_layout(&data).unwrap();
    let mut scoring = ScoreParams::default();
    scoring.ks = vec![1];
    let kept = score_layouts(&data, &[places.view()], None, &scoring).unwrap()[0]
        .get(Measure::QNx, 1)
        .unwrap();
    assert!(kept.value > 0.8, "{kept:?}");
}

#[test]
fn groups_keep_their_neighbours_and_the_order_of_their_distances() {
    let mut rng = Rng::new(1);
    let centers = Matrix::from_fn(12, 10, |_, column| {
        rng.normal() as f32 * if column < 2 { 30.0 } else { 3.0 }
    });
    let data = Matrix::from_fn(1800, 10, |row, column| {
        centers.row(row % 12)[column] + rng.normal() as f32
    });
    let places = fit(&data, 0).free_layout(&data).unwrap();
    let mut params = ScoreParams::default();
    params.global = true;
    let triplets = score_layouts(&data, &[places.view()], None, &params).unwrap()[0]
        .get(Measure::Triplets, 12);
    let kept = score(&data, &places, None, Measure::QNx);
    assert!(triplets.unwrap().value > 0.8 && kept > 0.42, "{triplets:?} {kept}");
}

#[test]
fn rows_beyond_the_sample_are_laid_out_too() {
    let (data, _) = blobs(4, &[(65_000, 1.0); 2], 1);
    let (mut params, mut scoring) = (AtlasParams::default(), ScoreParams::default());
    (params.units, scoring.sample) = (Some(100), Some(300));
    let atlas = Atlas::fit(&data, &params).unwrap();
    let places = atlas.free_layout(&data).unwrap();
    let scores = score_layouts(&data, &[places.view()], None, &scoring).unwrap().remove(0);
    let [trust, kept] = [Measure::Trustworthiness, Measure::QNx]
        .map(|measure| scores.get(measure, 12).unwrap().value);
    let distinct = std::collections::BTreeSet::from_iter(
        places.iter_rows().map(|row| [row[0].to_bits(), row[1].to_bits()]),
    );
    assert!(
        trust > 0.99 && kept > 0.4 && distinct.len() == 130_000,
        "{trust} {kept} {}",
        distinct.len()
    );
}

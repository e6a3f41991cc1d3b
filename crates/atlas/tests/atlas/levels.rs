//! Levels, their support, and what an atlas says of new rows.

use gasmap_atlas::{Atlas, AtlasParams, Matrix};
use metrics::Agreement;
use numeric::Rng;

use crate::{around_centers, clusters, fit};

/// Three families of four groups each.
fn families() -> (Matrix, Vec<usize>) {
    let labels = Vec::from_iter((0..1800).map(|row| row % 12));
    let mut data = around_centers(&labels, 10, 5.0, 1);
    labels.iter().enumerate().for_each(|(row, label)| data.row_mut(row)[label / 4] += 150.0);
    (data, labels)
}

#[test]
fn levels_are_nested_and_show_families_of_groups() {
    let (data, labels) = families();
    let atlas = fit(&data, 0);
    let (rows, levels) = (atlas.describe(&data).unwrap(), atlas.levels());
    let at =
        |level: usize| Vec::from_iter(rows.iter().map(|row| levels[level - 1].cluster_of(row)));
    let families = Vec::from_iter(labels.iter().map(|label| label / 4));
    assert_eq!(Agreement::between(&at(1), &families).unwrap().ari, 1.0);
    assert_eq!(Agreement::between(&at(atlas.level()), &labels).unwrap().ari, 1.0);
    for (number, level) in (1..).zip(levels) {
        assert!(level.is_partition() || number <= atlas.level());
        for (row, cluster) in at(number).into_iter().enumerate().step_by(50) {
            let fitted = level.clusters()[cluster];
            assert_eq!(fitted.parent, (number > 1).then(|| at(number - 1)[row]));
            assert_eq!(fitted.size, at(number).iter().filter(|&&other| other == cluster).count());
        }
    }
    assert!(
        levels[atlas.level() - 1]
            .clusters()
            .iter()
            .all(|own| own.separation > 0.95 && own.stability > 0.95)
    );
    assert!(
        levels[levels.len() - 1]
            .clusters()
            .iter()
            .any(|own| own.separation < 0.5 && own.stability < 0.7)
    );
}

#[test]
fn a_level_or_a_count_changes_neither_the_gas_nor_the_other_levels() {
    let (data, _) = families();
    let usual = fit(&data, 0);
    for (level, count, expected) in [(Some(1), None, 3), (None, Some(5), 5), (None, Some(700), 700)]
    {
        let mut params = AtlasParams::default();
        (params.level, params.clusters) = (level, count);
        let atlas = Atlas::fit(&data, &params).unwrap();
        assert!(atlas.graph() == usual.graph() && atlas.unit_positions() == usual.unit_positions());
        assert_eq!(std::collections::BTreeSet::from_iter(clusters(&atlas, &data)).len(), expected);
        assert!(
            usual
                .levels()
                .iter()
                .all(|own| atlas.levels().iter().any(|other| other.count() == own.count()))
        );
    }
}

#[test]
fn rows_between_clusters_and_far_from_them_belong_less() {
    let labels = Vec::from_iter((0..2000).map(|row| row % 2));
    let mut data = around_centers(&labels, 2, 0.0, 1);
    labels.iter().enumerate().for_each(|(row, &label)| data.row_mut(row)[0] += 5.5 * label as f32);
    let atlas = fit(&data, 0);
    let rows = atlas.describe(&Matrix::from_rows(&[[0.0, 0.0], [0.0, 30.0]]).unwrap()).unwrap();
    let between = atlas
        .describe(&Matrix::from_fn(30, 2, |row, column| [2.0 + row as f32 / 20.0, 0.0][column]))
        .unwrap();
    assert_eq!((atlas.clusters(), rows[0].membership), (2, 1.0));
    assert!(between.iter().any(|row| row.membership < 0.7) && rows[1].membership < 0.1);
    assert_eq!([rows[0].is_novel, rows[1].is_novel], [false, true]);
}

#[test]
fn about_one_new_row_in_a_hundred_from_the_same_source_is_novel() {
    for (rows, columns) in [(3000, 2), (3000, 30), (600, 300)] {
        let data =
            around_centers(&Vec::from_iter((0..2 * rows).map(|row| row % 4)), columns, 3.0, 1);
        let [fitted, new] =
            [0, rows].map(|first| data.select_rows(&Vec::from_iter(first..first + rows)));
        let atlas = fit(&fitted, 0);
        let novel =
            |data: &Matrix| atlas.describe(data).unwrap().iter().filter(|row| row.is_novel).count();
        assert!(
            novel(&fitted) == 0 && novel(&new) < rows / 40,
            "{columns} columns: {}",
            novel(&new)
        );
    }
}

#[test]
fn further_training_keeps_the_numbers_of_clusters_that_persist() {
    let mut rng = Rng::new(1);
    let mut rows_of = |sizes: [usize; 4]| {
        let places = Vec::from_iter((0..4).flat_map(|blob| vec![20.0 * blob as f64; sizes[blob]]));
        Matrix::from_fn(places.len(), 3, |row, _| (places[row] + rng.normal()) as f32)
    };
    let first = fit(&rows_of([400, 300, 200, 0]), 0);
    // The second blob is gone, the third has outgrown the first, and the fourth is new and largest.
    let later = crate::resume(&first, &rows_of([100, 0, 500, 900]), 90_000).unwrap();
    assert_eq!(clusters(&later, &rows_of([1, 0, 1, 1])), [0, 2, 3]);
    assert_eq!((later.clusters(), later.levels()[later.level() - 1].count()), (4, 3));
}

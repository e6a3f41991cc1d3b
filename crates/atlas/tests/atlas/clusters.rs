//! Clusters, their hierarchy, typical rows and outliers, all with the default settings.

use gasmap_atlas::{Atlas, AtlasParams, Matrix};
use metrics::{Agreement, roc_auc};
use numeric::Rng;

use crate::{blobs, clusters, fit};

const WIDTHS: [usize; 4] = [1, 2, 10, 50];

#[test]
fn separated_blobs_come_out_exactly_and_one_gaussian_as_one() {
    let cases: [&[(usize, f64)]; 6] = [
        &[(150, 1.0)],
        &[(3000, 1.0)],
        &[(30, 1.0); 3],
        &[(600, 1.0); 3],
        &[(120, 1.0); 10],
        &[(2000, 1.0), (400, 0.2), (200, 2.0), (60, 0.5)],
    ];
    for (sizes, columns) in
        cases.into_iter().flat_map(|sizes| WIDTHS.map(|columns| (sizes, columns)))
    {
        for seed in 0..2 {
            let (data, labels) = blobs(columns, sizes, seed);
            let atlas = fit(&data, seed);
            let ari = Agreement::between(&clusters(&atlas, &data), &labels).unwrap().ari;
            assert_eq!(
                (atlas.clusters(), ari),
                (sizes.len(), 1.0),
                "{sizes:?} in {columns} columns, seed {seed}"
            );
        }
    }
}

#[test]
fn a_given_count_is_a_cut_of_one_hierarchy() {
    let (data, labels) = blobs(5, &[(200, 1.0), (600, 1.0), (400, 1.0)], 3);
    let mut coarser = vec![0; data.rows()];
    for count in [1, 2, 3, 4, 9] {
        let mut params = AtlasParams::default();
        params.clusters = Some(count);
        let atlas = Atlas::fit(&data, &params).unwrap();
        let found = clusters(&atlas, &data);
        let sizes: Vec<usize> = (0..count)
            .map(|cluster| found.iter().filter(|&&other| other == cluster).count())
            .collect();
        assert!(
            atlas.clusters() == count
                && sizes.is_sorted_by(|a, b| a >= b)
                && sizes[count - 1] >= 30,
            "{sizes:?}"
        );
        assert_eq!(Agreement::between(&found, &coarser).unwrap().purity, 1.0);
        assert_eq!(Agreement::between(&found, &labels).unwrap().ari == 1.0, count == 3);
        coarser = found;
    }
}

#[test]
fn planted_outliers_rank_first_and_are_never_typical() {
    for columns in [1, 2, 10, 50, 200] {
        let (usual, _) = blobs(columns, &[(1200, 1.0), (800, 0.5)], 4);
        let (mut rng, mut rows) =
            (Rng::new(5), Vec::from_iter(usual.iter_rows().map(<[f32]>::to_vec)));
        for _ in 0..20 {
            let direction: Vec<f64> = (0..columns).map(|_| rng.normal()).collect();
            let reach = (20.0 + 2.0 * (columns as f64).sqrt()) * (1.0 + rng.uniform())
                / direction.iter().map(|v| v * v).sum::<f64>().sqrt();
            rows.push(
                usual
                    .row(0)
                    .iter()
                    .zip(direction)
                    .map(|(&start, step)| start + (reach * step) as f32)
                    .collect(),
            );
        }
        let data = Matrix::from_rows(&rows).unwrap();
        let atlas = fit(&data, 0);
        let described = atlas.describe(&data).unwrap();
        let auc = roc_auc(
            described.iter().enumerate().map(|(row, found)| (found.outlier_score, row >= 2000)),
        )
        .unwrap();
        assert!(auc > 0.95, "{columns} columns: {auc}");
        for cluster in 0..2 {
            let members =
                Vec::from_iter((0..data.rows()).filter(|&row| described[row].cluster == cluster));
            let typical = gasmap_atlas::typical_among(&described, &members, 3);
            assert!(typical.len() == 3 && typical.iter().all(|&row| row < 2000));
        }
    }
}

#[test]
fn distances_are_in_the_datas_scale_and_count_what_pca_drops() {
    let flat = Matrix::from_fn(400, 60, |row, column| {
        [(row % 20) as f32, (row / 20) as f32].get(column).map_or(7.0, |value| 100.0 * value)
    });
    let mut params = AtlasParams::default();
    params.components = Some(2);
    let atlas = Atlas::fit(&flat, &params).unwrap();
    let mut lifted = flat.select_rows(&[210, 210]);
    lifted.row_mut(1)[59] += 5000.0;
    let [on, off] = <[_; 2]>::try_from(atlas.describe(&lifted).unwrap()).unwrap();
    assert!(
        on.unit == off.unit
            && (off.distance - on.distance.hypot(5000.0)).abs() < 0.1
            && off.outlier_score > 20.0
    );
}

//! What must hold on every seed, which chooses both the data and the fit. `GASMAP_SEEDS` says how many.

use std::f64::consts::PI;

use gasmap_atlas::{AtlasParams, Matrix, Standing};
use metrics::Agreement;
use numeric::Rng;

use crate::{around_centers, clusters, fit};

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("GASMAP_SEEDS").map_or(2, |count| count.parse().unwrap())
}

fn assert_found(data: &Matrix, labels: &[usize], least_ari: f64, seed: u64, what: &str) {
    let mut params = AtlasParams::default();
    params.seed = seed;
    let trained = crate::levels(data, &params, None).unwrap();
    let found = Vec::from_iter(trained.rows.iter().map(|row| row.cluster));
    let (count, ari) = (trained.atlas.clusters(), Agreement::between(&found, labels).unwrap().ari);
    assert!(
        count == numeric::indices::count(labels) && ari >= least_ari,
        "{what}, seed {seed}: {count} clusters, ARI {ari}"
    );
}

#[test]
fn four_hundred_small_groups_come_out_exactly() {
    let labels = Vec::from_iter((0..10_000).map(|row| row % 400));
    seeds().for_each(|seed| {
        assert_found(&around_centers(&labels, 128, 2.0, seed), &labels, 1.0, seed, "400 groups")
    });
}

#[test]
fn twenty_rows_among_thirty_thousand_are_their_own_cluster() {
    let labels = Vec::from_iter((0..30_000).map(|row| if row < 20 { 3 } else { row % 3 }));
    for seed in seeds() {
        let columns = [16, 2, 100, 6][seed as usize % 4];
        let mut data = around_centers(&labels, columns, 0.0, seed);
        for (row, &label) in labels.iter().enumerate() {
            data.row_mut(row)[label % 2] += [0.0, 15.0, 15.0, -15.0][label];
        }
        assert_found(&data, &labels, 1.0, seed, &format!("{columns} columns"));
    }
}

#[test]
fn a_rare_group_is_found_among_more_rows_than_are_clustered() {
    let labels = Vec::from_iter((0..400_000).map(|row| usize::from(row < 20)));
    let mut data = around_centers(&labels, 3, 0.0, 0);
    (0..20).for_each(|row| data.row_mut(row)[0] += 20.0);
    assert_found(&data, &labels, 1.0, 0, "400,000 rows");
}

#[test]
fn one_smooth_cloud_is_one_cluster() {
    for (seed, columns) in
        seeds().flat_map(|seed| [1, 2, 3, 5, 10, 50, 400].map(|columns| (seed, columns)))
    {
        let (mut rng, rows) = (Rng::new(seed), [3000, 500, 1500, 200][seed as usize % 4]);
        for shape in ["round", "long", "cube"] {
            let data = Matrix::from_fn(rows, columns, |_, column| match shape {
                "cube" => rng.uniform() as f32,
                "long" if column == 0 => 15.0 * rng.normal() as f32,
                _ => rng.normal() as f32,
            });
            assert_found(
                &data,
                &vec![0; rows],
                1.0,
                seed,
                &format!("{shape}, {rows} by {columns}"),
            );
        }
    }
}

#[test]
fn moons_rings_and_spirals_are_their_parts() {
    for (seed, shape) in
        seeds().flat_map(|seed| ["moons", "rings", "spirals"].map(|shape| (seed, shape)))
    {
        let (mut rng, rows) = (Rng::new(seed), [2000, 1000, 4000][seed as usize % 3]);
        let mut point = |row: usize| {
            let (along, side) = (rng.uniform(), (row % 2) as f64);
            let (radius, angle, [x, y]) = match shape {
                "moons" => (1.0, PI * (along + side), [side, side / 2.0]),
                "rings" => (1.0 - side / 2.0, 2.0 * PI * along, [0.0; 2]),
                _ => (0.4 + 2.0 * along, PI * (2.5 * along + side), [0.0; 2]),
            };
            [x + radius * angle.cos(), y + radius * angle.sin()]
                .map(|value| (value + 0.05 * rng.normal()) as f32)
        };
        let data = Matrix::from_rows(&Vec::from_iter((0..rows).map(&mut point))).unwrap();
        assert_found(&data, &Vec::from_iter((0..rows).map(|row| row % 2)), 0.99, seed, shape);
    }
}

#[test]
fn a_few_rows_in_tight_groups_are_those_groups() {
    for (seed, [groups, size, columns]) in seeds()
        .flat_map(|seed| [[5, 5, 8], [5, 5, 384], [3, 12, 20], [30, 10, 16]].map(|own| (seed, own)))
    {
        let labels = Vec::from_iter((0..groups * size).map(|row| row % groups));
        assert_found(
            &around_centers(&labels, columns, 10.0, seed),
            &labels,
            1.0,
            seed,
            &format!("{groups} of {size} in {columns}"),
        );
    }
}

#[test]
fn piles_within_towns_do_not_hide_the_towns() {
    let labels = Vec::from_iter((0..3000).map(|row| row % 6));
    for seed in seeds() {
        let (mut data, mut rng) = (around_centers(&labels, 2, 0.0, seed), Rng::new(seed));
        for (row, &town) in labels.iter().enumerate() {
            // Half of a town's rows lie at ten addresses.
            if row >= 1500 {
                let address =
                    [0, 1].map(|axis| data.row(row % 60)[axis] + 0.01 * rng.normal() as f32);
                data.row_mut(row).copy_from_slice(&address);
            } else {
                data.row_mut(row)[town % 2] += 100.0 * town as f32;
            }
        }
        let ami = Agreement::between(&clusters(&fit(&data, seed), &data), &labels).unwrap().ami;
        assert!(ami > 0.85, "seed {seed}: {ami}");
    }
}

#[test]
fn tiny_outlying_groups_do_not_hide_the_overlapping_ones_within_a_giant() {
    let labels = Vec::from_iter((0..3000).map(|row| if row < 40 { 8 + row % 2 } else { row % 8 }));
    for seed in seeds() {
        let mut data = around_centers(&labels, 60, 0.4, seed);
        (0..40).for_each(|row| data.row_mut(row)[row % 2] += 25.0);
        let ami = Agreement::between(&clusters(&fit(&data, seed), &data), &labels).unwrap().ami;
        assert!(ami > 0.5, "seed {seed}: {ami}");
    }
}

#[test]
fn neither_copies_nor_the_order_of_the_rows_change_anything() {
    let labels = Vec::from_iter((0..2000).map(|row| row % 12));
    for seed in seeds() {
        // The groups overlap, so that any change would show.
        let data = around_centers(&labels, 100, 0.45, seed);
        let mut order = Vec::from_iter((0..3000).map(|row| if row < 2000 { row } else { 7 }));
        Rng::new(seed).shuffle(&mut order);
        let [plain, padded] = [&data, &data.select_rows(&order)].map(|rows| fit(rows, seed));
        assert!(plain.clusters() > 1 && plain.graph() == padded.graph());
        assert_eq!(
            Agreement::between(&clusters(&plain, &data), &clusters(&padded, &data)).unwrap().ari,
            1.0
        );
    }
}

#[test]
fn two_gaussians_with_a_valley_between_them_are_two_that_touch() {
    let labels = Vec::from_iter((0..2000).map(|row| row % 2));
    for seed in seeds() {
        let mut data = around_centers(&labels, 2, 0.0, seed);
        (1..2000).step_by(2).for_each(|row| data.row_mut(row)[0] += 5.5);
        let atlas = fit(&data, seed);
        let standing = atlas.levels()[atlas.level() - 1].standing();
        assert!(
            atlas.clusters() == 2 && standing != Some(Standing::Continuum),
            "seed {seed}: {standing:?}"
        );
    }
}

//! Rows that lie absurdly far out change nothing for the others.

use numeric::Rng;

use crate::{Desk, numbers, plain_table};

type Spoiler = fn(&mut [f64]);

/// Five blobs in six columns, of which `spoil` may change each row.
fn five_blobs(seed: u64, spoil: impl Fn(usize, &mut [f64])) -> String {
    let mut rng = Rng::new(seed);
    plain_table((0..3000).map(|row| {
        let mut values = Vec::from_iter(
            (0..6).map(|column| rng.normal() + if row % 5 == column { 12.0 } else { 0.0 }),
        );
        spoil(row, &mut values);
        values
    }))
}

fn assert_five_blobs(clusters: &[usize], from: usize, case: &str) {
    let distinct = std::collections::BTreeSet::from_iter(&clusters[from..]).len();
    assert!(
        distinct == 5 && (from + 5..3000).all(|row| clusters[row] == clusters[row - 5]),
        "{case}"
    );
}

#[test]
fn guarantees_five_blobs_and_a_warning_that_names_the_rows() {
    let desk = Desk::new();
    let spoilers: [(usize, Spoiler); 3] = [
        (1, |row| row.fill(-75_000.0)),
        (1, |row| row[2] = 9.97e36),
        (5, |row| row.iter_mut().for_each(|value| *value *= 1e4)),
    ];
    for seed in 0..std::env::var("GASMAP_SEEDS").map_or(1, |count| count.parse().unwrap()) {
        for ((count, spoil), scale) in spoilers
            .into_iter()
            .flat_map(|spoiler| ["none", "standard", "range"].map(|scale| (spoiler, scale)))
        {
            desk.write(
                "t.csv",
                five_blobs(seed, |row, values| {
                    if row < count {
                        spoil(values)
                    }
                }),
            );
            let said = desk
                .ok(&format!("cluster t.csv -o out --tables-only --scale {scale} --seed {seed}"));
            let ids = Vec::from_iter((0..count).map(|row| format!("\"{row}\""))).join(", ");
            assert!(
                said.contains(&format!("far from all others, by id: {ids};"))
                    && said.starts_with("5 clusters"),
                "{said}"
            );
            assert_five_blobs(&numbers(&desk.table("out/rows.csv"), "cluster"), count, &said);
        }
    }
}

#[test]
fn a_wild_row_sets_neither_the_axes_nor_the_frame_and_the_model_takes_it_again() {
    let desk = Desk::new();
    for (name, value) in [("near", 1e5), ("far", 9.97e36)] {
        desk.write(
            "t.csv",
            five_blobs(1, |row, values| values[2] = if row == 0 { value } else { values[2] }),
        );
        desk.ok(&format!(
            "map t.csv -o {name} --layout free --scale standard --pca 4 --quality fast"
        ));
    }
    desk.ok("apply far t.csv -o again");
    let [near, far, again] =
        ["near", "far", "again"].map(|name| desk.table(&format!("{name}/rows.csv")));
    for column in ["unit", "distance", "membership"] {
        assert!(
            (1..3000).all(|row| near[row][column] == far[row][column]
                && far[row][column] == again[row][column])
        );
    }
    let reach = |rows: &[crate::Row]| {
        let coordinates = rows.iter().flat_map(|row| [&row["x"], &row["y"]]);
        coordinates.map(|value| value.parse::<f64>().unwrap().abs()).fold(0.0, f64::max)
    };
    assert!(
        reach(&far[..1]) < 1.2 * reach(&far[1..])
            && again[0]["novel"] == "1"
            && far[0]["membership"] == "0"
    );
    let mut telling =
        desk.table("far/clusters.csv").into_iter().map(|row| row["telling_columns"].clone());
    assert!(telling.any(|columns| columns.starts_with("3 (+2.")));
}

#[test]
fn many_rows_with_one_far_value_are_a_cluster_of_their_own() {
    let desk = Desk::new();
    for coded in [1, 6] {
        desk.write(
            "t.csv",
            five_blobs(1, |row, values| {
                values[6 - coded..]
                    .iter_mut()
                    .filter(|_| row < 40)
                    .for_each(|value| *value = -75_000.0)
            }),
        );
        let said = desk.ok("cluster t.csv -o out --tables-only --scale standard");
        let clusters = numbers(&desk.table("out/rows.csv"), "cluster");
        assert!(
            said.contains("found 40 extreme outliers")
                && clusters[..40].iter().all(|&cluster| cluster >= 5),
            "{said}"
        );
        assert_five_blobs(&clusters, 40, &said);
    }
}

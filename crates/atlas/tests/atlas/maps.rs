//! Maps on fixed points.

use std::collections::BTreeSet;

use data::Generator;
use gasmap_atlas::{MapParams, Matrix, Neurons, Pin, PointSet};
use metrics::Measure;

use crate::{blobs, fit, gap, score};

#[test]
fn any_points_give_a_faithful_map_that_swaps_improve() {
    let colors = Generator::Colors.generate(512, 1).values;
    let atlas = fit(&colors, 0);
    let sets = [
        PointSet::Grid,
        PointSet::Hexagonal,
        PointSet::Disc,
        PointSet::Line,
        PointSet::Uniform,
        PointSet::Gaussian,
    ];
    let mut all: Vec<Matrix<f64>> =
        sets.iter().map(|set| set.points(&colors, 0).unwrap()).collect();
    all.push(Matrix::from_fn(512, 3, |index, axis| (index >> (3 * axis) & 7) as f64 * 1e-9 + 1.0));
    let ell = Matrix::from_rows(&[[true, false], [true, true]]).unwrap();
    all.push(PointSet::mask(ell.view(), 512).unwrap());
    for (index, points) in all.iter().enumerate() {
        let [before, after] = [Neurons::None, Neurons::Local].map(|neurons| {
            let mut params = MapParams::default();
            params.neurons = neurons;
            let cells = atlas.map(&colors, points.view(), &params).unwrap();
            assert_eq!(BTreeSet::from_iter(&cells).len(), 512);
            score(&colors, &points.select_rows(&cells), None, Measure::Trustworthiness)
        });
        assert!(after > before && after > 0.95, "set {index}: {before} and {after}");
    }
}

#[test]
fn spare_points_gather_between_groups_and_at_the_rim() {
    let (data, labels) = blobs(6, &[(200, 1.0); 4], 3);
    let points = PointSet::grid(1600, 40);
    let cells = fit(&data, 0).map(&data, points.view(), &MapParams::default()).unwrap();
    let hit = score(&data, &points.select_rows(&cells), Some(&labels), Measure::Hit);
    assert!(hit > 0.95, "{hit}");
    let taken = BTreeSet::from_iter(cells);
    let sides = |cell: usize| {
        [cell.wrapping_sub(40), cell.wrapping_sub(1), cell + 1, cell + 40]
            .iter()
            .filter(|side| taken.contains(side))
            .count()
    };
    assert!(
        (0..1600).filter(|cell| !taken.contains(cell)).all(|cell| sides(cell) < 4),
        "a lone hole"
    );
}

#[test]
fn pinned_rows_stay_and_draw_their_groups() {
    let (data, labels) = blobs(6, &[(100, 1.0); 4], 4);
    let (atlas, points) = (fit(&data, 0), PointSet::grid(400, 20));
    for corners in [[42, 57, 342, 357], [357, 42, 57, 342], [42, 357, 57, 342]] {
        let mut params = MapParams::default();
        params.pins = (0..4).map(|blob| Pin { row: 100 * blob, point: corners[blob] }).collect();
        let cells = atlas.map(&data, points.view(), &params).unwrap();
        assert!(
            params.pins.iter().all(|pin| cells[pin.row] == pin.point)
                && BTreeSet::from_iter(&cells).len() == 400
        );
        for (blob, &corner) in corners.iter().enumerate() {
            let near: Vec<usize> = (0..400)
                .filter(|&row| gap(points.row(cells[row]), points.row(corner)) < 3.0)
                .collect();
            assert!(
                10 * near.iter().filter(|&&row| labels[row] == blob).count() >= 8 * near.len(),
                "{corners:?}"
            );
        }
    }
}

#[test]
fn bisection_leaves_no_seams() {
    // Planar data has no folds of its own.
    const SIDE: usize = 64;
    let mut excesses: Vec<Vec<f64>> = Vec::new();
    for seed in 0..4 {
        let disc = Generator::Disc.generate(SIDE * SIDE, seed).values;
        let points = PointSet::grid(SIDE * SIDE, SIDE);
        let cells = fit(&disc, seed).map(&disc, points.view(), &MapParams::default()).unwrap();
        let mut rows = vec![0; cells.len()];
        cells.iter().enumerate().for_each(|(row, &cell)| rows[cell] = row);
        for (across, along) in [(1, SIDE), (SIDE, 1)] {
            let difference = |cell: usize| gap(disc.row(rows[cell]), disc.row(rows[cell + across]));
            let step = |line: usize| {
                (0..SIDE).map(|at| difference(line * across + at * along)).sum::<f64>()
            };
            let steps: Vec<f64> = (0..SIDE - 1).map(step).collect();
            excesses.push(
                steps.windows(7).map(|near| near[3] / (near.iter().sum::<f64>() / 7.0)).collect(),
            );
        }
    }
    // Bisection cuts after every eighth line. The mean's own noise is about 0.01.
    let at_bisections = excesses.iter().flat_map(|lines| lines.iter().skip(4).step_by(8));
    let mean = at_bisections.clone().sum::<f64>() / at_bisections.count() as f64;
    assert!(mean < 1.025, "{mean}");
}

#[test]
fn many_rows_keep_their_order_and_their_pins() {
    let (data, labels) = blobs(2, &[(16_000, 1.0); 2], 1);
    let (mut params, mut map_params) = (gasmap_atlas::AtlasParams::default(), MapParams::default());
    (params.quality, params.units) = (gasmap_atlas::Quality::Fast, Some(30));
    map_params.pins = vec![Pin { row: 5, point: 100 }];
    let atlas = gasmap_atlas::Atlas::fit(&data, &params).unwrap();
    let cells = atlas.map(&data, PointSet::grid(32_000, 200).view(), &map_params).unwrap();
    let mut shown = vec![9; 32_000];
    cells.iter().zip(labels).for_each(|(&cell, label)| shown[cell] = label);
    assert!(cells[5] == 100 && !shown.contains(&9));
    assert!(shown.windows(2).filter(|pair| pair[0] != pair[1]).count() < 1000);
}

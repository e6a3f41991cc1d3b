//! The baselines do what they are known for.

use data::Generator;
use gasmap_baselines::{Matrix, Nerv, NervParams, Pca, Rows, Som, SomParams};
use metrics::{Measure, ScoreParams, score_layouts};

fn trust_and_continuity(data: &Matrix, layout: &Matrix<f64>) -> [f64; 2] {
    let scores = score_layouts(data, &[layout.view()], None, &ScoreParams::default()).unwrap();
    [Measure::Trustworthiness, Measure::Continuity]
        .map(|measure| scores[0].get(measure, 12).unwrap().value)
}

#[test]
fn both_are_more_trustworthy_than_pca_on_a_cube() {
    let cube = Generator::Colors.generate(300, 1).values;
    let linear = Pca::fit(&cube, 2).unwrap().transform(&cube).unwrap().map(f64::from);
    let som = Som::fit(&cube, &SomParams::default()).unwrap().transform(&cube).unwrap();
    let nerv = Nerv::fit(&cube, &NervParams::default()).unwrap();
    let scores =
        [&linear, &som, nerv.positions()].map(|layout| trust_and_continuity(&cube, layout));
    assert!(scores[1][0] > scores[0][0] + 0.04 && scores[2][0] > scores[0][0] + 0.04, "{scores:?}");
    insta::assert_snapshot!(format!("{scores:?}\n{}", nerv.cost()));
}

#[test]
fn lambda_trades_trustworthiness_for_continuity() {
    let cube = Generator::Colors.generate(300, 2).values;
    let [precise, complete] = [0.0, 1.0].map(|weight| {
        let mut params = NervParams::default();
        params.recall_weight = weight;
        trust_and_continuity(&cube, Nerv::fit(&cube, &params).unwrap().positions())
    });
    assert!(precise[0] > complete[0] && precise[1] < complete[1], "{precise:?} {complete:?}");
}

#[test]
fn nerv_leaves_planar_data_at_no_cost() {
    let disc = Generator::Disc.generate(100, 3).values;
    assert!(Nerv::fit(&disc, &NervParams::default()).unwrap().cost() < 1e-9);
}

#[test]
fn a_som_is_a_fixed_point_of_the_plain_batch_rule() {
    let data = Generator::Disc.generate(60, 4).values;
    let mut params = SomParams::default();
    // With this radius the neighbourhood does not shrink, so the map settles.
    (params.size, params.epochs, params.final_radius) = ([3, 4], 200, 1.0);
    let som = Som::fit(&data, &params).unwrap();
    let cells = som.transform(&data).unwrap();
    for (unit, prototype) in som.prototypes().to_matrix().iter_rows().enumerate() {
        let closeness = |cell: &[f64]| {
            (-((cell[0] - (unit % 3) as f64).powi(2) + (cell[1] - (unit / 3) as f64).powi(2)) / 2.0)
                .exp()
        };
        for (column, &value) in prototype.iter().enumerate() {
            let sum: f64 = cells
                .iter_rows()
                .zip(data.iter_rows())
                .map(|(cell, row)| closeness(cell) * f64::from(row[column]))
                .sum();
            assert!(
                (sum / cells.iter_rows().map(closeness).sum::<f64>() - f64::from(value)).abs()
                    < 1e-6
            );
        }
    }
}

#[test]
fn k_means_finds_blobs_and_rests_at_their_means() {
    use gasmap_baselines::{KMeans, KMeansParams, Matrix};

    let mut rng = numeric::Rng::new(1);
    let data = Matrix::from_fn(600, 6, |row, column| {
        rng.normal() as f32 + f32::from(row % 6 == column) * 9.0
    });
    let mut params = KMeansParams::default();
    (params.clusters, params.restarts) = (6, 2);
    let fitted = KMeans::fit(&data, &params, &numeric::Unobserved).unwrap();
    let (clusters, mut error) = (fitted.clusters(), 0.0);
    assert_eq!(clusters[..594], clusters[6..]);
    for (blob, &cluster) in clusters[..6].iter().enumerate() {
        let (rows, center) =
            (Vec::from_iter((blob..600).step_by(6)), fitted.centers().row(cluster));
        assert!(
            data.mean_of(&rows)
                .iter()
                .zip(center)
                .all(|(mean, &own)| (mean - f64::from(own)).abs() < 1e-5)
        );
        error += rows
            .iter()
            .flat_map(|&row| data.row(row).iter().zip(center))
            .map(|(a, b)| f64::from(a - b).powi(2))
            .sum::<f64>();
    }
    assert!((fitted.error() - error / 600.0).abs() < 1e-4);
    assert_eq!(
        KMeans::fit(&Matrix::<f32>::zeros(9, 2), &params, &numeric::Unobserved).unwrap().error(),
        0.0
    );
    assert!(KMeans::fit(&Matrix::<f32>::zeros(5, 2), &params, &numeric::Unobserved).is_err());
}

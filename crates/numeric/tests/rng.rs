//! Seeded streams are pinned, since every result depends on them.

use gasmap_numeric::Rng;

#[test]
fn values_are_stable() {
    let mut rng = Rng::stream(7, 3);
    let mut order: Vec<u8> = (0..8).collect();
    rng.shuffle(&mut order);
    insta::assert_compact_debug_snapshot!((
        order,
        rng.bits(),
        rng.below(1000),
        rng.uniform(),
        rng.normal()
    ));
}

#[test]
fn skipping_equals_drawing() {
    let (mut drawn, mut skipped) = (Rng::new(1), Rng::new(1));
    for bound in 1..=500 {
        assert!(drawn.below(bound) < bound);
    }
    skipped.skip(500);
    assert_eq!(drawn.bits(), skipped.bits());
}

#[test]
fn first_normals_of_neighbouring_streams_are_standard() {
    let draws: Vec<f64> = (0..40_000).map(|i| Rng::stream(i / 200, i % 200).normal()).collect();
    let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f64>() / 40_000.0;
    assert!(
        moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.03 && (moment(4) - 3.0).abs() < 0.2
    );
}

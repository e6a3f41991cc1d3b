//! Values worked out on paper, and the sorted AUC against the plain count of pairs.

use gasmap_metrics::{Agreement, GraphShape, majority_labels, roc_auc};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn agreement_of_a_split_class() {
    // Entropies are 1.5 and 1 bits, with 1 bit shared. Of 6 pairs: 1 together in both, 2 by label.
    let agreement = Agreement::between(&[0, 0, 1, 2], &[5, 5, 9, 9]).unwrap();
    assert!((agreement.nmi - 0.8).abs() < 1e-12 && (agreement.ari - 4.0 / 7.0).abs() < 1e-12);
    assert_eq!(agreement.purity, 1.0);
}

#[test]
fn adjusted_information_is_scikit_learns() {
    let ami =
        |clusters: &[usize], labels: &[usize]| Agreement::between(clusters, labels).unwrap().ami;
    let clusters = Vec::from_iter((0..3000).map(|row| row * row % 17));
    let labels =
        Vec::from_iter((0..3000).map(|row| if row % 4 > 0 { clusters[row] / 3 } else { row % 5 }));
    assert!((ami(&clusters, &labels) - 0.472_719_546_804_348_74).abs() < 1e-9);
    assert!(
        (ami(&[0, 0, 1, 1, 2, 2, 2], &[0, 0, 0, 1, 1, 2, 2]) - 0.258_151_141_470_246_87).abs()
            < 1e-12
    );
    assert_eq!(
        [ami(&[0, 1, 2], &[5, 6, 7]), ami(&[0, 0, 0], &[5, 5, 7]).abs().round()],
        [1.0, 0.0]
    );
}

#[test]
fn agreement_of_unrelated_and_trivial_groupings() {
    let crossed = Agreement::between(&[0, 0, 1, 1], &[0, 1, 0, 1]).unwrap();
    assert!(crossed.nmi < 1e-12 && (crossed.ari + 0.5).abs() < 1e-12 && crossed.purity == 0.5);
    let single = Agreement::between(&[3], &[4]).unwrap();
    assert_eq!((single.nmi, single.ari), (1.0, 1.0));
    assert!(Agreement::between(&[], &[]).is_err() && Agreement::between(&[0], &[0, 1]).is_err());
    assert_eq!(
        majority_labels(&[4, 4, 4, 9, 9], &[2, 1, 2, 7, 3]).unwrap(),
        [(4, 2), (9, 3)].into()
    );
}

#[test]
fn shape_of_a_chain_a_pair_and_a_lone_node() {
    let shape = GraphShape::of(6, &[(0, 1), (1, 2), (3, 4)]).unwrap();
    assert_eq!((shape.mean_degree, shape.path_length, shape.components), (1.0, Some(1.25), 3));
    assert_eq!(GraphShape::of(2, &[]).unwrap().path_length, None);
    assert!(GraphShape::of(2, &[(0, 2)]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn auc_counts_pairs(cases in prop::collection::vec((0u8..5, any::<bool>()), 0..20)) {
        let of_kind = |kind| cases.iter().filter(move |case| case.1 == kind).map(|case| case.0);
        let outcomes: Vec<f64> = of_kind(true)
            .flat_map(|p| of_kind(false).map(move |n| f64::from(p.cmp(&n) as i8 + 1) / 2.0))
            .collect();
        let plain = (!outcomes.is_empty()).then(|| outcomes.iter().sum::<f64>() / outcomes.len() as f64);
        prop_assert_eq!(roc_auc(cases.iter().map(|&(score, kind)| (score.into(), kind))), plain);
    }
}

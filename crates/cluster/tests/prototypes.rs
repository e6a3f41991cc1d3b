//! Clusters of any prototypes.

use gasmap_cluster::{Adjacency, Clustering, Matrix, Prototypes};
use numeric::Metric;

fn column(values: impl IntoIterator<Item = f32>) -> Matrix {
    Matrix::from_rows(&Vec::from_iter(values.into_iter().map(|value| [value]))).unwrap()
}

#[test]
fn only_a_dip_in_the_rows_keeps_communities_apart() {
    // A chain of twenty units, whose every fifth edge is weak.
    let prototypes =
        Prototypes::new(&column((0..20).map(|unit| unit as f32)), Metric::Euclidean).unwrap();
    let chain = Adjacency::new(
        20,
        (0..19).map(|unit| (unit, unit + 1, if unit % 5 == 4 { 0.1 } else { 1.0 })),
    )
    .unwrap();
    let even = (0..1000).map(|row| row as f32 / 50.0 - 0.5);
    let whole = Clustering::fit(&prototypes, &chain, &column(even.clone()), 0).unwrap();
    assert_eq!(whole.natural_count(), 1);
    assert!(whole.cut(4).unwrap().into_iter().eq((0..20).map(|unit| unit / 5)));
    assert!(
        whole.cut(0).is_err()
            && whole.cut(21).is_err()
            && whole.cut(20).unwrap().into_iter().eq(0..20)
    );

    let broken = Clustering::fit(
        &prototypes,
        &chain,
        &column(even.filter(|value| (value - 4.5).abs() > 0.6)),
        0,
    )
    .unwrap();
    assert!(
        broken
            .cut(broken.natural_count())
            .unwrap()
            .into_iter()
            .eq((0..20).map(|unit| usize::from(unit > 4)))
    );
}

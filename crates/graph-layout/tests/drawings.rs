//! Properties that a reader of the drawings relies on.

use gasmap_graph_layout::{
    Adjacency, Bounds, EmbeddingParams, Matrix, Point, force_directed, neighbor_embedding,
    separate_boxes,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[test]
fn a_ring_is_drawn_as_a_circle() {
    let ring = Adjacency::new(20, (0..20).map(|node| (node, (node + 1) % 20, 1.0))).unwrap();
    let points = force_directed(&ring, 3);
    let center = Bounds::around(points.clone()).center();
    let radius = distance(points[0], center);
    assert!(points.iter().all(|&point| (distance(point, center) / radius - 1.0).abs() < 0.05));
    assert!((0..19).all(|node| distance(points[node], points[node + 1]) < 0.35 * radius));
}

#[test]
fn components_keep_apart() {
    let edges =
        (0..30).flat_map(|a| (0..a).map(move |b| (a, b, 1.0))).filter(|e| e.0 % 6 == e.1 % 6);
    let points = force_directed(&Adjacency::new(30, edges).unwrap(), 0);
    let boxes: Vec<Bounds> =
        (0..6).map(|c| Bounds::around(points.iter().copied().skip(c).step_by(6))).collect();
    for (index, a) in boxes.iter().enumerate() {
        for b in &boxes[..index] {
            assert!((0..2).any(|axis| a.min[axis] > b.max[axis] || b.min[axis] > a.max[axis]));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn boxes_end_inside_the_frame_and_apart(spots in prop::collection::vec((0u8..4, 0u8..4), 0..40)) {
        let mut centers: Vec<Point> = spots.iter().map(|&(x, y)| [x.into(), y.into()]).collect();
        let shrink = separate_boxes(&mut centers, [1.0, 2.0], Bounds { min: [0.0; 2], max: [12.0; 2] });
        prop_assert!(shrink > 0.8);
        for (index, a) in centers.iter().enumerate() {
            prop_assert!(a.iter().all(|value| (0.0..=12.0).contains(value)));
            for b in &centers[..index] {
                prop_assert!((a[0] - b[0]).abs() >= shrink || (a[1] - b[1]).abs() >= 2.0 * shrink);
            }
        }
    }
}

#[test]
fn an_embedding_gathers_joined_nodes_with_exact_or_grouped_repulsion() {
    let edges = (0..300).flat_map(|a| [3, 21, 60].map(|step| (a, (a + step) % 300, 1.0)));
    let graph = Adjacency::new(300, edges).unwrap();
    let mut rng = numeric::Rng::new(1);
    for (axes, max_repellers) in [(2, 4096), (2, 64), (3, 4096)] {
        let mut params = EmbeddingParams::default();
        params.max_repellers = max_repellers;
        let places = neighbor_embedding(
            &graph,
            Matrix::from_fn(300, axes, |_, _| rng.normal()).view(),
            &params,
        )
        .unwrap();
        let gap = |a: usize, b: usize| {
            places.row(a).iter().zip(places.row(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
        };
        let nearest = |a: usize| {
            (0..300).filter(|&b| b != a).min_by(|&b, &c| gap(a, b).total_cmp(&gap(a, c))).unwrap()
        };
        assert!(
            (0..300).filter(|&node| nearest(node) % 3 == node % 3).count() > 290,
            "{axes} axes, {max_repellers}"
        );
    }
}

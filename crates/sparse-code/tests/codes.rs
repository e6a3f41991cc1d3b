//! Codes worked out on paper, and cascades.

use gasmap_sparse_code::{
    Cascade, Codes, Encoder, Error, HistogramGraph, Level, Matrix, Output, Rows,
};
use lish::{Gas, Histogram, Metric, Prototypes};
use numeric::{Machine, Rng};

fn column(values: &[f32]) -> Matrix {
    Matrix::new(values.to_vec(), values.len(), 1).unwrap()
}

/// Units at 0, 8, 24 and 100. With two bins, edge 0–1 counts [4, 4], 1–2 [0, 4] and 2–3 [0, 1].
fn encode(output: Output) -> Codes {
    let prototypes = Prototypes::new(&column(&[0.0, 8.0, 24.0, 100.0]), Metric::Euclidean).unwrap();
    let data = column(&[[1.0; 4].as_slice(), &[7.0; 4], &[22.0; 4], &[99.0]].concat());
    let graph = HistogramGraph::count(prototypes, &data, 2).unwrap();
    Encoder::new(graph, output).encode(&column(&[9.0, 0.0, 30.0])).unwrap()
}

#[test]
fn the_relaxed_code_holds_strengths_on_both_sides_of_an_edge() {
    let codes = encode(Output::Relaxed);
    let expected = [[0.5, 1.0, 0.25, 0.0], [1.0, 0.5, 0.0, 0.0], [0.0, 0.25, 1.0, 0.0]];
    assert_eq!(codes.to_matrix(), Matrix::from_rows(&expected).unwrap());
    assert_eq!(
        (0..codes.rows()).map(|row| codes.row(row).0.len()).sum::<usize>(),
        7,
        "an edge of strength 0 is not stored"
    );
}

#[test]
fn joined_codes_stand_side_by_side() {
    let joined = Codes::join(&[encode(Output::OneHot), encode(Output::Prototype)]).unwrap();
    let expected =
        [[0.0, 1.0, 0.0, 0.0, 8.0], [1.0, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0, 24.0]];
    assert_eq!(joined.to_matrix(), Matrix::from_rows(&expected).unwrap());
}

fn blobs_and_levels() -> (Matrix, [Level; 3]) {
    let mut rng = Rng::new(2);
    let data = Matrix::from_fn(600, 6, |row, _| rng.normal() as f32 + (row % 3 * 8) as f32);
    let levels = [24, 9, 3].map(|units| {
        let mut level = Level::default();
        (level.gas.max_units, level.gas.insert_every, level.steps) = (units, 100, 8000);
        level
    });
    (data, levels)
}

#[test]
fn a_cascade_equals_its_levels_trained_one_by_one() {
    let (data, levels) = blobs_and_levels();
    let codes = Cascade::fit(&data, &levels).unwrap().encode(&data).unwrap();
    let mut input = data;
    for (level, codes) in levels.iter().zip(&codes) {
        let mut gas = Gas::from_data(level.gas.clone(), &input, Histogram::default()).unwrap();
        gas.train(&input, level.steps).unwrap();
        let encoder = Encoder::new(HistogramGraph::from_gas(&gas), Output::Relaxed);
        input = encoder.encode(&input).unwrap().to_matrix();
        assert_eq!(codes.to_matrix(), input);
    }
    let unequal = Codes::join(&[&codes[0], &encode(Output::OneHot)]);
    assert_eq!(unequal, Err(Error::WrongLength { what: "rows", expected: 600, found: 3 }));
}

#[test]
fn a_seeded_cascade_is_the_same_on_every_machine() {
    let (data, levels) = blobs_and_levels();
    for machine in Machine::all() {
        let codes = machine.run(|| Cascade::fit(&data, &levels)?.encode(&data)).unwrap();
        let rows: Vec<_> = codes.iter().map(|codes| format!("{:?}", codes.row(599))).collect();
        insta::allow_duplicates! { insta::assert_snapshot!("seeded_cascade", rows.join("\n")) }
    }
}

#[test]
fn interpolation_follows_dense_edges_and_not_gaps() {
    let prototypes = Prototypes::new(&column(&[0.0, 10.0, 100.0]), Metric::Euclidean).unwrap();
    let rows = column(&Vec::from_iter(
        (0..150).map(|row| if row < 100 { row as f32 / 10.0 } else { 100.0 }),
    ));
    let graph = HistogramGraph::count(prototypes, &rows, 16).unwrap();
    let values = Matrix::from_rows(&[[0.0], [1.0], [1e6]]).unwrap();
    let found =
        gasmap_sparse_code::interpolate(&graph, values.view(), &column(&[5.0, 4.5, 56.0])).unwrap();
    // At 4.5 the second unit is farther by 10 in squared distance, a tenth of the squared edge.
    assert!((found.row(1)[0] - 1.0 / (1.0 + 1f64.exp())).abs() < 1e-9);
    assert_eq!([found.row(0)[0], found.row(2)[0]], [0.5, 1e6]);
}

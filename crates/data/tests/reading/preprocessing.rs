use gasmap_data::{Prepared, Scale};

use crate::{read, steps};

fn prepared(table: &str, scale: Scale, unit_length: bool) -> Prepared {
    let mut source = read(table).unwrap();
    source.prepare((0..source.rows()).collect(), &steps(scale, unit_length)).unwrap()
}

#[test]
fn scaling_comes_before_narrowing() {
    let table = "x,c\n1000000001,0.1\n1000000005,0.1\n";
    let narrowed = |scale| read(table).unwrap().into_dataset(scale).unwrap().values.into_values();
    assert_eq!(narrowed(Scale::Center), [-2.0, 0.0, 2.0, 0.0]);
    assert_eq!(narrowed(Scale::Standard), [-1.0, 0.0, 1.0, 0.0]);
    assert_eq!(prepared(table, Scale::None, false).matrix.values(), [-4.0, 0.0, 0.0, 0.0]);
    assert_eq!(prepared(table, Scale::Standard, false).matrix.values(), [-1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn rounding_noise_is_not_scaled_up_to_a_signal() {
    let matrix = prepared("x,c\n1,0.3\n3,0.30000000000000004\n", Scale::Standard, false).matrix;
    assert!(matrix.iter_rows().all(|row| row[0].abs() == 1.0 && row[1].abs() < 1e-15));
}

#[test]
fn any_magnitude_keeps_its_distances_and_can_be_restored() {
    for exponent in [-140, -30, 0, 30, 140] {
        let (table, size) = (
            format!("a,b\n3e{exponent},4e{exponent}\n0,0\n-6e{exponent},\n"),
            10f64.powi(exponent),
        );
        let plain = prepared(&table, Scale::None, false);
        let [a, b] = [0, 1]
            .map(|column| f64::from(plain.matrix.row(0)[column] - plain.matrix.row(1)[column]));
        assert!((a.hypot(b) * plain.preprocessing.unit / size - 5.0).abs() < 1e-6);
        let cosine = prepared(&table, Scale::None, true);
        assert_eq!(cosine.matrix.values()[..4], [0.6, 0.8, 0.0, 0.0]);
        for rows in [plain, cosine, prepared(&table, Scale::Standard, true)] {
            let restored = [0, 1].map(|column| rows.original(2, column) / size);
            assert!(rows.original_row(2).map(|value| value / size).eq(restored));
            assert!(
                (restored[0] + 6.0).abs() < 1e-5 && (restored[1] - 2.0).abs() < 1e-5,
                "{restored:?}"
            );
        }
    }
}

#[test]
fn new_rows_get_the_fitted_steps_and_not_their_own() {
    let fitted = prepared("a,b\n0,10\n2,30\n", Scale::Standard, false).preprocessing;
    let apply = |table: &str| read(table).unwrap().prepare_like(vec![0], fitted.clone());
    assert_eq!(apply("a,b\n5,\n0,0\n").unwrap().matrix.values(), [4.0, 0.0]);
    assert!(apply("a\n5\n").unwrap_err().problem.contains("the model has 2"));
    assert_eq!(apply("a,b\n1e40,1\n").unwrap_err().line, Some(2));
}

#[test]
fn only_a_drowning_column_is_warned_of() {
    let warnings = |table: &str, scale| {
        let mut source = read(table).unwrap();
        source.prepare(vec![0, 1], &steps(scale, false)).unwrap();
        source.notes.into_iter().filter(|note| note.text.contains("\"b\" has 99.")).count()
    };
    assert_eq!(warnings("a,b,c\n1,100,1\n2,130,2\n", Scale::None), 1);
    assert_eq!(warnings("a,b,c\n1,100,1\n2,130,2\n", Scale::Standard), 0);
    assert_eq!(warnings("a,b,c\n1,100,1\n2,103,2\n", Scale::None), 0);
}

//! The checks that every estimator must pass. To join, add a test under `tests/`.
//!
//! Whatever it is given, an estimator returns a typed error or a finite result, and it gives the
//! same result at every thread count.

mod damage;

pub use damage::damaged_copies;
use numeric::{Error, Machine, Matrix, Result, Rng};

/// A fitted model's answer for some rows: any numbers, in an equal share for each row.
pub type Model = Box<dyn Fn(&Matrix) -> Result<Vec<f64>>>;

fn normals(rows: usize, columns: usize) -> Matrix {
    let mut rng = Rng::new(1);
    Matrix::from_fn(rows, columns, |_, _| rng.normal() as f32)
}

fn with_value(value: f32) -> Matrix {
    let mut data = normals(40, 5);
    data.row_mut(17)[3] = value;
    data
}

/// Checks an estimator that describes only the rows that it was fitted on.
pub fn check_fit(fit: impl Fn(&Matrix) -> Result<Vec<f64>> + Sync) {
    assert!(matches!(fit(&normals(0, 5)), Err(Error::TooFewRows { found: 0, .. })), "no rows");
    assert_eq!(fit(&normals(40, 0)), Err(Error::NoColumns));
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(fit(&with_value(value)), Err(Error::NotFinite { row: 17, column: 3 }));
    }
    assert_eq!(fit(&with_value(1e30)), Err(Error::TooLarge { row: 17, column: 3 }));

    let usual = normals(40, 5);
    let pattern = |value: fn(usize, usize) -> f32| Matrix::from_fn(40, 5, value);
    let awkward = [
        ("one row", normals(1, 5)),
        ("two rows", normals(2, 5)),
        ("three rows", normals(3, 5)),
        ("one column", normals(40, 1)),
        ("more columns than rows", normals(8, 300)),
        ("identical rows", pattern(|_, column| column as f32)),
        ("all zeros", pattern(|_, _| 0.0)),
        ("zero rows among repeated ones", pattern(|row, column| (row % 3 * column) as f32)),
        ("one far outlier", with_value(1e14)),
        ("huge values", usual.map(|value| value * 1e14)),
        ("tiny values", usual.map(|value| value * 1e-30)),
        ("a large offset", usual.map(|value| value + 1e6)),
    ];
    for (name, data) in awkward {
        match fit(&data) {
            Ok(result) => assert!(
                !result.is_empty() && result.iter().all(|value| value.is_finite()),
                "{name}: {result:?}"
            ),
            Err(Error::TooFewRows { needed, .. }) if data.rows() < needed.min(4) => {}
            Err(error) => panic!("{name}: {error}"),
        }
    }

    let expected = fit(&usual).expect("ordinary data");
    for machine in Machine::all() {
        assert_eq!(machine.run(|| fit(&usual)).as_ref(), Ok(&expected), "{machine:?}");
    }
}

/// Checks an estimator whose model also answers for new rows.
pub fn check_model(fit: impl Fn(&Matrix) -> Result<Model> + Sync) {
    check_fit(|data| fit(data)?(data));
    let model = fit(&normals(40, 5)).expect("ordinary data");
    assert_eq!(model(&normals(3, 4)), Err(Error::WrongWidth { expected: 5, found: 4 }));
    assert_eq!(model(&with_value(f32::NAN)), Err(Error::NotFinite { row: 17, column: 3 }));
    assert_eq!(model(&normals(0, 5)), Ok(Vec::new()));

    let batch = normals(300, 5).map(|value| 2.0 * value);
    let alone =
        (0..batch.rows()).flat_map(|row| model(&batch.select_rows(&[row])).expect("a row alone"));
    assert_eq!(Ok(alone.collect()), model(&batch), "a row alone and in a batch");
}

/// A parameter's name, and a change that puts it out of range.
pub type Spoiler<P> = (&'static str, fn(&mut P));

/// Checks that each spoiler makes fitting fail with an error that names its parameter.
pub fn check_parameters<P: Clone, T>(
    valid: &P,
    fit: impl Fn(P, &Matrix) -> Result<T>,
    spoilers: &[Spoiler<P>],
) {
    let data = normals(40, 5);
    assert_eq!(fit(valid.clone(), &data).err(), None);
    for (expected, spoil) in spoilers {
        let mut params = valid.clone();
        spoil(&mut params);
        let error = fit(params, &data).err();
        assert!(
            matches!(error, Some(Error::Parameter { name, .. }) if name == *expected),
            "{expected}: {error:?}"
        );
    }
}

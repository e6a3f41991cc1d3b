use pipeline::{Dataset, Missing, Prepared, Scale, Settings, Unobserved};

fn read(table: &str) -> Dataset {
    crate::dataset(table, Default::default()).unwrap()
}

fn prepared(table: &str, scale: Scale, is_cosine: bool) -> Prepared {
    crate::prepare(&read(table), scale, is_cosine).unwrap()
}

#[test]
fn scaling_comes_before_narrowing() {
    let table = "x,c\n1000000001,0.1\n1000000005,0.1\n";
    let narrowed = |scale| prepared(table, scale, false).into_matrix().into_values();
    assert_eq!(narrowed(Scale::Center), [-2.0, 0.0, 2.0, 0.0]);
    assert_eq!(narrowed(Scale::Standard), [-1.0, 0.0, 1.0, 0.0]);
    // A fit moves the origin instead, so the two stay distinct.
    let fit = Settings::default().clusters_only().clusters(2).fit(&read(table)).unwrap();
    assert_ne!(fit.answers().clusters()[0], fit.answers().clusters()[1]);
}

#[test]
fn rounding_noise_is_not_scaled_up_to_a_signal() {
    let matrix =
        prepared("x,c\n1,0.3\n3,0.30000000000000004\n", Scale::Standard, false).into_matrix();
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
        let matrix = plain.clone().into_matrix();
        let [a, b] = [0, 1].map(|column| f64::from(matrix.row(0)[column] - matrix.row(1)[column]));
        assert!((a.hypot(b) * plain.recipe.unit / size - 5.0).abs() < 1e-6);
        let cosine = prepared(&table, Scale::None, true);
        assert_eq!(cosine.clone().into_matrix().values()[..4], [0.6, 0.8, 0.0, 0.0]);
        for rows in [plain, cosine, prepared(&table, Scale::Standard, true)] {
            let restored = [0, 1].map(|column| rows.original(2, column) / size);
            let mut whole = [0.0; 2];
            rows.read_original(2, &mut whole);
            assert!(
                whole.iter().zip(restored).all(|(own, other)| (own / size - other).abs() < 1e-6)
            );
            assert!(
                (restored[0] + 6.0).abs() < 1e-5 && (restored[1] - 2.0).abs() < 1e-5,
                "{restored:?}"
            );
        }
    }
}

#[test]
fn new_rows_get_the_fitted_steps_and_not_their_own() {
    let settings = Settings::default().scale(Scale::Standard).missing(Missing::Mean);
    let (model, _) = settings.fit(&read("a,b\n0,10\n2,30\n")).unwrap().into_parts();
    let apply = |table: &str| model.apply_observed(&read(table), &settings, &Unobserved);
    let first = |table: &str| apply(table).unwrap().row_answers()[0];
    assert_eq!(first("a,b\n5,\n0,0\n"), first("a,b\n5,20\n9,900\n"));
    assert_ne!(first("a,b\n5,\n0,0\n"), first("a,b\n5,0\n0,0\n"));
    assert!(apply("5\n6\n7\n").unwrap_err().to_string().contains("the model has 2"));
    assert_eq!(apply("a,b\n1e40,1\n").unwrap_err().place().line, Some(2));
}

#[test]
fn only_a_drowning_column_is_warned_of() {
    let warnings = |table: &str, scale: Scale| {
        let fit = Settings::default().scale(scale).fit(&read(table)).unwrap();
        fit.answers()
            .warnings()
            .iter()
            .filter(|own| own.to_string().contains("\"b\" has 99."))
            .count()
    };
    assert_eq!(warnings("a,b,c\n1,100,1\n2,130,2\n", Scale::None), 1);
    assert_eq!(warnings("a,b,c\n1,100,1\n2,130,2\n", Scale::Standard), 0);
    assert_eq!(warnings("a,b,c\n1,100,1\n2,103,2\n", Scale::None), 0);
}

#[test]
fn scaled_values_come_back_with_their_own_digits() {
    let value = |row: usize, column: usize| {
        [(row * 37 % 1000) as f64 / 1e3, ((row % 50).pow(3) * 7) as f64 / 100.0][column]
    };
    let data = pipeline::Dataset::new(numeric::Matrix::from_fn(500, 2, value)).unwrap();
    let rows = crate::prepare(&data, Scale::Range, false).unwrap();
    assert!(rows.recipe.knees[1] > 0.0);
    for (row, column) in (0..1000).map(|cell| (cell / 2, cell % 2)) {
        assert_eq!(rows.original(row, column), value(row, column));
    }
}

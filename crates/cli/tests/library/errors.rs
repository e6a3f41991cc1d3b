use gasmap::{Dataset, ErrorKind, Layout, Matrix, Method, Metric, Model, Places, Report, Settings};

use crate::{blobs, values};

#[test]
fn an_error_has_its_kind_and_place_as_data() {
    let desk = tempfile::tempdir().unwrap();
    let path = desk.path().join("t.csv");
    assert_eq!(Dataset::read(&path).unwrap_err().kind(), ErrorKind::Unreadable);
    std::fs::write(&path, "a,b\n1.5,2\n3,4\n5,`x`\n").unwrap();
    let plain = gasmap::Reading::default().kind(gasmap::Kind::Plain);
    let error = plain.read(&path, &gasmap::Unobserved).unwrap_err();
    let place = error.place();
    assert_eq!(
        (error.kind(), &place.path, place.line, place.column.as_deref()),
        (ErrorKind::BadInput, &Some(path.clone()), Some(4), Some("b"))
    );
    assert!(
        error
            .message()
            .with_flags()
            .ends_with(r#""`x`" among numbers; correct it, or name the column in --text-columns"#)
    );

    let mut gaps = values(20);
    gaps.row_mut(7)[2] = f64::NAN;
    let error = Settings::default()
        .missing(gasmap::Missing::Error)
        .fit(&Dataset::new(gaps).unwrap())
        .unwrap_err();
    assert_eq!(
        (error.place().row, Vec::from_iter(error.message().settings())),
        (Some(7), vec!["missing"])
    );

    let data = blobs(20);
    let fit = Settings::default().fit(&data).unwrap();
    assert_eq!(fit.analyze(&data).unwrap().write(&path).unwrap_err().kind(), ErrorKind::Unwritable);
    let mut bytes = fit.model().to_bytes().unwrap();
    assert_eq!(Model::from_bytes(&bytes[..100]).unwrap_err().kind(), ErrorKind::BadModel);
    let version = bytes.windows(11).position(|window| window == br#"version\":3"#).unwrap();
    bytes[version + 10] = b'9';
    assert_eq!(Model::from_bytes(&bytes).unwrap_err().kind(), ErrorKind::NewerModel);
}

#[test]
fn bad_settings_name_themselves() {
    let (data, plain) = (blobs(20), Settings::default);
    let bad = [
        plain().steps(2_000_000_001),
        plain().clusters(21),
        plain().pca(5000),
        plain().metric(Metric::Minkowski(3.0)),
        plain().neurons(5),
        plain().method(Method::Elmvis).clusters_only(),
        plain().layout(Layout::Grid([usize::MAX, 7])),
        plain().layout(Layout::Points(Places::Matrix(Matrix::zeros(5, 2)))),
        plain().layout(Layout::Free).spare(3),
        plain().spare(usize::MAX),
        plain().pin(20, &[0.0, 0.0]),
        plain().pin(1, &[0.0, 0.0]).pin(2, &[-1.0, 0.0]),
    ];
    let line = |settings: Settings| {
        let error = settings.fit(&data).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadSetting, "{error}");
        format!("{}: {error}\n", error.place().setting.unwrap())
    };
    insta::assert_snapshot!(bad.map(line).concat());
}

#[test]
fn bad_arrays_are_refused() {
    let errors = [
        Dataset::from_slice(&[1.0f32; 7], 2),
        Dataset::from_slice(&[1.0f32; 7], 0),
        Dataset::from_slice::<f64>(&[], 3),
        Dataset::from_slice(&[1.0, f64::INFINITY], 2),
        blobs(3).with_labels([1, 2]),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap_err().to_string()).join("\n"));
}

#[test]
fn results_never_replace_what_was_read() {
    let desk = tempfile::tempdir().unwrap();
    let (path, table) = (desk.path().join("rows.csv"), "a,b\n1.5,2\n3,4\n5,7\n");
    std::fs::write(&path, table).unwrap();
    let data = Dataset::read(&path).unwrap();
    let error =
        Settings::default().fit(&data).unwrap().analyze(&data).unwrap().write(&desk).unwrap_err();
    assert_eq!(
        (error.place().path.as_ref(), std::fs::read_to_string(&path).unwrap().as_str()),
        (Some(&path), table)
    );
}

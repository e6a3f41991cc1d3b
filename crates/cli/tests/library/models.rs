use atlas::{Archive, Atlas};
use gasmap::{
    Dataset, ErrorKind, Layout, Matrix, Measure, Method, Metric, Missing, Model, Places, PointSet,
    Scale, Scoring, Settings, Unobserved,
};

use crate::{blobs, values};

#[test]
fn an_atlas_alone_answers_as_its_model_or_is_refused() {
    let far = Dataset::new(values(90).map(|value| value + 1e7)).unwrap();
    let tiny = Dataset::new(values(90).map(|value| value * 1e-12)).unwrap();
    let plain = Settings::default().kind(gasmap::Kind::Plain).clusters_only();
    let archive = |settings: &Settings, data| {
        let fit = settings.fit(data).unwrap();
        (Archive::from_bytes(&fit.model().to_bytes().unwrap()).unwrap(), fit)
    };
    let data = blobs(90);
    let scaled = [plain.clone().scale(Scale::Standard), plain.clone().metric(Metric::Cosine)];
    for (settings, data) in
        [(&scaled[0], &data), (&scaled[1], &data), (&plain, &far), (&plain, &tiny)]
    {
        let (archive, fit) = archive(settings, data);
        assert!(Atlas::load(&archive).unwrap_err().to_string().contains("gasmap::Model::load"));
        assert_eq!(Atlas::load_for_prepared_rows(&archive).ok().as_ref(), fit.model().atlas());
    }
    let (archive, fit) = archive(&plain, &data);
    let described = Atlas::load(&archive).unwrap().describe(&values(90).map(|value| value as f32));
    assert_eq!(described.unwrap(), fit.answers().row_answers());
}

#[test]
fn models_of_version_1_answer_a_program_as_they_did_the_command() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1");
    let (new, settings) = (
        Dataset::read(folder.join("new.csv")).unwrap(),
        Settings::default().missing(Missing::Mean),
    );
    for name in ["clusters", "free-map", "fixed-map", "elmvis"] {
        let path = folder.join(format!("{name}.safetensors"));
        // Saved again, it is of today's format and must have lost nothing.
        let model = Model::from_bytes(&Model::load(path).unwrap().to_bytes().unwrap()).unwrap();
        let answers = model.apply_observed(&new, &settings, &Unobserved).unwrap();
        let mut stored = csv::Reader::from_path(folder.join(format!("{name}.csv"))).unwrap();
        let stored: Vec<std::collections::BTreeMap<String, String>> =
            stored.deserialize().map(Result::unwrap).collect();
        let column = |name: &str| {
            Vec::<f64>::from_iter(
                stored.iter().filter_map(|row| Some(row.get(name)?.parse().unwrap())),
            )
        };
        let xs =
            answers.positions().into_iter().flat_map(|all| all.iter_rows().map(|place| place[0]));
        assert_eq!(Vec::from_iter(xs), column("x"), "{name}");
        assert_eq!(
            Vec::from_iter(answers.clusters().iter().map(|&at| at as f64)),
            column("cluster"),
            "{name}"
        );
    }
}

#[test]
fn columns_in_memory_are_matched_by_name() {
    let (all, data) = (values(90), blobs(90));
    let fit = Settings::default().scale(Scale::Standard).layout(Layout::Free).fit(&data).unwrap();
    let shuffled = Matrix::from_fn(90, 4, |row, column| all.row(row)[[2, 0, 0, 1][column]]);
    let named =
        |names: [&str; 4]| Dataset::new(shuffled.clone()).unwrap().with_columns(names).unwrap();
    let answers = fit.model().apply(&named(["c", "extra", "a", "b"])).unwrap();
    assert_eq!(
        (answers.row_answers(), answers.positions()),
        (fit.answers().row_answers(), fit.answers().positions())
    );
    let error = fit.model().apply(&named(["c", "extra", "a", "x"])).unwrap_err();
    assert!(error.to_string().contains(r#"no column is named "b""#), "{error}");
}

#[test]
fn spending_the_values_changes_nothing_but_the_data_set() {
    let mut gaps = values(90).map(|value| value as f32);
    gaps.row_mut(4)[1] = f32::NAN;
    for method in [Method::Atlas, Method::Elmvis] {
        let settings = Settings::default().missing(Missing::Drop).method(method);
        let mut data = Dataset::new(gaps.clone()).unwrap();
        let (kept, spent) = (settings.fit(&data).unwrap(), settings.fit(data.spend()).unwrap());
        assert_eq!(kept.model().to_bytes().unwrap(), spent.model().to_bytes().unwrap());
        assert_eq!(spent.answers().rows()[3..5], [3, 5]);
        assert!(spent.analyze(&data).is_ok());
        assert!(settings.fit(&data).unwrap_err().to_string().contains("its values are spent"));
    }
}

#[test]
fn labels_reach_the_analysis_and_never_the_fit() {
    let settings =
        Settings::default().scale(Scale::Standard).layout(PointSet::Hexagonal).pin(7, &[0.0, 0.0]);
    let labelled =
        blobs(150).with_labels((0..150).map(|row| ["ant", "bee", "cat"][row % 3])).unwrap();
    let fit = settings.fit(&blobs(150)).unwrap();
    assert_eq!(
        fit.model().to_bytes().unwrap(),
        settings.fit(&labelled).unwrap().model().to_bytes().unwrap()
    );
    let positions = fit.answers().positions().unwrap();
    assert_eq!(positions.row(7), [0.0, 0.0]);

    let analysis = fit.analyze(&labelled).unwrap();
    let bees = &analysis.clusters()[fit.answers().clusters()[1]];
    assert_eq!(
        (bees.size, bees.label.clone(), bees.telling[0].column),
        (50, Some(("bee".to_owned(), 1.0)), 1)
    );
    let (own, scoring) =
        (analysis.evaluate(&Unobserved).unwrap(), Scoring::default().measure(Measure::Hit));
    let other = settings
        .score(&labelled, &[Places::Matrix(positions.clone())], &scoring, &Unobserved)
        .unwrap();
    assert_eq!((own.map.unwrap().means(), own.clusters[0].value), (other.scores[0].means(), 1.0));
    assert_eq!(fit.analyze(&blobs(20)).unwrap_err().kind(), ErrorKind::BadInput);
}

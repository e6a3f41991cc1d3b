//! The estimators that make and judge maps, through the one suite.

use baselines::{Nerv, NervParams, Som, SomParams};
use elm::{Activation, Classifier, Elm, ElmParams};
use elmvis::{Elmvis, ElmvisParams, Objective, PointSet, Search, Start};
use gasmap_conformance::{check_fit, check_model, check_parameters};
use metrics::{Measure, ScoreParams, score_layouts};
use numeric::{Matrix, Metric, Pca, Result};

fn wide(data: &Matrix) -> Matrix<f64> {
    data.map(f64::from)
}

#[test]
fn pca() {
    check_model(|data| {
        let pca = Pca::fit(data, 3)?;
        Ok(Box::new(move |rows| Ok(wide(&pca.transform(rows)?).into_values())))
    });
    check_parameters(
        &2,
        |components, data| Pca::fit(data, components),
        &[("components", |count| *count = 0)],
    );
}

#[test]
fn elm() {
    let fit = |params: ElmParams, data: &Matrix| {
        Elm::fit(wide(data).view(), &Matrix::from_fn(data.rows(), 2, |row, _| row as f32), &params)
    };
    for activation in [Activation::Linear, Activation::Sigmoid, Activation::Tanh, Activation::Rbf] {
        let mut params = ElmParams::default();
        params.activation = activation;
        check_model(|data| {
            let elm = fit(params.clone(), data)?;
            let classifier = Classifier::fit(
                wide(data).view(),
                &Vec::from_iter((0..data.rows()).map(|row| row % 3)),
                &params,
                &numeric::Unobserved,
            )?;
            Ok(Box::new(move |rows| {
                // faer may sum a row in another order in a batch, so the last bits are left out.
                let outputs = elm.predict(wide(rows).view())?.map(|value| f64::from(value).round());
                let labels = classifier.predict(wide(rows).view())?;
                Ok(outputs
                    .iter_rows()
                    .zip(labels)
                    .flat_map(|(row, label)| [row[0], label as f64])
                    .collect())
            }))
        });
    }
    check_parameters(
        &ElmParams::default(),
        fit,
        &[
            ("neurons", |p| p.neurons = 0),
            ("neurons", |p| p.neurons = usize::MAX),
            ("neurons", |p| (p.neurons, p.linear_inputs) = (3, true)),
            ("ridge", |p| p.ridge = f64::NAN),
        ],
    );
}

#[test]
fn elmvis() {
    let fit = |set: PointSet, params: &ElmvisParams, data: &Matrix| {
        Elmvis::fit(data, set.points(data, 0)?.view(), params)
    };
    for (set, search, objective) in [
        (PointSet::Grid, Search::Batched, Objective::Cosine),
        (PointSet::Hexagonal, Search::Batched, Objective::SquaredError),
        (PointSet::Line, Search::Greedy, Objective::Cosine),
        (PointSet::Pca, Search::Greedy, Objective::SquaredError),
    ] {
        let mut params = ElmvisParams::default();
        (params.search, params.objective) = (search, objective);
        check_fit(|data| {
            let map = fit(set, &params, data)?;
            let rebuilt = wide(&map.reconstruct(map.positions().view())?);
            Ok([map.positions().values(), rebuilt.values(), &[map.objective()]].concat())
        });
    }
    check_parameters(
        &ElmvisParams::default(),
        |params, data| fit(PointSet::Grid, &params, data),
        &[
            ("neurons", |p| p.neurons = 1),
            ("tolerance", |p| p.tolerance = f64::NAN),
            ("tolerance", |p| (p.tolerance, p.search) = (-1.0, Search::Greedy)),
            ("slowdown", |p| p.stop.slowdown = f64::NAN),
            ("start", |p| p.start = Start::Assignment(vec![0; 40])),
        ],
    );
}

#[test]
fn som() {
    let mut params = SomParams::default();
    (params.size, params.epochs) = ([4, 6], 5);
    check_model(|data| {
        let som = Som::fit(data, &params)?;
        Ok(Box::new(move |rows| Ok(som.transform(rows)?.into_values())))
    });
    check_parameters(
        &params,
        |params, data| Som::fit(data, &params),
        &[
            ("size", |p| p.size = [1, 1]),
            ("size", |p| p.size = [0, 9]),
            ("epochs", |p| p.epochs = 0),
            ("final_radius", |p| p.final_radius = f64::NAN),
        ],
    );
}

#[test]
fn nerv() {
    check_fit(|data| {
        Nerv::fit(data, &NervParams::default())
            .map(|map| [map.positions().values(), &[map.cost()]].concat())
    });
    check_parameters(
        &NervParams::default(),
        |params, data| Nerv::fit(data, &params),
        &[("recall_weight", |p| p.recall_weight = f64::NAN), ("neighbors", |p| p.neighbors = 0)],
    );
}

#[test]
fn layout_scores() {
    let score = |params: ScoreParams, data: &Matrix| -> Result<Vec<f64>> {
        let scores =
            score_layouts(data, &[PointSet::grid(data.rows(), 6).view()], None, &params)?.remove(0);
        let found = [
            scores.get(Measure::Trustworthiness, 1),
            scores.get(Measure::MrreMissing, 1),
            scores.dpq(),
        ];
        Ok(found
            .into_iter()
            .flatten()
            .flat_map(|score| [score.value, score.standard_error])
            .collect())
    };
    let mut params = ScoreParams::default();
    (params.ks, params.sample) = (vec![1], Some(30));
    for (metric, all_ranks) in
        [Metric::Euclidean, Metric::Cosine].into_iter().flat_map(|m| [(m, false), (m, true)])
    {
        (params.metric, params.all_ranks) = (metric, all_ranks);
        check_fit(|data| score(params.clone(), data));
    }
    check_parameters(
        &params,
        score,
        &[
            ("k", |p| p.ks = vec![39]),
            ("k", |p| p.ks.clear()),
            ("relevant", |p| p.relevant = Some(0)),
            ("sample", |p| p.sample = Some(1)),
            ("metric", |p| p.metric = Metric::Minkowski(1.0)),
        ],
    );
}

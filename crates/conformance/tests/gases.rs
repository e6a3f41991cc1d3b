//! The estimators of the first paper, through the one suite.

use gasmap_conformance::{check_fit, check_model, check_parameters};
use gng_core::{Gas, GasParams};
use lish::{Histogram, HistogramGraph};
use numeric::{Matrix, Metric, Prototypes, Result, Rows};
use sparse_code::{Cascade, Codes, Level};

fn small_gas() -> GasParams {
    let mut params = GasParams::default();
    (params.max_units, params.insert_every) = (14, 20);
    params
}

fn train(params: GasParams, data: &Matrix) -> Result<Gas<Histogram>> {
    let mut gas = Gas::from_data(params, data, Histogram::default())?;
    gas.train(data, 600)?;
    Ok(gas)
}

#[test]
fn gas() {
    for metric in
        [Metric::Euclidean, Metric::Cosine, Metric::Minkowski(1.0), Metric::Minkowski(7.5)]
    {
        for utility_factor in [None, Some(3.0)] {
            check_model(|data| {
                let mut params = small_gas();
                (params.metric, params.utility_factor) = (metric, utility_factor);
                let gas = train(params, data)?;
                Ok(Box::new(move |rows| {
                    let nearest = gas.prototypes().nearest(rows)?.into_iter();
                    Ok(nearest
                        .flat_map(|found| {
                            [gas.error(found.winner), found.runner_up_distance.into()]
                        })
                        .collect())
                }))
            });
        }
    }
    check_parameters(
        &small_gas(),
        train,
        &[
            ("max_units", |p| p.max_units = 1),
            ("winner_rate", |p| p.winner_rate = 0.0),
            ("winner_rate", |p| p.winner_rate = f32::NAN),
            ("neighbor_rate", |p| p.neighbor_rate = 1.5),
            ("max_edge_age", |p| p.max_edge_age = 0),
            ("insert_every", |p| p.insert_every = 0),
            ("insertion_error_factor", |p| p.insertion_error_factor = -0.1),
            ("error_decay", |p| p.error_decay = 1.0),
            ("utility_factor", |p| p.utility_factor = Some(f64::NAN)),
            ("metric", |p| p.metric = Metric::Minkowski(0.5)),
            ("metric", |p| p.metric = Metric::Minkowski(f32::INFINITY)),
        ],
    );
}

#[test]
fn histograms_over_given_prototypes() {
    let count = |bins, data: &Matrix| {
        HistogramGraph::count(Prototypes::new(data, Metric::Euclidean)?, data, bins)
    };
    check_fit(|data| {
        Ok(count(16, data)?.edges().iter().map(|edge| edge.histogram.strength()).collect())
    });
    check_parameters(&16, count, &[("bins", |bins| *bins = 7), ("bins", |bins| *bins = 0)]);
}

#[test]
fn cascade() {
    let mut level = Level::default();
    (level.gas, level.steps) = (small_gas(), 600);
    let levels = vec![level; 3];
    check_model(|data| {
        let cascade = Cascade::fit(data, &levels)?;
        Ok(Box::new(move |rows| {
            Ok(Codes::join(&cascade.encode(rows)?)?.to_matrix().map(f64::from).into_values())
        }))
    });
    check_parameters(
        &levels,
        |levels, data| Cascade::fit(data, &levels),
        &[
            ("levels", Vec::clear),
            ("steps", |levels| levels[2].steps = 0),
            ("bins", |levels| levels[1].bins = 3),
            ("max_units", |levels| levels[2].gas.max_units = 0),
        ],
    );
}

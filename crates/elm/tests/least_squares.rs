//! Least squares against its defining properties, and PRESS against refitting.

use gasmap_elm::{Activation, Classifier, Elm, ElmParams, HiddenLayer, Matrix, Trainer};
use numeric::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ACTIVATIONS: [Activation; 4] =
    [Activation::Linear, Activation::Sigmoid, Activation::Tanh, Activation::Rbf];

fn noisy_waves(rows: usize, seed: u64) -> (Matrix<f64>, Matrix) {
    let mut rng = Rng::new(seed);
    let inputs = Matrix::from_fn(rows, 2, |_, _| rng.uniform() * 4.0);
    let targets = Matrix::from_fn(rows, 3, |row, column| {
        (inputs.row(row)[column % 2].sin() + 0.2 * rng.normal()) as f32
    });
    (inputs, targets)
}

fn params(neurons: usize, activation: Activation, ridge: f64) -> ElmParams {
    let mut params = ElmParams::default();
    (params.neurons, params.activation, params.ridge) = (neurons, activation, ridge);
    params
}

#[test]
fn neurons_follow_their_formulas() {
    // The inputs standardise to −1 and 1.
    let inputs = Matrix::from_rows(&[[10.0], [14.0]]).unwrap();
    let expected = [2.5, 1.0 / (1.0 + (-2.5f64).exp()), 2.5f64.tanh(), (-0.25f64).exp()];
    for (activation, expected) in ACTIVATIONS.into_iter().zip(expected) {
        let mut params = params(5, activation, 0.0);
        params.linear_inputs = true;
        let weights = Matrix::from_rows(&[[2.0]]).unwrap();
        let layer = HiddenLayer::random(inputs.view(), &params)
            .unwrap()
            .with_weights(weights.view(), &[0.5])
            .unwrap();
        let outputs = layer.outputs(inputs.view()).unwrap();
        assert!(
            outputs.columns() == 2
                && outputs.row(1)[0] == 1.0
                && (outputs.row(1)[1] - expected).abs() < 1e-15
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    /// Linear neurons make H rank-deficient, and few rows make it wide.
    #[test]
    fn weights_solve_the_normal_equations(rows in 1usize..60, neurons in 1usize..10, kind in 0usize..4, ridge in prop::sample::select(vec![0.0, 0.3]), seed: u64) {
        let (inputs, targets) = noisy_waves(rows, seed);
        let elm = Elm::fit(inputs.view(), &targets, &params(neurons, ACTIVATIONS[kind], ridge)).unwrap();
        let (h, weights) = (elm.hidden().outputs(inputs.view()).unwrap(), elm.weights());
        let residual = |row: usize, output: usize| f64::from(targets.row(row)[output]) - (0..neurons).map(|n| h.row(row)[n] * weights.row(n)[output]).sum::<f64>();
        for (neuron, output) in (0..neurons).flat_map(|neuron| (0..3).map(move |output| (neuron, output))) {
            let slope: f64 = (0..rows).map(|row| h.row(row)[neuron] * residual(row, output)).sum();
            prop_assert!((slope - ridge * weights.row(neuron)[output]).abs() < 1e-6);
        }
        prop_assert!(kind > 0 || rows < 10 || weights.values().iter().all(|weight| weight.abs() < 100.0));
    }
}

#[test]
fn blocks_of_any_size_give_the_same_machine() {
    let (inputs, targets) = noisy_waves(2500, 1);
    let whole = Elm::fit(inputs.view(), &targets, &ElmParams::default()).unwrap();
    let mut trainer = Trainer::new(whole.hidden().clone(), 3);
    for block in [0..1, 1..1, 1..8, 8..2500] {
        trainer
            .add(
                inputs.view().slice_rows(block.clone()),
                &targets.view().slice_rows(block),
                &numeric::Unobserved,
            )
            .unwrap();
    }
    let [a, b] =
        [whole, trainer.solve(0.0).unwrap()].map(|elm| elm.predict(inputs.view()).unwrap());
    assert!(a.values().iter().zip(b.values()).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn press_equals_refitting_without_each_row() {
    let (inputs, targets) = noisy_waves(40, 2);
    for (activation, ridge) in ACTIVATIONS.into_iter().flat_map(|kind| [(kind, 0.0), (kind, 0.5)]) {
        let elm = Elm::fit(inputs.view(), &targets, &params(7, activation, ridge)).unwrap();
        let error_without = |row: usize| {
            let others: Vec<usize> = (0..40).filter(|&other| other != row).collect();
            let mut trainer = Trainer::new(elm.hidden().clone(), 3);
            trainer
                .add(
                    inputs.select_rows(&others).view(),
                    &targets.select_rows(&others),
                    &numeric::Unobserved,
                )
                .unwrap();
            let predicted =
                trainer.solve(ridge).unwrap().predict(inputs.select_rows(&[row]).view()).unwrap();
            predicted
                .values()
                .iter()
                .zip(targets.row(row))
                .map(|(a, b)| f64::from(a - b).powi(2))
                .sum::<f64>()
        };
        let plain = (0..40).map(error_without).sum::<f64>() / 120.0;
        assert!(
            (elm.leave_one_out_error(inputs.view(), &targets).unwrap() / plain - 1.0).abs() < 1e-5
        );
    }
}

#[test]
fn press_tells_too_few_and_too_many_neurons() {
    let (inputs, targets) = noisy_waves(80, 3);
    let [few, enough, many, more_than_rows] = [2, 14, 60, 200].map(|neurons| {
        let mut params = ElmParams::default();
        params.neurons = neurons;
        let elm = Elm::fit(inputs.view(), &targets, &params).unwrap();
        elm.leave_one_out_error(inputs.view(), &targets).unwrap()
    });
    assert!(enough < few.min(many) && more_than_rows == f64::INFINITY);
}

#[test]
fn the_classifier_learns_a_checkerboard() {
    let label = |row: &[f64]| if (row[0] < 2.0) == (row[1] < 2.0) { 7 } else { 1_000_000 };
    let [(train, _), (test, _)] = [4, 5].map(|seed| noisy_waves(1000, seed));
    for activation in &ACTIVATIONS[1..] {
        let classifier = Classifier::fit(
            train.view(),
            &Vec::from_iter(train.iter_rows().map(label)),
            &params(60, *activation, 1e-6),
            &numeric::Unobserved,
        )
        .unwrap();
        let right = classifier
            .predict(test.view())
            .unwrap()
            .into_iter()
            .zip(test.iter_rows())
            .filter(|&(found, row)| found == label(row));
        assert!(right.count() > 930, "{activation:?}");
    }
}

//! Tests of the gas through its public API.

mod invariants;
mod lookahead;
mod paper;
mod state;

use gasmap_gng_core::{Gas, GasParams, Matrix};
use numeric::Rng;

fn uniform(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = Rng::new(seed);
    Matrix::from_fn(rows, columns, |_, _| rng.uniform() as f32)
}

/// Settings under which edges expire and units come and go within a few hundred steps.
fn restless(max_units: usize) -> GasParams {
    let mut params = GasParams::default();
    (params.max_units, params.insert_every, params.max_edge_age) = (max_units, 15, 3);
    (params.winner_rate, params.neighbor_rate) = (0.2, 0.01);
    params
}

#[test]
fn a_cancelled_gas_goes_on_as_if_it_had_not_been() {
    let data = uniform(100, 2, 0);
    let [mut broken, mut whole] =
        [(); 2].map(|()| Gas::from_data(GasParams::default(), &data, ()).unwrap());
    assert!(broken.train_observed(&data, 9000, &std::sync::atomic::AtomicBool::new(true)).is_err());
    assert_eq!(broken.steps(), 1000);
    broken.train(&data, 2500).and(whole.train(&data, 3500)).unwrap();
    assert_eq!(serde_json::to_string(&broken).unwrap(), serde_json::to_string(&whole).unwrap());
}

#[test]
fn a_refused_input_changes_nothing() {
    let mut gas = Gas::new(GasParams::default(), &[0.0], &[1.0], ()).unwrap();
    let before = serde_json::to_string(&gas).unwrap();
    assert!(gas.learn(&[f32::NAN]).is_err() && gas.learn(&[1.0, 2.0]).is_err());
    assert_eq!(serde_json::to_string(&gas).unwrap(), before);
}

#[test]
fn a_decaying_value_reaches_zero_without_turning_subnormal() {
    let mut gas = Gas::new(GasParams::default(), &[1.0], &[2.0], ()).unwrap();
    for _ in 0..999 {
        gas.learn(&[0.0]).unwrap();
        assert!(!gas.prototypes().row(0)[0].is_subnormal());
    }
    assert_eq!(gas.prototypes().row(0), [0.0]);
}

#[test]
fn utility_lets_the_gas_follow_data_that_jumps() {
    let stranded_units = |utility_factor| {
        let mut params = GasParams::default();
        (params.max_units, params.insert_every, params.utility_factor) = (20, 200, utility_factor);
        let before = uniform(1000, 2, 1);
        let mut gas = Gas::from_data(params, &before, ()).unwrap();
        gas.train(&before, 10_000).unwrap();
        gas.train(&before.map(|value| value + 10.0), 40_000).unwrap();
        (0..gas.units()).filter(|&unit| gas.prototypes().row(unit)[0] < 9.0).count()
    };
    assert!(stranded_units(None) >= 10);
    assert_eq!(stranded_units(Some(3.0)), 0);
}

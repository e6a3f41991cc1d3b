//! Saving and resuming.

use gasmap_gng_core::{Gas, Metric};
use serde_json::{Value, json};

use crate::{restless, uniform};

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    for (metric, columns) in
        [(Metric::Euclidean, 2), (Metric::Cosine, 13), (Metric::Minkowski(1.5), 6)]
    {
        let data = uniform(300, columns, 8);
        let mut params = restless(20);
        (params.metric, params.utility_factor, params.seed) = (metric, Some(2.0), 4);
        let mut unbroken = Gas::from_data(params, &data, ()).unwrap();
        let mut saved = serde_json::to_string(&unbroken).unwrap();
        unbroken.train(&data, 5000).unwrap();
        for steps in [1, 1233, 0, 3766] {
            let mut resumed: Gas = serde_json::from_str(&saved).unwrap();
            resumed.train(&data, steps).unwrap();
            saved = serde_json::to_string(&resumed).unwrap();
        }
        assert_eq!(saved, serde_json::to_string(&unbroken).unwrap());
    }
}

/// Never regenerate this file: it stands for what users have stored.
const VERSION_1: &str = include_str!("version-1.json");

#[test]
fn format_version_1_opens_whole() {
    let gas: Gas = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!((gas.units(), gas.steps(), gas.params().seed), (3, 1500, 7));
    assert_eq!((gas.prototypes().row(2), gas.error(1)), (&[0.5, 0.25][..], 2.0));
    assert_eq!(gas.edges().map(|e| (e.a, e.b, e.age)).collect::<Vec<_>>(), [(0, 2, 4), (1, 2, 0)]);
}

#[test]
fn inconsistent_state_is_refused() {
    let damages = [
        ("/version", json!(2)),
        ("/params/winner_rate", json!(7.0)),
        ("/params/max_units", json!(2)),
        ("/steps", json!(u64::MAX)),
        ("/prototypes/1", json!([1.0])),
        ("/prototypes", json!([[1.0, 2.0]])),
        ("/tallies/errors", json!([1.0])),
        ("/tallies/scale", json!(0.0)),
        ("/edges/1/b", json!(9)),
        ("/edges/1/a", json!(0)),
        ("/edges/0/age", json!(301)),
        ("/edges", json!([])),
    ];
    let messages = damages.map(|(path, value)| {
        let mut state: Value = serde_json::from_str(VERSION_1).unwrap();
        *state.pointer_mut(path).unwrap() = value;
        format!("{path}: {}", serde_json::from_value::<Gas>(state).unwrap_err())
    });
    insta::assert_snapshot!(messages.join("\n"));
}

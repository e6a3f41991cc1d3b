//! What holds for the graph after every step, whatever the data and settings.

use gasmap_gng_core::{Gas, Metric};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{restless, uniform};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_graph_stays_well_formed(
        max_units in 2usize..14,
        columns in 1usize..10,
        max_edge_age in 1u32..8,
        insert_every in 1u64..12,
        utility_factor in proptest::option::of(0.01..5.0),
        cosine: bool,
        // Few levels make duplicate rows, zero rows and ties.
        levels in 1u8..6,
        seed: u64,
    ) {
        let data = uniform(200, columns, seed).map(|value| (value * f32::from(levels)).floor());
        let mut params = restless(max_units);
        (params.max_edge_age, params.insert_every) = (max_edge_age, insert_every);
        params.utility_factor = utility_factor;
        params.metric = if cosine { Metric::Cosine } else { Metric::Euclidean };
        let mut gas = Gas::from_data(params, &data, ()).unwrap();
        for input in data.iter_rows() {
            gas.learn(input).unwrap();
            prop_assert!((2..=max_units).contains(&gas.units()));
            let ends: Vec<_> = gas.edges().map(|edge| (edge.a, edge.b)).collect();
            prop_assert!(ends.is_sorted_by(|a, b| a < b));
            prop_assert!(gas.edges().all(|e| e.a < e.b && e.b < gas.units() && e.age <= max_edge_age));
            for unit in 0..gas.units() {
                let joined = |&other: &usize| ends.contains(&(unit.min(other), unit.max(other)));
                let expected: Vec<_> = (0..gas.units()).filter(joined).collect();
                prop_assert!(!expected.is_empty());
                prop_assert_eq!(gas.neighbors(unit).collect::<Vec<_>>(), expected);
                prop_assert!(gas.error(unit).is_finite() && gas.error(unit) >= 0.0);
                let prototype = gas.prototypes().row(unit);
                prop_assert!(prototype.iter().all(|value| (0.0..=f32::from(levels) + 1e-6).contains(value)));
                let squared_length: f32 = prototype.iter().map(|value| value * value).sum();
                prop_assert!(!cosine || squared_length == 0.0 || (squared_length - 1.0).abs() < 1e-5);
            }
        }
    }
}

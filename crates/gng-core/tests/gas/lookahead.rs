//! Training from a matrix looks ahead and prunes; learning row by row searches plainly.

use gasmap_gng_core::{Gas, Matrix, Metric};
use numeric::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{restless, uniform};

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn pruning_never_changes_a_bit(
        // Few underlying dimensions make close calls; few levels make ties and zero rows.
        dimensions in 1usize..8,
        levels in prop::sample::select(vec![2.0f32, 5.0, 1e6]),
        offset in prop::sample::select(vec![0.0f32, 3e6]),
        winner_rate in prop::sample::select(vec![0.001f32, 0.05, 1.0]),
        neighbor_rate in prop::sample::select(vec![0.0f32, 0.0005, 0.2]),
        // Many units are measured in long windows, on all cores.
        (units, columns, insert_every) in prop::sample::select(vec![(30, 131, 21), (230, 19, 3), (120, 131, 5)]),
        cosine: bool,
        seed: u64,
    ) {
        let latent = uniform(300, dimensions, seed).map(|value| (value * levels).floor());
        let data = Matrix::from_fn(300, columns, |row, column| latent.row(row)[column % dimensions] + offset);
        let mut params = restless(units);
        params.utility_factor = params.utility_factor.filter(|_| units == 30 || seed % 2 == 0);
        (params.winner_rate, params.neighbor_rate, params.seed) = (winner_rate, neighbor_rate, seed);
        (params.max_edge_age, params.insert_every) = (25, insert_every);
        params.metric = if cosine { Metric::Cosine } else { Metric::Euclidean };
        let mut pruned = Gas::from_data(params, &data, ()).unwrap();
        let mut plain = pruned.clone();

        pruned.train(&data, 2003).unwrap();
        let mut draws = Rng::stream(seed, 1);
        for _ in 0..2003 {
            plain.learn(data.row(draws.below(300))).unwrap();
        }
        prop_assert!(serde_json::to_string(&pruned).unwrap() == serde_json::to_string(&plain).unwrap());
    }
}

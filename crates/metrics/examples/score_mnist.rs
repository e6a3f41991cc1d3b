//! Times the scores of a PCA map of the MNIST test set: `cargo run --release --example score_mnist`.

use std::time::Instant;

use gasmap_metrics::{Measure, Result, ScoreParams, score_layouts};
use numeric::Pca;

fn main() -> Result<()> {
    let digits = data::mnist::test_set().values;
    let layout = Pca::fit(&digits, 2)?.transform(&digits)?.map(f64::from);
    let mut params = ScoreParams::default();
    for (sample, all_ranks) in [(None, false), (Some(2000), true)] {
        (params.sample, params.all_ranks) = (sample, all_ranks);
        let started = Instant::now();
        let scores = score_layouts(&digits, &[layout.view()], None, &params)?.remove(0);
        println!("{} query rows in {:.2?}", scores.queries().len(), started.elapsed());
        let measures = [
            Measure::Trustworthiness,
            Measure::Continuity,
            Measure::MrreFalse,
            Measure::MrreMissing,
        ];
        let named = measures.map(|measure| (format!("{measure:?}"), scores.get(measure, 12)));
        for (name, score) in named.into_iter().chain([("DPQ".to_owned(), scores.dpq())]) {
            score.into_iter().for_each(|score| {
                println!("  {name} {:.6} ± {:.6}", score.value, score.standard_error)
            });
        }
    }
    Ok(())
}

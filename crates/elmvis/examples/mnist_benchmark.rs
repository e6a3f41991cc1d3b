//! The ELMVIS+ benchmark: MNIST on a grid, under the cosine objective, with 20 fixed neurons.
//!
//! `cargo run --release --example mnist_benchmark -- [greedy] [random] [70k] [SEED]`

mod neurons;

use std::error::Error;
use std::time::Instant;

use gasmap_elmvis::{Elmvis, ElmvisParams, PointSet, Search, Start};

/// What the authors' toolbox reaches on the 10,000 test digits.
const TOOLBOX: f64 = 0.6254;

fn main() -> Result<(), Box<dyn Error>> {
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    let digits = if has("70k") {
        data::mnist::full_set(&data::mnist::cache_folder())?
    } else {
        data::mnist::test_set()
    };

    let started = Instant::now();
    let points = PointSet::Grid.points(&digits.values, 0)?;
    let mut params = ElmvisParams::default();
    params.hidden = Some(neurons::hidden_layer(&points)?);
    params.search = if has("greedy") { Search::Greedy } else { Search::Batched };
    params.start = if has("random") { Start::Random } else { Start::Pca };
    params.seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let (setting_up, started) = (started.elapsed(), Instant::now());
    let map = Elmvis::fit(&digits.values, points.view(), &params)?;
    let time = setting_up + started.elapsed();
    if map.objective() >= TOOLBOX {
        params.stop.objective = Some(TOOLBOX);
        let started = Instant::now();
        let passed = Elmvis::fit(&digits.values, points.view(), &params)?.objective();
        println!("S = {passed:.4} after {:.2?}", setting_up + started.elapsed());
    }
    let work = map.summary();
    println!(
        "S = {:.4} at the stop, after {:.2?}, {} tries and {} swaps",
        map.objective(),
        time,
        work.tries,
        work.updates
    );
    Ok(())
}

//! The library's calls on an array in memory, for `benchmarks/calls.py` to set beside Python's.

use std::time::Instant;

use pipeline::{Dataset, Layout, Metric, Places, Scoring, Settings, Unobserved};

fn timed<T>(name: &str, work: impl FnOnce() -> pipeline::Result<T>) -> pipeline::Result<T> {
    let start = Instant::now();
    let result = work();
    println!("{name} {}", start.elapsed().as_secs_f64());
    result
}

fn main() -> pipeline::Result<()> {
    let input = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let data = Dataset::read(input.as_deref().unwrap_or("mnist-10k"))?;
    let settings = Settings::default().metric(Metric::Cosine);
    timed("cluster", || settings.clone().clusters_only().fit(&data))?;
    let fit = timed("map", || settings.clone().layout(Layout::Free).fit(&data))?;
    timed("apply", || fit.model().apply(&data))?;
    let layouts = Vec::from_iter(fit.answers().positions().cloned().map(Places::Matrix));
    timed("score", || settings.score(&data, &layouts, &Scoring::default(), &Unobserved)).map(drop)
}

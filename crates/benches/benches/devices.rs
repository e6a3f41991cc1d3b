//! The three steps that a GPU can take, on both devices, with transfers counted.
//!
//! `cargo bench --bench devices -- large` takes the sizes that are meant for a real card. It fails if
//! the devices' neighbours or scores differ, or if the GPU's map of 10,000 digits is under the target.

mod clouds;
#[path = "../../elmvis/examples/neurons/mod.rs"]
mod neurons;

use std::error::Error;
use std::time::Instant;

use elmvis::{Elmvis, ElmvisParams, PointSet};
use metrics::{Measure, ScoreParams, score_layouts};
use numeric::{Matrix, Processor, Unobserved};

type Outcome<T> = Result<T, Box<dyn Error>>;

const TARGET: f64 = 0.628;

/// Prints a line, and gives the CPU's result and the GPU's.
fn on_both<T>(
    title: &str,
    gpu: &Processor,
    work: impl Fn(&Processor) -> Outcome<T>,
    figure: impl Fn(&T) -> String,
) -> Outcome<[T; 2]> {
    let timed = |processor: &Processor| {
        let start = Instant::now();
        work(processor).map(|found| {
            (format!("{:7.2} s {:12}", start.elapsed().as_secs_f64(), figure(&found)), found)
        })
    };
    let (on_cpu, on_gpu) = (timed(&Processor::default())?, timed(gpu)?);
    println!("{title:40} cpu {} gpu {}", on_cpu.0, on_gpu.0);
    Ok([on_cpu.1, on_gpu.1])
}

fn swaps(digits: &Matrix, gpu: &Processor) -> Outcome<f64> {
    let fit = |processor: &Processor| {
        let (points, mut params) = (PointSet::Grid.points(digits, 0)?, ElmvisParams::default());
        (params.hidden, params.processor) =
            (Some(neurons::hidden_layer(&points)?), processor.clone());
        Ok(Elmvis::fit(digits, points.view(), &params)?.objective())
    };
    let title = format!("ELMVIS+, {} digits", digits.rows());
    Ok(on_both(&title, gpu, fit, |objective| format!("S {objective:.4}"))?[1])
}

fn graph(rows: usize, gpu: &Processor) -> Outcome<bool> {
    let (data, all) = (clouds::clouds(rows), Vec::from_iter(0..rows));
    let search = |processor: &Processor| {
        Ok(neighbors::nearest_rows_on(processor, &data, &all, 15, &Unobserved)?)
    };
    let [on_cpu, on_gpu] =
        on_both(&format!("15 exact neighbours, {rows} rows of 64"), gpu, search, |_| {
            String::new()
        })?;
    Ok(on_cpu == on_gpu)
}

fn scores(rows: usize, gpu: &Processor) -> Outcome<bool> {
    let data = clouds::clouds(rows);
    let layout = pipeline::Settings::default()
        .layout(pipeline::PointSet::Grid)
        .fit(&pipeline::Dataset::new(data.clone())?)?;
    let places = layout.answers().positions().ok_or("a map has places")?.view();
    let score = |processor: &Processor| {
        let mut params = ScoreParams::default();
        params.processor = processor.clone();
        Ok(score_layouts(&data, &[places], None, &params)?.remove(0))
    };
    let trust = |scores: &metrics::Scores| {
        scores
            .get(Measure::Trustworthiness, 12)
            .map_or(String::new(), |found| format!("T {:.6}", found.value))
    };
    let [on_cpu, on_gpu] =
        on_both(&format!("exact scores of a grid, {rows} rows"), gpu, score, trust)?;
    Ok(on_cpu == on_gpu)
}

fn main() -> Outcome<()> {
    let (is_large, start) = (std::env::args().any(|word| word == "large"), Instant::now());
    let gpu = gpu::open()?;
    let kind =
        if gpu.is_software() { ", in software, so its times say nothing of a card" } else { "" };
    println!("{}{kind}; opened in {:.2?}", gpu.adapter().unwrap_or_default(), start.elapsed());
    let objective = swaps(&data::mnist::test_set().values, &gpu)?;
    if is_large {
        swaps(&data::mnist::full_set(&data::mnist::cache_folder())?.values, &gpu)?;
    }
    let [linked, scored] = if is_large { [1_000_000, 100_000] } else { [10_000, 5000] };
    match (graph(linked, &gpu)? & scores(scored, &gpu)?, objective >= TARGET) {
        (false, _) => Err("the devices differ".into()),
        (_, false) => Err(format!("S is under {TARGET}").into()),
        _ => Ok(()),
    }
}

//! For each stage from a file to a report: its time, the longest wait that a cancellation could have
//! had, and its peak of memory beside the guard's estimate.
//!
//! Arguments choose cases by a part of their names.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use numeric::Rng;
use peak_alloc::PeakAlloc;
use pipeline::{Layout, Method, Observer, Quality, Reading, Settings, Stage, memory};
use report::{Output, Report, bytes_to_report};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

struct Times {
    began: Instant,
    asked: Instant,
    wait: Duration,
    /// Within stages only, since between them the guard asks for memory that it does not use.
    peak: usize,
}

struct Watch(Mutex<Times>);

impl Observer for Watch {
    fn started(&self, _: Stage) {
        HEAP.reset_peak_usage();
        self.0.lock().unwrap().began = Instant::now();
    }

    /// A wait between two stages counts for the second.
    fn finished(&self, stage: Stage) {
        self.is_cancelled();
        let times = &mut *self.0.lock().unwrap();
        if stage != Stage::Preparing {
            times.peak = times.peak.max(HEAP.peak_usage());
        }
        let (time, wait) = (times.began.elapsed(), std::mem::take(&mut times.wait));
        println!(
            "  {:<40}{:7.2} s   longest wait {:.2} s",
            stage.to_string(),
            time.as_secs_f64(),
            wait.as_secs_f64()
        );
    }

    fn is_cancelled(&self) -> bool {
        let (times, now) = (&mut *self.0.lock().unwrap(), Instant::now());
        (times.wait, times.asked) = (times.wait.max(now - times.asked), now);
        false
    }
}

/// An IDX file of ten blobs. With `tight`, nine rows in ten lie in one, a thousand times as narrow.
fn blobs(rows: usize, columns: usize, tight: bool) -> tempfile::NamedTempFile {
    let (mut rng, file) = (Rng::new(1), tempfile::NamedTempFile::new().unwrap());
    let centers = Vec::from_iter((0..10 * columns).map(|_| 3.0 * rng.normal()));
    let mut out = std::io::BufWriter::new(file.as_file());
    out.write_all(
        &[[0, 0, 13, 2], (rows as u32).to_be_bytes(), (columns as u32).to_be_bytes()].concat(),
    )
    .unwrap();
    for _ in 0..rows {
        let (blob, spread) =
            if tight && rng.below(10) > 0 { (0, 1e-3) } else { (rng.below(10), 1.0) };
        for center in &centers[blob * columns..][..columns] {
            out.write_all(&((center + spread * rng.normal()) as f32).to_be_bytes()).unwrap();
        }
    }
    drop(out);
    file
}

fn peak<T>(watch: &Watch, what: &str, estimate: usize, work: impl FnOnce() -> T) -> T {
    let before = HEAP.current_usage();
    watch.0.lock().unwrap().peak = before;
    let outcome = work();
    let megabytes =
        [watch.0.lock().unwrap().peak - before, estimate].map(|bytes| bytes / 1_000_000);
    println!("  {what} took {} MB more, estimated {}", megabytes[0], megabytes[1]);
    outcome
}

fn main() -> pipeline::Result<()> {
    let map = || Settings::default().layout(pipeline::PointSet::Grid);
    let cases = [
        ("wide", 2000, 20_000, map()),
        ("embeddings", 10_000, 768, map()),
        ("tight 7k", 7000, 32, map()),
        ("tight 70k", 70_000, 32, map()),
        ("free", 300_000, 64, map().layout(Layout::Free)),
        ("best", 30_000, 200, map().quality(Quality::Best)),
        ("clusters", 300_000, 16, map().clusters_only()),
        ("elmvis", 100_000, 64, map().method(Method::Elmvis)),
        ("million", 1_000_000, 64, map()),
    ];
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with("--")));
    for (name, rows, columns, settings) in cases {
        if !wanted.is_empty() && !wanted.iter().any(|part| name.contains(part)) {
            continue;
        }
        println!("{name}: {rows} rows by {columns}");
        let (file, folder) =
            (blobs(rows, columns, name.starts_with("tight")), tempfile::tempdir().unwrap());
        let watch = Watch(Mutex::new(Times {
            began: Instant::now(),
            asked: Instant::now(),
            wait: Duration::ZERO,
            peak: 0,
        }));
        let mut data = Reading::default().read(file.path(), &watch)?;
        let fit = peak(&watch, "The fit", memory::for_fit(&settings, rows, columns), || {
            settings.fit_observed(data.spend(), &watch)
        })?;
        let analysis = fit.analyze_observed(&data, &watch)?;
        peak(&watch, "The files", bytes_to_report(&analysis), || {
            analysis.write_to(Output::open(folder.path(), &[])?, &watch)
        })?;
    }
    Ok(())
}

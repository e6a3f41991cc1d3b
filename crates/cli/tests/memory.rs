//! The guard's estimates against the allocator's count. It has a process to itself.

use std::sync::atomic::{AtomicUsize, Ordering};

use gasmap::{Dataset, Matrix, Observer, Output, Quality, Report, Settings, Stage};
use peak_alloc::PeakAlloc;
use pipeline::memory;
use report::bytes_to_report;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The peak within stages. Between them, and in preparing, the guard asks for memory that it does not use.
#[derive(Default)]
struct Peak(AtomicUsize);

impl Observer for Peak {
    fn started(&self, _: Stage) {
        HEAP.reset_peak_usage();
    }

    fn finished(&self, stage: Stage) {
        self.0.fetch_max(
            if stage == Stage::Preparing { 0 } else { HEAP.peak_usage() },
            Ordering::Relaxed,
        );
    }
}

fn assert_near<T>(estimate: usize, work: impl FnOnce(&Peak) -> T) -> T {
    let (before, peak) = (HEAP.current_usage(), Peak::default());
    let outcome = work(&peak);
    let used = peak.0.into_inner() - before;
    assert!((0.8..2.0).contains(&(estimate as f64 / used as f64)), "{estimate} for {used}");
    outcome
}

#[test]
fn the_estimates_are_near_the_truth() {
    // Some scratch space is for each thread, and few rows would not keep many busy.
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    for [rows, columns] in [[400, 12_000], [11_000, 8]] {
        let mut rng = numeric::Rng::new(1);
        let value = |_, _| rng.below(1000) as f32;
        let mut data = Dataset::new(Matrix::from_fn(rows, columns, value)).unwrap();
        let (settings, folder) =
            (Settings::default().quality(Quality::Fast), tempfile::tempdir().unwrap());
        let fit = assert_near(memory::for_fit(&settings, rows, columns), |peak| {
            settings.fit_observed(data.spend(), peak).unwrap()
        });
        let (analysis, output) = (fit.analyze(&data).unwrap(), Output::open(&folder, &[]).unwrap());
        assert_near(bytes_to_report(&analysis), |peak| analysis.write_to(output, peak).unwrap());
    }
}

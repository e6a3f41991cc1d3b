use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use elmvis::{Elmvis, ElmvisParams, PointSet, Search};
use gasmap_gpu::{Error, Gpu, Limits, Processor};
use metrics::{ScoreParams, score_layouts_observed};
use neighbors::nearest_rows_on;
use numeric::device::Space;
use numeric::{ErrorKind, Matrix, Observer, Rows, Unobserved};

use crate::{LOW, blobs, open};

/// Calls `then` from the so-manieth time that it is asked, and is cancelled if that says so.
struct After<'a> {
    asked: AtomicUsize,
    times: usize,
    then: &'a (dyn Fn() -> bool + Sync),
}

impl Observer for After<'_> {
    fn is_cancelled(&self) -> bool {
        self.asked.fetch_add(1, Ordering::Relaxed) >= self.times && (self.then)()
    }
}

fn task(number: usize, processor: &Processor, observer: &dyn Observer) -> Result<(), Error> {
    // Fewer rows would be swapped on the host.
    let data = blobs(if number == 2 { 4096 } else { 500 }, 6, 1);
    let points = PointSet::Grid.points(&data, 0)?;
    let (mut swapping, mut scoring) = (ElmvisParams::default(), ScoreParams::default());
    (swapping.processor, scoring.processor) = (processor.clone(), processor.clone());
    swapping.stop.max_tries = Some(400_000);
    match number {
        0 => nearest_rows_on(processor, &data, &Vec::from_iter(0..500), 12, observer).map(drop),
        1 => score_layouts_observed(&data, &[points.view()], None, &scoring, observer).map(drop),
        _ => Elmvis::fit_observed(&data, points.view(), &swapping, observer).map(drop),
    }
}

#[test]
#[ignore = "needs an adapter"]
fn work_ends_wherever_it_is_cancelled_or_its_device_is_lost() {
    for number in 0..3 {
        let counter = After { asked: 0.into(), times: 0, then: &|| false };
        task(number, &open(LOW), &counter).unwrap();
        let asked = counter.asked.into_inner();
        for times in [0, asked / 3, asked / 2, asked * 3 / 4] {
            let gpu = Arc::new(Gpu::open(LOW).unwrap());
            let (processor, cancelling) =
                (Processor::of(gpu.clone()), After { asked: 0.into(), times, then: &|| true });
            assert_eq!(task(number, &processor, &cancelling), Err(Error::Cancelled));

            let lose = || {
                gpu.lose();
                false
            };
            let error = task(number, &processor, &After { asked: 0.into(), times, then: &lose })
                .unwrap_err();
            assert!(
                error.kind() == ErrorKind::Device && error.to_string().contains("was lost"),
                "{error}"
            );
            assert_eq!(task(number, &processor, &Unobserved), Err(error));
        }
    }
}

#[test]
#[ignore = "needs an adapter"]
fn what_cannot_be_cut_small_enough_is_refused() {
    let (gpu, all) = (open(LOW), [0, 1, 2]);
    let refusal = |data: &Matrix, count| {
        nearest_rows_on(&gpu, data, &all, count, &Unobserved).unwrap_err().to_string()
    };
    assert!(refusal(&blobs(3, 400, 1), 1).contains("64 rows would take 102400 bytes"));
    assert!(refusal(&blobs(3, 32_769, 1), 1).contains("the limit is 32768"));
    assert!(refusal(&blobs(99, 2, 1), 65).contains("at most 64"));
    let mut params = ElmvisParams::default();
    (params.search, params.processor) = (Search::Greedy, gpu.clone());
    assert!(params.validate(2).unwrap_err().to_string().contains("batched on a GPU"));
    let widest = blobs(3, 32_768, 1);
    let found = nearest_rows_on(&open(Limits::NONE), &widest, &all, 2, &Unobserved);
    assert_eq!(found, neighbors::nearest_rows(&widest, &all, 2));
}

/// Its exact distances are a little off those of its rows, as if the device were.
struct Skewed(Matrix);

impl Space for Skewed {
    fn rounded(&self) -> &dyn Rows {
        &self.0
    }

    fn rounding(&self) -> f64 {
        0.0
    }

    fn measure(&self, query: usize, rows: &[usize]) -> Vec<f64> {
        rows.iter()
            .map(|&row| 1.0001 * f64::from(self.0.row(row)[0] - self.0.row(query)[0]).powi(2))
            .collect()
    }
}

#[test]
#[ignore = "needs an adapter"]
fn wrong_distances_are_an_error() {
    let space = Skewed(blobs(200, 1, 1));
    for is_rank in [false, true] {
        let gpu = open(Limits::NONE);
        let held = gpu.accelerator().unwrap().distances(&space, &Unobserved).unwrap();
        let outcome = if is_rank {
            held.ranks(&[0], &[vec![5]]).map(drop)
        } else {
            held.nearest(&[0], 3).map(drop)
        };
        assert!(outcome.unwrap_err().to_string().contains("wrong distances"));
    }
}

//! The real shaders against the CPU. They need an adapter, for which Mesa's software one serves:
//! `cargo test --workspace --release --tests on_a_gpu -- --ignored`.

mod on_a_gpu_distances;
mod on_a_gpu_faults;
mod on_a_gpu_swaps;

use std::sync::{Arc, Mutex};

use gasmap_gpu::{Gpu, Limits, Processor};
use numeric::{Matrix, Message, Observer, Rng, Severity};

/// So low that every input here is cut in every way. The device refuses what goes beyond the first two.
const LOW: Limits = Limits { bytes: 100_000, groups: 3, work: 1 << 20 };

fn open(limits: Limits) -> Processor {
    Processor::of(Arc::new(Gpu::open(limits).unwrap()))
}

/// Four groups.
fn blobs(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut rng = Rng::new(seed);
    Matrix::from_fn(rows, columns, |row, column| {
        rng.normal() as f32 + if (row + column) % 4 == 0 { 4.0 } else { 0.0 }
    })
}

#[derive(Default)]
struct Listener(Mutex<Vec<String>>);

impl Observer for Listener {
    fn note(&self, _: Severity, message: &Message) {
        self.0.lock().unwrap().push(message.to_string());
    }
}

impl Listener {
    fn heard(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).concat()
    }
}

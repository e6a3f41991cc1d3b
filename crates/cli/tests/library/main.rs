//! The library, as a program uses it.

mod errors;
mod models;
mod observing;
mod readme;

use std::collections::BTreeMap;
use std::path::Path;

use gasmap::{Dataset, Matrix};
use numeric::Rng;

/// Three blobs, in columns of very unequal scales.
fn values(rows: usize) -> Matrix<f64> {
    let mut rng = Rng::new(1);
    Matrix::from_fn(rows, 3, |row, column| {
        (rng.normal() + if row % 3 == column { 12.0 } else { 0.0 }) * [1.0, 2.0, 300.0][column]
    })
}

fn blobs(rows: usize) -> Dataset {
    Dataset::new(values(rows)).unwrap().with_columns(["a", "b", "c"]).unwrap()
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
        })
        .collect()
}

//! Data for the tests of single steps.

use neighbors::Index;
use numeric::{Matrix, Rng};

/// Gaussians of the given sizes at the given places on the first axis, one after the other.
pub(crate) fn cloud(blobs: &[(usize, f64)], spreads: &[f64], seed: u64) -> Index {
    let mut rng = Rng::new(seed);
    let places = Vec::from_iter(blobs.iter().flat_map(|&(rows, place)| vec![place; rows]));
    Index::flat(Matrix::from_fn(places.len(), spreads.len(), |row, column| {
        (spreads[column] * rng.normal() + if column == 0 { places[row] } else { 0.0 }) as f32
    }))
}

/// Each row's side of a cut across the first axis.
pub(crate) fn sides(index: &Index, cuts: &[f32]) -> Vec<usize> {
    index.rows().iter_rows().map(|row| cuts.partition_point(|&cut| cut < row[0])).collect()
}

//! Data for the tests of single steps.

use neighbors::Index;
use numeric::{Matrix, Rng, Unobserved};

use crate::neighborhoods::{Neighborhoods, Trust, neighbor_count};

/// Gaussians of the given sizes at the given places on the first axis, one after the other.
pub(crate) fn cloud(blobs: &[(usize, f64)], spreads: &[f64], seed: u64) -> Matrix {
    let mut rng = Rng::new(seed);
    let places = Vec::from_iter(blobs.iter().flat_map(|&(rows, place)| vec![place; rows]));
    Matrix::from_fn(places.len(), spreads.len(), |row, column| {
        (spreads[column] * rng.normal() + if column == 0 { places[row] } else { 0.0 }) as f32
    })
}

pub(crate) fn neighborhoods(rows: &Matrix) -> Neighborhoods<'_> {
    let found = Index::flat(rows.clone()).search_here(rows.view(), neighbor_count(rows.rows()) + 1);
    Neighborhoods::new(rows, &found, &vec![1; rows.rows()], Trust::All, &Unobserved).unwrap()
}

/// Each row's side of some cuts across the first axis.
pub(crate) fn sides(rows: &Matrix, cuts: &[f32]) -> Vec<usize> {
    rows.iter_rows().map(|row| cuts.partition_point(|&cut| cut < row[0])).collect()
}

//! Searches that look only at the rows of a few prototypes.

use numeric::indices::members;
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, Nearest, Prototypes};

use crate::TopK;

/// The rows that each prototype wins: an inverted index.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    members: Vec<Vec<usize>>,
}

impl Cells {
    /// `nearest` is what `prototypes` gave for the rows.
    pub fn new(prototypes: &Prototypes, nearest: &[Nearest]) -> Self {
        Self { members: members(prototypes.count(), nearest.iter().map(|found| found.winner)) }
    }

    /// The squared distances and indices of the `count` rows nearest to `query` in the given cells,
    /// or in all cells if those are empty. Ties go to the lower row.
    pub fn nearest(
        &self,
        data: &Matrix,
        query: &[f32],
        cells: impl Iterator<Item = usize>,
        count: usize,
    ) -> Vec<(f64, usize)> {
        let query = Vec::from_iter(query.iter().map(|&value| f64::from(value)));
        let mut groups = Vec::from_iter(cells.map(|cell| &self.members[cell]));
        if groups.iter().all(|group| group.is_empty()) {
            groups.extend(&self.members);
        }
        let mut found = TopK::new(count);
        vectorized(
            #[inline(always)]
            || {
                for &row in groups.into_iter().flatten() {
                    found.offer((squared_distance(&query, data.row(row)), row), ());
                }
            },
        );
        found.into_sorted().into_iter().map(|(key, ())| key).collect()
    }
}

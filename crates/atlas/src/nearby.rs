//! Each row's nearest among the chosen rows, which clusters and maps both rest on.

use std::sync::Arc;

use neighbors::{Index, Neighbor};
use numeric::Matrix;

/// A row that was not chosen is placed by so many that were. No fewer than vote on its cluster.
pub(crate) const GUIDES: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Nearby {
    /// The rows of the index, in its order.
    pub(crate) chosen: Vec<usize>,
    pub(crate) index: Arc<Index>,
    /// For each chosen row, beginning with itself.
    pub(crate) found: Matrix<Neighbor>,
    /// The other distinct rows, and the nearest of each.
    pub(crate) others: Vec<usize>,
    pub(crate) guides: Matrix<Neighbor>,
    /// Where each row, or its first copy, is among the chosen ones and then the others.
    pub(crate) slots: Vec<u32>,
}

impl Nearby {
    /// For each row of the data, its place among the chosen rows and then the others.
    pub(crate) fn slots(&self) -> impl ExactSizeIterator<Item = usize> {
        self.slots.iter().map(|&slot| slot as usize)
    }

    /// The row in a slot, and its nearest.
    pub(crate) fn in_slot(&self, slot: usize) -> (usize, &[Neighbor]) {
        match slot.checked_sub(self.chosen.len()) {
            None => (self.chosen[slot], self.found.row(slot)),
            Some(other) => (self.others[other], self.guides.row(other)),
        }
    }
}

//! Searches among the chosen rows, led by the gas.

use std::sync::Arc;

use neighbors::{Index, Neighbor};
use numeric::{Matrix, Observer, Prototypes, Result};

use crate::Projected;
use crate::nearby::{GUIDES, Nearby};
use crate::selection::Selection;

/// Rows that are searched for together.
pub(crate) const BLOCK: usize = 768;

/// An index of some rows. The gas's units lead its search.
pub(crate) fn index_of(
    rows: &Projected,
    chosen: &[usize],
    units: &Prototypes,
    observer: &dyn Observer,
) -> Result<Index> {
    let points = rows.points(chosen);
    let centers = Matrix::from_fn(units.count(), points.columns(), |unit, axis| {
        units.row(unit).get(axis).copied().unwrap_or(0.0)
    });
    Index::around(points, centers, observer)
}

/// The nearest in `index` of each of the `asked` rows, which had best be in the order of their units.
pub(crate) fn guides(
    index: &Index,
    rows: &Projected,
    asked: &[usize],
    observer: &dyn Observer,
) -> Result<Matrix<Neighbor>> {
    let count = GUIDES.min(index.rows().rows());
    observer.fill_rows((asked.len(), count), BLOCK, |block, out| {
        let points = rows.points(&asked[block]);
        out.copy_from_slice(index.search_here(points.view(), count).values());
    })
}

impl Nearby {
    /// Each chosen row gets `count` others, if there are so many.
    pub(crate) fn find(
        rows: &Projected,
        selection: &Selection,
        (units, count): (&Prototypes, usize),
        observer: &dyn Observer,
    ) -> Result<Self> {
        let chosen = selection.for_clusters(rows, observer)?;
        let index = Arc::new(index_of(rows, &chosen, units, observer)?);
        let found = index.search_own(chosen.len().min(count + 1), observer)?;
        let mut slots = vec![u32::MAX; rows.rows()];
        (0..).zip(&chosen).for_each(|(slot, &row)| slots[row] = slot);
        let is_other = |&row: &usize| slots[row] == u32::MAX;
        let others = rows.by_unit(selection.distinct_rows().filter(is_other));
        observer.check()?;
        (chosen.len() as u32..).zip(&others).for_each(|(slot, &row)| slots[row] = slot);
        (0..rows.rows()).for_each(|row| slots[row] = slots[selection.original(row)]);
        let guides = guides(&index, rows, &others, observer)?;
        Ok(Self { chosen, index, found, others, guides, slots })
    }
}

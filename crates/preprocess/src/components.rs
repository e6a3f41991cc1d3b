//! The principal components that counts, and rows in batches, are compared by.

use numeric::kernels::squared_length;
use numeric::{Matrix, Observer, Pca, Result, Rows, Selected};

use crate::{Batches, TellingColumns};

/// Of counts, by default.
const USUAL: usize = 30;

/// The steps from prepared columns to what the methods get, in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Components {
    /// Set for counts.
    pub telling: Option<TellingColumns>,
    /// Few columns need none.
    pub pca: Option<Pca>,
    /// Set if batches are removed.
    pub batches: Option<Batches>,
    /// Whether rows are at last scaled to length 1.
    pub unit_length: bool,
}

impl Components {
    /// Of the sparse logarithms of counts. Gives their rows too.
    pub fn of_counts(
        data: &dyn Rows,
        telling: TellingColumns,
        count: Option<usize>,
        observer: &dyn Observer,
    ) -> Result<(Self, Matrix)> {
        let chosen = telling.of(data.sparse().expect("counts are held as their entries"));
        let count = count.unwrap_or(USUAL).min(telling.columns.len());
        let pca = Pca::fit_observed(&chosen, count, observer)?.by_entries();
        let rows = pca.transform_observed(&chosen, observer)?;
        Ok((Self { telling: Some(telling), pca: Some(pca), ..Self::default() }, rows))
    }

    /// Of other rows, by the `tame` ones. They keep their columns if those are no more than `count`.
    pub fn of_rows(
        data: &dyn Rows,
        tame: &[usize],
        count: usize,
        observer: &dyn Observer,
    ) -> Result<(Self, Matrix)> {
        let fit = || Pca::fit_observed(&Selected { data, rows: tame }, count, observer);
        let own = Self { pca: (count < data.columns()).then(fit).transpose()?, ..Self::default() };
        own.project(data, &[], observer).map(|rows| (own, rows))
    }

    /// The steps before the batches. Counts may lack the `absent` columns, which rise.
    pub fn project(
        &self,
        data: &dyn Rows,
        absent: &[usize],
        observer: &dyn Observer,
    ) -> Result<Matrix> {
        let Some(pca) = &self.pca else { return Ok(data.to_matrix()) };
        let Some((telling, counts)) = self.telling.as_ref().zip(data.sparse()) else {
            return pca.transform_observed(data, observer);
        };
        let mut rows = pca.transform_observed(&telling.of(counts), observer)?;
        let lost = Vec::from_iter(absent.iter().flat_map(|own| telling.columns.binary_search(own)));
        // An absent column is not 0, but unknown. The others must then carry the whole axis.
        for (axis, weights) in pca.axes().iter_rows().enumerate().filter(|_| !lost.is_empty()) {
            let offset: f32 = lost.iter().map(|&own| weights[own] * pca.mean()[own]).sum();
            let left = 1.0 - lost.iter().map(|&own| weights[own] * weights[own]).sum::<f32>();
            let values =
                rows.values_mut()[axis.min(data.rows() * pca.variances().len())..].iter_mut();
            values
                .step_by(pca.variances().len())
                .for_each(|own| *own = (*own + offset) / left.max(0.1));
        }
        Ok(rows)
    }

    /// The step after the batches.
    pub fn finish(&self, rows: &mut Matrix) {
        let width = rows.columns();
        for row in rows.values_mut().chunks_mut(width).filter(|_| self.unit_length) {
            let length = squared_length(row).sqrt().max(1e-30) as f32;
            row.iter_mut().for_each(|value| *value /= length);
        }
    }

    pub(crate) fn width(&self) -> Option<usize> {
        self.pca.as_ref().map(|pca| pca.axes().rows())
    }

    pub(crate) fn fits(&self, columns: usize) -> bool {
        let used = self.telling.as_ref().map_or(columns, |own| own.columns.len());
        self.telling.as_ref().is_none_or(|own| own.fits(columns) && self.pca.is_some())
            && self.pca.as_ref().is_none_or(|pca| pca.mean().len() == used)
            && self.batches.as_ref().is_none_or(|own| own.fits(self.width().unwrap_or(columns)))
    }
}

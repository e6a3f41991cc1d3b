//! The landmarks of format 1, which are searched unit by unit. They give the answers that they always gave.

use neighbors::Cells;
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Prototypes, Result, check_finite};

use crate::archive::ensure;
use crate::{Archive, Atlas, Projected};

/// A row on a free layout lies among this many landmarks.
const BLENDED: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OldLandmarks {
    scores: Matrix,
    pub(crate) positions: Matrix<f64>,
    /// Whether a row may lie between landmarks.
    is_free: bool,
    /// The landmarks that each of `units` wins.
    cells: Cells,
    units: Prototypes,
}

impl OldLandmarks {
    pub(crate) fn locate(
        &self,
        atlas: &Atlas,
        rows: &Projected,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let units = atlas.graph.prototypes();
        // An atlas that was trained further has other units.
        let reassigned =
            (*units != self.units).then(|| units.nearest_observed(&self.scores, observer));
        let reassigned = reassigned.transpose()?.map(|nearest| Cells::new(units, &nearest));
        let (cells, graph) =
            (reassigned.as_ref().unwrap_or(&self.cells), atlas.graph.weighted(|_| 1.0)?);
        // Unit after unit, the landmarks in question stay in the cache.
        let (order, axes) = (rows.by_unit(0..rows.rows()), self.positions.columns());
        let places = observer.fill_rows((order.len(), axes), 64, |block, out| {
            for (&row, out) in order[block].iter().zip(out.chunks_mut(axes)) {
                let unit = rows.nearest[row].winner;
                let near = graph.neighbors(unit).iter().map(|edge| edge.0).chain([unit]);
                self.blend(&cells.nearest(&self.scores, rows.scores.row(row), near, BLENDED), out);
            }
        })?;
        Ok(places.select_rows(&inverse(&order)))
    }

    /// A landmark far off on the map counts little, or the row would land in the gap between two.
    fn blend(&self, nearest: &[(f64, usize)], out: &mut [f64]) {
        let (least, first) = (nearest[0].0, self.positions.row(nearest[0].1));
        out.copy_from_slice(first);
        if !self.is_free || least == 0.0 {
            return;
        }
        let mut total = 1.0;
        for &(squared, landmark) in &nearest[1..] {
            let place = self.positions.row(landmark);
            let gap: f64 = place.iter().zip(first).map(|(a, b)| (a - b) * (a - b)).sum();
            let weight = least / squared / (1.0 + gap);
            total += weight * weight;
            out.iter_mut().zip(place).for_each(|(out, value)| *out += weight * weight * value);
        }
        out.iter_mut().for_each(|out| *out /= total);
    }

    pub(crate) fn save(&self, archive: &mut Archive) {
        archive.put_settings("free", &self.is_free);
        archive.put_matrix("landmarks.scores", self.scores.view());
        archive.put_matrix("landmarks.positions", self.positions.view());
    }

    pub(crate) fn load(archive: &Archive, atlas: &Atlas) -> Result<Self> {
        let (scores, positions) =
            (archive.matrix("landmarks.scores")?, archive.matrix("landmarks.positions")?);
        let units = atlas.graph.prototypes().clone();
        units.check(&scores, 1)?;
        check_finite(positions.view(), 1)?;
        ensure(
            scores.rows() == positions.rows() && positions.columns() <= 3,
            "its landmarks do not fit their positions",
        )?;
        let cells = Cells::new(&units, &units.nearest(&scores)?);
        Ok(Self { scores, positions, is_free: archive.settings("free")?, cells, units })
    }
}

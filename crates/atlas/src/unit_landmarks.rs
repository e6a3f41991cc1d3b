//! Landmarks that are searched unit by unit. No fit makes them now, but no others would give the places
//! that the maps of format 1 give.

use neighbors::Cells;
use numeric::{Matrix, Observer, Prototypes, Result, check_finite, require};

use crate::archive::ensure;
use crate::located::Located;
use crate::{Archive, Atlas};

/// A row on a free layout lies among this many landmarks.
const BLENDED: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnitLandmarks {
    coordinates: Matrix,
    pub(crate) positions: Matrix<f64>,
    /// Whether a row may lie between landmarks.
    is_free: bool,
    /// The landmarks that each of `units` wins.
    cells: Cells,
    units: Prototypes,
}

impl UnitLandmarks {
    pub(crate) fn place(
        &self,
        atlas: &Atlas,
        rows: &Located,
        asked: &[usize],
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        require(
            *atlas.graph().prototypes() == self.units,
            "atlas",
            "the landmarks' own",
            "another",
        )?;
        let (graph, axes) = (atlas.graph().weighted(|_| 1.0)?, self.positions.columns());
        observer.fill_rows((asked.len(), axes), 64, |block, out| {
            for (&row, out) in asked[block].iter().zip(out.chunks_mut(axes)) {
                let (unit, own) = (rows.nearest[row].winner, rows.coordinates.row(row));
                let near = graph.neighbors(unit).iter().map(|edge| edge.0).chain([unit]);
                self.blend(&self.cells.nearest(&self.coordinates, own, near, BLENDED), out);
            }
        })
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
        archive.put_matrix("landmarks.scores", self.coordinates.view());
    }

    pub(crate) fn load(archive: &Archive, atlas: &Atlas) -> Result<Self> {
        let (coordinates, positions) =
            (archive.matrix("landmarks.scores")?, archive.matrix("landmarks.positions")?);
        let units = atlas.graph().prototypes().clone();
        units.check(&coordinates, 1)?;
        check_finite(positions.view(), 1)?;
        ensure(
            coordinates.rows() == positions.rows() && positions.columns() <= 3,
            "its landmarks do not fit their positions",
        )?;
        let cells = Cells::new(&units, &units.nearest(&coordinates)?);
        Ok(Self { coordinates, positions, is_free: archive.settings("free")?, cells, units })
    }
}

//! Places for any rows, by the fitted rows that are nearest to them.

use std::sync::Arc;

use neighbors::{Index, Neighbor};
use numeric::{Matrix, Observer, Result, check_finite, check_width};
use serde::{Deserialize, Serialize};

use crate::archive::ensure;
use crate::located::Located;
use crate::placing::{GUIDES, Placing, guides};
use crate::stored_levels::{load_index, save_index};
use crate::unit_landmarks::UnitLandmarks;
use crate::{Archive, Atlas};

/// The distinct rows of a finished map, reduced, with their places; of a very large map, a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmarks(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Indexed(Arc<Index>, Placing),
    ByUnit(UnitLandmarks),
}

#[derive(Serialize, Deserialize)]
struct Settings {
    spacing: Option<f64>,
    /// Whether they are the atlas's known rows, which are then not stored again.
    are_known: bool,
}

impl Landmarks {
    pub(crate) fn at(index: Arc<Index>, placing: Placing) -> Self {
        Self(Kind::Indexed(index, placing))
    }

    /// Their places.
    pub fn positions(&self) -> &Matrix<f64> {
        match &self.0 {
            Kind::Indexed(_, placing) => &placing.positions,
            Kind::ByUnit(own) => &own.positions,
        }
    }

    /// Their clusters at the finest level; empty unless they are the rows that the atlas keeps.
    pub fn clusters(&self, atlas: &Atlas) -> Vec<usize> {
        let finest = &atlas.levels[atlas.levels.len() - 1].of_leaves;
        let known = atlas.known.iter().filter(|_| self.are_known(atlas));
        known.flat_map(|known| &known.leaves).map(|&leaf| finest[leaf]).collect()
    }

    fn are_known(&self, atlas: &Atlas) -> bool {
        matches!((&self.0, &atlas.known), (Kind::Indexed(index, _), Some(known)) if Arc::ptr_eq(index, &known.index))
    }

    /// For the atlas that a [`Regrouping`](crate::Regrouping) made `after` their own, given the `places` of the rows that it added.
    pub fn following(&self, [before, after]: [&Atlas; 2], places: &Matrix<f64>) -> Result<Self> {
        let (Kind::Indexed(_, own), Some(known), true) =
            (&self.0, &after.known, self.are_known(before))
        else {
            return Ok(self.clone());
        };
        let all = [own.positions.values(), places.values()].concat();
        let positions = Matrix::new(all, known.leaves.len(), own.positions.columns())?;
        Ok(Self::at(known.index.clone(), Placing { positions, spacing: own.spacing }))
    }

    /// Whether they lie on fixed points that are 1 apart, in lines or as hexagons.
    pub fn are_on_lattice(&self) -> bool {
        let is_whole = |value: f64| (value - value.round()).abs() < 1e-6;
        let is_on = |steps: [f64; 3]| {
            let mut places = self.positions().iter_rows();
            places.all(|own| own.iter().zip(steps).all(|(value, step)| is_whole(value / step)))
        };
        is_on([1.0; 3]) || is_on([0.5, 0.75f64.sqrt(), 1.0])
    }

    /// For the `asked` rows, whose nearest among the atlas's known rows may have been `found`.
    pub(crate) fn place(
        &self,
        atlas: &Atlas,
        (rows, asked): (&Located, &[usize]),
        found: Option<Matrix<Neighbor>>,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let (index, placing) = match &self.0 {
            Kind::Indexed(index, placing) => (index, placing),
            Kind::ByUnit(own) => return own.place(atlas, rows, asked, observer),
        };
        check_width(index.rows().columns() - 1, rows.coordinates.columns())?;
        let found = found.filter(|_| self.are_known(atlas));
        let found = found.map_or_else(|| guides(index, rows, asked, GUIDES, observer), Ok)?;
        placing.place(rows, asked, &found, observer)
    }

    /// Adds the landmarks to an archive, without the rows that `atlas` saves in the same one.
    pub fn save(&self, atlas: &Atlas, archive: &mut Archive) {
        archive.put_matrix("landmarks.positions", self.positions().view());
        let (index, spacing) = match &self.0 {
            Kind::Indexed(index, placing) => (index, placing.spacing),
            Kind::ByUnit(own) => return own.save(archive),
        };
        let are_known = self.are_known(atlas);
        archive.put_settings("landmarks", &Settings { spacing, are_known });
        if !are_known {
            save_index(archive, "landmarks", index);
        }
    }

    /// Reads what [`save`](Self::save) wrote, and checks it against its atlas.
    pub fn load(archive: &Archive, atlas: &Atlas) -> Result<Self> {
        if !archive.contains("landmarks") {
            return Ok(Self(Kind::ByUnit(UnitLandmarks::load(archive, atlas)?)));
        }
        let Settings { spacing, are_known } = archive.settings("landmarks")?;
        let index = match atlas.known.as_ref().filter(|_| are_known) {
            Some(known) => known.index.clone(),
            None => load_index(archive, "landmarks", atlas.graph().prototypes().columns())?,
        };
        let positions = archive.matrix("landmarks.positions")?;
        check_finite(positions.view(), 1)?;
        let fits = positions.rows() == index.rows().rows()
            && positions.columns() <= 3
            && spacing.is_none_or(|spacing| (1e-100..1e100).contains(&spacing));
        ensure(fits, "its landmarks do not fit their positions")?;
        Ok(Self::at(index, Placing { positions, spacing }))
    }
}

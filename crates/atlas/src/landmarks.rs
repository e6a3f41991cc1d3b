//! Places for any rows, by the fitted rows that are nearest to them.

use std::sync::Arc;

use neighbors::Index;
use numeric::indices::inverse;
use numeric::{
    Matrix, MatrixView, Observer, Result, Rows, Unobserved, check_finite, check_length, check_width,
};
use serde::{Deserialize, Serialize};

use crate::archive::ensure;
use crate::old_landmarks::OldLandmarks;
use crate::placing::Placing;
use crate::selection::Selection;
use crate::stored_known::{load_index, save_index};
use crate::{Archive, Atlas, Projected, searching};

/// Rows are located in parts of this many, so that their neighbours take little memory.
const PART: usize = 1 << 17;

/// The distinct rows of a finished map, reduced, with their places; of a very large map, a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmarks(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Indexed(Arc<Index>, Placing),
    Old(OldLandmarks),
}

#[derive(Serialize, Deserialize)]
struct Settings {
    spacing: Option<f64>,
    /// Whether they are the atlas's known rows, which are then not stored again.
    are_known: bool,
}

impl Landmarks {
    /// Remembers that the rows of `data` lie at the fixed points `positions`.
    pub fn new(atlas: &Atlas, data: &dyn Rows, positions: MatrixView<'_, f64>) -> Result<Self> {
        check_length("positions", data.rows(), positions.rows())?;
        check_finite(positions, 1)?;
        let rows = atlas.project(data, &Unobserved)?;
        let chosen = Selection::new(data, atlas.params.metric, &Unobserved)?
            .for_clusters(&rows, &Unobserved)?;
        let index = searching::index_of(&rows, &chosen, atlas.graph.prototypes(), &Unobserved)?;
        let positions = positions.to_owned_matrix().select_rows(&chosen);
        Ok(Self::at(index.into(), Placing { positions, spacing: None }))
    }

    pub(crate) fn at(index: Arc<Index>, placing: Placing) -> Self {
        Self(Kind::Indexed(index, placing))
    }

    /// For each row, the point of the nearest landmark; on a free layout, a place among the nearest
    /// few. A row gets the same alone as in a batch.
    pub fn locate(&self, atlas: &Atlas, data: &dyn Rows) -> Result<Matrix<f64>> {
        self.locate_projected(atlas, &atlas.project(data, &Unobserved)?, &Unobserved)
    }

    #[doc(hidden)]
    pub fn locate_projected(
        &self,
        atlas: &Atlas,
        rows: &Projected,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let (index, placing) = match &self.0 {
            Kind::Indexed(index, placing) => (index, placing),
            Kind::Old(old) => return old.locate(atlas, rows, observer),
        };
        check_width(index.rows().columns() - 1, rows.scores.columns())?;
        let (order, mut places) = (rows.by_unit(0..rows.rows()), Vec::new());
        for part in order.chunks(PART) {
            let guides = searching::guides(index, rows, part, observer)?;
            places.extend(placing.place(rows, part, &guides, observer)?.into_values());
        }
        Ok(Matrix::new(places, order.len(), placing.positions.columns())?
            .select_rows(&inverse(&order)))
    }

    /// Their places, and their clusters at the finest level if the atlas knows them.
    #[doc(hidden)]
    pub fn places(&self, atlas: &Atlas) -> (&Matrix<f64>, Vec<usize>) {
        let (index, placing) = match &self.0 {
            Kind::Indexed(index, placing) => (index, placing),
            Kind::Old(old) => return (&old.positions, Vec::new()),
        };
        let known = atlas.known.as_ref().filter(|known| Arc::ptr_eq(&known.index, index));
        let clusters = known.and_then(|known| {
            let finest = known.levels.last()?;
            Some(known.leaves.iter().map(|&leaf| finest.of_leaves[leaf]).collect())
        });
        (&placing.positions, clusters.unwrap_or_default())
    }

    /// Adds the landmarks to an archive.
    pub fn save(&self, archive: &mut Archive) {
        self.save_beside(None, archive);
    }

    /// Like [`save`](Self::save), without the rows that `atlas` will save in the same archive.
    #[doc(hidden)]
    pub fn save_beside(&self, atlas: Option<&Atlas>, archive: &mut Archive) {
        let (index, Placing { positions, spacing }) = match &self.0 {
            Kind::Indexed(index, placing) => (index, placing),
            Kind::Old(old) => return old.save(archive),
        };
        let known = atlas.and_then(|atlas| atlas.known.as_ref());
        let are_known = known.is_some_and(|known| Arc::ptr_eq(&known.index, index));
        archive.put_settings("landmarks", &Settings { spacing: *spacing, are_known });
        archive.put_matrix("landmarks.positions", positions.view());
        if !are_known {
            save_index(archive, "landmarks", index);
        }
    }

    /// Reads what [`save`](Self::save) wrote, in this release or any earlier one, and checks it against its atlas.
    pub fn load(archive: &Archive, atlas: &Atlas) -> Result<Self> {
        if !archive.contains("landmarks") {
            return Ok(Self(Kind::Old(OldLandmarks::load(archive, atlas)?)));
        }
        let Settings { spacing, are_known } = archive.settings("landmarks")?;
        let index = match atlas.known.as_ref().filter(|_| are_known) {
            Some(known) => known.index.clone(),
            None => load_index(archive, "landmarks", atlas.graph.prototypes().columns())?,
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

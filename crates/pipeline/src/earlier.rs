//! What an earlier map says of the rows of a new one.

use std::borrow::Cow;

use atlas::{Applied, Atlas, Landmarks};
use numeric::{Matrix, Observer, Rows, Stage};

use crate::model::Fitted;
use crate::notes::Notes;
use crate::succeeding::Predecessor;
use crate::wording::counted;
use crate::{Dataset, Model, Result, Settings, memory};

impl Settings {
    /// With the earlier model's way to compare rows, which must not be contradicted.
    pub(crate) fn with_inherited(&self) -> Result<Cow<'_, Self>> {
        let Some(earlier) = &self.earlier else { return Ok(Cow::Borrowed(self)) };
        let mut without_batch = self.clone();
        without_batch.batch = None;
        earlier.check_applicable(&without_batch)?;
        let (schema, own) = (&earlier.schema, self.clone().kind(earlier.schema.preparation.kind));
        let own = schema.batch.iter().filter(|_| self.batch.is_none()).fold(own, Self::batch);
        let own = own.missing(self.missing.unwrap_or(schema.preparation.missing));
        Ok(Cow::Owned(own.metric(schema.metric).scale(schema.scale)))
    }

    /// The earlier model's places and other answers for the rows of `data` that a fit will use, if it starts from one.
    pub(crate) fn earlier_answers(
        &self,
        data: &Dataset,
        notes: &Notes<'_>,
    ) -> Result<Option<(Option<Matrix<f64>>, Predecessor<'_>)>> {
        let Some(model) = &self.earlier else { return Ok(None) };
        let ((atlas, landmarks), observer) = (model.earlier_map()?, notes.observer);
        // The fit will say what there is to say about these rows.
        let mut settings = self.clone();
        settings.batch.take_if(|_| model.schema.batch.is_none());
        let prepared = model.prepare(data.into(), &settings, false, &mut notes.muted())?.prepared;
        let rows = prepared.rows.len();
        memory::check(
            &data.source.path,
            rows,
            memory::for_applying(model, rows),
            "leave out `from`",
        )?;
        let Applied { positions, rows, .. } =
            applied(prepared.data(), atlas, Some(landmarks), observer)?;
        Ok(Some((positions, Predecessor::new(model, atlas, rows, false))))
    }
}

/// With the rows that are novel together.
pub(crate) fn applied(
    data: &dyn Rows,
    atlas: &Atlas,
    landmarks: Option<&Landmarks>,
    observer: &dyn Observer,
) -> Result<Applied> {
    observer.during(Stage::Applying, || {
        let mut applied = Applied::new(data, atlas, landmarks, observer)?;
        applied.group_novel(data, atlas, observer)?;
        Ok(applied)
    })
}

impl Model {
    /// The map, if a new one can start from it.
    pub fn earlier_map(&self) -> Result<(&Atlas, &Landmarks)> {
        match &self.fitted {
            Fitted::Atlas(atlas, Some(landmarks)) => Ok((atlas, landmarks)),
            Fitted::Atlas(_, None) => Err(self.unfit(
                "from",
                "this model has clusters but no map; give `from` the model of a map",
            )),
            Fitted::Elmvis { .. } => {
                Err(self
                    .unfit("from", "a map of `method` elmvis cannot be a start; leave out `from`"))
            }
        }
    }

    pub(crate) fn check_axes(&self, own: usize, wanted: usize) -> Result<()> {
        if own == wanted {
            return Ok(());
        }
        let own = counted(own, "dimension");
        Err(self.unfit(
            "from",
            &format!(
                "this map has {own}, but the new one {wanted}; make them alike, or leave out `from`"
            ),
        ))
    }
}

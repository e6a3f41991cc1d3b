//! The places that an earlier map gives to the rows of a new one.

use std::borrow::Cow;

use atlas::{Atlas, Landmarks};
use numeric::{ErrorKind, Matrix, Message, Stage};

use crate::model::Fitted;
use crate::notes::Notes;
use crate::wording::counted;
use crate::{Dataset, Error, Model, Result, Settings, memory};

impl Settings {
    /// With the earlier model's way to compare rows, which must not be contradicted.
    pub(crate) fn with_inherited(&self) -> Result<Cow<'_, Self>> {
        let Some(earlier) = &self.earlier else { return Ok(Cow::Borrowed(self)) };
        earlier.check_applicable(self)?;
        Ok(Cow::Owned(self.clone().metric(earlier.schema.metric).scale(earlier.schema.scale)))
    }
}

impl Model {
    fn unfit(&self, wording: &str) -> Error {
        let error =
            Error::new(ErrorKind::BadSetting, Message::template(wording)).at_setting("from");
        self.path.iter().fold(error, |error, path| error.in_file(path))
    }

    /// The map, if a new one can start from it.
    #[doc(hidden)]
    pub fn earlier_map(&self) -> Result<(&Atlas, &Landmarks)> {
        match &self.fitted {
            Fitted::Atlas(atlas, Some(landmarks)) => Ok((atlas, landmarks)),
            Fitted::Atlas(_, None) => {
                Err(self
                    .unfit("this model has clusters but no map; give `from` the model of a map"))
            }
            Fitted::Elmvis { .. } => {
                Err(self.unfit("a map of `method` elmvis cannot be a start; leave out `from`"))
            }
        }
    }

    /// For the rows of `data` that a fit under these settings will use.
    pub(crate) fn earlier_places(
        &self,
        data: &Dataset,
        settings: &Settings,
        notes: &Notes<'_>,
    ) -> Result<Matrix<f64>> {
        let ((atlas, landmarks), observer) = (self.earlier_map()?, notes.observer);
        // The fit will say what there is to say about these rows.
        let (_, prepared) = self.prepare(data.into(), settings, &mut notes.muted())?;
        let rows = prepared.data();
        memory::check(
            &data.source.path,
            rows.rows(),
            memory::for_applying(self, rows.rows()),
            "leave out `from`",
        )?;
        observer.during(Stage::Applying, || {
            Ok(landmarks.locate_projected(atlas, &atlas.project(rows, observer)?, observer)?)
        })
    }

    pub(crate) fn check_axes(&self, own: usize, wanted: usize) -> Result<()> {
        if own == wanted {
            return Ok(());
        }
        let own = counted(own, "dimension");
        Err(self.unfit(&format!(
            "this map has {own}, but the new one {wanted}; make them alike, or leave out `from`"
        )))
    }
}

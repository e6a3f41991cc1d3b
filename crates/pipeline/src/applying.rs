//! A model's answers for rows.

use atlas::Applied;
use numeric::{Observer, Stage, Unobserved};

use crate::answers::{Found, Task};
use crate::model::Fitted;
use crate::notes::Notes;
use crate::{Answers, Dataset, Loan, Model, Result, Settings, memory};

impl Model {
    /// Gives new rows their clusters and places. A row gets the same alone as in a batch, but that
    /// rows can be [novel](Answers::novel_groups) together which are not so alone.
    ///
    /// Columns are matched by name where both sides have names, and else by position.
    pub fn apply<'a>(&self, data: impl Into<Loan<'a>>) -> Result<Answers> {
        self.apply_observed(data, &Settings::default(), &Unobserved)
    }

    /// Like [`apply`](Self::apply), under an observer. Of the settings, `missing` takes the place of the
    /// model's, and `kind`, `metric` and `scale` must be the model's if they are set.
    pub fn apply_observed<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Answers> {
        Ok(self.answer(data.into(), settings, observer)?.0)
    }

    /// Also gives the data set back, whose values may be spent.
    pub(crate) fn answer<'a>(
        &self,
        data: Loan<'a>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<(Answers, &'a Dataset)> {
        let (settings, mut notes) = (&settings.ready(observer)?, Notes::new(observer));
        let ready = self.prepare(data, settings, false, &mut notes)?;
        let (data, rows) = (ready.prepared.data(), ready.prepared.rows.len());
        let remedy = "apply the model to a part at a time";
        memory::check(&ready.data.source.path, rows, memory::for_applying(self, rows), remedy)?;
        let found = observer.during(Stage::Applying, || -> Result<_> {
            Ok(match &self.fitted {
                Fitted::Atlas(atlas, landmarks) => {
                    let mut applied = Applied::new(data, atlas, landmarks.as_deref(), observer)?;
                    let novel_groups = applied.group_novel(data, atlas, observer)?;
                    let Applied { rows, positions, .. } = applied;
                    Found { rows, positions, novel_groups, ..Found::default() }
                }
                Fitted::Elmvis { locator, positions } => {
                    let positions = positions.select_rows(&locator.best_points(data, observer)?);
                    Found { positions: Some(positions), ..Found::default() }
                }
            })
        })?;
        self.warn_of_shifts(
            &ready.prepared,
            found.rows.iter().filter(|row| row.is_novel).count(),
            &mut notes,
        );
        if self.atlas().is_some_and(|atlas| !atlas.keeps_rows()) {
            notes.info("This model is of format 1, which has no levels and tells no novel rows; a new fit does");
        }
        let data = ready.data;
        let mut answers = Answers::new(Task::Apply, self, ready, found, settings, notes);
        answers.files.extend(self.path.clone());
        Ok((answers, data))
    }
}

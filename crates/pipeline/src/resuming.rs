use atlas::Atlas;
use numeric::{ErrorKind, Message, Observer};

use crate::answers::Task;
use crate::fitting::{train, without_map};
use crate::notes::Notes;
use crate::settings::{check_unchanged, name_of};
use crate::wording::counted;
use crate::{Error, Fit, Loan, Model, Result, Settings, memory};

impl Model {
    /// Trains the gas further, and finds its clusters anew. The new model has no map.
    ///
    /// Only `steps`, which is the total, and `clusters` may differ from the model's settings. On the
    /// same rows the result is that of one unbroken fit. Other rows with the same columns serve too.
    pub fn resume<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Fit> {
        self.resume_loan(data.into(), settings, observer)
    }

    fn resume_loan(
        &self,
        data: Loan<'_>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Fit> {
        let (earlier, mut notes) = (self.resumable(settings)?, Notes::new(observer));
        let (data, prepared) = self.prepare(data, settings, &mut notes)?;
        let (rows, stored) = (&prepared.matrix, earlier.params());
        let clusters = settings.clusters.or(stored.clusters);
        let params = earlier.resumed_params(rows.rows(), settings.steps, clusters, settings.units);
        let like_stored =
            settings.clone().clusters_only().pca(stored.components).units(params.units);
        memory::check_fit(&like_stored, &data.source.path, rows)?;

        let resume = || earlier.resume_observed(rows, params.clone(), observer);
        let (atlas, projected) = train(data, &mut notes, &resume)?;
        let [before, after] =
            [earlier, &atlas].map(|atlas| atlas.params().steps.unwrap_or_default());
        if params.units != stored.units {
            let units = counted(params.units.unwrap_or_default(), "unit");
            notes.info(format_args!("So many clusters call for a gas of {units}, which was trained from the start to step {after}"));
        } else if before == after {
            let text = format!("the gas has had its {before} steps, and was not trained further");
            notes.warn(text, "`steps` is the total, so raise it");
        } else {
            notes.info(format_args!("Trained on from step {before} to step {after}"));
        }

        let (fitted, found) = without_map(atlas, projected);
        let model = Self {
            path: None,
            schema: self.schema.clone(),
            preprocessing: self.preprocessing.clone(),
            fitted,
        };
        let mut answers = model.answers(Task::Cluster, data, prepared, found, settings, notes);
        answers.files.extend(self.path.clone());
        Ok(Fit { model, answers })
    }

    /// The atlas, if the settings agree with it.
    #[doc(hidden)]
    pub fn resumable(&self, given: &Settings) -> Result<&Atlas> {
        given.validate()?;
        let Some(atlas) = self.atlas() else {
            let message = Message::template(
                "a model of `method` elmvis has no gas to train; leave out `resume`",
            );
            return Err(self
                .path
                .iter()
                .fold(Error::new(ErrorKind::BadSetting, message), |error, path| {
                    error.in_file(path)
                }));
        };
        let stored = atlas.params();
        let [pca, stored_pca] =
            [given.pca, stored.components].map(|pca| pca.map(|pca| self.effective_pca(pca)));
        check_unchanged("quality", given.quality, stored.quality, name_of)?;
        check_unchanged(
            "units",
            given.units,
            stored.units.unwrap_or_default(),
            ToString::to_string,
        )?;
        check_unchanged(
            "insert_every",
            given.insert_every,
            stored.insert_every.unwrap_or_default(),
            ToString::to_string,
        )?;
        check_unchanged("pca", pca, stored_pca.unwrap_or_default(), ToString::to_string)?;
        check_unchanged("seed", given.seed, stored.seed, ToString::to_string)?;
        self.check_applicable(given)?;
        Ok(atlas)
    }
}

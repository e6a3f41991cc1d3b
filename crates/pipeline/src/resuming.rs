use atlas::Atlas;
use numeric::{ErrorKind, Message, Observer, Rows};

use crate::answers::Task;
use crate::fitting::{train, without_map};
use crate::notes::Notes;
use crate::settings::{check_unchanged, name_of};
use crate::{Error, Fit, Loan, Model, Result, Settings, memory};

impl Model {
    /// Trains the gas further, and finds its clusters anew. The new model has no map.
    ///
    /// Only `steps`, which is the total, `clusters` and `level` may differ from the model's settings.
    /// On the same rows the clusters are those of one unbroken fit. Other rows with the same columns
    /// serve too. Unless `clusters` or `level` changes, the clusters that persist keep their numbers.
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
        let settings = &settings.ready(observer)?;
        let filled = settings.filled_cells(data.data());
        let (data, mut prepared) = self.prepare(data, settings, &mut notes)?;
        let mut params = earlier.params().clone();
        params.steps = settings.steps;
        if settings.clusters.is_some() || settings.level.is_some() {
            (params.clusters, params.level) = (settings.clusters, settings.level);
        }
        let like_stored =
            settings.clone().clusters_only().pca(params.components).units(params.units);
        memory::check_fit(&like_stored, &data.source.path, prepared.data())?;

        let resume = |rows: &dyn Rows| earlier.resume_observed(rows, params.clone(), observer);
        let trained = train(data, &mut prepared, &mut notes, &resume)?;
        let [before, after] =
            [earlier, &trained.atlas].map(|atlas| atlas.params().steps.unwrap_or_default());
        if before == after {
            let text = format!("the gas has had its {before} steps, and was not trained further");
            notes.warn(text, "`steps` is the total, so raise it");
        } else {
            notes.info(format_args!("Trained on from step {before} to step {after}"));
        }

        // Only clusters that kept their numbers are still what their names say.
        let (level, mut names) = (trained.atlas.level(), self.names.clone());
        let is_same = (params.clusters, params.level)
            == (earlier.params().clusters, earlier.params().level)
            && params.clusters.is_none();
        names.0.retain(|name| is_same && name.is_own && name.level == earlier.level());
        names.0.iter_mut().for_each(|name| name.level = level);
        let (fitted, found) = without_map(trained);
        let model = Self {
            path: None,
            schema: self.schema.clone(),
            preprocessing: self.preprocessing.clone(),
            fitted,
            names,
        };
        let mut answers = model.answers(Task::Cluster, data, prepared, found, settings, notes);
        answers.filled = filled;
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

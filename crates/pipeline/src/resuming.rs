use atlas::Atlas;
use numeric::Observer;

use crate::answers::Task;
use crate::canvas::Canvas;
use crate::earlier::applied;
use crate::notes::Notes;
use crate::settings::{check_unchanged, name_of};
use crate::succeeding::Predecessor;
use crate::{Answers, Fit, Loan, Model, Result, Settings, memory};

impl Model {
    /// Trains the gas further, and finds its clusters anew. The new model has no map.
    ///
    /// Only `steps`, which is the total, `clusters` and `level` may differ from the model's settings.
    /// On the same rows the clusters are those of one unbroken fit. Other rows with the same columns
    /// serve too. Unless `clusters` or `level` changes, the clusters that persist keep their numbers.
    /// Those that were named or edited are kept in any case.
    pub fn resume<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Fit> {
        let (earlier, mut notes) = (self.resumable(settings)?, Notes::new(observer));
        let settings = &settings.ready(observer)?;
        let ready = self.prepare(data.into(), settings, true, &mut notes)?;
        let mut params = earlier.params().clone();
        params.steps = settings.steps;
        if settings.clusters.is_some() || settings.level.is_some() {
            (params.clusters, params.level) = (settings.clusters, settings.level);
        }
        let like_stored =
            settings.clone().clusters_only().pca(params.components).units(params.units);
        memory::check_fit(&like_stored, &ready.data.source.path, ready.prepared.data())?;

        let rows = applied(ready.prepared.data(), earlier, None, observer)?.rows;
        let predecessor = Predecessor::new(self, earlier, rows, true);
        let start = (&params, Some(predecessor.earlier()));
        let (fitted, mut found) =
            settings.find_atlas(&ready, start, &Canvas::default(), &mut notes)?;
        let (names, changes) = predecessor.bequeath(found.succession.take(), &mut notes);
        let (schema, recipe, stop_words) =
            (self.schema.clone(), self.recipe.clone(), self.stop_words.clone());
        let model = Self { path: None, schema, recipe, fitted, names, stop_words };
        let atlas = model.atlas().expect("an atlas was fitted");
        let [before, after] =
            [earlier, atlas].map(|atlas| atlas.params().steps.unwrap_or_default());
        if before == after {
            let text = format!("the gas has had its {before} steps, and was not trained further");
            notes.warn(text, "`steps` is the total, so raise it");
        } else {
            notes.info(format_args!("Trained on from step {before} to step {after}"));
        }

        let mut answers = Answers::new(Task::Cluster, &model, ready, found, settings, notes);
        answers.files.extend(self.path.clone());
        answers.changes = changes;
        Ok(Fit { model, answers })
    }

    /// Whether resuming it under these settings cuts other clusters, with other numbers.
    pub fn is_cut_anew(&self, given: &Settings) -> bool {
        let choice = (given.clusters, given.level);
        let stored = self.atlas().map(|own| (own.params().clusters, own.params().level));
        choice != (None, None) && Some(choice) != stored
    }

    /// The atlas, if the settings agree with it.
    pub fn resumable(&self, given: &Settings) -> Result<&Atlas> {
        given.validate()?;
        let no_gas = "a model of `method` elmvis has no gas to train; leave out `resume`";
        let atlas = self.atlas().ok_or_else(|| self.unfit("resume", no_gas))?;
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

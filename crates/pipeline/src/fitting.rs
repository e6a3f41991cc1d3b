//! The stages of a fit, in order.

use assign::spread;
use atlas::{Atlas, AtlasParams, Earlier, Levels, Neighbors, Projected};
use elmvis::{Elmvis, ElmvisParams, Locator, Objective};
use numeric::{Matrix, Observer, Pca, Stage, Unobserved};

use crate::answers::{Found, Task};
use crate::canvas::Canvas;
use crate::model::Fitted;
use crate::notes::Notes;
use crate::preparing::Ready;
use crate::schema::Schema;
use crate::succeeding::Predecessor;
use crate::wording::{counted, listed};
use crate::{Answers, Error, Fit, Loan, Method, Model, Result, Settings, batches, memory};

impl Settings {
    /// Finds the clusters and the map of a data set. Its labels have no part in it.
    pub fn fit<'a>(&self, data: impl Into<Loan<'a>>) -> Result<Fit> {
        self.fit_observed(data, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer.
    pub fn fit_observed<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        observer: &dyn Observer,
    ) -> Result<Fit> {
        self.validate()?;
        let data = data.into();
        let settings = self.with_inherited()?.laid_out(data.data().has_pictures());
        settings.ready(observer)?.run(data, Notes::new(observer))
    }

    fn run(&self, data: Loan<'_>, mut notes: Notes<'_>) -> Result<Fit> {
        let (places, earlier) = self.earlier_answers(data.data(), &notes)?.unzip();
        let (ready, schema) = self.prepare_for_method(data, &mut notes)?;
        let canvas = Canvas::new(self, &ready, places.flatten(), &notes)?;
        memory::check_fit(self, &ready.data.source.path, ready.prepared.data())?;
        let (fitted, mut found) = match &canvas.points {
            Some(points) if self.method == Method::Elmvis => {
                self.find_elmvis(&ready, &schema, points, &mut notes)?
            }
            _ => {
                let earlier = earlier.as_ref().map(Predecessor::earlier);
                self.find_atlas(&ready, (&self.atlas_params(), earlier), &canvas, &mut notes)?
            }
        };
        if self.batch.is_none() && !found.rows.is_empty() {
            batches::hint(&ready.data.source, &ready.prepared.rows, &found.rows, &mut notes);
        }
        let recipe = ready.prepared.recipe.clone();
        let stop_words = self.earlier.iter().flat_map(|own| own.stop_words.clone()).collect();
        let left = earlier.map(|own| own.bequeath(found.succession.take(), &mut notes));
        let (names, changes) = left.unwrap_or_default();
        let model = Model { path: None, schema, recipe, fitted, names, stop_words };
        let task = if self.clusters_only { Task::Cluster } else { Task::Map };
        let mut answers = Answers::new(task, &model, ready, found, self, notes);
        answers.add_map(self, &canvas);
        answers.changes = changes;
        Ok(Fit { model, answers })
    }

    /// From prepared rows to clusters and a map. An `earlier` atlas that is resumed is trained further.
    pub(crate) fn find_atlas(
        &self,
        ready: &Ready<'_>,
        (params, earlier): (&AtlasParams, Option<Earlier<'_>>),
        canvas: &Canvas,
        notes: &mut Notes<'_>,
    ) -> Result<(Fitted, Found)> {
        let (data, purpose, observer) = (ready.prepared.data(), canvas.purpose(), notes.observer);
        // Whoever brings texts or photos wants their topics, however few there are.
        let mut params = params.clone();
        params.always_cuts = ready.data.embedded.is_some();
        let clustered = observer.during(Stage::Training, || -> numeric::Result<_> {
            let resumed = earlier.filter(|own| own.is_resumed).map(|own| own.atlas);
            let projected = Projected::new(data, &ready.prepared.wild, &params, resumed, observer)?;
            let neighbors = Neighbors::new(projected, purpose, observer)?;
            let levels = Levels::new(&neighbors, earlier, observer)?;
            Ok((neighbors, levels))
        });
        let (neighbors, Levels { atlas, rows, succession, .. }) =
            clustered.map_err(|error| Error::from(error).in_file(&ready.data.source.path))?;
        warn_of_wild(
            ready,
            "such rows have no part in the scaling, the axes or the map's frame",
            notes,
        );
        warn_of_unmet(&atlas, notes);
        if canvas.axes.is_none() {
            let found = Found { rows, succession, neighbors: Some(neighbors), ..Found::default() };
            return Ok((Fitted::Atlas(atlas.into(), None), found));
        }

        let (mut params, earlier) = (self.map.clone(), canvas.earlier.as_ref().map(Matrix::view));
        params.pins.clone_from(&canvas.pins);
        let atlas::Layout { positions, landmarks, graph, .. } = observer
            .during(Stage::Arranging, || {
                atlas::Layout::new(data, neighbors, purpose, earlier, &params, observer)
            })?;
        let found =
            Found { rows, succession, positions: Some(positions), graph, ..Found::default() };
        Ok((Fitted::Atlas(atlas.into(), Some(landmarks.into())), found))
    }

    fn find_elmvis(
        &self,
        ready: &Ready<'_>,
        schema: &Schema,
        points: &Matrix<f64>,
        notes: &mut Notes<'_>,
    ) -> Result<(Fitted, Found)> {
        warn_of_wild(ready, "such rows outweigh the others in this method", notes);
        let (rows, observer, mut params) =
            (ready.prepared.data(), notes.observer, ElmvisParams::default());
        // Under cosine the rows have length 1 already, and then both objectives are one.
        (params.objective, params.search) =
            (Objective::SquaredError, self.search.unwrap_or_default());
        (params.neurons, params.seed) =
            (self.neurons.unwrap_or(params.neurons), self.seed.unwrap_or(0));
        params.processor = self.processor().clone();
        let map = observer.during(Stage::Swapping, || {
            let mut used = Vec::from_iter(0..points.rows());
            // ELMVIS+ has no empty points, so the first principal components choose which to use.
            if points.rows() > rows.rows() {
                let axes = Pca::fit_observed(rows, points.columns(), observer)?;
                let places = axes.transform_observed(rows, observer)?.map(f64::from);
                used = spread(places.view(), points.view(), (&[], true), observer)?;
                used.sort_unstable();
            }
            Elmvis::fit_observed(rows, points.select_rows(&used).view(), &params, observer)
        })?;
        let (positions, unit, own) =
            (map.positions().clone(), ready.prepared.recipe.unit, map.locator()?);
        let locator =
            Locator::new(own.basis().clone(), own.coefficients().clone(), schema.objective())?;
        let found = Found {
            positions: Some(positions.clone()),
            objective: Some(map.objective() * unit * unit),
            neurons: Some(map.hidden().neurons()),
            ..Found::default()
        };
        Ok((Fitted::Elmvis { locator, positions }, found))
    }
}

/// Warns of what the user asked for but did not get.
fn warn_of_unmet(atlas: &Atlas, notes: &mut Notes<'_>) {
    let level = &atlas.levels()[atlas.level() - 1];
    let wanted = atlas.params().clusters.filter(|&wanted| wanted != level.count());
    let found = counted(level.count(), "cluster");
    if let Some(wanted) = wanted.filter(|_| level.clusters().iter().any(|own| own.is_kept)) {
        notes.info(format_args!(
            "With those that you have named or edited there are {found}, and not {wanted}"
        ));
    } else if let Some(wanted) = wanted {
        notes.warn(
            format_args!("the distinct rows make only {found}, and not {wanted}"),
            "lower `clusters`",
        );
    }
    let AtlasParams { units, steps, insert_every, .. } = *atlas.params();
    if let (Some(units), Some(steps), Some(insert_every)) = (units, steps, insert_every)
        && let reached = steps / insert_every + 2
        && reached < units as u64
    {
        let text = format!("in {steps} steps the gas grows to only {reached} of its {units} units");
        notes.warn(text, "raise `steps` or lower `insert_every`");
    }
}

fn warn_of_wild(Ready { data, prepared, .. }: &Ready<'_>, effect: &str, notes: &mut Notes<'_>) {
    if !prepared.wild.is_empty() {
        let count = counted(prepared.wild.len(), "extreme outlier");
        let ids = listed(prepared.wild.iter().map(|&row| data.source.id(prepared.rows[row])));
        let text = format!("found {count}, far from all others, by id: {ids}; {effect}");
        notes.warn(text, "look for a wrong unit, or a code for missing values");
    }
}

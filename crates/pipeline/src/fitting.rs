//! The stages of a fit, in order.

use assign::spread_onto_observed;
use atlas::{Atlas, AtlasParams, Purpose, Trained};
use data::Prepared;
use elmvis::{Elmvis, ElmvisParams};
use numeric::{Choice, Matrix, Observer, Pca, Rows, Stage, Unobserved};
use serde_json::json;

use crate::answers::{Placement, Task};
use crate::applying::Found;
use crate::model::Fitted;
use crate::notes::Notes;
use crate::points::Points;
use crate::schema::Schema;
use crate::wording::{counted, listed};
use crate::{Dataset, Error, Fit, Layout, Loan, Method, Model, Result, Settings, memory};

impl Settings {
    /// Finds the clusters and the map of a data set. Its labels have no part in it.
    pub fn fit<'a>(&self, data: impl Into<Loan<'a>>) -> Result<Fit> {
        self.fit_loan(data.into(), &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer.
    pub fn fit_observed<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        observer: &dyn Observer,
    ) -> Result<Fit> {
        self.fit_loan(data.into(), observer)
    }

    fn fit_loan(&self, data: Loan<'_>, observer: &dyn Observer) -> Result<Fit> {
        self.validate()?;
        self.with_inherited()?.ready(observer)?.fit_valid(data, observer)
    }

    fn fit_valid(&self, data: Loan<'_>, observer: &dyn Observer) -> Result<Fit> {
        let mut notes = Notes::new(observer);
        let earlier = self
            .earlier
            .as_ref()
            .map(|model| model.earlier_places(data.data(), self, &notes))
            .transpose()?;
        let filled = self.filled_cells(data.data());
        let (data, mut prepared, schema) = self.prepare(data, &mut notes)?;
        let points = Points::new(self, data, &prepared, &notes)?;
        let (rows, point_count) =
            (prepared.data(), points.as_ref().map(|points| points.places.rows()));
        memory::check_fit(self, &data.source.path, rows)?;
        let given = points.as_ref().map(|points| points.places.columns()).or(self.dimensions);
        let axes = given.or(earlier.as_ref().map(Matrix::columns)).unwrap_or(2);
        if let (Some(model), Some(places)) = (&self.earlier, &earlier) {
            model.check_axes(places.columns(), axes)?;
        }

        let mut choices =
            vec![("layout", json!(self.layout.kind())), ("points", json!(point_count))];
        let pins = points.iter().map(|points| points.pins.len());
        choices.extend(pins.filter(|&count| count > 0).map(|count| ("pins", json!(count))));
        choices.extend((axes != 2 && points.is_none()).then(|| ("dimensions", json!(axes))));
        choices.extend(earlier.is_some().then(|| ("from", json!(true))));
        let (fitted, mut found) = match points {
            Some(points) if self.method == Method::Elmvis => {
                warn_of_wild(
                    data,
                    &prepared,
                    "such rows outweigh the others in this method",
                    &mut notes,
                );
                observer.during(Stage::Swapping, || {
                    self.swap(&prepared, &schema, points.places, observer)
                })?
            }
            points => {
                let purpose = match points {
                    _ if self.clusters_only => Purpose::Clusters,
                    Some(_) => Purpose::Points,
                    None => Purpose::Free,
                };
                let fit = |rows: &dyn Rows| {
                    Atlas::fit_observed(rows, &self.atlas_params(), purpose, observer)
                };
                let trained = train(data, &mut prepared, &mut notes, &fit)?;
                self.arrange(
                    (trained, prepared.data()),
                    (points, axes),
                    earlier.as_ref(),
                    observer,
                )?
            }
        };
        if !self.clusters_only {
            found.choices.splice(0..0, choices);
        }

        let model = Model {
            path: None,
            schema,
            preprocessing: prepared.preprocessing.clone(),
            fitted,
            names: Default::default(),
        };
        let task = if self.clusters_only { Task::Cluster } else { Task::Map };
        let mut answers = model.answers(task, data, prepared, found, self, notes);
        answers.filled = filled;
        let own_points =
            if let Layout::Points(places) = &self.layout { places.path() } else { None };
        answers
            .files
            .extend(own_points.into_iter().chain(self.pin_file.as_deref()).map(Into::into));
        answers.files.extend(self.earlier.iter().filter_map(|model| model.path.clone()));
        Ok(Fit { model, answers })
    }

    fn arrange(
        &self,
        (trained, data): (Trained, &dyn Rows),
        (points, axes): (Option<Points>, usize),
        earlier: Option<&Matrix<f64>>,
        observer: &dyn Observer,
    ) -> Result<(Fitted, Found)> {
        if self.clusters_only {
            return Ok(without_map(trained));
        }
        let Trained { atlas, rows, descriptions, .. } = trained;
        let earlier = earlier.map(Matrix::view);
        let (positions, landmarks) = observer.during(Stage::Arranging, || match points {
            Some(Points { places, pins }) => {
                let mut params = self.map.clone();
                params.pins = pins;
                atlas.map_projected((data, rows, earlier), &places, &params, observer)
            }
            None => {
                atlas.free_map_projected((data, rows, earlier), (axes, self.processor()), observer)
            }
        })?;
        let placement = Some(Placement { positions, is_lattice: self.layout.is_lattice() });
        let fitted = Fitted::Atlas(Box::new(atlas), Some(Box::new(landmarks)));
        Ok((fitted, Found { descriptions, placement, ..Found::default() }))
    }

    fn swap(
        &self,
        prepared: &Prepared,
        schema: &Schema,
        mut points: Matrix<f64>,
        observer: &dyn Observer,
    ) -> Result<(Fitted, Found)> {
        let rows = prepared.data();
        // ELMVIS+ has no empty points, so the first principal components choose which to use.
        if points.rows() > rows.rows() {
            let axes = Pca::fit_observed(rows, points.columns(), observer)?;
            let scores = axes.transform_observed(rows, observer)?.map(f64::from);
            let mut used = spread_onto_observed(scores.view(), points.view(), &[], observer)?;
            used.sort_unstable();
            points = points.select_rows(&used);
        }
        let mut params = ElmvisParams::default();
        (params.objective, params.search) = (schema.objective(), self.search.unwrap_or_default());
        (params.neurons, params.seed) =
            (self.neurons.unwrap_or(params.neurons), self.seed.unwrap_or(0));
        params.processor = self.processor().clone();
        let map = Elmvis::fit_observed(rows, points.view(), &params, observer)?;
        let (positions, unit) = (map.positions().clone(), prepared.preprocessing.unit);
        let found = Found {
            placement: Some(Placement {
                positions: positions.clone(),
                is_lattice: self.layout.is_lattice(),
            }),
            objective: Some(map.objective() * unit * unit),
            choices: vec![
                ("neurons", json!(map.hidden().neurons())),
                ("search", json!(params.search.name())),
            ],
            ..Found::default()
        };
        Ok((Fitted::Elmvis { locator: map.locator()?, positions }, found))
    }
}

pub(crate) fn without_map(Trained { atlas, rows, descriptions, .. }: Trained) -> (Fitted, Found) {
    let found = Found { descriptions, projected: Some(rows), ..Found::default() };
    (Fitted::Atlas(Box::new(atlas), None), found)
}

/// Runs `fit` as a stage, and warns of what the user asked for but did not get.
pub(crate) fn train(
    data: &Dataset,
    prepared: &mut Prepared,
    notes: &mut Notes<'_>,
    fit: &dyn Fn(&dyn Rows) -> numeric::Result<Trained>,
) -> Result<Trained> {
    let fitted = notes.observer.during(Stage::Training, || fit(prepared.data()));
    let trained = fitted.map_err(|error| Error::from(error).in_file(&data.source.path))?;
    let atlas = &trained.atlas;
    prepared.wild.extend(&trained.wild);
    prepared.wild.sort_unstable();
    prepared.wild.dedup();
    warn_of_wild(
        data,
        prepared,
        "such rows have no part in the scaling, the axes or the map's frame",
        notes,
    );
    if let Some(wanted) = atlas.params().clusters.filter(|&wanted| wanted > atlas.clusters()) {
        let found = counted(atlas.clusters(), "cluster");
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
    Ok(trained)
}

fn warn_of_wild(data: &Dataset, prepared: &Prepared, effect: &str, notes: &mut Notes<'_>) {
    if !prepared.wild.is_empty() {
        let count = counted(prepared.wild.len(), "wild row");
        let ids = listed(prepared.wild.iter().map(|&row| data.source.id(prepared.rows[row])));
        let text = format!("found {count}, far from all others, by id: {ids}; {effect}");
        notes.warn(text, "look for a wrong unit, or a code for missing values");
    }
}

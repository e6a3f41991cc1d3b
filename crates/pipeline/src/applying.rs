//! A model's answers for rows.

use atlas::Projected;
use data::Prepared;
use numeric::{Choice, Observer, Stage, Unobserved};
use serde_json::{Map, Value, json};

use crate::answers::{Placement, Task};
use crate::model::Fitted;
use crate::notes::Notes;
use crate::{Answers, Dataset, Description, Loan, Method, Model, Result, Settings, memory};

impl Model {
    /// Gives new rows their clusters and places. A row gets the same alone as in a batch, but that
    /// rows can be [novel](Answers::novel_groups) together which are not so alone.
    ///
    /// Columns are matched by name where both sides have names, and else by position.
    pub fn apply<'a>(&self, data: impl Into<Loan<'a>>) -> Result<Answers> {
        self.apply_observed(data, &Settings::default(), &Unobserved)
    }

    /// Like [`apply`](Self::apply), under an observer. Of the settings, `missing` counts, and
    /// `metric` and `scale` must be the model's if they are set.
    pub fn apply_observed<'a>(
        &self,
        data: impl Into<Loan<'a>>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Answers> {
        self.answer(data.into(), &settings.ready(observer)?, observer)
    }

    fn answer(
        &self,
        data: Loan<'_>,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Answers> {
        let mut notes = Notes::new(observer);
        let filled = if data.data().columns() == self.columns() {
            settings.filled_cells(data.data())
        } else {
            Vec::new()
        };
        let (data, prepared) = self.prepare(data, settings, &mut notes)?;
        let rows = prepared.data();
        memory::check(
            &data.source.path,
            rows.rows(),
            memory::for_applying(self, rows.rows()),
            "apply the model to a part at a time",
        )?;
        let mut found = Found::default();
        let positions = observer.during(Stage::Applying, || -> Result<_> {
            Ok(match &self.fitted {
                Fitted::Atlas(atlas, landmarks) => {
                    let projected = atlas.project(rows, observer)?;
                    found.descriptions = atlas.describe_projected(&projected, observer)?;
                    found.novel_groups =
                        atlas.group_novel(rows, &projected, &mut found.descriptions, observer)?;
                    let places = landmarks
                        .as_ref()
                        .map(|known| known.locate_projected(atlas, &projected, observer));
                    found.projected = places.is_none().then_some(projected);
                    places.transpose()?
                }
                Fitted::Elmvis { locator, positions } => {
                    Some(positions.select_rows(&locator.best_points_observed(rows, observer)?))
                }
            })
        })?;
        found.placement = positions.map(|positions| Placement { positions, is_lattice: false });
        if self.atlas().is_some_and(|atlas| atlas.levels().is_empty()) {
            notes.info("This model is of format 1, which has no levels and tells no novel rows; a new fit does");
        }
        let mut answers = self.answers(Task::Apply, data, prepared, found, settings, notes);
        answers.filled = filled;
        answers.files.extend(self.path.clone());
        Ok(answers)
    }

    /// Puts together what was found, with the settings as they were resolved.
    pub(crate) fn answers(
        &self,
        task: Task,
        data: &Dataset,
        prepared: Prepared,
        found: Found,
        settings: &Settings,
        notes: Notes<'_>,
    ) -> Answers {
        let Found { mut descriptions, novel_groups, placement, projected, objective, choices } =
            found;
        descriptions.iter_mut().for_each(|row| row.distance *= self.preprocessing.unit);
        let params = self.atlas().map(|atlas| atlas.params());
        let seed = params.map_or(settings.seed.unwrap_or(0), |params| params.seed);
        let method = if params.is_some() { Method::Atlas } else { Method::Elmvis };
        let mut resolved = vec![
            ("method", json!(method.name())),
            ("metric", json!(self.schema.metric.name())),
            ("scale", json!(self.schema.scale.name())),
            ("missing", json!(settings.missing.name())),
            ("seed", json!(seed)),
        ];
        if let Some(params) = params {
            resolved.extend([
                ("quality", json!(params.quality.name())),
                ("clusters", json!(params.clusters)),
                ("level", json!(params.level)),
                ("units", json!(params.units)),
                ("steps", json!(params.steps)),
                ("insert_every", json!(params.insert_every)),
                ("pca", json!(self.effective_pca(params.components.unwrap_or(0)))),
            ]);
        }
        if let Some(adapter) = settings.processor().adapter() {
            resolved
                .extend([("device", json!(settings.device.name())), ("adapter", json!(adapter))]);
        }
        let named =
            resolved.into_iter().chain(choices).map(|(name, value)| (name.to_owned(), value));
        Answers {
            task,
            all_rows: data.rows(),
            prepared,
            descriptions,
            levels: self.atlas().map(|atlas| atlas.levels().to_vec()).unwrap_or_default(),
            novel_groups,
            placement,
            projected,
            settings: Map::from_iter(named),
            seed,
            processor: settings.processor().clone(),
            objective,
            warnings: notes.warnings,
            files: Vec::new(),
            filled: Vec::new(),
        }
    }

    /// As many components as there are columns mean no projection, like 0.
    pub(crate) fn effective_pca(&self, components: usize) -> usize {
        if components < self.columns().len() { components } else { 0 }
    }
}

/// What a method has found for the prepared rows.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) descriptions: Vec<Description>,
    pub(crate) novel_groups: Vec<Option<usize>>,
    pub(crate) placement: Option<Placement>,
    pub(crate) projected: Option<Projected>,
    pub(crate) objective: Option<f64>,
    /// The settings that the model does not keep.
    pub(crate) choices: Vec<(&'static str, Value)>,
}

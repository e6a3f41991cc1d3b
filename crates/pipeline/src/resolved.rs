//! Puts answers together, with the settings as they were resolved and under the names of their flags.

use numeric::Choice;
use serde_json::{Map, Value, json};

use crate::answers::{Found, Task};
use crate::canvas::Canvas;
use crate::notes::Notes;
use crate::preparing::Ready;
use crate::{Answers, Layout, Method, Model, Settings};

fn extend(all: &mut Map<String, Value>, more: Value) {
    all.extend(more.as_object().cloned().unwrap_or_default());
}

impl Answers {
    pub(crate) fn new(
        task: Task,
        model: &Model,
        Ready { data, prepared, filled }: Ready<'_>,
        mut found: Found,
        settings: &Settings,
        notes: Notes<'_>,
    ) -> Self {
        found.rows.iter_mut().for_each(|row| row.distance *= model.recipe.unit);
        let (params, mut resolved) = (model.atlas().map(|atlas| atlas.params()), Map::new());
        let seed = params.map_or(settings.seed.unwrap_or(0), |params| params.seed);
        let method = if params.is_some() { Method::Atlas } else { Method::Elmvis };
        extend(
            &mut resolved,
            json!({
                "method": method.name(),
                "kind": model.preparation().kind().name(),
                "metric": model.metric().name(),
                "scale": model.scale().name(),
                "missing": settings.missing.unwrap_or(model.missing()).name(),
                "seed": seed,
            }),
        );
        if let Some(params) = params {
            extend(
                &mut resolved,
                json!({
                    "quality": params.quality.name(),
                    "clusters": params.clusters,
                    "level": params.level,
                    "units": params.units,
                    "steps": params.steps,
                    "insert_every": params.insert_every,
                    "pca": model.effective_pca(params.components.unwrap_or(0)),
                }),
            );
        }
        if let Some(column) = model.batch() {
            extend(&mut resolved, json!({ "batch": settings.batch.as_deref().unwrap_or(column) }));
        }
        if let Some(adapter) = settings.processor().adapter() {
            extend(&mut resolved, json!({ "device": settings.device.name(), "adapter": adapter }));
        }
        Self {
            task,
            are_new: task == Task::Apply,
            changes: Vec::new(),
            all_rows: data.rows(),
            prepared,
            found,
            levels: model.atlas().map(|atlas| atlas.levels().to_vec()).unwrap_or_default(),
            is_lattice: false,
            settings: resolved,
            seed,
            processor: settings.processor().clone(),
            warnings: notes.warnings,
            files: Vec::new(),
            filled,
        }
    }

    /// What only a fit with a map has chosen and read.
    pub(crate) fn add_map(&mut self, settings: &Settings, canvas: &Canvas) {
        let Some(axes) = canvas.axes else { return };
        let (points, neurons) =
            (canvas.points.as_ref().map(|points| points.rows()), self.found.neurons);
        extend(&mut self.settings, json!({ "layout": settings.layout.kind(), "points": points }));
        let unusual = [
            (!canvas.pins.is_empty(), json!({ "pins": canvas.pins.len() })),
            (axes != 2 && points.is_none(), json!({ "dimensions": axes })),
            (canvas.earlier.is_some(), json!({ "from": true })),
            (
                neurons.is_some(),
                json!({ "neurons": neurons, "search": settings.search.unwrap_or_default().name() }),
            ),
        ];
        unusual.into_iter().filter(|own| own.0).for_each(|own| extend(&mut self.settings, own.1));
        self.is_lattice = settings.layout.is_lattice();
        let own = if let Layout::Points(places) = &settings.layout { places.path() } else { None };
        self.files.extend(own.into_iter().chain(settings.pin_file.as_deref()).map(Into::into));
        self.files.extend(settings.earlier.iter().filter_map(|model| model.path.clone()));
    }
}

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use ::atlas::{MapStart, Neurons};
use numeric::{Matrix, Metric, Observer, Rows, Stage, require};
use pipeline::{Dataset, Layout, Quality, Result, Settings, limits};
use serde::{Deserialize, Serialize};

use super::{Context, Input, MapRun};
use crate::config::{Document, Named};
use crate::error::Origin;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PinSpec {
    row: usize,
    x: f64,
    #[serde(default)]
    y: f64,
}

/// An `[atlas.NAME]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AtlasSpec {
    pub(super) input: Input,
    quality: Named<Quality>,
    metric: Metric,
    clusters: Option<usize>,
    level: Option<usize>,
    components: Option<usize>,
    units: Option<usize>,
    steps: Option<u64>,
    insert_every: Option<u64>,
    histograms: Option<bool>,
    points: Named<Layout>,
    spare: f64,
    mask: Option<PathBuf>,
    pins: Vec<PinSpec>,
    start: Named<MapStart>,
    neurons: Named<Neurons>,
    #[serde(skip)]
    shape: Option<Matrix<bool>>,
}

impl AtlasSpec {
    /// Checks which keys go together, and reads the mask.
    pub(super) fn complete(&mut self, part: &Document<'_>, origin: &Origin) -> crate::Result<()> {
        for key in ["spare", "mask", "pins", "start", "neurons"] {
            let applies = self.points.value != Layout::Free || part.get(key).is_none();
            origin.ensure(applies, key, format!("`{key}` is only for fixed points; remove it"))?;
        }
        if let Some(mask) = &mut self.mask {
            origin.ensure(
                part.get("points").is_none(),
                "points",
                "`mask` gives the points; remove one of the two",
            )?;
            self.shape = Some(
                data::read_mask(&part.folder().join(&mask))
                    .map_err(|error| origin.error("mask", error))?,
            );
            // The manifest must not depend on the machine.
            *mask = mask.file_name().unwrap_or_default().into();
        }
        Ok(())
    }

    /// All but the layout.
    fn settings(&self) -> Settings {
        Settings::default()
            .kind(pipeline::Kind::Plain)
            .quality(self.quality.value)
            .metric(self.metric)
            .clusters(self.clusters)
            .level(self.level)
            .pca(self.components)
            .units(self.units)
            .steps(self.steps)
            .insert_every(self.insert_every)
            .ablation(self.histograms.unwrap_or(true), self.start.value, self.neurons.value)
    }

    fn spare_points(&self, rows: usize) -> usize {
        (self.spare * rows as f64).round() as usize
    }

    pub(super) fn validate(&self, rows: usize) -> Result<()> {
        require((0.0..=100.0).contains(&self.spare), "spare", "from 0 to 100", self.spare)?;
        let most = limits::points(rows);
        let expected = format_args!("small enough for at most {most} points");
        require(rows + self.spare_points(rows) <= most, "spare", expected, self.spare)?;
        for PinSpec { row, x, y } in &self.pins {
            let valid = (rows == 0 || *row < rows) && x.is_finite() && y.is_finite();
            require(
                valid,
                "pins",
                "rows of the data, from 0, at finite places",
                format_args!("row {row} at ({x}, {y})"),
            )?;
        }
        self.settings().validate()
    }

    pub(super) fn run(&self, rows: &dyn Rows, context: &Context<'_>) -> Result<MapRun> {
        let layout = self.shape.clone().map_or_else(|| self.points.value.clone(), Layout::Mask);
        let settings = self
            .settings()
            .on(context.processor.clone())
            .seed(context.seed)
            .layout(layout)
            .spare(self.spare_points(rows.rows()));
        let settings =
            self.pins.iter().fold(settings, |settings, pin| settings.pin(pin.row, &[pin.x, pin.y]));
        let mut data =
            Dataset::new(rows.to_matrix())?.with_name(self.input.data().unwrap_or("the codes"));
        let halves = Halves { whole: context.observer, is_arranging: AtomicBool::new(false) };
        let fit = settings.fit_observed(data.spend(), &halves)?;
        let mut run = MapRun::new(fit.answers().positions().expect("there is a layout").clone());
        run.clusters = Some(fit.answers().clusters());
        Ok(run)
    }
}

/// Counts the training as the first half of a step, and the arranging as the second.
struct Halves<'a> {
    whole: &'a dyn Observer,
    is_arranging: AtomicBool,
}

impl Observer for Halves<'_> {
    fn started(&self, stage: Stage) {
        self.is_arranging.store(stage == Stage::Arranging, Ordering::Relaxed);
    }

    fn progress(&self, share: f64) {
        self.whole.progress((f64::from(self.is_arranging.load(Ordering::Relaxed)) + share) / 2.0);
    }

    fn is_cancelled(&self) -> bool {
        self.whole.is_cancelled()
    }
}

use std::ops::ControlFlow;
use std::path::PathBuf;

use ::atlas::{Atlas, AtlasParams, MapParams, MapStart, Neurons, Pin, PointSet, Quality};
use numeric::{Matrix, Metric, Result, Rows, require};
use serde::{Deserialize, Serialize};

use super::{Context, Input, MapRun, Step, read_step};
use crate::config::{Document, Located, names};

names!(QualityName for Quality: Balanced, Fast, Best);
names!(StartName for MapStart: Layout, Pca);
names!(NeuronsName for Neurons: Local, Global, None);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PointsName {
    #[default]
    Grid,
    Hexagonal,
    Disc,
    Line,
    Uniform,
    Gaussian,
    Free,
}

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
    quality: QualityName,
    metric: Metric,
    clusters: Option<usize>,
    components: Option<usize>,
    units: Option<usize>,
    steps: Option<u64>,
    insert_every: Option<u64>,
    histograms: Option<bool>,
    points: PointsName,
    spare: f64,
    mask: Option<PathBuf>,
    pins: Vec<PinSpec>,
    start: StartName,
    neurons: NeuronsName,
    #[serde(skip)]
    shape: Option<Matrix<bool>>,
}

impl AtlasSpec {
    pub(super) fn read(part: &Document<'_>) -> crate::Result<Located<Step>> {
        let mut step = read_step(part, Step::Atlas)?;
        let Located { value: Step::Atlas(spec), origin } = &mut step else {
            unreachable!("it was read as one")
        };
        for key in ["spare", "mask", "pins", "start", "neurons"] {
            let applies = spec.points != PointsName::Free || part.get(key).is_none();
            origin.ensure(applies, key, format!("`{key}` is only for fixed points; remove it"))?;
        }
        if let Some(mask) = &mut spec.mask {
            origin.ensure(
                part.get("points").is_none(),
                "points",
                "`mask` gives the points; remove one of the two",
            )?;
            spec.shape = Some(
                data::read_mask(&part.folder().join(&mask))
                    .map_err(|error| origin.error("mask", error))?,
            );
            // The manifest must not depend on the machine.
            *mask = mask.file_name().unwrap_or_default().into();
        }
        Ok(step)
    }

    fn params(&self, seed: u64) -> AtlasParams {
        let mut params = AtlasParams::default();
        (params.quality, params.metric, params.clusters) =
            (self.quality.into(), self.metric, self.clusters);
        (params.components, params.units, params.steps) = (self.components, self.units, self.steps);
        (params.insert_every, params.seed) = (self.insert_every, seed);
        params.histograms = self.histograms.unwrap_or(params.histograms);
        params
    }

    pub(super) fn is_exact(&self) -> bool {
        self.neurons != NeuronsName::Global
    }

    pub(super) fn validate(&self, rows: usize) -> Result<()> {
        require((0.0..=100.0).contains(&self.spare), "spare", "from 0 to 100", self.spare)?;
        for PinSpec { row, x, y } in &self.pins {
            let valid = (rows == 0 || *row < rows) && x.is_finite() && y.is_finite();
            require(
                valid,
                "pins",
                "rows of the data, from 0, at finite places",
                format_args!("row {row} at ({x}, {y})"),
            )?;
        }
        self.params(0).validate()
    }

    fn points(&self, rows: &dyn Rows, seed: u64) -> Result<Option<Matrix<f64>>> {
        let spare = (self.spare * rows.rows() as f64).round() as usize;
        let set = match (self.points, &self.shape) {
            (PointsName::Free, _) => return Ok(None),
            (_, Some(shape)) => return PointSet::mask(shape.view(), rows.rows() + spare).map(Some),
            (PointsName::Grid, _) => PointSet::Grid,
            (PointsName::Hexagonal, _) => PointSet::Hexagonal,
            (PointsName::Disc, _) => PointSet::Disc,
            (PointsName::Line, _) => PointSet::Line,
            (PointsName::Uniform, _) => PointSet::Uniform,
            (PointsName::Gaussian, _) => PointSet::Gaussian,
        };
        set.with_spare(rows, spare, seed).map(Some)
    }

    fn map_params(&self, points: &Matrix<f64>) -> MapParams {
        let pin = |pin: &PinSpec| {
            let gap = |&point: &usize| {
                points
                    .row(point)
                    .iter()
                    .zip([pin.x, pin.y])
                    .map(|(a, b)| (a - b) * (a - b))
                    .sum::<f64>()
            };
            Pin {
                row: pin.row,
                point: (0..points.rows()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0),
            }
        };
        let mut params = MapParams::default();
        (params.pins, params.start, params.neurons) =
            (self.pins.iter().map(pin).collect(), self.start.into(), self.neurons.into());
        params
    }

    pub(super) fn run(&self, rows: &dyn Rows, context: &Context<'_>) -> Result<MapRun> {
        let report = |half: f64, share: f64| {
            (context.report)(half + share / 2.0);
            ControlFlow::Continue(())
        };
        let atlas = Atlas::fit_with(rows, &self.params(context.seed), |share| report(0.0, share))?;
        let mut run = MapRun::new(match self.points(rows, context.seed)? {
            Some(points) => points.select_rows(&atlas.map_with(
                rows,
                points.view(),
                &self.map_params(&points),
                |share| report(0.5, share),
            )?),
            None => atlas.free_layout(rows)?,
        });
        run.clusters = Some(atlas.describe(rows)?.iter().map(|row| row.cluster).collect());
        Ok(run)
    }
}

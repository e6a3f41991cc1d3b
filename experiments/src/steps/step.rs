use numeric::Rows;
use serde::Serialize;

use super::atlas::AtlasSpec;
use super::baselines::{KMeansSpec, NervSpec, PcaSpec, SomSpec};
use super::elmvis::ElmvisSpec;
use super::gas::GasSpec;
use super::input::Input;
use super::layout::LayoutSpec;
use super::outcome::{Context, Outcome};
use crate::config::{Document, Located};
use crate::error::{Origin, Result};

type StepReader = fn(&Document<'_>) -> Result<Located<Step>>;

/// The sections whose tables are steps.
pub(crate) const SECTIONS: &[(&str, StepReader)] = &[
    ("gas", |part| read_step(part, Step::Gas)),
    ("pca", |part| read_step(part, Step::Pca)),
    ("som", |part| read_step(part, Step::Som)),
    ("nerv", |part| read_step(part, Step::Nerv)),
    ("elmvis", |part| read_step(part, Step::Elmvis)),
    ("atlas", |part| read_step(part, Step::Atlas)),
    ("kmeans", |part| read_step(part, Step::Kmeans)),
    ("layout", |part| read_step(part, Step::Layout)),
];

fn read_step<T: serde::de::DeserializeOwned>(
    part: &Document<'_>,
    wrap: fn(T) -> Step,
) -> Result<Located<Step>> {
    let Located { value, origin } = part.read()?;
    origin.ensure(part.get("input").is_some(), "", "the key `input` is missing; add it")?;
    let mut step = wrap(value);
    step.validate(0).map_err(|error| origin.method_error(error))?;
    match &mut step {
        Step::Gas(spec) => spec.check_keys(part, &origin)?,
        Step::Atlas(spec) => spec.complete(part, &origin)?,
        Step::Layout(spec) => spec.complete(part, &origin)?,
        _ => {}
    }
    Ok(Located { value: step, origin })
}

/// A step that learns from some rows.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Gas(GasSpec),
    Pca(PcaSpec),
    Som(SomSpec),
    Nerv(NervSpec),
    Elmvis(ElmvisSpec),
    Atlas(AtlasSpec),
    Kmeans(KMeansSpec),
    Layout(LayoutSpec),
}

impl Step {
    pub(crate) fn input(&self) -> &Input {
        match self {
            Self::Gas(spec) => &spec.input,
            Self::Pca(spec) => &spec.input,
            Self::Som(spec) => &spec.input,
            Self::Nerv(spec) => &spec.input,
            Self::Elmvis(spec) => &spec.input,
            Self::Atlas(spec) => &spec.input,
            Self::Kmeans(spec) => &spec.input,
            Self::Layout(spec) => &spec.input,
        }
    }

    pub(crate) fn is_gas(&self) -> bool {
        matches!(self, Self::Gas(_))
    }

    pub(crate) fn has_clusters(&self) -> bool {
        matches!(self, Self::Atlas(_) | Self::Kmeans(_))
    }

    /// The gas, or an error at the key that named this step.
    pub(crate) fn as_gas(&self, origin: &Origin, key: &str) -> Result<&GasSpec> {
        if let Self::Gas(spec) = self {
            Ok(spec)
        } else {
            Err(origin.error(key, format!("`{key}` must name a gas, not a map")))
        }
    }

    pub(super) fn is_random(&self) -> bool {
        !matches!(self, Self::Pca(_) | Self::Som(_) | Self::Nerv(_) | Self::Layout(_))
    }

    /// Checks the ranges for so many rows; 0 while they are not known.
    pub(crate) fn validate(&self, rows: usize) -> pipeline::Result<()> {
        match self {
            Self::Gas(spec) => Ok(spec.validate()?),
            Self::Pca(_) | Self::Layout(_) => Ok(()),
            Self::Kmeans(spec) => Ok(spec.params(0).validate(rows)?),
            Self::Som(spec) => Ok(spec.params().validate()?),
            Self::Nerv(spec) => Ok(spec.params().validate(rows)?),
            Self::Elmvis(spec) => Ok(spec.validate()?),
            Self::Atlas(spec) => spec.validate(rows),
        }
    }

    pub(crate) fn run(&self, context: &Context<'_>) -> pipeline::Result<Outcome> {
        let codes = self.input().codes(context)?;
        let rows: &dyn Rows = codes.as_ref().map_or(&context.data.set.values, |codes| codes);
        let map = match self {
            Self::Gas(spec) => return Ok(Outcome::Gas(spec.run(rows, context)?)),
            Self::Pca(_) => PcaSpec::run(rows, context.observer)?,
            Self::Som(spec) => spec.run(rows, context.observer)?,
            Self::Nerv(spec) => spec.run(rows, context.observer)?,
            Self::Elmvis(spec) => spec.run(rows, context)?,
            Self::Atlas(spec) => spec.run(rows, context)?,
            Self::Kmeans(spec) => spec.run(rows, context)?,
            Self::Layout(spec) => spec.run(context)?,
        };
        Ok(Outcome::Map(Box::new(map)))
    }
}

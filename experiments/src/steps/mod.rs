//! The named steps of a config, and how they depend on one another.

mod atlas;
mod baselines;
mod data;
mod elmvis;
mod gas;
mod gas_measures;
mod input;
mod map;
mod map_measures;
mod measure;
mod pipeline;

use std::sync::Arc;

use numeric::Rows;
use serde::Serialize;

use self::atlas::AtlasSpec;
use self::baselines::{NervSpec, PcaSpec, SomSpec};
pub(crate) use self::data::{DataSpec, Loaded};
use self::elmvis::ElmvisSpec;
pub(crate) use self::gas::{GasRun, GasSpec};
pub(crate) use self::gas_measures::GAS_MEASURES;
pub(crate) use self::input::Input;
pub(crate) use self::map::MapRun;
pub(crate) use self::map_measures::{MAP_MEASURES, ScoredMap};
pub(crate) use self::measure::{Measure, Need};
pub(crate) use self::pipeline::{Node, Pipeline};
use crate::config::{Document, Located};
use crate::error::{Origin, Result};

type StepReader = fn(&Document<'_>) -> Result<Located<Step>>;

/// The sections whose tables are steps.
pub(crate) const SECTIONS: &[(&str, StepReader)] = &[
    ("gas", GasSpec::read),
    ("pca", |part| read_step(part, Step::Pca)),
    ("som", |part| read_step(part, Step::Som)),
    ("nerv", |part| read_step(part, Step::Nerv)),
    ("elmvis", |part| read_step(part, Step::Elmvis)),
    ("atlas", AtlasSpec::read),
];

fn read_step<T: serde::de::DeserializeOwned>(
    part: &Document<'_>,
    wrap: fn(T) -> Step,
) -> Result<Located<Step>> {
    let Located { value, origin } = part.read()?;
    origin.ensure(part.get("input").is_some(), "", "the key `input` is missing; add it")?;
    let step = wrap(value);
    step.validate(0).map_err(|error| origin.method_error(error))?;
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
}

/// What a [`Step`] gives.
pub(crate) enum Outcome {
    Gas(GasRun),
    Map(Box<MapRun>),
}

impl Outcome {
    pub(crate) fn as_gas(&self) -> &GasRun {
        if let Self::Gas(run) = self { run } else { unreachable!("the kind of step was checked") }
    }

    pub(crate) fn as_map(&self) -> &MapRun {
        if let Self::Map(run) = self { run } else { unreachable!("the kind of step was checked") }
    }
}

/// What a step may read: its own rows, and the outcomes of earlier steps with the same seed.
pub(crate) struct Context<'a> {
    pub(crate) data: &'a Arc<Loaded>,
    pub(crate) outcome: &'a dyn Fn(&str) -> &'a Outcome,
    pub(crate) seed: u64,
    /// Takes the share of the step that is done.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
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
        }
    }

    pub(crate) fn is_gas(&self) -> bool {
        matches!(self, Self::Gas(_))
    }

    /// The gas, or an error at the key that named this step.
    pub(crate) fn as_gas(&self, origin: &Origin, key: &str) -> Result<&GasSpec> {
        if let Self::Gas(spec) = self {
            Ok(spec)
        } else {
            Err(origin.error(key, format!("`{key}` must name a gas, not a map")))
        }
    }

    /// Whether every CPU gives the same bytes.
    pub(crate) fn is_exact(&self) -> bool {
        match self {
            Self::Elmvis(_) => false,
            Self::Atlas(spec) => spec.is_exact(),
            _ => true,
        }
    }

    fn is_random(&self) -> bool {
        !matches!(self, Self::Pca(_) | Self::Som(_) | Self::Nerv(_))
    }

    /// Checks the ranges for so many rows; 0 while they are not known.
    pub(crate) fn validate(&self, rows: usize) -> numeric::Result<()> {
        match self {
            Self::Gas(spec) => spec.level(0).validate(),
            Self::Pca(_) => Ok(()),
            Self::Som(spec) => spec.params().validate(),
            Self::Nerv(spec) => spec.params().validate(rows),
            Self::Elmvis(spec) => spec.validate(),
            Self::Atlas(spec) => spec.validate(rows),
        }
    }

    pub(crate) fn run(&self, context: &Context<'_>) -> numeric::Result<Outcome> {
        let codes = self.input().codes(context)?;
        let rows: &dyn Rows = codes.as_ref().map_or(&context.data.set.values, |codes| codes);
        let map = match self {
            Self::Gas(spec) => return spec.run(rows, context).map(Outcome::Gas),
            Self::Pca(_) => PcaSpec::run(rows),
            Self::Som(spec) => spec.run(rows),
            Self::Nerv(spec) => spec.run(rows),
            Self::Elmvis(spec) => spec.run(rows, context.seed),
            Self::Atlas(spec) => spec.run(rows, context),
        };
        Ok(Outcome::Map(Box::new(map?)))
    }
}

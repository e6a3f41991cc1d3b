//! The named steps of a config, and how they depend on one another.

mod atlas;
mod baselines;
mod chain;
mod data;
mod elmvis;
mod gas;
mod gas_measures;
mod input;
mod layout;
mod map_measures;
mod measure;
mod outcome;
mod step;

pub(crate) use self::chain::{Chain, Node};
pub(crate) use self::data::{DataSpec, Loaded};
pub(crate) use self::gas_measures::GAS_MEASURES;
pub(crate) use self::input::Input;
pub(crate) use self::map_measures::{MAP_MEASURES, ScoredMap};
pub(crate) use self::measure::{Column, Measure, Need};
pub(crate) use self::outcome::{Context, GasRun, MapRun, Outcome};
pub(crate) use self::step::{SECTIONS, Step};

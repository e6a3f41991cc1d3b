//! One module for each subcommand, and what those that fit an atlas share.

mod apply;
mod cluster;
mod gas;
mod map;
mod run;
mod score;

pub(crate) use self::apply::apply;
pub(crate) use self::cluster::cluster;
pub(crate) use self::map::map;
pub(crate) use self::run::run;
pub(crate) use self::score::score;

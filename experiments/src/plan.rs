use std::path::PathBuf;

use crate::config::Point;
use crate::steps::Chain;

/// What a config asks to be computed, without what it asks to be shown.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) path: PathBuf,
    pub(crate) overrides: Vec<String>,
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) seeds: Vec<u64>,
    pub(crate) device: crate::config::Located<numeric::Device>,
    /// The points of the sweep; one empty point if there is none.
    pub(crate) points: Vec<Point>,
    /// The steps at each point.
    pub(crate) chains: Vec<Chain>,
}

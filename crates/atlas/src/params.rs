use numeric::{Metric, Result, require};

/// The embedding of the units takes time quadratic in their number.
pub const MAX_UNITS: usize = 20_000;
/// Finding them takes time cubic in their number.
pub const MAX_COMPONENTS: usize = 4096;
/// Five that the data suggests, and one for a given count.
pub const MAX_LEVELS: usize = 6;
/// Hours of training.
pub const MAX_STEPS: u64 = 2_000_000_000;

/// How much time to spend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// A first look.
    Fast,
    /// Most of what can be had.
    #[default]
    Balanced,
    /// Several times the time, for a somewhat better map.
    Best,
}

impl numeric::Choice for Quality {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("fast", Self::Fast), ("balanced", Self::Balanced), ("best", Self::Best)]
    }
}

/// The settings of an atlas. What is `None` follows from the quality and the size of the data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasParams {
    /// Default balanced.
    pub quality: Quality,
    /// Euclidean, the default, or cosine.
    pub metric: Metric,
    /// The number of clusters, at most that of the rows. By default the data decides.
    pub clusters: Option<usize>,
    /// Which level is a row's cluster, from 1 for the broadest; not with `clusters`. By default the
    /// one with the best score.
    pub level: Option<usize>,
    /// Whether to cut even rows that cannot be told from one smooth cloud, as a few dozen in many
    /// dimensions seldom can. Default false. It is not saved.
    pub always_cuts: bool,
    /// Wider data is projected onto this many principal components; 0 keeps all columns.
    pub components: Option<usize>,
    /// The most units of the gas, from 2 to 20,000.
    pub units: Option<usize>,
    /// The training steps of the gas. Under `units · insert_every` it does not reach its size.
    pub steps: Option<u64>,
    /// Steps between the insertions of units.
    pub insert_every: Option<u64>,
    /// Whether the layouts read the edges' histograms. Default true; false shows what they add.
    pub histograms: bool,
    /// Default 0.
    pub seed: u64,
}

impl Default for AtlasParams {
    fn default() -> Self {
        Self {
            quality: Quality::Balanced,
            metric: Metric::Euclidean,
            clusters: None,
            level: None,
            always_cuts: false,
            components: None,
            units: None,
            steps: None,
            insert_every: None,
            histograms: true,
            seed: 0,
        }
    }
}

impl AtlasParams {
    /// Checks every range, as fitting does.
    pub fn validate(&self) -> Result<()> {
        let supported = matches!(self.metric, Metric::Euclidean | Metric::Cosine);
        require(supported, "metric", "euclidean or cosine", format_args!("{:?}", self.metric))?;
        let (units, components) = (self.units.unwrap_or(2), self.components.unwrap_or(0));
        require(
            (2..=MAX_UNITS).contains(&units),
            "units",
            format_args!("from 2 to {MAX_UNITS}"),
            units,
        )?;
        require(
            components <= MAX_COMPONENTS,
            "components",
            format_args!("at most {MAX_COMPONENTS}"),
            components,
        )?;
        require(self.clusters != Some(0), "clusters", "at least 1", 0)?;
        let level = self.level.unwrap_or(1);
        require(
            (1..=MAX_LEVELS).contains(&level),
            "level",
            format_args!("from 1 to {MAX_LEVELS}"),
            level,
        )?;
        require(
            self.level.is_none() || self.clusters.is_none(),
            "level",
            "left out where a count of clusters is given",
            level,
        )?;
        let steps = self.steps.unwrap_or(1);
        require(
            (1..=MAX_STEPS).contains(&steps),
            "steps",
            format_args!("from 1 to {MAX_STEPS}"),
            steps,
        )?;
        require(self.insert_every != Some(0), "insert_every", "at least 1", 0)
    }
}

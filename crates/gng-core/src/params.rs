use numeric::{Metric, Result, require};
use serde::{Deserialize, Serialize};

/// The settings of a gas. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GasParams {
    /// The gas stops growing at this many units, and goes on adapting. Default 50.
    pub max_units: usize,
    /// The share of its way to the input that the winner moves (ε_b). Default 0.05.
    pub winner_rate: f32,
    /// The same for the winner's neighbours (ε_n). Default 0.0005.
    pub neighbor_rate: f32,
    /// Edges older than this are removed (t_max). Default 300.
    pub max_edge_age: u32,
    /// Steps between insertions (λ). Default 1000.
    pub insert_every: u64,
    /// An insertion multiplies the errors of the two units beside it by this (α). Default 0.5.
    pub insertion_error_factor: f64,
    /// The share of every error that is forgotten at each step (β). Default 0.0005.
    pub error_decay: f64,
    /// For drifting data (GNG-U, Fritzke 1997): before each insertion, remove the least useful
    /// unit if the largest error exceeds this factor (k) times its utility. Off by default; try 3.
    pub utility_factor: Option<f64>,
    /// Default Euclidean.
    pub metric: Metric,
    /// Chooses the rows that [`Gas::from_data`](crate::Gas::from_data) and
    /// [`Gas::train`](crate::Gas::train) draw. Default 0.
    pub seed: u64,
}

impl Default for GasParams {
    fn default() -> Self {
        Self {
            max_units: 50,
            winner_rate: 0.05,
            neighbor_rate: 0.0005,
            max_edge_age: 300,
            insert_every: 1000,
            insertion_error_factor: 0.5,
            error_decay: 0.0005,
            utility_factor: None,
            metric: Metric::Euclidean,
            seed: 0,
        }
    }
}

impl GasParams {
    /// Checks every range, as making a gas does.
    pub fn validate(&self) -> Result<()> {
        let Self { winner_rate, neighbor_rate, error_decay, .. } = *self;
        let factor = self.insertion_error_factor;
        require(self.max_units >= 2, "max_units", "at least 2", self.max_units)?;
        require(winner_rate > 0.0 && winner_rate <= 1.0, "winner_rate", "in (0, 1]", winner_rate)?;
        require((0.0..=1.0).contains(&neighbor_rate), "neighbor_rate", "in [0, 1]", neighbor_rate)?;
        require(self.max_edge_age >= 1, "max_edge_age", "at least 1", self.max_edge_age)?;
        require(self.insert_every >= 1, "insert_every", "at least 1", self.insert_every)?;
        require((0.0..=1.0).contains(&factor), "insertion_error_factor", "in [0, 1]", factor)?;
        require((0.0..1.0).contains(&error_decay), "error_decay", "in [0, 1)", error_decay)?;
        if let Some(utility) = self.utility_factor {
            let valid = utility > 0.0 && utility.is_finite();
            require(valid, "utility_factor", "finite and above 0", utility)?;
        }
        self.metric.validate()
    }
}

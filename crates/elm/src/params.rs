use numeric::{Result, require};

const MAX_NEURONS: usize = 20_000;

/// What a neuron computes from the standardised input x, its weights w and its bias b.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activation {
    /// w·x + b.
    Linear,
    /// 1 / (1 + exp(−w·x − b)).
    #[default]
    Sigmoid,
    /// tanh(w·x + b).
    Tanh,
    /// exp(−b²·|x − w|²): w is a centre, and b an inverse width.
    Rbf,
}

impl numeric::Choice for Activation {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("sigmoid", Self::Sigmoid),
            ("tanh", Self::Tanh),
            ("rbf", Self::Rbf),
            ("linear", Self::Linear),
        ]
    }
}

/// The settings of an extreme learning machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ElmParams {
    /// All neurons (L), the linear ones included. Default 20.
    pub neurons: usize,
    /// The kind of the random neurons. Default sigmoid.
    pub activation: Activation,
    /// Whether the first neurons pass on the standardised inputs, one each. Default false.
    pub linear_inputs: bool,
    /// The penalty on the squared output weights. Default 0.
    pub ridge: f64,
    /// Default 0.
    pub seed: u64,
}

impl Default for ElmParams {
    fn default() -> Self {
        Self {
            neurons: 20,
            activation: Activation::Sigmoid,
            linear_inputs: false,
            ridge: 0.0,
            seed: 0,
        }
    }
}

impl ElmParams {
    /// Checks every range for inputs of `columns` columns, as fitting does.
    pub fn validate(&self, columns: usize) -> Result<()> {
        let least = if self.linear_inputs { columns.max(1) } else { 1 };
        let expected = format_args!("from {least} to {MAX_NEURONS}");
        require((least..=MAX_NEURONS).contains(&self.neurons), "neurons", expected, self.neurons)?;
        check_ridge(self.ridge)
    }
}

pub(crate) fn check_ridge(ridge: f64) -> Result<()> {
    require(ridge >= 0.0 && ridge.is_finite(), "ridge", "finite and at least 0", ridge)
}

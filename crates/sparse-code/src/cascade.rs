use gng_core::{Gas, GasParams};
use lish::{Histogram, HistogramGraph};
use numeric::{Result, Rows, require};

use crate::{Codes, Encoder, Output};

/// The settings of one gas in a [`Cascade`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The gas.
    pub gas: GasParams,
    /// Training steps. Default 200,000.
    pub steps: u64,
    /// Bins of each histogram. Default 16.
    pub bins: usize,
    /// What the level gives out. Default relaxed codes.
    pub output: Output,
}

impl Default for Level {
    fn default() -> Self {
        Self { gas: GasParams::default(), steps: 200_000, bins: 16, output: Output::Relaxed }
    }
}

impl Level {
    /// Checks every range, as fitting does.
    pub fn validate(&self) -> Result<()> {
        require(self.steps >= 1, "steps", "at least 1", self.steps)?;
        Histogram::new(self.bins)?;
        self.gas.validate()
    }
}

/// Gases in a row, each trained on the codes of the frozen one before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cascade {
    encoders: Vec<Encoder>,
}

impl Cascade {
    /// Trains one or more levels in turn, the first on `data`.
    pub fn fit(data: &dyn Rows, levels: &[Level]) -> Result<Self> {
        require(!levels.is_empty(), "levels", "at least one level", "empty")?;
        levels.iter().try_for_each(Level::validate)?;
        let mut encoders: Vec<Encoder> = Vec::new();
        let mut codes: Option<Codes> = None;
        for level in levels {
            if let Some(previous) = encoders.last() {
                codes = Some(previous.encode(codes_or(codes.as_ref(), data))?);
            }
            let input = codes_or(codes.as_ref(), data);
            let mut gas = Gas::from_data(level.gas.clone(), input, Histogram::new(level.bins)?)?;
            lish::train(&mut gas, input, level.steps, &numeric::Unobserved)?;
            encoders.push(Encoder::new(HistogramGraph::from_gas(&gas), level.output));
        }
        Ok(Self { encoders })
    }

    /// The trained levels, first to last.
    pub fn encoders(&self) -> &[Encoder] {
        &self.encoders
    }

    /// The codes of `data` at each level, first to last.
    pub fn encode(&self, data: &dyn Rows) -> Result<Vec<Codes>> {
        let mut levels: Vec<Codes> = Vec::new();
        for encoder in &self.encoders {
            levels.push(encoder.encode(codes_or(levels.last(), data))?);
        }
        Ok(levels)
    }
}

fn codes_or<'a>(codes: Option<&'a Codes>, data: &'a dyn Rows) -> &'a dyn Rows {
    codes.map_or(data, |codes| codes)
}

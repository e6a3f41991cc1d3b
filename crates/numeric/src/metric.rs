use fearless_simd::{Simd, dispatch};
use serde::{Deserialize, Serialize};

use crate::lanes::{self, Lanes};
use crate::{Query, Result, machine, minkowski, require};

/// How far apart two rows are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Metric {
    /// The straight-line distance.
    #[default]
    Euclidean,
    /// The chord √(2 − 2·cos) between rows scaled to length 1. A row of zeros has no direction:
    /// it stays at the origin, at distance 1 from every row that has one.
    Cosine,
    /// (Σ |aᵢ − bᵢ|ᵖ)^(1/p) for a finite p ≥ 1.
    Minkowski(f32),
}

impl Metric {
    /// Checks the Minkowski exponent.
    pub fn validate(self) -> Result<()> {
        let Self::Minkowski(p) = self else { return Ok(()) };
        require(p >= 1.0 && p.is_finite(), "metric", "a finite Minkowski exponent of at least 1", p)
    }

    /// The distance between two rows, exactly as [`Prototypes`](crate::Prototypes) measures it.
    pub fn distance(self, a: &[f32], b: &[f32]) -> Result<f32> {
        self.validate()?;
        let [mut first, mut second] = [(); 2].map(|()| Query::new(a.len(), self));
        first.set(a)?;
        second.set(b)?;
        Ok(dispatch!(machine::level(), simd => self.measure(simd, &first.lanes, &second.lanes)))
    }

    /// The exponent, unless the Euclidean kernels serve.
    #[inline(always)]
    pub(crate) fn exponent(self) -> Option<f32> {
        match self {
            Self::Minkowski(p) if p != 2.0 => Some(p),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn measure<S: Simd>(self, simd: S, a: &[Lanes], b: &[Lanes]) -> f32 {
        match self.exponent() {
            Some(p) => minkowski::distance(simd, a, b, p),
            None => lanes::squared_distance(simd, a, b).sqrt(),
        }
    }
}

/// Scales a row to length 1, however small or large it is. A row of zeros stays as it is.
pub fn normalize(row: &mut [f32]) {
    let length = row.iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt();
    if length > 0.0 {
        let scale = 1.0 / length;
        row.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32);
    }
}

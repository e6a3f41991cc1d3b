use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use crate::lanes::{self, Lanes};
use crate::{Choice, Result, minkowski, require};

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

impl Choice for Metric {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("euclidean", Self::Euclidean), ("cosine", Self::Cosine)]
    }
}

impl Metric {
    /// Checks the Minkowski exponent.
    pub fn validate(self) -> Result<()> {
        let Self::Minkowski(p) = self else { return Ok(()) };
        require(p >= 1.0 && p.is_finite(), "metric", "a finite Minkowski exponent of at least 1", p)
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

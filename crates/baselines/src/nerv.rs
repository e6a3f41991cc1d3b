use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, Observer, Pca, Result, Rows, Unobserved, check_rows, require};

use crate::conjugate_gradients::minimize;
use crate::nerv_cost::{Cost, soften};

const ROUNDS: usize = 10;
const STEPS_PER_ROUND: usize = 4;

/// The settings of NeRV.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NervParams {
    /// From 0, which only avoids false neighbours, to 1, which only avoids misses (λ). Default 0.1.
    pub recall_weight: f64,
    /// The effective number of neighbours (k). Default 20.
    pub neighbors: usize,
    /// Conjugate-gradient steps at the final widths. Default 40.
    pub steps: usize,
}

impl Default for NervParams {
    fn default() -> Self {
        Self { recall_weight: 0.1, neighbors: 20, steps: 40 }
    }
}

impl NervParams {
    /// NeRV keeps two N×N matrices, which take 1.6 GB at this many rows.
    pub const MAX_ROWS: usize = 10_000;

    /// Checks every range for data of `rows` rows, as fitting does.
    pub fn validate(&self, rows: usize) -> Result<()> {
        require(
            (0.0..=1.0).contains(&self.recall_weight),
            "recall_weight",
            "in [0, 1]",
            self.recall_weight,
        )?;
        require(self.neighbors >= 2, "neighbors", "at least 2", self.neighbors)?;
        let expected = format_args!(
            "at most {} for NeRV, whose cost is quadratic (take a sample)",
            Self::MAX_ROWS
        );
        require(rows <= Self::MAX_ROWS, "rows", expected, rows)
    }
}

/// A map by the neighbour retrieval visualiser of Venna et al. (2010).
#[derive(Clone, Debug, PartialEq)]
pub struct Nerv {
    positions: Matrix<f64>,
    cost: f64,
}

impl Nerv {
    /// Starts from PCA, and shrinks the neighbourhoods from the data's radius to their final
    /// widths while it descends. Nothing is random.
    pub fn fit(data: &dyn Rows, params: &NervParams) -> Result<Self> {
        Self::fit_observed(data, params, &Unobserved)
    }

    /// Like [`fit`](Self::fit), under an observer that can cancel it.
    pub fn fit_observed(
        data: &dyn Rows,
        params: &NervParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        params.validate(data.rows())?;
        check_rows(data, 2)?;
        let (rows, values) = (data.rows(), data.to_matrix().map(f64::from));
        let mut distances = observer.fill_rows((rows, rows), 1, |own, out| {
            vectorized(
                #[inline(always)]
                || {
                    for (out, other) in out.iter_mut().zip(values.iter_rows()) {
                        *out = squared_distance(values.row(own.start), other);
                    }
                },
            );
        })?;
        let mean = distances.values().iter().map(|square| square.sqrt()).sum::<f64>()
            / (rows * (rows - 1)) as f64;
        let unit = if mean > 0.0 { mean } else { 1.0 };
        distances.values_mut().iter_mut().for_each(|square| *square /= unit * unit);

        let entropy = libm::log(params.neighbors as f64);
        let final_widths = observer.map_blocks(rows, 1, |own| {
            width_for_entropy(distances.row(own.start), own.start, entropy)
        })?;
        let first_width = distances.values().iter().copied().fold(0.0, f64::max) / 4.0;
        let mut positions =
            Pca::fit(data, 2)?.transform(data)?.map(|score| f64::from(score) / unit).into_values();
        let (mut step_size, mut cost) = (rows as f64 / 10.0, 0.0);
        for round in 0..=ROUNDS {
            let remaining = 1.0 - round as f64 / ROUNDS as f64;
            let widths = final_widths
                .iter()
                .map(|&last| last * libm::pow((first_width / last).max(1.0), remaining));
            let objective = Cost::new(&distances, widths.collect(), params.recall_weight);
            let steps = if round == ROUNDS { params.steps } else { STEPS_PER_ROUND };
            cost = minimize(&mut positions, steps, &mut step_size, |positions| {
                observer.check().map(|()| objective.evaluate(positions))
            })?;
        }
        Ok(Self { positions: Matrix::new(positions, rows, 2)?, cost })
    }

    /// Each row's place in the plane, in units of the data's mean distance.
    pub fn positions(&self) -> &Matrix<f64> {
        &self.positions
    }

    /// The final mean of λ·KL(p‖q) + (1 − λ)·KL(q‖p).
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

/// By bisection. Where duplicates or too few rows put the entropy out of reach, a bound is returned.
fn width_for_entropy(distances: &[f64], own: usize, entropy: f64) -> f64 {
    let mut probabilities = vec![0.0; distances.len()];
    let (mut low, mut high) = (1e-8f64, 1e3f64);
    for _ in 0..20 {
        let width = (low * high).sqrt();
        let offset = soften(distances, own, width, &mut probabilities);
        let found: f64 = probabilities
            .iter()
            .zip(distances)
            .map(|(p, distance)| p * (distance / width - offset))
            .sum();
        *(if found > entropy { &mut high } else { &mut low }) = width;
    }
    (low * high).sqrt()
}

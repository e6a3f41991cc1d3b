//! The batched search on a GPU, which holds the data, takes both products and makes the swaps.
//! The host only draws each sweep's pairs, as three numbers, and decides when to stop.

use numeric::device::{Accelerator, Swaps, Sweep};
use numeric::{Error, Observer, Result, Rng};

use crate::arrangement::{Arrangement, Problem};
use crate::batched::Tours;
use crate::stopping::Meter;

/// As many tries for each point as a round on the CPU has.
const SWEEPS_PER_ROUND: usize = 48;

pub(crate) struct Held<'a> {
    swaps: Box<dyn Swaps + 'a>,
    tours: usize,
    name: &'a str,
}

impl<'a> Held<'a> {
    pub(crate) fn new(
        gpu: &'a dyn Accelerator,
        problem: &Problem<'_>,
        tours: &Tours,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let swaps = gpu.swaps(
            (problem.data, 1.0 / problem.reach),
            &problem.narrow_basis,
            &tours.0,
            observer,
        )?;
        Ok(Self { swaps, tours: tours.0.len(), name: gpu.name() })
    }

    /// The sweeps of a round, with at most `budget` pairs in all.
    fn draw(&self, points: usize, mut budget: u64, rng: &mut Rng) -> Vec<Sweep> {
        let sweep = |_| {
            let offset = libm::pow((points / 2 + 1) as f64, rng.uniform()) as usize;
            let pairs =
                points / (2 * offset) * offset + (points % (2 * offset)).saturating_sub(offset);
            let pairs = budget.min(pairs as u64);
            budget -= pairs;
            Sweep {
                tour: rng.below(self.tours),
                shift: rng.below(points),
                offset,
                pairs: pairs as usize,
            }
        };
        (0..SWEEPS_PER_ROUND).map(sweep).collect()
    }

    /// Leaves the arrangement with its true B, in `f64`.
    pub(crate) fn search(
        &mut self,
        arrangement: &mut Arrangement<'_>,
        tolerance: f64,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (points, unit) =
            (arrangement.rows.len(), arrangement.problem.reach * arrangement.problem.reach);
        let (mut gain, mut is_worse) = (self.swaps.start(&arrangement.rows)?, false);
        while meter.may_go_on() {
            // No try makes more than one swap.
            let (tries_left, updates_left) = meter.remaining();
            let sweeps = self.draw(points, tries_left.min(updates_left), rng);
            let tries = sweeps.iter().map(|sweep| sweep.pairs as u64).sum();
            let (mut updates, new_gain) =
                self.swaps.round(&sweeps, (tolerance / (2.0 * unit)) as f32)?;
            // Swaps that only rounding favoured are taken back.
            is_worse = new_gain <= gain;
            (updates, gain) = if is_worse { (0, gain) } else { (updates, new_gain) };
            meter.record(tries, updates, gain * unit / points as f64);
            if updates == 0 || meter.stop.has_slowed(tries, updates) {
                break;
            }
        }
        arrangement.rows = self.swaps.rows(is_worse)?;
        arrangement.recompute();
        let true_size = (arrangement.objective() * points as f64 / unit).sqrt();
        let rounding =
            1e-3 * true_size + 1e-5 * ((points * arrangement.coefficients.rows()) as f64).sqrt();
        if (gain.sqrt() - true_size).abs() <= rounding {
            return Ok(());
        }
        Err(Error::Device(
            format!("the GPU, {}, computes a wrong objective", self.name),
            "update its driver, or set `device` to cpu",
        ))
    }
}

//! The paper's search: random pairs, exact gains.
//!
//! An exact gain costs O(L·d). Most tries are refused, though, and a bound shows that in O(L): Z is
//! kept from an earlier B, and B's change since then can add at most 2·|u|·|ΔB|·|δ| to the gain.
//! The bound never refuses a swap that the exact gain would accept.

use numeric::kernels::{add_scaled, dot, dot_of_differences, vectorized};
use numeric::{Matrix, Rng};

use crate::arrangement::Arrangement;
use crate::stopping::Meter;

/// Gains under this share of the squared reach are rounding noise, and could swap for ever.
const NOISE: f64 = 1e-11;
const TRIES_PER_REPORT: u64 = 1 << 16;
/// The rate of swaps is judged over enough tries to expect this many at the rate that stops.
const UPDATES_PER_WINDOW: f64 = 30.0;

pub(crate) fn search(
    arrangement: &mut Arrangement<'_>,
    tolerance: f64,
    max_tries: u64,
    rng: &mut Rng,
    meter: &mut Meter<'_>,
) {
    let points = arrangement.rows.len() as u64;
    if points < 2 {
        return;
    }
    // After this many failures, any one pair has been tried but for a chance of e⁻¹⁰.
    let max_failures = meter
        .stop
        .max_failures
        .unwrap_or(u64::MAX)
        .min(points.saturating_mul(points).saturating_mul(5));
    let window = (2.0 * meter.stop.slowdown * UPDATES_PER_WINDOW) as u64;
    let end = meter.progress.tries.saturating_add(max_tries);
    let mut window_start = meter.progress;
    let mut search = Greedy::new(arrangement, tolerance);
    while meter.may_go_on() && search.failures < max_failures && meter.progress.tries < end {
        let (tries_left, updates_left) = meter.remaining();
        let budget = tries_left.min(TRIES_PER_REPORT);
        let (mut tries, mut updates) = (0, 0);
        vectorized(
            #[inline(always)]
            || {
                while tries < budget && updates < updates_left && search.failures < max_failures {
                    tries += 1;
                    updates += u64::from(search.try_swap(rng));
                }
            },
        );
        meter.record(tries, updates, search.arrangement.objective());
        let tried = meter.progress.tries - window_start.tries;
        if tried >= window {
            if meter.stop.has_slowed(tried, meter.progress.updates - window_start.updates) {
                return;
            }
            window_start = meter.progress;
        }
    }
}

/// All but `tolerance` is in units of the reach, as Z is.
struct Greedy<'a, 'b> {
    arrangement: &'b mut Arrangement<'a>,
    tolerance: f64,
    failures: u64,
    scores: Matrix,
    /// How wrong a row of `scores` can be through rounding.
    rounding: f32,
    /// At least |ΔB|² since `scores` was computed.
    squared_drift: f64,
    drift: f32,
    /// Exact gains since then that a fresh Z would have spared.
    wasted: usize,
    rows: Matrix,
    delta: Vec<f64>,
}

impl<'a, 'b> Greedy<'a, 'b> {
    fn new(arrangement: &'b mut Arrangement<'a>, tolerance: f64) -> Self {
        let (columns, reach) = (arrangement.problem.data.columns(), arrangement.problem.reach);
        let mut search = Self {
            arrangement,
            tolerance: if tolerance < 0.0 {
                tolerance
            } else {
                tolerance.max(NOISE * reach * reach)
            },
            failures: 0,
            scores: Matrix::zeros(0, 0),
            rounding: 0.0,
            squared_drift: 0.0,
            drift: 0.0,
            wasted: 0,
            rows: Matrix::zeros(2, columns),
            delta: vec![0.0; columns],
        };
        search.refresh();
        search
    }

    #[cold]
    fn refresh(&mut self) {
        let problem = self.arrangement.problem;
        self.scores = self.arrangement.scores();
        let size =
            (self.arrangement.objective() * self.scores.rows() as f64).sqrt() / problem.reach;
        self.rounding = (size * (self.delta.len() + self.scores.columns() + 16) as f64) as f32
            * f32::EPSILON
            / 2.0;
        (self.squared_drift, self.drift, self.wasted) = (0.0, 0.0, 0);
    }

    #[inline(always)]
    fn try_swap(&mut self, rng: &mut Rng) -> bool {
        let (problem, count) = (self.arrangement.problem, self.arrangement.rows.len());
        let first = rng.below(count);
        let other = rng.below(count - 1);
        let second = other + usize::from(other >= first);
        let (a, b) = (self.arrangement.rows[first], self.arrangement.rows[second]);
        self.failures += 1;

        let (q_first, q_second) =
            (problem.narrow_basis.row(first), problem.narrow_basis.row(second));
        let known = dot_of_differences(q_first, q_second, self.scores.row(b), self.scores.row(a));
        // The constant covers the rounding of Q, whose rows are no longer than 1.
        let shift = dot_of_differences(q_first, q_second, q_first, q_second).sqrt() * 1.001;
        let span = shift * (problem.radii[a] + problem.radii[b]);
        let error = 2.0 * self.rounding * (shift + 0.01);
        let fresh_bound = 2.0 * (known + error) + span * span;
        let unit = problem.reach * problem.reach;
        if f64::from(fresh_bound + 2.0 * span * self.drift) * unit <= self.tolerance {
            return false;
        }

        let (linear, quadratic) = self.exact_terms([first, second]);
        if 2.0 * linear + quadratic <= self.tolerance {
            self.wasted += usize::from(f64::from(fresh_bound) * unit <= self.tolerance);
            // A fresh Z costs about as much as this many exact gains.
            if self.wasted > count / 8 {
                self.refresh();
            }
            return false;
        }
        let shifts = problem.basis.row(first).iter().zip(problem.basis.row(second));
        for (neuron, (from, to)) in shifts.enumerate() {
            add_scaled(self.arrangement.coefficients.row_mut(neuron), from - to, &self.delta);
        }
        self.arrangement.rows.swap(first, second);
        // |ΔB + u·δᵀ|² = |ΔB|² + 2·uᵀ·ΔB·δ + |u|²·|δ|², and the middle is what Z missed.
        self.squared_drift += (2.0 * linear + quadratic) / unit - 2.0 * f64::from(known - error);
        self.drift = self.squared_drift.max(0.0).sqrt() as f32;
        self.failures = 0;
        true
    }

    /// uᵀ·B·δ and |u|²·|δ|², leaving δ in `delta`.
    #[inline(always)]
    fn exact_terms(&mut self, [first, second]: [usize; 2]) -> (f64, f64) {
        let Arrangement { problem, rows, coefficients } = &*self.arrangement;
        problem.data.prefetch_row(rows[second]);
        problem.data.read_row(rows[first], self.rows.row_mut(0));
        problem.data.read_row(rows[second], self.rows.row_mut(1));
        for (delta, (&from, &to)) in
            self.delta.iter_mut().zip(self.rows.row(0).iter().zip(self.rows.row(1)))
        {
            *delta = f64::from(to) - f64::from(from);
        }
        let (mut linear, mut squared_shift) = (0.0, 0.0);
        for (neuron, (from, to)) in
            problem.basis.row(first).iter().zip(problem.basis.row(second)).enumerate()
        {
            linear += (from - to) * dot(coefficients.row(neuron), &self.delta);
            squared_shift += (from - to) * (from - to);
        }
        (linear, squared_shift * dot(&self.delta, &self.delta))
    }
}

//! The batched search: freeze B, make every swap that raises the gain's linear term, and repeat.
//!
//! S is convex in the arrangement, so any set of such swaps raises it. A pass cuts the points into
//! fixed blocks that swap within themselves, which lets blocks run on any number of threads.

use neighbors::kd_tree::{Item, items, longest_axis, split};
use numeric::kernels::{dot_of_differences, vectorized};
use numeric::{Matrix, MatrixView, Observer, Result, Rng, parallel};

use crate::arrangement::Arrangement;
use crate::stopping::Meter;

/// Points in a block, whose rows of Q and Z then stay in the second-level cache.
const BLOCK: usize = 1024;
const TOURS: u64 = 8;
const PASSES_PER_ROUND: usize = 3;
const TRIES_PER_POINT: usize = 8;

/// Orders of the points in which near indices are near on the map. Each is cut along other
/// directions, so no border stays in one place.
pub(crate) struct Tours(pub(crate) Vec<Vec<usize>>);

impl Tours {
    pub(crate) fn new(
        points: MatrixView<'_, f64>,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        observer
            .map_blocks(TOURS as usize, 1, |tour| {
                let mut rng = Rng::stream(!seed, tour.start as u64);
                let mut items = items(points);
                for axis in 1..points.columns() {
                    let (sin, cos) = libm::sincos(rng.uniform() * std::f64::consts::TAU);
                    for (position, _) in &mut items {
                        (position[0], position[axis]) = (
                            cos * position[0] - sin * position[axis],
                            sin * position[0] + cos * position[axis],
                        );
                    }
                }
                order(&mut items, &mut rng);
                items.into_iter().map(|(_, point)| point).collect()
            })
            .map(Self)
    }

    /// A tour, thinned to every so-manieth point and started again, so that a block spans anything
    /// from its own neighbourhood to the whole map.
    fn draw(&self, rng: &mut Rng) -> Vec<usize> {
        let tour = &self.0[rng.below(self.0.len())];
        let widest = tour.len().div_ceil(BLOCK);
        let stride = (libm::pow(widest as f64 * 2.0, rng.uniform()) as usize).clamp(1, widest);
        let mut points = Vec::with_capacity(tour.len());
        for stretch in tour.chunks(stride * BLOCK) {
            (0..stride)
                .for_each(|offset| points.extend(stretch.iter().skip(offset).step_by(stride)));
        }
        points
    }
}

fn order(items: &mut [Item], rng: &mut Rng) {
    if items.len() > 1 {
        let count = ((items.len() as f64 * (0.4 + 0.2 * rng.uniform())) as usize).max(1);
        let (low, high) = split(items, longest_axis(items), count);
        order(low, rng);
        order(high, rng);
    }
}

pub(crate) fn search(
    arrangement: &mut Arrangement<'_>,
    tours: &Tours,
    tolerance: f64,
    rng: &mut Rng,
    meter: &mut Meter<'_>,
) {
    let problem = arrangement.problem;
    let least_gain = (tolerance / (2.0 * problem.reach * problem.reach)) as f32;
    while meter.may_go_on() {
        let scores = arrangement.scores();
        let mut rows = arrangement.rows.clone();
        let (tries_left, updates_left) = meter.remaining();
        let (mut tries, mut updates) = (0, 0);
        for _ in 0..PASSES_PER_ROUND {
            let (points, seed) = (tours.draw(rng), rng.bits());
            let blocks = parallel::map_blocks(points.len(), BLOCK, |block| {
                // Each block gets its share of what is left of the budgets.
                let share = |left: u64| {
                    let until =
                        |end: usize| (u128::from(left) * end as u128 / points.len() as u128) as u64;
                    until(block.end) - until(block.start)
                };
                let budget = (share(tries_left - tries), share(updates_left - updates));
                let mut sweep =
                    Sweep::gather(&problem.narrow_basis, &scores, &points[block.clone()], &rows);
                let counts =
                    sweep.run(least_gain, budget, &mut Rng::stream(seed, block.start as u64));
                (sweep.rows, counts)
            });
            for (points, (swept, counts)) in points.chunks(BLOCK).zip(blocks) {
                points.iter().zip(swept).for_each(|(&point, row)| rows[point] = row);
                (tries, updates) = (tries + counts.0, updates + counts.1);
            }
        }
        let before = arrangement.clone();
        arrangement.reorder(rows);
        // Swaps that only rounding favoured are taken back.
        if arrangement.objective() <= before.objective() {
            *arrangement = before;
            updates = 0;
        }
        meter.record(tries, updates, arrangement.objective());
        if updates == 0 || meter.stop.has_slowed(tries, updates) {
            return;
        }
    }
}

/// One block's rows of Q and Z, side by side in memory.
struct Sweep {
    basis: Matrix,
    scores: Matrix,
    rows: Vec<usize>,
}

impl Sweep {
    fn gather(basis: &Matrix, scores: &Matrix, points: &[usize], rows: &[usize]) -> Self {
        let rows: Vec<usize> = points.iter().map(|&point| rows[point]).collect();
        Self { basis: basis.select_rows(points), scores: scores.select_rows(&rows), rows }
    }

    /// Returns the tries and the swaps.
    fn run(
        &mut self,
        least_gain: f32,
        (max_tries, max_updates): (u64, u64),
        rng: &mut Rng,
    ) -> (u64, u64) {
        let count = self.rows.len();
        let (mut tries, mut updates) = (0, 0);
        vectorized(
            #[inline(always)]
            || {
                for _ in 0..TRIES_PER_POINT {
                    // One log-uniform offset for all points keeps the memory accesses in order.
                    let offset = libm::pow(count as f64, rng.uniform()) as usize;
                    for first in 0..count - offset {
                        if tries == max_tries || updates == max_updates {
                            return;
                        }
                        tries += 1;
                        let second = first + offset;
                        let (basis, scores) = (&self.basis, &self.scores);
                        if dot_of_differences(
                            basis.row(first),
                            basis.row(second),
                            scores.row(second),
                            scores.row(first),
                        ) > least_gain
                        {
                            let width = scores.columns();
                            let (low, high) = self.scores.values_mut().split_at_mut(second * width);
                            low[first * width..][..width].swap_with_slice(&mut high[..width]);
                            self.rows.swap(first, second);
                            updates += 1;
                        }
                    }
                }
            },
        );
        (tries, updates)
    }
}

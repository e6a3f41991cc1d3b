//! From free positions to fixed points, without seams.
//!
//! Bisection alone cuts through groups and shears their halves. So the positions first flow until
//! they are spread as the points are: along one direction after another, each moves toward the
//! place that its rank has among the points (sliced optimal transport).

use neighbors::kd_tree::items;
use numeric::{
    Matrix, MatrixView, Observer, Result, Rng, Unobserved, check_finite, check_width, parallel,
    require,
};

use crate::bisection::{check_points, match_by_bisection};

/// On a line one step is enough, since only the order matters there.
const FLOW_STEPS: usize = 48;
/// The share of the way that one step of the flow goes.
const FLOW_RATE: f64 = 0.7;

type Position = [f64; 3];

/// Ranks are estimated from at most this many positions and points.
const MAX_SAMPLE: usize = 16_384;
/// Positions that one thread moves at a time.
const BLOCK: usize = 1024;
const QUANTILES: usize = 64;
/// The flow counts positions and points in so many stripes.
const STRIPES: usize = 256;
const DIRECTIONS_PER_STEP: usize = 4;
/// The density that decides which points stay empty is estimated from this many positions.
const DENSITY_SAMPLE: usize = 512;

/// A row that must be on a certain point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The row.
    pub row: usize,
    /// The index of its point.
    pub point: usize,
}

pub(crate) fn check_pins(pins: &[Pin], rows: usize, points: usize) -> Result<()> {
    let (mut pinned, mut taken) = (vec![false; rows], vec![false; points]);
    for &Pin { row, point } in pins {
        let found = format_args!("row {row} on point {point}");
        require(
            row < rows && point < points,
            "pins",
            format_args!("rows under {rows} on points under {points}"),
            found,
        )?;
        let repeated =
            std::mem::replace(&mut pinned[row], true) | std::mem::replace(&mut taken[point], true);
        require(
            !repeated,
            "pins",
            "one for each row and for each point",
            format_args!("{found}, after another pin took one of the two"),
        )?;
    }
    Ok(())
}

/// Gives each position a point of its own, and returns the index of each position's point.
///
/// There may be more points than positions. Those left empty are where the positions are
/// thinnest: between groups, and at the rim. Pinned rows get their points, and draw the positions
/// around them along. Positions and points have the same 1 to 3 columns.
pub fn spread_onto(
    positions: MatrixView<'_, f64>,
    points: MatrixView<'_, f64>,
    pins: &[Pin],
) -> Result<Vec<usize>> {
    spread(positions, points, (pins, true), &Unobserved)
}

/// Like [`spread_onto`], under an observer. Unless it `may_turn` or has pins, the positions keep their orientation.
pub fn spread(
    positions: MatrixView<'_, f64>,
    points: MatrixView<'_, f64>,
    (pins, may_turn): (&[Pin], bool),
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    check_points(points)?;
    check_finite(positions, 1)?;
    check_width(points.columns(), positions.columns())?;
    let (rows, axes) = (positions.rows(), positions.columns());
    require(
        points.rows() >= rows,
        "points",
        format_args!("at least as many as the {rows} rows"),
        points.rows(),
    )?;
    check_pins(pins, rows, points.rows())?;

    let all_points = standardized(points);
    let mut moving = standardized(positions);
    if may_turn || !pins.is_empty() {
        moving = oriented(moving, &all_points, pins, axes);
    }
    let occupied = densest(&moving, &all_points, pins, observer)?;
    let targets: Vec<Position> = occupied.iter().map(|&point| all_points[point]).collect();
    let steps = if axes == 1 { 1 } else { FLOW_STEPS };
    let some_targets = sample(&targets, MAX_SAMPLE);
    for step in 0..steps {
        observer.check()?;
        if !pins.is_empty() {
            pull_to_pins(&mut moving, &all_points, pins);
        }
        flow(&mut moving, &some_targets, axes, step);
    }

    let (mut assignment, mut is_pinned) = (vec![usize::MAX; rows], vec![false; points.rows()]);
    pins.iter().for_each(|pin| (assignment[pin.row], is_pinned[pin.point]) = (pin.point, true));
    let free_rows: Vec<usize> = (0..rows).filter(|&row| assignment[row] == usize::MAX).collect();
    let free_points: Vec<usize> = occupied.into_iter().filter(|&point| !is_pinned[point]).collect();
    if !free_rows.is_empty() {
        let pick = |all: &[Position], chosen: &[usize]| {
            Matrix::from_fn(chosen.len(), axes, |index, axis| all[chosen[index]][axis])
        };
        let matched = match_by_bisection(
            pick(&moving, &free_rows).view(),
            pick(&all_points, &free_points).view(),
            observer,
        )?;
        free_rows
            .into_iter()
            .zip(matched)
            .for_each(|(row, index)| assignment[row] = free_points[index]);
    }
    Ok(assignment)
}

fn dot(a: &Position, b: &Position) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn squared_gap(a: &Position, b: &Position) -> f64 {
    let offset = [0, 1, 2].map(|axis| a[axis] - b[axis]);
    dot(&offset, &offset)
}

/// Centred, with a mean squared length of 1.
fn standardized(positions: MatrixView<'_, f64>) -> Vec<Position> {
    let positions: Vec<Position> = items(positions).into_iter().map(|item| item.0).collect();
    let count = positions.len() as f64;
    let mean =
        [0, 1, 2].map(|axis| positions.iter().map(|position| position[axis]).sum::<f64>() / count);
    let spread = (positions.iter().map(|position| squared_gap(position, &mean)).sum::<f64>()
        / count)
        .sqrt()
        .max(1e-150);
    positions
        .iter()
        .map(|position| [0, 1, 2].map(|axis| (position[axis] - mean[axis]) / spread))
        .collect()
}

fn sample(positions: &[Position], count: usize) -> Vec<Position> {
    if positions.len() <= count {
        return positions.to_vec();
    }
    let mut rng = Rng::new(0);
    (0..count).map(|_| positions[rng.below(positions.len())]).collect()
}

/// Turned and mirrored to bring pinned rows near their points, or else to match the points' shape.
fn oriented(
    positions: Vec<Position>,
    points: &[Position],
    pins: &[Pin],
    axes: usize,
) -> Vec<Position> {
    let turns = if axes == 1 { 1 } else { 24 };
    let transforms = (0..2 * turns).map(|index| {
        let (sin, cos) =
            libm::sincos(f64::from(index / 2) / f64::from(turns) * std::f64::consts::TAU);
        let mirror = if index % 2 == 0 { 1.0 } else { -1.0 };
        move |&[x, y, z]: &Position| [cos * mirror * x - sin * y, sin * mirror * x + cos * y, z]
    });
    let (some_positions, some_points) = (sample(&positions, 512), sample(points, 512));
    let shape: Vec<(Position, Vec<f64>)> = (0..8)
        .map(|index| direction(index, axes))
        .map(|along| (along, quantiles(&some_points, &along)))
        .collect();
    let misfit = |transform: &dyn Fn(&Position) -> Position| -> f64 {
        if !pins.is_empty() {
            return pins
                .iter()
                .map(|pin| squared_gap(&transform(&positions[pin.row]), &points[pin.point]))
                .sum();
        }
        let turned: Vec<Position> = some_positions.iter().map(transform).collect();
        shape
            .iter()
            .flat_map(|(along, wanted)| {
                quantiles(&turned, along).into_iter().zip(wanted).map(|(a, b)| (a - b) * (a - b))
            })
            .sum()
    };
    let (_, best) = transforms
        .map(|transform| (misfit(&transform), transform))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there are turns");
    positions.iter().map(best).collect()
}

/// As many points as there are positions: the pinned ones, and those with most positions near.
fn densest(
    positions: &[Position],
    points: &[Position],
    pins: &[Pin],
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    if points.len() > positions.len() {
        // Shrunk a little, so that the outer groups fall within the points.
        let mut sources: Vec<Position> = sample(positions, DENSITY_SAMPLE)
            .iter()
            .map(|position| position.map(|value| 0.9 * value))
            .collect();
        sources.extend(pins.iter().take(DENSITY_SAMPLE).map(|pin| points[pin.point]));
        let kernel = |squared: f64| 1.0 / ((0.04 + squared) * (0.04 + squared));
        let density = |point| sources.iter().map(|source| kernel(squared_gap(point, source))).sum();
        let of_block = |block: std::ops::Range<usize>| {
            Vec::<f64>::from_iter(points[block].iter().map(density))
        };
        let mut densities = observer.map_blocks(points.len(), BLOCK, of_block)?.concat();
        pins.iter().for_each(|pin| densities[pin.point] = f64::INFINITY);
        order.sort_by(|&a, &b| densities[b].total_cmp(&densities[a]));
        order.truncate(positions.len());
        order.sort_unstable();
    }
    Ok(order)
}

fn move_each(positions: &mut [Position], shift: impl Fn(&mut Position) + Sync) {
    parallel::for_each_chunk(positions, BLOCK, |_, chunk| chunk.iter_mut().for_each(&shift));
}

/// Shifts each position by a mean of the shifts that the pinned rows near it need.
fn pull_to_pins(positions: &mut [Position], points: &[Position], pins: &[Pin]) {
    let shift = |pin: &Pin| {
        (
            positions[pin.row],
            [0, 1, 2].map(|axis| points[pin.point][axis] - positions[pin.row][axis]),
        )
    };
    let shifts: Vec<(Position, Position)> =
        pins.iter().step_by(pins.len().div_ceil(64).max(1)).map(shift).collect();
    move_each(positions, |position| {
        // The head start of the total lets positions far from every pin stay.
        let (mut sum, mut total) = ([0.0; 3], 0.03);
        for (anchor, shift) in &shifts {
            let closeness = 0.1 / (0.01 + squared_gap(position, anchor));
            total += closeness * closeness;
            (0..3).for_each(|axis| sum[axis] += closeness * closeness * shift[axis]);
        }
        (0..3).for_each(|axis| position[axis] += sum[axis] / total);
    });
}

/// A sequence that covers all directions evenly, by the golden angle.
fn direction(index: usize, axes: usize) -> Position {
    let (sin, cos) = libm::sincos(index as f64 * 1.941_611_038_725_466);
    let height = 2.0 * (index as f64 * std::f64::consts::SQRT_2).fract() - 1.0;
    let level = (1.0 - height * height).sqrt();
    [[1.0, 0.0, 0.0], [cos, sin, 0.0], [level * cos, level * sin, height]][axes - 1]
}

fn quantiles(positions: &[Position], along: &Position) -> Vec<f64> {
    // Integers sort much faster. Flipping a negative's magnitude orders the bits, and undoes itself.
    let flip = |bits: i64| if bits < 0 { bits ^ i64::MAX } else { bits };
    let key = |position| flip(dot(position, along).to_bits() as i64);
    let mut keys: Vec<i64> = positions.iter().map(key).collect();
    keys.sort_unstable();
    let quantile = |index| f64::from_bits(flip(keys[index * (keys.len() - 1) / QUANTILES]) as u64);
    (0..=QUANTILES).map(quantile).collect()
}

/// How some positions are distributed along a direction.
struct Stripes {
    low: f64,
    width: f64,
    /// The share of them below each border.
    shares: Vec<f64>,
}

impl Stripes {
    fn new(positions: &[Position], along: &Position) -> Self {
        let values = Vec::from_iter(positions.iter().map(|position| dot(position, along)));
        let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| {
            (if value < low { value } else { low }, if value > high { value } else { high })
        });
        let (width, mut counts) = (((high - low) / STRIPES as f64).max(1e-12), [0u32; STRIPES]);
        values.iter().for_each(|value| {
            counts[(((value - low) / width) as u32 as usize).min(STRIPES - 1)] += 1
        });
        // Empty stripes rise a little too, so that positions in them keep their order.
        let (mut shares, total) = (vec![0.0], values.len() as f64 + 1e-3 * STRIPES as f64);
        counts.iter().for_each(|&count| {
            shares.push(shares[shares.len() - 1] + (f64::from(count) + 1e-3) / total)
        });
        Self { low, width, shares }
    }

    fn value_at(&self, share: f64) -> f64 {
        let upper = self.shares.partition_point(|&below| below < share).clamp(1, STRIPES);
        let within =
            (share - self.shares[upper - 1]) / (self.shares[upper] - self.shares[upper - 1]);
        self.low + self.width * ((upper - 1) as f64 + within)
    }
}

fn flow(positions: &mut [Position], targets: &[Position], axes: usize, step: usize) {
    let some_positions = sample(positions, MAX_SAMPLE);
    let slices = parallel::map_blocks(DIRECTIONS_PER_STEP, 1, |index| {
        let along = direction(step * DIRECTIONS_PER_STEP + index.start, axes);
        let (from, to) = (Stripes::new(&some_positions, &along), Stripes::new(targets, &along));
        let wanted = Vec::from_iter(from.shares.iter().map(|&share| to.value_at(share)));
        (along, from.low, 1.0 / from.width, wanted)
    });
    let rate = FLOW_RATE * axes as f64 / DIRECTIONS_PER_STEP as f64;
    move_each(positions, |position| {
        let start = *position;
        for (along, low, scale, wanted) in &slices {
            let value = dot(&start, along);
            let place = ((value - low) * scale).clamp(0.0, STRIPES as f64);
            let stripe = (place as u32).min(STRIPES as u32 - 1);
            let [below, above] = [0, 1].map(|side| wanted[stripe as usize + side]);
            let wanted = below + (place - f64::from(stripe)) * (above - below);
            (0..3).for_each(|axis| position[axis] += rate * (wanted - value) * along[axis]);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_those_of_a_plain_sort() {
        let mut rng = Rng::new(1);
        let positions = Vec::from_iter((0..=2 * QUANTILES).map(|_| [rng.normal(), 0.0, 0.0]));
        let mut plain = Vec::from_iter(positions.iter().map(|position| position[0]));
        plain.sort_by(f64::total_cmp);
        let expected = Vec::from_iter(plain.into_iter().step_by(2));
        assert_eq!(quantiles(&positions, &[1.0, 0.0, 0.0]), expected);
    }
}

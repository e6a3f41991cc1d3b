//! Whether some rows can be told from one smooth cloud.
//!
//! They are mixed with a twin of the same spread, on their first principal axes. If nothing sets the two
//! apart, a row's nearest are as often of the twin as of its own sort (Schilling 1986).

use neighbors::Index;
use numeric::kernels::squared_distance;
use numeric::{Matrix, Observer, Pca, Result, Rng, parallel};

use crate::neighborhoods::CLOSE;

/// Lumps that matter show in a sample of this size.
const SAMPLED_ROWS: usize = 1000;
/// More axes would add more noise than lumps. Few rows get at most their root.
const AXES: usize = 10;
/// Standard errors by which the rows must keep to their own sort.
const TOLD_APART: f64 = 2.5;
/// No further draw could take back so many.
const BEYOND_DOUBT: f64 = 6.0;
/// So many rows of each sort can show that, where the two hardly mix.
const FIRST_ASKED: usize = 48;

#[derive(Clone, Copy)]
enum Shape {
    /// With tails as long as the rows'.
    Gaussian,
    /// A cube has no principal axes.
    BoxOnColumns,
    BoxOnAxes,
    Ball,
}

/// `pieces` are groups of the `rows`, whose order has nothing to do with their places.
pub(crate) fn is_smooth(
    rows: &Matrix,
    pieces: &[&[usize]],
    seed: u64,
    observer: &dyn Observer,
) -> Result<bool> {
    let Some(sample) = without_strays(rows, pieces) else { return Ok(false) };
    // A column of yes and no makes two layers, which the principal axes would blur.
    let is_binary = |column: &[f32]| {
        let [low, high] = ends(column).map(|end| column.iter().filter(|&&own| own == end).count());
        low + high == column.len() && low.min(high) > CLOSE
    };
    if sample.transposed().iter_rows().any(is_binary) {
        return Ok(false);
    }
    let (count, mut rng) = (sample.rows(), Rng::new(seed));
    let axes = Pca::fit_observed(&sample, AXES.min(sample.columns()).min(count.isqrt()), observer)?;
    // An axis that holds only rounding errors would count as one more dimension.
    let used =
        axes.variances().iter().filter(|&&own| own > 1e-9 * axes.variances()[0]).count().max(1);
    let project = |rows: &Matrix| {
        axes.transform(rows).map(|all| Matrix::from_fn(count, used, |row, at| all.row(row)[at]))
    };
    let own = project(&sample)?;
    let spreads = moments(&own);
    let mut twin = |shape: Shape| {
        let gaussian = Matrix::from_fn(count, own.columns(), |_, _| rng.normal() as f32);
        Ok(match shape {
            Shape::Gaussian => {
                let power = (spread_of_radii(&own) / spread_of_radii(&gaussian)).max(1.0) as f32;
                spread_as(&spreads, &with_radii(&gaussian, |radius| libm::powf(radius, power)))
            }
            Shape::BoxOnColumns => project(&filling(&sample, &mut rng))?,
            Shape::BoxOnAxes => filling(&own, &mut rng),
            Shape::Ball => {
                let radius = |_| libm::powf(rng.uniform() as f32, 1.0 / own.columns() as f32);
                spread_as(&spreads, &with_radii(&gaussian, radius))
            }
        })
    };
    // Few rows leave time for several twins, which takes up to half of the variance away.
    let draws = (SAMPLED_ROWS / count).min(count);
    for shape in [Shape::Gaussian, Shape::BoxOnColumns, Shape::BoxOnAxes, Shape::Ball] {
        let first = excess(&own, &twin(shape)?, BEYOND_DOUBT, observer)?;
        if first > BEYOND_DOUBT {
            continue;
        }
        let others = (1..draws).map(|_| excess(&own, &twin(shape)?, f64::INFINITY, observer));
        if (first + others.sum::<Result<f64>>()?) / (draws as f64)
            < TOLD_APART * (0.5 + 0.5 / draws as f64).sqrt()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A sample without the rows that lie twice as far out as nineteen in twenty do, since they would stretch
/// every twin. `None` if they make up a piece, which is then a group of its own.
fn without_strays(rows: &Matrix, pieces: &[&[usize]]) -> Option<Matrix> {
    let mut own = pieces.concat();
    own.sort_unstable();
    own.truncate(SAMPLED_ROWS);
    let center = rows.mean_of(&own);
    let square = |row: usize| squared_distance(&center, rows.row(row));
    let mut squares = Vec::from_iter(own.iter().map(|&row| square(row)));
    let limit = 4.0 * *squares.select_nth_unstable_by(own.len() * 19 / 20, f64::total_cmp).1;
    own.retain(|&row| square(row) <= limit);
    pieces
        .iter()
        .all(|piece| piece.iter().any(|&row| square(row) <= limit))
        .then(|| rows.select_rows(&own))
}

fn ends(column: &[f32]) -> [f32; 2] {
    column.iter().fold([f32::MAX, f32::MIN], |[low, high], &own| [low.min(own), high.max(own)])
}

/// As many rows, which fill the box around these evenly.
fn filling(rows: &Matrix, rng: &mut Rng) -> Matrix {
    let ends = Vec::from_iter(rows.transposed().iter_rows().map(ends));
    Matrix::from_fn(rows.rows(), ends.len(), |_, at| {
        ends[at][0] + (ends[at][1] - ends[at][0]) * rng.uniform() as f32
    })
}

/// By how many standard errors the rows of a mixture keep to their own sort. Ever more of them are asked,
/// until that is over `enough`.
fn excess(own: &Matrix, twin: &Matrix, enough: f64, observer: &dyn Observer) -> Result<f64> {
    let (count, neighbors) = (own.rows(), CLOSE.min(own.rows()));
    let both = Matrix::new([own.values(), twin.values()].concat(), 2 * count, own.columns())?;
    let (index, mut asked, mut alike) = (Index::flat(both), 0, 0);
    loop {
        let more = asked..count.min((2 * asked).max(FIRST_ASKED));
        asked = more.end;
        let of_sort = |sort: usize, rows: &Matrix| {
            let found =
                index.search(rows.view().slice_rows(more.clone()), neighbors + 1, observer)?;
            let others = found.iter_rows().flat_map(|own| &own[1..]);
            Result::<_>::Ok(others.filter(|near| near.row as usize / count == sort).count())
        };
        let (of_own, of_twin) = parallel::both(|| of_sort(0, own), || of_sort(1, twin));
        alike += of_own? + of_twin?;
        let choices = (2 * asked * neighbors) as f64;
        let expected = choices * (count - 1) as f64 / (2 * count - 1) as f64;
        // Two rows mostly choose each other, which doubles the variance of independent choices.
        let excess = (alike as f64 - expected) / (choices / 2.0).sqrt();
        if asked == count || excess > enough {
            return Ok(excess);
        }
    }
}

/// Each column's mean and standard deviation.
fn moments(rows: &Matrix) -> Vec<(f64, f64)> {
    let of_column = |column: &[f32]| {
        let (values, count) = (column.iter().map(|&value| f64::from(value)), column.len() as f64);
        let mean = values.clone().sum::<f64>() / count;
        (mean, (values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt())
    };
    rows.transposed().iter_rows().map(of_column).collect()
}

/// The rows, moved and stretched to the `wanted` moments.
fn spread_as(wanted: &[(f64, f64)], rows: &Matrix) -> Matrix {
    let own = moments(rows);
    Matrix::from_fn(rows.rows(), rows.columns(), |row, column| {
        let standard =
            (f64::from(rows.row(row)[column]) - own[column].0) / own[column].1.max(1e-30);
        (wanted[column].0 + standard * wanted[column].1) as f32
    })
}

fn radius(row: &[f32]) -> f32 {
    row.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6)
}

/// Of their logarithms, once each column is standardised. Long tails raise it.
fn spread_of_radii(rows: &Matrix) -> f64 {
    let standard = spread_as(&vec![(0.0, 1.0); rows.columns()], rows);
    moments(&Matrix::from_fn(rows.rows(), 1, |row, _| libm::logf(radius(standard.row(row)))))[0].1
}

fn with_radii(rows: &Matrix, mut changed: impl FnMut(f32) -> f32) -> Matrix {
    let factors = Vec::from_iter(rows.iter_rows().map(radius).map(|own| changed(own) / own));
    Matrix::from_fn(rows.rows(), rows.columns(), |row, column| factors[row] * rows.row(row)[column])
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;

    fn smooth(shape: [usize; 2], value: impl Fn(usize, usize, &mut Rng) -> f64) -> bool {
        let mut rng = Rng::new(1);
        let rows =
            Matrix::from_fn(shape[0], shape[1], |row, column| value(row, column, &mut rng) as f32);
        is_smooth(&rows, &[&Vec::from_iter(0..shape[0])], 0, &Unobserved).unwrap()
    }

    #[test]
    fn the_excess_is_that_of_all_rows_unless_a_few_show_enough() {
        let mut rng = Rng::new(2);
        for (shift, is_clear) in [(0.0, false), (0.3, false), (6.0, true)] {
            let [own, twin] =
                [0.0, shift].map(|at| Matrix::from_fn(300, 3, |_, _| (at + rng.normal()) as f32));
            let both = Vec::from_iter(own.iter_rows().chain(twin.iter_rows()));
            let alike = |row: usize| {
                let (center, mut others) = (
                    Vec::from_iter(both[row].iter().map(|&own| own.into())),
                    Vec::from_iter(0..600),
                );
                others
                    .sort_by_cached_key(|&other| squared_distance(&center, both[other]).to_bits());
                others[1..=CLOSE].iter().filter(|&other| other / 300 == row / 300).count()
            };
            let choices = (600 * CLOSE) as f64;
            let plain = ((0..600).map(alike).sum::<usize>() as f64 - choices * 299.0 / 599.0)
                / (choices / 2.0).sqrt();
            let [whole, early] = [f64::INFINITY, BEYOND_DOUBT]
                .map(|enough| excess(&own, &twin, enough, &Unobserved).unwrap());
            assert!((whole - plain).abs() < 1e-9, "{whole} {plain}");
            assert!(if is_clear { BEYOND_DOUBT < early && early < whole } else { early == whole });
        }
    }

    #[test]
    fn gaussians_boxes_and_long_tails_are_smooth_at_any_size() {
        for shape in [[8, 2], [40, 1], [300, 3], [3000, 2], [900, 20]] {
            assert!(
                smooth(shape, |_, column, rng| rng.normal() / (1 + column) as f64),
                "{shape:?}"
            );
            assert!(
                smooth(shape, |row, _, rng| rng.normal() + if row == 99 { 40.0 } else { 0.0 }),
                "{shape:?}"
            );
            assert!(
                smooth(shape, |_, column, rng| rng.normal() * f64::from(column == 0)),
                "{shape:?}"
            );
            assert!(smooth(shape, |_, _, rng| rng.uniform()), "{shape:?}");
            assert!(smooth(shape, |row, _, rng| rng.normal() * (1 + row % 3) as f64), "{shape:?}");
        }
    }

    #[test]
    fn overlapping_groups_and_a_few_tight_ones_are_not() {
        assert!(!smooth([3000, 20], |row, column, rng| rng.normal()
            + 5.0 * f64::from(row % 12 == column)));
        assert!(!smooth([60, 12], |row, column, rng| if column == 0 {
            (row % 2) as f64
        } else {
            rng.normal()
        }));
        assert!(!smooth([600, 1], |row, _, rng| rng.normal() + 5.0 * (row % 2) as f64));
        assert!(
            !smooth([25, 8], |row, column, rng| rng.normal() + 12.0 * f64::from(row % 5 == column))
        );
    }
}

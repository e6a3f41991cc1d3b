//! Rows so far out that they would decide every mean, spread and axis alone: a code for "missing",
//! a wrong unit, a broken sensor.
//!
//! They are told by a gap. A long tail, however heavy, has rows all along it, and is left alone.

use numeric::kernels::{dot, vectorized};
use numeric::{Metric, Observer, Result, Rng, Rows, SparseMatrix, check_rows};

use crate::profile::each_column;

/// The rows that the bulk's centre and spreads are judged by.
const SAMPLE_ROWS: usize = 255;
/// At most one row in so many is wild; more are a part of the data.
const RARITY: usize = 20;
/// A few rows are wild if they lie so many times farther out than all the others.
const GAP_TO_FEW: f64 = 20.0;
/// So many may be a group in their own right, and need a wider gap.
const MANY: usize = 10;
const GAP_TO_MANY: f64 = 100.0;
/// So many times beyond the bulk, no gap is needed: `f32` could not hold both.
const ABSURD: f64 = 1e6;

/// How a row's distance from the bulk is taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Distance,
    /// With each column in its own spread.
    Spreads,
    /// Between rows of length 1.
    Angle,
}

/// The rows that lie too far from all others to be learnt from, in rising order. This is for rows that
/// need no [`Recipe`](crate::Recipe), which finds them itself.
pub fn wild_rows(data: &dyn Rows, metric: Metric, observer: &dyn Observer) -> Result<Vec<usize>> {
    check_rows(data, 1)?;
    let read = |row: usize, out: &mut [f64]| {
        let mut values = vec![0.0; out.len()];
        data.read_row(row, &mut values);
        out.iter_mut().zip(values).for_each(|(out, value)| *out = value.into());
    };
    let measure = if metric == Metric::Cosine { Measure::Angle } else { Measure::Distance };
    find_wild([data.rows(), data.columns()], &read, (measure, 0), observer)
}

/// Most columns have their median at 0, so together they count as one: their length.
pub(crate) fn find_wild_by_entries(
    matrix: &SparseMatrix,
    measure: Measure,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let [rows, columns] = matrix.shape();
    let mut counts = vec![0; columns];
    (0..rows).flat_map(|row| matrix.row(row).0).for_each(|&column| counts[column as usize] += 1);
    let mut width = 1;
    let place = |count: usize| {
        width += usize::from(2 * count > rows);
        if 2 * count > rows { width - 1 } else { 0 }
    };
    let places = Vec::from_iter(counts.into_iter().map(place));
    let read = |row: usize, out: &mut [f64]| {
        let (columns, values) = matrix.row(row);
        out.fill(0.0);
        for (&column, &value) in columns.iter().zip(values) {
            match places[column as usize] {
                0 => out[0] += f64::from(value).powi(2).max(0.0),
                place => out[place] = value.into(),
            }
        }
        out[0] = out[0].sqrt();
    };
    find_wild([rows, width], &read, (measure, 1), observer)
}

/// `read` overwrites its slice with a row, in which NaN is missing. Its first `lengths` values count from 0.
pub(crate) fn find_wild(
    [rows, columns]: [usize; 2],
    read: &(dyn Fn(usize, &mut [f64]) + Sync),
    (measure, lengths): (Measure, usize),
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    if rows < MANY {
        return Ok(Vec::new());
    }
    let read = |row: usize, out: &mut [f64]| {
        read(row, out);
        if measure == Measure::Angle {
            vectorized(
                #[inline(always)]
                || {
                    let factor = dot(out, out).sqrt().recip();
                    out.iter_mut().for_each(|value| *value *= factor);
                },
            );
        }
    };
    let (mut centers, weights) = bulk([rows, columns], &read, measure == Measure::Spreads);
    centers[..lengths].fill(0.0);
    // Rows that agree in their radius and along a random direction are copies.
    let mut rng = Rng::new(0);
    let direction = Vec::from_iter((0..columns).map(|_| rng.uniform()));
    let found = observer.fill_rows((rows, 2), 512, |block, out| {
        let mut values = vec![0.0; columns];
        for (row, out) in block.zip(out.chunks_mut(2)) {
            read(row, &mut values);
            vectorized(
                #[inline(always)]
                || {
                    for ((value, center), weight) in values.iter_mut().zip(&centers).zip(&weights) {
                        *value = if value.is_nan() { 0.0 } else { (*value - center) * weight };
                    }
                    (out[0], out[1]) = (dot(&values, &values).sqrt(), dot(&values, &direction));
                },
            );
        }
    })?;
    let bits = found
        .iter_rows()
        .filter(|own| own[0] > 0.0)
        .map(|own| (own[0].to_bits(), own[1].to_bits()));
    let mut sorted = Vec::from_iter(bits);
    sorted.sort_unstable();
    // Many copies of a far row must not make it tame, nor few distinct rows hide it.
    let limit = farthest_tame(&sorted);
    sorted.dedup();
    let limit = limit.min(farthest_tame(&sorted));
    Ok((0..rows).filter(|&row| found.row(row)[0] > limit).collect())
}

/// Each column's median, and what its offsets are multiplied by.
fn bulk(
    [rows, columns]: [usize; 2],
    read: &(dyn Fn(usize, &mut [f64]) + Sync),
    by_column: bool,
) -> (Vec<f64>, Vec<f64>) {
    let sampled = rows.min(SAMPLE_ROWS);
    let mut sample = vec![0.0; sampled * columns];
    (0..)
        .zip(sample.chunks_mut(columns))
        .for_each(|(index, out)| read(index * rows / sampled, out));
    let quantile = |cells: &mut [f64], share: f64| {
        let rank = (share * cells.len().checked_sub(1)? as f64) as usize;
        Some(*cells.select_nth_unstable_by(rank, f64::total_cmp).1)
    };
    let of_column = |column: usize| {
        let mut cells = Vec::from_iter(
            sample[column..].iter().step_by(columns).copied().filter(|cell| !cell.is_nan()),
        );
        let center = quantile(&mut cells, 0.5).unwrap_or(0.0);
        if !by_column {
            return (center, 1.0);
        }
        // Of the cells that differ, so that a column of mostly zeros has a spread too.
        let mut offsets = Vec::from_iter(
            cells.iter().map(|cell| (cell - center).abs()).filter(|&offset| offset > 0.0),
        );
        (center, quantile(&mut offsets, 0.75).map_or(0.0, |spread| spread.recip().min(f64::MAX)))
    };
    each_column(columns, of_column).into_iter().unzip()
}

/// `sorted` begins with the bits of each radius.
fn farthest_tame(sorted: &[(u64, u64)]) -> f64 {
    let inner = sorted.len().checked_sub((sorted.len() / RARITY).max(1) + 1);
    let Some(inner) = inner.filter(|&inner| inner > 1) else { return f64::INFINITY };
    let outer = Vec::from_iter(sorted[inner..].iter().map(|own| f64::from_bits(own.0)));
    let is_first_wild = |&index: &usize| {
        let gap = if outer.len() - index < MANY { GAP_TO_FEW } else { GAP_TO_MANY };
        outer[index] > gap * outer[index - 1] || outer[index] > ABSURD * outer[0]
    };
    (1..outer.len()).find(is_first_wild).map_or(f64::INFINITY, |index| outer[index - 1])
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Unobserved};

    use super::*;

    fn found(by_column: bool, value: impl Fn(usize, usize, f64) -> f64) -> Vec<usize> {
        let mut rng = Rng::new(1);
        let data = Matrix::from_fn(2000, 3, |row, column| value(row, column, rng.normal()));
        let measure = if by_column { Measure::Spreads } else { Measure::Distance };
        find_wild(
            [2000, 3],
            &|row, out| out.copy_from_slice(data.row(row)),
            (measure, 0),
            &Unobserved,
        )
        .unwrap()
    }

    #[test]
    fn rows_beyond_a_gap_are_wild() {
        for by_column in [false, true] {
            let spoilt = |row: usize, _, usual: f64| {
                [-999.0, 1e200, f64::NAN].get(row).copied().unwrap_or(usual)
            };
            assert_eq!(found(by_column, spoilt), [0, 1]);
            let coded =
                |row: usize, column, usual| if row < 60 && column == 1 { -9999.0 } else { usual };
            assert_eq!(found(by_column, coded), Vec::from_iter(0..60));
        }
    }

    #[test]
    fn copies_neither_make_a_far_row_tame_nor_hide_one() {
        let copied = |row: usize, _, usual: f64| if row < 300 { -999.0 } else { usual };
        assert_eq!(found(false, copied), Vec::from_iter(0..300));
        let among_few = |row: usize, _, _| if row == 5 { 1e9 } else { (row % 3) as f64 };
        assert_eq!(found(false, among_few), [5]);
    }

    #[test]
    fn under_cosine_only_a_row_that_points_elsewhere_is_wild() {
        let mut rng = Rng::new(1);
        let mut data = Matrix::from_fn(500, 4, |_, _| 1000.0 + rng.normal() as f32);
        data.row_mut(3).iter_mut().for_each(|value| *value *= 1e6);
        data.row_mut(8)[0] = -1000.0;
        assert_eq!(wild_rows(&data, Metric::Cosine, &Unobserved).unwrap(), [8]);
    }

    #[test]
    fn a_cell_is_judged_by_its_own_column_if_columns_are_scaled() {
        let hidden = |row, column, usual: f64| {
            [if row == 7 { 5.0 } else { 1e-3 * usual }, usual * 1e3, 4.0][column]
        };
        assert_eq!((found(true, hidden), found(false, hidden)), (vec![7], vec![]));
    }

    #[test]
    fn tails_sparse_columns_and_far_groups_are_not() {
        for by_column in [false, true] {
            assert_eq!(found(by_column, |_, _, usual| (3.0 * usual).exp()), []);
            assert_eq!(found(by_column, |_, _, usual| f64::from(usual > 2.3)), []);
            assert_eq!(
                found(by_column, |row, _, usual| usual + if row < 20 { 100.0 } else { 0.0 }),
                []
            );
            assert_eq!(
                found(by_column, |row, _, usual| usual + if row < 200 { 1e9 } else { 0.0 }),
                []
            );
        }
    }
}

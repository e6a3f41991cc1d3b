//! Rows so far out that they would decide every mean, spread and axis alone: a code for "missing",
//! a wrong unit, a broken sensor.
//!
//! They are told by a gap. A long tail, however heavy, has rows all along it, and is left alone.

use numeric::kernels::{dot, vectorized};
use numeric::{Observer, Result};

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

/// The wild ones of so many rows and columns, in rising order. `read` overwrites its slice with a
/// row, in which NaN is missing. With `by_column`, each column is measured in its own spread.
pub fn wild_rows(
    [rows, columns]: [usize; 2],
    read: &(dyn Fn(usize, &mut [f64]) + Sync),
    by_column: bool,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    if rows < MANY {
        return Ok(Vec::new());
    }
    let (centers, weights) = bulk([rows, columns], read, by_column);
    let squares = observer.map_blocks(rows, 512, |block| {
        let mut values = vec![0.0; columns];
        let squared_radius = |row: usize| {
            read(row, &mut values);
            vectorized(
                #[inline(always)]
                || {
                    for ((value, center), weight) in values.iter_mut().zip(&centers).zip(&weights) {
                        *value = if value.is_nan() { 0.0 } else { (*value - center) * weight };
                    }
                    dot(&values, &values)
                },
            )
        };
        Vec::from_iter(block.map(squared_radius))
    })?;
    let radii = Vec::from_iter(squares.into_iter().flatten().map(f64::sqrt));
    let limit = farthest_tame(&radii);
    Ok((0..rows).filter(|&row| radii[row] > limit).collect())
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
    (0..columns).map(of_column).unzip()
}

fn farthest_tame(radii: &[f64]) -> f64 {
    let mut outer = Vec::from_iter(radii.iter().copied().filter(|&radius| radius > 0.0));
    let Some(inner) =
        outer.len().checked_sub((outer.len() / RARITY).max(1) + 1).filter(|&inner| inner > 1)
    else {
        return f64::INFINITY;
    };
    outer.select_nth_unstable_by(inner, f64::total_cmp);
    let outer = &mut outer[inner..];
    outer.sort_unstable_by(f64::total_cmp);
    let is_first_wild = |&index: &usize| {
        let gap = if outer.len() - index < MANY { GAP_TO_FEW } else { GAP_TO_MANY };
        outer[index] > gap * outer[index - 1] || outer[index] > ABSURD * outer[0]
    };
    (1..outer.len()).find(is_first_wild).map_or(f64::INFINITY, |index| outer[index - 1])
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng, Unobserved};

    use super::*;

    fn found(by_column: bool, value: impl Fn(usize, usize, f64) -> f64) -> Vec<usize> {
        let mut rng = Rng::new(1);
        let data = Matrix::from_fn(2000, 3, |row, column| value(row, column, rng.normal()));
        wild_rows([2000, 3], &|row, out| out.copy_from_slice(data.row(row)), by_column, &Unobserved)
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

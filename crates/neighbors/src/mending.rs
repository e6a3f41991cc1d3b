//! Finds what a search has missed among the neighbours' neighbours, as one round of NN-descent does
//! (Dong et al. 2011).

use numeric::kernels::{squared_gap, vectorized};
use numeric::{Matrix, Observer, Result, Rows, parallel};

use crate::Neighbor;

/// The lists of so many of a row's nearest are looked through.
const ASKED: usize = 4;
const BLOCK: usize = 1024;
/// Rows that share a mark are only measured twice.
const MARKS: usize = 1 << 13;

/// `found` has each row's nearest, nearest first. Near rows should have near numbers.
pub(crate) fn mend(
    rows: &dyn Rows,
    found: &mut Matrix<Neighbor>,
    observer: &dyn Observer,
) -> Result<()> {
    reciprocate(found, observer)?;
    let (count, lists) = (
        found.columns(),
        Matrix::from_fn(found.rows(), found.columns(), |row, rank| found.row(row)[rank].row),
    );
    parallel::for_each_chunk(found.values_mut(), BLOCK * count, |block, found| {
        let [mut own, mut spare] = [(); 2].map(|()| vec![0.0; rows.columns()]);
        let (mut marks, mut others) = (vec![u64::MAX; MARKS], vec![0; ASKED * count + 1]);
        for (row, best) in
            (block * BLOCK..).zip(found.chunks_mut(count)).take_while(|_| !observer.is_cancelled())
        {
            let mut is_new = |other: u32| {
                let mark = (row as u64) << 32 | u64::from(other);
                std::mem::replace(&mut marks[other as usize % MARKS], mark) != mark
            };
            lists.row(row).iter().for_each(|&other| _ = is_new(other));
            let mut length = 0;
            for &near in lists.row(row).iter().skip(1).take(ASKED) {
                for &other in lists.row(near as usize) {
                    others[length] = other;
                    length += usize::from(is_new(other));
                }
            }
            others[..length].iter().for_each(|&other| rows.prefetch_row(other as usize));
            let own = rows.lend_row(row, &mut own);
            vectorized(
                #[inline(always)]
                || {
                    for &other in &others[..length] {
                        let squared = squared_gap(own, rows.lend_row(other as usize, &mut spare));
                        offer(best, Neighbor { squared, row: other });
                    }
                },
            );
        }
    });
    observer.check()
}

/// Offers each row to those that it has found.
fn reciprocate(found: &mut Matrix<Neighbor>, observer: &dyn Observer) -> Result<()> {
    for row in 0..found.rows() {
        if row % BLOCK == 0 {
            observer.check()?;
        }
        for rank in 1..found.columns() {
            let near = found.row(row)[rank];
            offer(found.row_mut(near.row as usize), Neighbor { row: row as u32, ..near });
        }
    }
    Ok(())
}

#[inline(always)]
fn offer(best: &mut [Neighbor], new: Neighbor) {
    if new.squared < best[best.len() - 1].squared && best.iter().all(|own| own.row != new.row) {
        let place = best.partition_point(|own| own.squared <= new.squared);
        best[place..].rotate_right(1);
        best[place] = new;
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;

    #[test]
    fn a_row_learns_of_those_that_found_it_and_of_its_neighbours_own() {
        let rows = Matrix::from_fn(5, 1, |row, _| [0.0, 1.0, 3.0, 7.0, 50.0][row]);
        let lists = [[0, 1, 4], [1, 2, 4], [2, 1, 4], [3, 2, 4], [4, 3, 2]];
        let mut found = Matrix::from_fn(5, 3, |own, rank| {
            let row = lists[own][rank];
            Neighbor { squared: squared_gap(rows.row(own), rows.row(row)), row: row as u32 }
        });
        mend(&rows, &mut found, &Unobserved).unwrap();
        let numbers = Vec::from_iter(found.values().iter().map(|own| own.row));
        assert_eq!(numbers, [[0, 1, 2], [1, 0, 2], [2, 1, 0], [3, 2, 1], [4, 3, 2]].concat());
    }
}

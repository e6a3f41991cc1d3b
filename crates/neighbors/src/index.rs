//! An inverted index: each row belongs to its nearest centre, and a query looks through the cells
//! of the centres that are nearest to it.
//!
//! A query's answer does not depend on the other queries, and a copy of a row always finds it.
//! Saved models answer through this search, so its limits are part of their format.

use numeric::indices::members;
use numeric::kernels::vectorized;
use numeric::{Factor, Matrix, MatrixView, Observer, Result};

use crate::{TopK, halve};

/// A query meets at least so many rows. Up to this many, the search is exact.
const CANDIDATES: usize = 1500;
/// And at least so many cells, since full ones do not make a point's surroundings fewer.
const PROBES: usize = 12;
/// A fuller cell is halved, which keeps the cost of a query bounded.
const FULL: usize = 256;
/// Queries that share the rows of a cell while those are in the cache.
const BLOCK: usize = 768;
/// Queries whose distances fit in the cache together.
const RUN: usize = 48;

/// Rows whose distances are computed and checked at once.
const GROUP: usize = 16;

/// A row that a search has found.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Neighbor {
    /// Its squared distance.
    pub squared: f32,
    /// Its number in the index.
    pub row: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct Cell {
    size: usize,
    /// Both are filled up to whole groups, with rows at an infinite distance.
    members: Vec<[u32; GROUP]>,
    values: Factor,
}

/// Rows, laid out for finding those near a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    rows: Matrix,
    centers: Matrix,
    packed_centers: Factor,
    cells: Vec<Cell>,
}

impl Index {
    /// Takes one or more centres as they are, each as wide as the rows.
    pub fn new(rows: Matrix, centers: Matrix, observer: &dyn Observer) -> Result<Self> {
        let groups = assign(&rows, &centers, observer)?;
        Ok(Self::of_cells(rows, centers, groups))
    }

    /// Starts from any centres, such as the units of a gas, and halves the cells that are too full.
    pub fn around(rows: Matrix, centers: Matrix, observer: &dyn Observer) -> Result<Self> {
        let mut groups = assign(&rows, &centers, observer)?;
        if groups.iter().all(|group| group.len() <= FULL) {
            return Ok(Self::of_cells(rows, centers, groups));
        }
        let mut means = Vec::new();
        while let Some(group) = groups.pop() {
            observer.check()?;
            match group.len() {
                0 => {}
                1..=FULL => means.push(rows.mean_of(&group)),
                _ => groups.extend(halve(&rows, &group)),
            }
        }
        Self::new(rows, Matrix::from_rows(&means)?.map(|mean| mean as f32), observer)
    }

    /// One cell for all rows, which makes the search exact.
    pub fn flat(rows: Matrix) -> Self {
        let (center, all) = (Matrix::zeros(1, rows.columns()), Vec::from_iter(0..rows.rows()));
        Self::of_cells(rows, center, vec![all])
    }

    fn of_cells(rows: Matrix, centers: Matrix, groups: Vec<Vec<usize>>) -> Self {
        let nowhere = vec![f32::INFINITY; rows.columns()];
        let cell = |own: Vec<usize>| {
            let mut members = vec![[u32::MAX; GROUP]; own.len().div_ceil(GROUP)];
            let mut values = Factor::zeros(rows.columns(), members.len() * GROUP);
            for (place, member) in members.as_flattened_mut().iter_mut().enumerate() {
                values.set_output(place, own.get(place).map_or(&nowhere[..], |&row| rows.row(row)));
                *member = own.get(place).map_or(u32::MAX, |&row| row as u32);
            }
            Cell { size: own.len(), members, values }
        };
        let cells = groups.into_iter().map(cell).collect();
        Self { packed_centers: Factor::transposed(centers.view()), rows, centers, cells }
    }

    /// The rows, in their first order.
    pub fn rows(&self) -> &Matrix {
        &self.rows
    }

    /// What [`new`](Self::new) needs to make the same index again.
    pub fn centers(&self) -> &Matrix {
        &self.centers
    }

    /// The `count` nearest rows of each query, nearest first; among equals, the lowest. `count` is
    /// at least 1, and at most the number of rows and 1,500.
    pub fn search(
        &self,
        queries: MatrixView<'_>,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Matrix<Neighbor>> {
        observer.fill_rows((queries.rows(), count), BLOCK, |block, out| {
            out.copy_from_slice(self.search_here(queries.slice_rows(block), count).values());
        })
    }

    /// Like [`search`](Self::search), on the calling thread. It is quickest for about a thousand queries.
    pub fn search_here(&self, queries: MatrixView<'_>, count: usize) -> Matrix<Neighbor> {
        let mut best = Vec::from_iter((0..queries.rows()).map(|_| TopK::new(count)));
        let (mut gathered, mut distances) = (Matrix::zeros(RUN, queries.columns()), Vec::new());
        // Each query's own cell comes first, which sets a limit that few later rows pass.
        for visitors in self.visits(queries) {
            for (cell, visitors) in self.cells.iter().zip(&visitors) {
                for run in visitors.chunks(RUN) {
                    for (index, &query) in run.iter().enumerate() {
                        gathered.row_mut(index).copy_from_slice(queries.row(query));
                    }
                    let length = run.len() * cell.members.len();
                    distances.resize(distances.len().max(length), [0.0; GROUP]);
                    let left = gathered.view().slice_rows(0..run.len());
                    cell.values
                        .squared_distances_into(left, distances[..length].as_flattened_mut());
                    vectorized(
                        #[inline(always)]
                        || {
                            for (&query, distances) in
                                run.iter().zip(distances.chunks(cell.members.len()))
                            {
                                offer_all(&mut best[query], distances, &cell.members);
                            }
                        },
                    );
                }
            }
        }
        let unpack = |(key, ()): (u64, ())| Neighbor {
            squared: f32::from_bits((key >> 32) as u32),
            row: key as u32,
        };
        let found = best.into_iter().flat_map(TopK::into_sorted).map(unpack).collect();
        Matrix::new(found, queries.rows(), count).expect("each query meets enough rows")
    }

    /// For each cell the queries that visit it first, and those that do so later.
    fn visits(&self, queries: MatrixView<'_>) -> [Vec<Vec<usize>>; 2] {
        let (cells, mut order) = (self.cells.len(), Vec::new());
        let mut visits = [vec![Vec::new(); cells], vec![Vec::new(); cells]];
        // Most queries need about so many cells, and the others are sorted only when they are due.
        let batch = (CANDIDATES * cells / self.rows.rows()).max(PROBES) * 5 / 4;
        for_each_row(&self.packed_centers, cells, queries, |query, distances| {
            order.clear();
            order.extend(distances.iter().enumerate().map(|(cell, &squared)| key(squared, cell)));
            let mut seen = 0;
            for rank in 0..cells {
                if rank % batch == 0 {
                    let (rest, due) = (&mut order[rank..], batch.min(cells - rank));
                    rest.select_nth_unstable(due - 1);
                    rest[..due].sort_unstable();
                }
                let cell = order[rank] as u32 as usize;
                if self.cells[cell].size > 0 {
                    visits[usize::from(rank > 0)][cell].push(query);
                    seen += self.cells[cell].size;
                }
                if seen >= CANDIDATES && rank + 1 >= PROBES {
                    break;
                }
            }
        });
        visits
    }
}

/// Orders by distance and then by number, since the bits of a float of at least 0 rise with it.
#[inline(always)]
fn key(squared: f32, number: usize) -> u64 {
    u64::from(squared.to_bits()) << 32 | number as u64
}

#[inline(always)]
fn offer_all(best: &mut TopK<u64, ()>, distances: &[[f32; GROUP]], rows: &[[u32; GROUP]]) {
    for (distances, rows) in distances.iter().zip(rows) {
        let limit = best.limit().map_or(f32::MAX, |key| f32::from_bits((key >> 32) as u32));
        let mut open = 0u32;
        for (lane, &squared) in distances.iter().enumerate() {
            open |= u32::from(squared <= limit) << lane;
        }
        while open != 0 {
            let lane = open.trailing_zeros() as usize;
            best.offer(key(distances[lane], rows[lane] as usize), ());
            open &= open - 1;
        }
    }
}

/// Shows `visit` each row's squared distances to the `count` centres.
fn for_each_row(
    centers: &Factor,
    count: usize,
    rows: MatrixView<'_>,
    mut visit: impl FnMut(usize, &[f32]),
) {
    let mut distances = Vec::new();
    for first in (0..rows.rows()).step_by(RUN) {
        let run = rows.slice_rows(first..rows.rows().min(first + RUN));
        distances.resize(run.rows() * count, 0.0);
        centers.squared_distances_into(run, &mut distances);
        (first..).zip(distances.chunks(count)).for_each(|(row, distances)| visit(row, distances));
    }
}

/// The rows that are nearest to each centre.
fn assign(rows: &Matrix, centers: &Matrix, observer: &dyn Observer) -> Result<Vec<Vec<usize>>> {
    let packed = Factor::transposed(centers.view());
    let nearest = observer.fill_rows((rows.rows(), 1), BLOCK, |block, out| {
        for_each_row(&packed, centers.rows(), rows.view().slice_rows(block), |row, distances| {
            let keys = distances.iter().enumerate().map(|(cell, &squared)| key(squared, cell));
            out[row] = keys.min().unwrap_or_default() as u32 as usize;
        });
    })?;
    Ok(members(centers.rows(), nearest.into_values()))
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Unobserved};

    use super::*;

    fn plainly_nearest(rows: &Matrix, query: &[f32], count: usize) -> Vec<u32> {
        let squared = |row: &u32| {
            let gaps = rows.row(*row as usize).iter().zip(query).map(|(a, b)| f64::from(a - b));
            gaps.map(|gap| gap * gap).sum::<f64>()
        };
        let mut order = Vec::from_iter((0..rows.rows() as u32).map(|row| (squared(&row), row)));
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        order[..count].iter().map(|found| found.1).collect()
    }

    fn index_of(rows: usize, columns: usize, offset: f64) -> Index {
        let mut rng = Rng::new(1);
        let data = Matrix::from_fn(rows, columns, |_, _| (offset + rng.normal()) as f32);
        let centers = data.select_rows(&[0, 1, 2, 2, 3]);
        Index::around(data, centers, &Unobserved).unwrap()
    }

    #[test]
    fn few_rows_are_searched_exactly_even_far_from_the_origin() {
        for (rows, columns, offset) in [(9, 1, 0.0), (1400, 21, 0.0), (700, 5, 3000.0)] {
            let index = index_of(rows, columns, offset);
            let found = index.search(index.rows().view(), 9, &Unobserved).unwrap();
            for (query, found) in index.rows().iter_rows().zip(found.iter_rows()).step_by(7) {
                let found = Vec::from_iter(found.iter().map(|near| near.row));
                assert_eq!(found, plainly_nearest(index.rows(), query, 9));
            }
        }
    }

    #[test]
    fn many_rows_find_themselves_and_nearly_all_their_nearest_in_any_batch() {
        let index = index_of(12_000, 8, 0.0);
        assert!(index.cells.iter().all(|cell| cell.size < 2 * FULL));
        let found = index.search(index.rows().view(), 16, &Unobserved).unwrap();
        assert!(
            found.iter_rows().zip(0..).all(|(near, row)| near[0] == Neighbor { squared: 0.0, row })
        );
        let hits = |row: usize| {
            let alone = index.search_here(index.rows().view().slice_rows(row..row + 1), 16);
            assert_eq!(alone.row(0), found.row(row));
            let truth = plainly_nearest(index.rows(), index.rows().row(row), 16);
            found.row(row).iter().filter(|near| truth.contains(&near.row)).count()
        };
        assert!((0..100).map(hits).sum::<usize>() > 1550);
    }
}

//! An inverted index: each row belongs to its nearest centre, and a query looks through the cells
//! of the centres that are nearest to it.
//!
//! A query's answer does not depend on the other queries, and a copy of a row always finds it.
//! Saved models answer through this search, so its limits are part of their format.

use numeric::indices::{inverse, members};
use numeric::{Matrix, MatrixView, Observer, Result, parallel};

use crate::Neighbor;
use crate::halving::halve_until;
use crate::scan::{Cell, scan};

/// A query meets at least so many rows. Up to this many, the search is exact.
const CANDIDATES: usize = 1500;
/// And at least so many cells, since full ones do not make a point's surroundings fewer.
const PROBES: usize = 12;
/// A fuller cell is halved, which keeps the cost of a query bounded.
const FULL: usize = 256;
/// Queries that share the rows of a cell while those are in the cache.
const BLOCK: usize = 768;

/// Rows, laid out for finding those near a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    rows: Matrix,
    centers: Matrix,
    packed_centers: Cell,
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
        groups.reverse();
        let means = observer.map_blocks(groups.len(), 1, |own| {
            let parts = halve_until(FULL, &rows, groups[own.start].clone(), observer);
            Vec::from_iter(parts.iter().map(|part| rows.mean_of(part)))
        })?;
        let means = means.concat();
        Self::new(rows, Matrix::from_rows(&means)?.map(|mean| mean as f32), observer)
    }

    /// One cell for all rows, which makes the search exact.
    pub fn flat(rows: Matrix) -> Self {
        let (center, all) = (Matrix::zeros(1, rows.columns()), Vec::from_iter(0..rows.rows()));
        Self::of_cells(rows, center, vec![all])
    }

    fn of_cells(rows: Matrix, centers: Matrix, groups: Vec<Vec<usize>>) -> Self {
        let cells =
            parallel::map_blocks(groups.len(), 1, |own| Cell::new(&rows, &groups[own.start]));
        Self { packed_centers: packed(&centers), rows, centers, cells }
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

    /// Like [`search`](Self::search) for its own rows, which is quicker cell after cell.
    pub fn search_own(&self, count: usize, observer: &dyn Observer) -> Result<Matrix<Neighbor>> {
        let order = Vec::from_iter(self.cells.iter().flat_map(Cell::members));
        let found = observer.fill_rows((order.len(), count), BLOCK, |block, out| {
            let queries = self.rows.select_rows(&order[block]);
            out.copy_from_slice(self.search_here(queries.view(), count).values());
        })?;
        Ok(found.select_rows(&inverse(&order)))
    }

    /// Like [`search`](Self::search), on the calling thread. It is quickest for about a thousand queries.
    pub fn search_here(&self, queries: MatrixView<'_>, count: usize) -> Matrix<Neighbor> {
        // Each query's own cell comes first, which sets a limit that few later rows pass.
        let visits = self.visits(queries);
        scan(queries, visits.iter().flat_map(|visitors| self.cells.iter().zip(visitors)), count)
    }

    /// For each cell the queries that visit it first, and those that do so later.
    fn visits(&self, queries: MatrixView<'_>) -> [Vec<Vec<usize>>; 2] {
        let (cells, size) = (self.cells.len(), |cell: usize| self.cells[cell].members().len());
        let mut visits = [vec![Vec::new(); cells], vec![Vec::new(); cells]];
        // Most queries need about so many cells, and the others are sorted only when they are due.
        let batch = (CANDIDATES * cells / self.rows.rows()).max(PROBES) * 5 / 4;
        self.packed_centers.measure(queries, &mut Vec::new(), |query, distances| {
            let (mut seen, mut rank) = (0, 0);
            while rank < cells {
                for cell in
                    self.packed_centers.nearest(distances, (batch + 2 * rank).min(cells)).skip(rank)
                {
                    if size(cell) > 0 {
                        visits[usize::from(rank > 0)][cell].push(query);
                    }
                    (seen, rank) = (seen + size(cell), rank + 1);
                    if seen >= CANDIDATES && rank >= PROBES {
                        return;
                    }
                }
            }
        });
        visits
    }
}

fn packed(centers: &Matrix) -> Cell {
    Cell::new(centers, &Vec::from_iter(0..centers.rows()))
}

/// The rows that are nearest to each centre.
fn assign(rows: &Matrix, centers: &Matrix, observer: &dyn Observer) -> Result<Vec<Vec<usize>>> {
    let packed = packed(centers);
    let nearest = observer.fill_rows((rows.rows(), 1), BLOCK, |block, out| {
        packed.measure(rows.view().slice_rows(block), &mut Vec::new(), |row, distances| {
            out[row] = packed.nearest(distances, 1).next().unwrap_or_default();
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
        assert!(index.cells.iter().all(|cell| cell.members().len() < 2 * FULL));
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

//! Rows packed into cells, and the search through those that some queries visit.

use numeric::{Factor, Least, Matrix, MatrixView, Rows};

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
pub(crate) struct Cell {
    size: usize,
    /// Both are filled up to whole groups, with rows at an infinite distance.
    members: Vec<[u32; GROUP]>,
    values: Factor,
}

impl Cell {
    pub(crate) fn new(rows: &dyn Rows, own: &[usize]) -> Self {
        let mut members = vec![[u32::MAX; GROUP]; own.len().div_ceil(GROUP)];
        let (mut values, mut row) =
            (Factor::zeros(rows.columns(), members.len() * GROUP), vec![0.0; rows.columns()]);
        for (place, member) in members.as_flattened_mut().iter_mut().enumerate() {
            match own.get(place) {
                Some(&index) => {
                    *member = index as u32;
                    rows.read_row(index, &mut row);
                }
                None => row.fill(f32::INFINITY),
            }
            values.set_output(place, &row);
        }
        Self { size: own.len(), members, values }
    }

    pub(crate) fn members(&self) -> impl ExactSizeIterator<Item = usize> {
        self.members.as_flattened()[..self.size].iter().map(|&row| row as usize)
    }

    /// Shows `visit` each query's squared distances to the members, in whole groups.
    pub(crate) fn measure(
        &self,
        queries: MatrixView<'_>,
        distances: &mut Vec<[f32; GROUP]>,
        mut visit: impl FnMut(usize, &[[f32; GROUP]]),
    ) {
        for first in (0..queries.rows()).step_by(RUN) {
            let run = queries.slice_rows(first..queries.rows().min(first + RUN));
            let length = run.rows() * self.members.len();
            distances.resize(distances.len().max(length), [0.0; GROUP]);
            self.values.squared_distances_into(run, distances[..length].as_flattened_mut());
            (first..)
                .zip(distances[..length].chunks(self.members.len()))
                .for_each(|(query, own)| visit(query, own));
        }
    }

    /// The `count` nearest members, given what [`measure`](Self::measure) shows.
    pub(crate) fn nearest(
        &self,
        distances: &[[f32; GROUP]],
        count: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut best = Least::new(count);
        self.offer(&mut best, distances);
        best.into_sorted().map(|own| own.1 as usize)
    }

    fn offer(&self, best: &mut Least, distances: &[[f32; GROUP]]) {
        best.offer(distances, &self.members);
    }
}

/// The `count` nearest rows of each query, nearest first, in the cells that it visits. Those must hold so many.
pub(crate) fn scan<'a>(
    queries: MatrixView<'_>,
    visits: impl Iterator<Item = (&'a Cell, &'a Vec<usize>)>,
    count: usize,
) -> Matrix<Neighbor> {
    let mut best = Vec::from_iter((0..queries.rows()).map(|_| Least::new(count)));
    let (mut gathered, mut distances) = (Matrix::zeros(RUN, queries.columns()), Vec::new());
    for (cell, visitors) in visits {
        for run in visitors.chunks(RUN) {
            for (index, &query) in run.iter().enumerate() {
                gathered.row_mut(index).copy_from_slice(queries.row(query));
            }
            let offer =
                |index: usize, distances: &[_]| cell.offer(&mut best[run[index]], distances);
            cell.measure(gathered.view().slice_rows(0..run.len()), &mut distances, offer);
        }
    }
    let found = best.into_iter().flat_map(Least::into_sorted);
    let found = found.map(|(squared, row)| Neighbor { squared, row }).collect();
    Matrix::new(found, queries.rows(), count).expect("each query has met so many rows")
}

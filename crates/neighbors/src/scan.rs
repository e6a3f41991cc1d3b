//! Rows packed into cells, and the search through those that some queries visit.

use numeric::kernels::vectorized;
use numeric::{Factor, Matrix, MatrixView, Rows};

use crate::TopK;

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

type Best = TopK<u64, ()>;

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
        let mut best = TopK::new(count);
        self.offer(&mut best, distances);
        best.into_sorted().into_iter().map(|(key, ())| key as u32 as usize)
    }

    fn offer(&self, best: &mut Best, distances: &[[f32; GROUP]]) {
        vectorized(
            #[inline(always)]
            || {
                for (distances, rows) in distances.iter().zip(&self.members) {
                    let limit =
                        best.limit().map_or(f32::MAX, |key| f32::from_bits((key >> 32) as u32));
                    let mut open = 0u32;
                    for (lane, &squared) in distances.iter().enumerate() {
                        open |= u32::from(squared <= limit) << lane;
                    }
                    while open != 0 {
                        let lane = open.trailing_zeros() as usize;
                        // The bits of a float of at least 0 rise with it, and ties go to the lower row.
                        best.offer(
                            u64::from(distances[lane].to_bits()) << 32 | u64::from(rows[lane]),
                            (),
                        );
                        open &= open - 1;
                    }
                }
            },
        );
    }
}

/// The `count` nearest rows of each query, nearest first, in the cells that it visits. Those must hold so many.
pub(crate) fn scan<'a>(
    queries: MatrixView<'_>,
    visits: impl Iterator<Item = (&'a Cell, &'a Vec<usize>)>,
    count: usize,
) -> Matrix<Neighbor> {
    let mut best = Vec::from_iter((0..queries.rows()).map(|_| TopK::new(count)));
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
    let unpack = |(key, ()): (u64, ())| Neighbor {
        squared: f32::from_bits((key >> 32) as u32),
        row: key as u32,
    };
    let found = best.into_iter().flat_map(TopK::into_sorted).map(unpack).collect();
    Matrix::new(found, queries.rows(), count).expect("each query meets enough rows")
}

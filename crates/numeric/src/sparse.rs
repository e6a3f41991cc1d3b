//! Matrices that are mostly zeros.

use std::ops::Range;

use rayon::prelude::*;

use crate::kernels::vectorized;
use crate::{Matrix, Result, check_length, require};

/// The queries of [`SparseMatrix::squared_distances`] that fill a cache line.
const LANES: usize = 16;

/// A matrix that holds only its entries, row after row, as SciPy's CSR does.
///
/// ```
/// use gasmap_numeric::{Rows, SparseMatrix};
///
/// let matrix = SparseMatrix::new(3, vec![0, 2, 2], vec![2, 0], vec![5.0, 1.0])?;
/// assert_eq!(matrix.to_matrix().values(), [1.0, 0.0, 5.0, 0.0, 0.0, 0.0]);
/// # Ok::<(), gasmap_numeric::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    columns: usize,
    starts: Vec<usize>,
    /// Rising within each row.
    indices: Vec<u32>,
    values: Vec<f32>,
}

fn check_starts(starts: &[usize], entries: usize) -> Result<()> {
    let spans = starts.first() == Some(&0) && starts.last() == Some(&entries);
    require(spans && starts.is_sorted(), "starts", "rising from 0 to the count of entries", "not")
}

impl SparseMatrix {
    /// Row r has the entries from `starts[r]` up to `starts[r + 1]`, each with its column in
    /// `indices`. They may come in any order, and those of one place are added up.
    pub fn new(
        columns: usize,
        starts: Vec<usize>,
        indices: Vec<u32>,
        values: Vec<f32>,
    ) -> Result<Self> {
        check_length("values", indices.len(), values.len())?;
        check_starts(&starts, values.len())?;
        let of_block = |block: &[u32]| block.iter().fold(0, |last, &own| own.max(last));
        let last = indices.par_chunks(1 << 20).map(of_block).max();
        let last = last.map(|last| last as usize);
        require(
            last < Some(columns),
            "indices",
            format_args!("under {columns}"),
            last.unwrap_or(0),
        )?;
        let mut matrix = Self { columns, starts, indices, values };
        matrix.sort_rows();
        Ok(matrix)
    }

    /// Like [`new`](Self::new), from entries that lie column after column, as in SciPy's CSC.
    pub fn from_columns(
        rows: usize,
        starts: &[usize],
        indices: Vec<u32>,
        values: Vec<f32>,
    ) -> Result<Self> {
        check_starts(starts, values.len())?;
        let mut columns = Vec::with_capacity(values.len());
        (0..).zip(&starts[1..]).for_each(|(column, &end)| columns.resize(end, column));
        Self::from_entries([rows, starts.len() - 1], indices, columns, values)
    }

    /// From each entry's row and column, in any order. It makes no copy of the entries.
    pub fn from_entries(
        [rows, columns]: [usize; 2],
        mut row_indices: Vec<u32>,
        mut indices: Vec<u32>,
        mut values: Vec<f32>,
    ) -> Result<Self> {
        check_length("values", indices.len(), values.len())?;
        check_length("values", row_indices.len(), values.len())?;
        let last = row_indices.iter().max().map(|&last| last as usize);
        require(last < Some(rows), "row_indices", format_args!("under {rows}"), last.unwrap_or(0))?;
        let mut starts = vec![0; rows + 1];
        row_indices.iter().for_each(|&row| starts[row as usize + 1] += 1);
        (0..rows).for_each(|row| starts[row + 1] += starts[row]);
        // Blocks of rows first, so that the places which are written to stay in the cache.
        for shift in [16, 8, 0] {
            let mut heads = Vec::from_iter(starts[..rows].iter().copied().step_by(1 << shift));
            for block in 0..heads.len() {
                while heads[block] < starts[rows.min((block + 1) << shift)] {
                    let from = heads[block];
                    let home = row_indices[from] as usize >> shift;
                    let to = heads[home];
                    heads[home] += 1;
                    row_indices.swap(from, to);
                    indices.swap(from, to);
                    values.swap(from, to);
                }
            }
        }
        drop(row_indices);
        Self::new(columns, starts, indices, values)
    }

    /// Lets `add` list each row's entries by rising column, on all cores. Zeros are left out.
    pub fn from_fn(
        [rows, columns]: [usize; 2],
        add: impl Fn(usize, &mut Vec<(u32, f32)>) + Sync,
    ) -> Self {
        const BLOCK: usize = 128;
        const AT_ONCE: usize = 32 * BLOCK;
        let mut all = Self { columns, starts: vec![0], indices: Vec::new(), values: Vec::new() };
        for first in (0..rows).step_by(AT_ONCE) {
            let of_row = |row: usize| {
                let mut entries = Vec::new();
                add(first + row, &mut entries);
                entries.retain(|entry| entry.1 != 0.0);
                entries.shrink_to_fit();
                entries
            };
            let count = AT_ONCE.min(rows - first);
            let of_block =
                |start: usize| Vec::from_iter((start..count.min(start + BLOCK)).map(of_row));
            let blocks: Vec<_> = (0..count).into_par_iter().step_by(BLOCK).map(of_block).collect();
            for entries in blocks.iter().flatten() {
                all.indices.extend(entries.iter().map(|entry| entry.0));
                all.values.extend(entries.iter().map(|entry| entry.1));
                all.starts.push(all.values.len());
            }
        }
        all.sort_rows();
        all
    }

    /// Moves each column to its place among `columns`, or drops it.
    pub fn rearranged(mut self, places: &[Option<u32>], columns: usize) -> Self {
        let mut kept = 0;
        for row in 0..self.shape()[0] {
            let span = self.span(row);
            self.starts[row] = kept;
            for at in span {
                if let Some(place) = places[self.indices[at] as usize] {
                    (self.indices[kept], self.values[kept]) = (place, self.values[at]);
                    kept += 1;
                }
            }
        }
        self.end_at(self.shape()[0], kept);
        self.columns = columns;
        self.sort_rows();
        self
    }

    fn sort_rows(&mut self) {
        let falls =
            |row| self.row(row).0.windows(2).map(|own| u32::from(own[0] >= own[1])).sum::<u32>();
        if (0..self.shape()[0]).into_par_iter().with_min_len(1024).all(|row| falls(row) == 0) {
            return;
        }
        let (mut entries, mut kept) = (Vec::new(), 0);
        for row in 0..self.shape()[0] {
            let span = self.span(row);
            self.starts[row] = kept;
            if kept == span.start && self.indices[span.clone()].is_sorted_by(|a, b| a < b) {
                kept = span.end;
                continue;
            }
            entries.clear();
            entries.extend(span.map(|at| {
                u64::from(self.indices[at]) << 32 | u64::from(self.values[at].to_bits())
            }));
            entries.sort_unstable();
            for same in entries.chunk_by(|a, b| a >> 32 == b >> 32) {
                self.indices[kept] = (same[0] >> 32) as u32;
                self.values[kept] = same.iter().map(|&entry| f32::from_bits(entry as u32)).sum();
                kept += 1;
            }
        }
        self.end_at(self.shape()[0], kept);
    }

    fn end_at(&mut self, rows: usize, entries: usize) {
        self.starts.truncate(rows);
        self.starts.push(entries);
        self.indices.truncate(entries);
        self.values.truncate(entries);
    }

    fn span(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.starts.len() - 1, self.columns]
    }

    /// The number of entries.
    pub fn entries(&self) -> usize {
        self.values.len()
    }

    /// The columns of a row's entries, rising, and their values. Panics if there is no such row.
    pub fn row(&self, row: usize) -> (&[u32], &[f32]) {
        (&self.indices[self.span(row)], &self.values[self.span(row)])
    }

    /// One value. Panics if there is no such row.
    pub fn get(&self, row: usize, column: usize) -> f32 {
        let (indices, values) = self.row(row);
        indices.binary_search(&(column as u32)).map_or(0.0, |at| values[at])
    }
}

impl SparseMatrix {
    /// Lets `change` rewrite each row's values, on all cores, and returns what it gave for each.
    pub fn change_rows<T: Send>(
        &mut self,
        change: impl Fn(&[u32], &mut [f32]) -> T + Sync,
    ) -> Vec<T> {
        let mut rest = &mut self.values[..];
        let rows = Vec::from_iter(self.starts.windows(2).map(|span| {
            let values = rest.split_off_mut(..span[1] - span[0]).expect("the starts were checked");
            (&self.indices[span[0]..span[1]], values)
        }));
        rows.into_par_iter().map(|(indices, values)| change(indices, values)).collect()
    }

    /// The values of all entries, row after row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Keeps the given rows, which must rise.
    pub fn keep_rows(mut self, rows: &[usize]) -> Self {
        let mut kept = 0;
        for (to, &from) in rows.iter().enumerate() {
            let span = self.span(from);
            if span.start > kept {
                self.indices.copy_within(span.clone(), kept);
                self.values.copy_within(span.clone(), kept);
            }
            self.starts[to] = kept;
            kept += span.len();
        }
        self.end_at(rows.len(), kept);
        self
    }

    /// Copies a run of rows.
    pub fn slice_rows(&self, rows: Range<usize>) -> Self {
        let span = self.starts[rows.start]..self.starts[rows.end];
        Self {
            columns: self.columns,
            starts: self.starts[rows.start..=rows.end]
                .iter()
                .map(|start| start - span.start)
                .collect(),
            indices: self.indices[span.clone()].to_vec(),
            values: self.values[span].to_vec(),
        }
    }

    /// From each of a few rows to every row, in `f64`. A copy of a row is at exactly 0.
    pub fn squared_distances(&self, queries: &[usize]) -> Matrix<f64> {
        let mut distances = Matrix::zeros(queries.len(), self.shape()[0]);
        for (first, queries) in (0..).step_by(LANES).zip(queries.chunks(LANES)) {
            let (mut table, mut own) = (vec![[0.0f32; LANES]; self.columns], [0.0; LANES]);
            for (lane, &query) in queries.iter().enumerate() {
                let (indices, values) = self.row(query);
                for (&column, &value) in indices.iter().zip(values) {
                    table[column as usize][lane] = value;
                    own[lane] += f64::from(value) * f64::from(value);
                }
            }
            vectorized(
                #[inline(always)]
                || {
                    for row in 0..self.shape()[0] {
                        let ((indices, values), mut products, mut square) =
                            (self.row(row), [0.0; LANES], 0.0);
                        for (&column, &value) in indices.iter().zip(values) {
                            let (value, line) = (f64::from(value), &table[column as usize]);
                            square += value * value;
                            for lane in 0..LANES {
                                products[lane] += value * f64::from(line[lane]);
                            }
                        }
                        let products = std::hint::black_box(products);
                        for lane in 0..queries.len() {
                            distances.row_mut(first + lane)[row] =
                                (own[lane] + square - 2.0 * products[lane]).max(0.0);
                        }
                    }
                },
            );
        }
        distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, Rows};

    fn random(shape: [usize; 2], entries: usize) -> (SparseMatrix, Matrix) {
        let (mut rng, mut dense) = (Rng::new(1), Matrix::zeros(shape[0], shape[1]));
        let [rows, columns] =
            shape.map(|size| Vec::from_iter((0..entries).map(|_| rng.below(size) as u32)));
        let values = Vec::from_iter((0..entries).map(|_| rng.below(99) as f32 - 40.0));
        (0..entries)
            .for_each(|at| dense.row_mut(rows[at] as usize)[columns[at] as usize] += values[at]);
        (SparseMatrix::from_entries(shape, rows, columns, values).unwrap(), dense)
    }

    #[test]
    fn entries_in_any_order_add_up_to_the_dense_matrix() {
        for (shape, entries) in [([1, 1], 0), ([9, 4], 60), ([70_000, 3], 50_000)] {
            let (sparse, dense) = random(shape, entries);
            assert_eq!(sparse.to_matrix(), dense);
            let rows = Vec::from_iter((0..shape[0]).filter(|row| row % 3 != 1));
            let run = shape[0] / 2..shape[0];
            assert_eq!(
                sparse.slice_rows(run.clone()).to_matrix().view(),
                dense.view().slice_rows(run)
            );
            assert_eq!(sparse.keep_rows(&rows).to_matrix(), dense.select_rows(&rows));
        }
    }

    #[test]
    fn columns_are_moved_and_dropped_as_dense_ones_would_be() {
        let (sparse, dense) = random([5000, 4], 9000);
        let listed = SparseMatrix::from_fn([5000, 4], |row, out| {
            out.extend((0..).zip(dense.row(row).iter().copied()))
        });
        assert_eq!(listed.to_matrix(), dense);
        let moved = Matrix::from_fn(5000, 5, |row, column| {
            [Some(3), None, Some(0), Some(2), None][column].map_or(0.0, |own| dense.row(row)[own])
        });
        assert_eq!(sparse.rearranged(&[Some(2), None, Some(3), Some(0)], 5).to_matrix(), moved);
    }

    #[test]
    fn distances_are_those_of_the_dense_rows() {
        let ((sparse, dense), queries) = (random([50, 30], 300), Vec::from_iter(3..40));
        let plain = |query: usize, row: usize| {
            let pairs = dense.row(queries[query]).iter().zip(dense.row(row));
            pairs.map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>()
        };
        assert_eq!(sparse.squared_distances(&queries), Matrix::from_fn(37, 50, plain));
    }

    #[test]
    fn parts_that_do_not_fit_are_refused() {
        for (starts, indices) in [
            (vec![], vec![0]),
            (vec![0, 2], vec![0]),
            (vec![0, 2, 1], vec![0]),
            (vec![0, 1], vec![3]),
        ] {
            assert!(SparseMatrix::new(3, starts, indices, vec![1.0]).is_err());
        }
        assert!(SparseMatrix::from_entries([2, 2], vec![2], vec![0], vec![1.0]).is_err());
    }
}

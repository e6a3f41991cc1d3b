//! Searches that look only at the rows of a few prototypes.

use std::collections::BTreeMap;

use numeric::indices::members;
use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{Adjacency, Factor, Matrix, Nearest, Observer, Prototypes, Result, require};

use crate::TopK;

/// A row is compared with at most so many others, which keeps the cost linear in the rows.
const MAX_CANDIDATES: usize = 768;
/// A full cell's rows are searched in runs of this many, so that other cells are seen too.
const RUN: usize = 256;

/// The rows that each prototype wins: an inverted index.
#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    members: Vec<Vec<usize>>,
}

impl Cells {
    /// `nearest` is what `prototypes` gave for the rows.
    pub fn new(prototypes: &Prototypes, nearest: &[Nearest]) -> Self {
        Self { members: members(prototypes.count(), nearest.iter().map(|found| found.winner)) }
    }

    /// The squared distances and indices of the `count` rows nearest to `query` in the given cells,
    /// or in all cells if those are empty. Ties go to the lower row.
    pub fn nearest(
        &self,
        data: &Matrix,
        query: &[f32],
        cells: impl Iterator<Item = usize>,
        count: usize,
    ) -> Vec<(f64, usize)> {
        let query = Vec::from_iter(query.iter().map(|&value| f64::from(value)));
        let mut groups = Vec::from_iter(cells.map(|cell| &self.members[cell]));
        if groups.iter().all(|group| group.is_empty()) {
            groups.extend(&self.members);
        }
        let mut found = TopK::new(count);
        vectorized(
            #[inline(always)]
            || {
                for &row in groups.into_iter().flatten() {
                    found.offer((squared_distance(&query, data.row(row)), row), ());
                }
            },
        );
        found.into_sorted().into_iter().map(|(key, ())| key).collect()
    }

    /// Joins each row to about its `count` nearest ones, sought in its own cell and in those that
    /// `around` joins to it most heavily. An edge weighs 2 if each row chose the other, and else 1.
    pub fn row_graph(
        &self,
        data: &Matrix,
        prototypes: &Prototypes,
        around: &Adjacency,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Adjacency> {
        require(count >= 1, "count", "at least 1", count)?;
        let by_cell = observer.map_blocks(self.members.len(), 1, |cell| {
            let mut others = around.neighbors(cell.start).to_vec();
            others.sort_by(|a, b| b.1.total_cmp(&a.1));
            let others =
                others.iter().flat_map(|&(other, _)| self.members[other].iter().take(RUN / 4));
            let search = |run: &[usize]| {
                let candidates: Vec<usize> = run
                    .iter()
                    .copied()
                    .chain(others.clone().copied())
                    .take(MAX_CANDIDATES)
                    .collect();
                pairs_among(data, &candidates, run.len(), prototypes.row(cell.start), count)
            };
            let runs = self.members[cell.start].chunks(RUN);
            runs.take_while(|_| !observer.is_cancelled()).flat_map(search).collect::<Vec<_>>()
        })?;
        // Sorting each row's few partners is quicker than sorting all pairs, and can be stopped.
        let mut partners = vec![Vec::new(); data.rows()];
        for pairs in by_cell {
            observer.check()?;
            pairs.into_iter().for_each(|(low, high)| partners[low as usize].push(high));
        }
        let edges_of = |(low, mut highs): (usize, Vec<u32>)| {
            highs.sort_unstable();
            let same = highs.chunk_by(PartialEq::eq);
            Vec::from_iter(same.map(|same| (low, same[0] as usize, same.len() as f64)))
        };
        let rows = partners.into_iter().enumerate().take_while(|_| !observer.is_cancelled());
        let graph = Adjacency::new(data.rows(), rows.flat_map(edges_of));
        observer.check().and(graph)
    }

    /// Joins each two cells by the total weight of the edges between their rows.
    pub fn links(&self, rows: &Adjacency) -> Result<Adjacency> {
        let (mut cells, mut links) = (vec![0; rows.nodes()], BTreeMap::new());
        for (cell, members) in self.members.iter().enumerate() {
            members.iter().for_each(|&row| cells[row] = cell);
        }
        for (first, second, weight) in rows.edges() {
            let (a, b) = (cells[first], cells[second]);
            if a != b {
                *links.entry((a.min(b), a.max(b))).or_insert(0.0) += weight;
            }
        }
        Adjacency::new(self.members.len(), links.into_iter().map(|((a, b), weight)| (a, b, weight)))
    }
}

/// For each of the first `queries` candidates, its pairs with its nearest others, lower row first.
fn pairs_among(
    data: &Matrix,
    candidates: &[usize],
    queries: usize,
    center: &[f32],
    count: usize,
) -> Vec<(u32, u32)> {
    // Around the unit, a product loses few digits.
    let mut offsets = data.select_rows(candidates);
    offsets
        .values_mut()
        .chunks_mut(center.len())
        .for_each(|row| row.iter_mut().zip(center).for_each(|(value, center)| *value -= center));
    let lengths: Vec<f32> = offsets
        .iter_rows()
        .map(|row| {
            vectorized(
                #[inline(always)]
                || squared_length(row),
            ) as f32
        })
        .collect();
    let products =
        Factor::transposed(offsets.view()).multiply(offsets.view().slice_rows(0..queries));
    let mut pairs = Vec::new();
    for (own, products) in products.iter_rows().enumerate() {
        let mut best = TopK::new(count.min(candidates.len()));
        for (other, (length, product)) in lengths.iter().zip(products).enumerate() {
            if other != own {
                best.offer(length - 2.0 * product, candidates[other]);
            }
        }
        pairs.extend(best.into_sorted().into_iter().map(|(_, other)| {
            (candidates[own].min(other) as u32, candidates[own].max(other) as u32)
        }));
    }
    pairs
}

use numeric::kernels::{squared_length, vectorized};
use numeric::{Adjacency, Factor, Matrix, Result, parallel, require};

use crate::{Histogram, HistogramGraph};

/// A row is compared with at most so many others, which keeps the cost linear in the rows.
const MAX_CANDIDATES: usize = 768;
/// A full unit's rows are searched in runs of this many, so that other units are seen too.
const RUN: usize = 256;

impl HistogramGraph {
    /// Joins each row to about its `count` nearest ones by Euclidean distance, sought among the
    /// rows of its unit and of that unit's strongest neighbours. An edge has weight 2 if each of
    /// its rows chose the other, and else 1.
    pub fn row_neighbors(&self, data: &Matrix, count: usize) -> Result<Adjacency> {
        require(count >= 1, "count", "at least 1", count)?;
        let mut members = vec![Vec::new(); self.units()];
        self.prototypes()
            .nearest(data)?
            .iter()
            .enumerate()
            .for_each(|(row, found)| members[found.winner].push(row));
        let strengths = self.weighted(Histogram::strength)?;
        let by_unit = parallel::map_blocks(self.units(), 1, |unit| {
            let mut around = strengths.neighbors(unit.start).to_vec();
            around.sort_by(|a, b| b.1.total_cmp(&a.1));
            let search = |run: &[usize]| {
                let others =
                    around.iter().flat_map(|&(other, _)| members[other].iter().take(RUN / 4));
                let candidates: Vec<usize> =
                    run.iter().chain(others).copied().take(MAX_CANDIDATES).collect();
                nearest_among(
                    data,
                    &candidates,
                    run.len(),
                    self.prototypes().row(unit.start),
                    count,
                )
            };
            members[unit.start].chunks(RUN).flat_map(search).collect::<Vec<_>>()
        });
        let mut pairs: Vec<(u32, u32)> = by_unit.into_iter().flatten().collect();
        pairs.sort_unstable();
        Adjacency::new(
            data.rows(),
            pairs
                .chunk_by(PartialEq::eq)
                .map(|same| (same[0].0 as usize, same[0].1 as usize, same.len() as f64)),
        )
    }

    /// Joins each two units by the total weight of the [`row_neighbors`](Self::row_neighbors) that
    /// have a row in either.
    pub fn unit_links(&self, data: &Matrix, count: usize) -> Result<Adjacency> {
        let (nearest, mut links) =
            (self.prototypes().nearest(data)?, std::collections::BTreeMap::new());
        for (first, second, weight) in self.row_neighbors(data, count)?.edges() {
            let [a, b] = [first, second].map(|row| nearest[row].winner);
            if a != b {
                *links.entry((a.min(b), a.max(b))).or_insert(0.0) += weight;
            }
        }
        Adjacency::new(self.units(), links.into_iter().map(|((a, b), weight)| (a, b, weight)))
    }
}

/// For each of the first `queries` candidates, its pairs with its nearest others, lower row first.
fn nearest_among(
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
    let mut best: Vec<(f32, usize)> = Vec::new();
    for (own, products) in products.iter_rows().enumerate() {
        let mut limit = f32::INFINITY;
        for (other, (length, product)) in lengths.iter().zip(products).enumerate() {
            let key = length - 2.0 * product;
            if key < limit && other != own {
                best.insert(best.partition_point(|known| known.0 <= key), (key, candidates[other]));
                best.truncate(count);
                limit = best.get(count - 1).map_or(limit, |last| last.0);
            }
        }
        pairs.extend(best.drain(..).map(|(_, other)| {
            (candidates[own].min(other) as u32, candidates[own].max(other) as u32)
        }));
    }
    pairs
}

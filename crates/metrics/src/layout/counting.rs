//! Ranks of a few rows, by counting the closer ones.
//!
//! A matrix product in `f32` gives each distance to within a known error. Only rows whose
//! intervals leave a comparison open are measured exactly.

use neighbors::TopK;
use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{Factor, Matrix, Observer, Result, parallel};

use super::measures::{Neighborhood, Scorer};
use super::scores::Tally;
use super::spaces::{DataSpace, MapSpace};

/// Estimated distances that a thread holds at once, and the most queries that they may be for.
const BLOCK_VALUES: usize = 8 << 20;
const MAX_BLOCK_QUERIES: usize = 96;
/// Scans test this many values at once, and look closer only where one of them matters.
const STRIDE: usize = 64;

/// Centred rows, ready for |x − y|² = |x|² + |y|² − 2·x·y.
struct Estimator<'a> {
    space: &'a DataSpace<'a>,
    mean: Vec<f64>,
    /// Brings the longest centred row to length 1, which keeps squares within `f32`.
    scale: f64,
    factor: Factor,
    squared_lengths: Vec<f32>,
}

impl<'a> Estimator<'a> {
    fn new(space: &'a DataSpace<'a>) -> Self {
        let (rows, columns) = (space.data.rows(), space.data.columns());
        let mean = parallel::column_means(space.rounded());
        let radii = parallel::map_rows(space.rounded(), |row| {
            vectorized(
                #[inline(always)]
                || squared_distance(&mean, row),
            )
        });
        // Under cosine, rounding may hide a spread of up to 1e-7; a larger scale would overflow.
        let floor = if mean.iter().all(|value| value.abs() <= 1.0) {
            1e-24 * mean.iter().map(|v| v * v).sum::<f64>()
        } else {
            0.0
        };
        let scale = 1.0 / radii.into_iter().fold(floor.max(1e-100), f64::max).sqrt();
        let mut estimator = Self {
            space,
            mean,
            scale,
            factor: Factor::zeros(columns, rows),
            squared_lengths: Vec::new(),
        };
        for row in 0..rows {
            let values = estimator.centered(&[row]);
            estimator.factor.set_output(row, values.values());
            estimator.squared_lengths.push(vectorized(
                #[inline(always)]
                || squared_length(values.values()),
            ) as f32);
        }
        estimator
    }

    fn centered(&self, rows: &[usize]) -> Matrix {
        let (mut values, mut wide) =
            (Matrix::zeros(rows.len(), self.mean.len()), vec![0.0; self.mean.len()]);
        vectorized(
            #[inline(always)]
            || {
                for (index, &row) in rows.iter().enumerate() {
                    self.space.read(row, values.row_mut(index), &mut wide);
                    for (value, (wide, mean)) in
                        values.row_mut(index).iter_mut().zip(wide.iter().zip(&self.mean))
                    {
                        *value = ((wide - mean) * self.scale) as f32;
                    }
                }
            },
        );
        values
    }
}

/// One query's view of the data: an interval for every distance, and exact ones on demand.
struct Probe<'a> {
    estimator: &'a Estimator<'a>,
    lower: Vec<f32>,
    upper: Vec<f32>,
    /// The query that each exact distance was measured for.
    exact: Vec<(usize, f64)>,
    query: usize,
    own: Vec<f64>,
    other: Vec<f64>,
    scratch: Vec<f32>,
}

impl<'a> Probe<'a> {
    fn new(estimator: &'a Estimator<'a>) -> Self {
        let (rows, columns) = (estimator.squared_lengths.len(), estimator.mean.len());
        Self {
            estimator,
            lower: vec![0.0; rows],
            upper: vec![0.0; rows],
            exact: vec![(usize::MAX, 0.0); rows],
            query: 0,
            own: vec![0.0; columns],
            other: vec![0.0; columns],
            scratch: vec![0.0; columns],
        }
    }

    #[inline(always)]
    fn aim(&mut self, query: usize, products: &[f32]) {
        let lengths = &self.estimator.squared_lengths;
        // The worst case of a chain of d roundings, with room for the rest, and for underflow.
        let rounding = (self.own.len() + 16) as f32 * f32::EPSILON / 2.0;
        let own = lengths[query];
        for ((lower, upper), (length, product)) in
            self.lower.iter_mut().zip(&mut self.upper).zip(lengths.iter().zip(products))
        {
            let (estimate, error) =
                (own + length - 2.0 * product, rounding * (own + length) + 1e-34);
            (*lower, *upper) = (estimate - error, estimate + error);
        }
        (self.lower[query], self.upper[query], self.query) = (f32::INFINITY, f32::INFINITY, query);
        self.estimator.space.read(query, &mut self.scratch, &mut self.own);
    }

    #[inline(always)]
    fn distance(&mut self, row: usize) -> f64 {
        if self.exact[row].0 != self.query {
            self.estimator.space.read(row, &mut self.scratch, &mut self.other);
            self.exact[row] = (self.query, squared_distance(&self.own, &self.other));
        }
        self.exact[row].1
    }

    #[inline(always)]
    fn nearest(&mut self, count: usize) -> Vec<usize> {
        let limit = self.upper[smallest(&self.upper, count)[count - 1]];
        let mut candidates = Vec::new();
        for row in 0..self.lower.len() {
            if self.lower[row] <= limit {
                candidates.push((self.distance(row), row));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates[..count].iter().map(|&(_, row)| row).collect()
    }

    #[inline(always)]
    fn rank(&mut self, row: usize) -> usize {
        let distance = self.distance(row);
        let scaled = (distance * self.estimator.scale * self.estimator.scale) as f32;
        let mut closer = 0;
        for start in (0..self.lower.len()).step_by(STRIDE) {
            let end = self.lower.len().min(start + STRIDE);
            let surely = count(
                &self.upper[start..end],
                #[inline(always)]
                |upper| upper < scaled,
            );
            closer += surely;
            if count(
                &self.lower[start..end],
                #[inline(always)]
                |lower| lower <= scaled,
            ) > surely
            {
                for other in start..end {
                    if (self.lower[other] <= scaled) & (scaled <= self.upper[other]) {
                        closer += usize::from((self.distance(other), other) < (distance, row));
                    }
                }
            }
        }
        closer + 1
    }
}

#[inline(always)]
fn count<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> usize {
    let mut total = 0u32;
    for &value in values {
        total = total.wrapping_add(u32::from(test(value)));
    }
    total as usize
}

/// The indices of the `wanted` smallest values, smallest first.
#[inline(always)]
fn smallest<T: Copy + PartialOrd>(values: &[T], wanted: usize) -> Vec<usize> {
    let mut best = TopK::new(wanted);
    for (start, chunk) in (0..).step_by(STRIDE).zip(values.chunks(STRIDE)) {
        if let Some(limit) = best.limit()
            && count(
                chunk,
                #[inline(always)]
                |value| value < limit,
            ) == 0
        {
            continue;
        }
        for (index, &value) in (start..).zip(chunk) {
            best.offer(value, index);
        }
    }
    best.into_sorted().into_iter().map(|(_, index)| index).collect()
}

pub(super) fn tally(
    space: &DataSpace<'_>,
    maps: &[MapSpace],
    queries: &[usize],
    scorer: &Scorer<'_>,
    observer: &dyn Observer,
) -> Result<Vec<Tally>> {
    let estimator = Estimator::new(space);
    let rows = space.data.rows();
    let block_size = (BLOCK_VALUES / rows).clamp(4, MAX_BLOCK_QUERIES);
    let blocks = observer.map_blocks(queries.len(), block_size, |block| {
        let products =
            estimator.factor.multiply(estimator.centered(&queries[block.clone()]).view());
        let (mut probe, mut on_map) = (Probe::new(&estimator), vec![0.0; rows]);
        let mut tallies = vec![Tally::default(); maps.len()];
        vectorized(
            #[inline(always)]
            || {
                for (&query, products) in queries[block].iter().zip(products.iter_rows()) {
                    probe.aim(query, products);
                    let true_neighbors = probe.nearest(scorer.depth);
                    for (map, tally) in maps.iter().zip(&mut tallies) {
                        map.distances(query, &mut on_map);
                        let mut found = Neighborhood {
                            query,
                            map_neighbors: smallest(&on_map, scorer.depth),
                            ..Neighborhood::default()
                        };
                        for &row in &found.map_neighbors {
                            let known = true_neighbors.iter().position(|&other| other == row);
                            found.data_ranks.push(if let Some(place) = known {
                                place + 1
                            } else {
                                probe.rank(row)
                            });
                        }
                        for &row in &true_neighbors {
                            let ((before, after), distance) = (on_map.split_at(row), on_map[row]);
                            let closer = count(
                                before,
                                #[inline(always)]
                                |other| other <= distance,
                            ) + count(
                                after,
                                #[inline(always)]
                                |other| other < distance,
                            );
                            found.map_ranks.push(closer + 1);
                        }
                        scorer.score(&found, &mut tally.values);
                    }
                }
            },
        );
        tallies
    })?;
    Ok(Tally::join(blocks))
}

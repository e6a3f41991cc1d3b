//! Ranks of a few rows, by counting the closer ones.
//!
//! A matrix product in `f32` gives each distance to within a known error. Only rows whose
//! intervals leave a comparison open are measured exactly.

use neighbors::{Tiles, TopK, gather};
use numeric::device::Space;
use numeric::indices::inverse;
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Observer, Result};

use super::measures::{Neighborhood, Scorer};
use super::scores::Tally;
use super::spaces::{DataSpace, MapSpace};

/// Estimated distances that a thread holds at once, and the most queries that they may be for.
const BLOCK_VALUES: usize = 8 << 20;
const MAX_BLOCK_QUERIES: usize = 96;
/// Scans test this many values at once, and look closer only where one of them matters.
const STRIDE: usize = 64;

/// The data's rows in tiles. A *place* is a row's position in their order.
struct Estimator<'a> {
    space: &'a DataSpace<'a>,
    tiles: Tiles,
    /// The row at each place, and the place of each row.
    rows: Vec<usize>,
    places: Vec<usize>,
    /// For each row, itself or an equal row, so that many copies cost one exact distance.
    originals: Vec<usize>,
    /// How far the rounding of rows under cosine can move a squared distance: in all, and for each
    /// unit of the distance.
    blur: [f32; 2],
}

impl<'a> Estimator<'a> {
    fn new(space: &'a DataSpace<'a>, observer: &dyn Observer) -> Result<Self> {
        let tiles = Tiles::new(space.rounded(), Vec::from_iter(0..space.data.rows()), observer)?;
        let mut originals = Vec::from_iter(0..space.data.rows());
        for tile in tiles.tiles.iter().filter(|_| space.rounding() == 0.0) {
            let mut copies =
                tile.rows.iter().zip(&tile.lengths).filter(|(_, length)| **length == 0.0);
            if let Some((&first, _)) = copies.next() {
                copies.for_each(|(&row, _)| originals[row] = first);
            }
        }
        let (rows, shift) = (tiles.order(), tiles.scaled(space.rounding() * space.rounding()));
        let blur = [shift as f32, 2.0 * shift.sqrt() as f32];
        Ok(Self { space, tiles, places: inverse(&rows), rows, originals, blur })
    }
}

/// One query's view of the data: an interval for the distance at each place, and exact ones on demand.
struct Probe<'a> {
    estimator: &'a Estimator<'a>,
    lower: Vec<f32>,
    upper: Vec<f32>,
    /// For each row, the query that its exact distance was measured for.
    exact: Vec<(usize, f64)>,
    query: usize,
    own: Vec<f64>,
    other: Vec<f64>,
    scratch: Vec<f32>,
}

impl<'a> Probe<'a> {
    fn new(estimator: &'a Estimator<'a>) -> Self {
        let (rows, columns) = (estimator.rows.len(), estimator.space.data.columns());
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

    /// `products` are each tile's for a block of queries, of which this one has the given `line`.
    #[inline(always)]
    fn aim(&mut self, query: usize, values: &[f32], products: &[Vec<f32>], line: usize) {
        let (Estimator { tiles, places, blur, space, .. }, mut start) = (self.estimator, 0);
        for (tile, products) in tiles.tiles.iter().zip(products) {
            let (aim, end) = (tile.aim(values), start + tile.rows.len());
            let own = aim.own as f32;
            let (fixed, slack) =
                (8.0 * f32::EPSILON * own + blur[0] + blur[1] * own.sqrt(), aim.slack + blur[1]);
            let squares = tile.floors.iter().zip(&tile.ceilings);
            let terms = squares.zip(tile.lengths.iter().zip(&products[line * tile.rows.len()..]));
            let bounds = self.lower[start..end].iter_mut().zip(&mut self.upper[start..end]);
            for ((lower, upper), ((floor, ceiling), (length, product))) in bounds.zip(terms) {
                let (rest, error) = (own - 2.0 * product, fixed + slack * length);
                (*lower, *upper) = (floor + rest - error, ceiling + rest + error);
            }
            start = end;
        }
        (self.lower[places[query]], self.upper[places[query]]) = (f32::INFINITY, f32::INFINITY);
        self.query = query;
        space.read(query, &mut self.scratch, &mut self.own);
    }

    #[inline(always)]
    fn distance(&mut self, row: usize) -> f64 {
        let row = self.estimator.originals[row];
        if self.exact[row].0 != self.query {
            self.estimator.space.read(row, &mut self.scratch, &mut self.other);
            self.exact[row] = (self.query, squared_distance(&self.own, &self.other));
        }
        self.exact[row].1
    }

    #[inline(always)]
    fn nearest(&mut self, count: usize) -> Vec<usize> {
        let (limit, mut best) =
            (self.upper[smallest(&self.upper, count)[count - 1]], TopK::new(count));
        for place in 0..self.lower.len() {
            if self.lower[place] <= limit {
                let row = self.estimator.rows[place];
                best.offer((self.distance(row), row), row);
            }
        }
        best.into_sorted().into_iter().map(|(_, row)| row).collect()
    }

    #[inline(always)]
    fn rank(&mut self, row: usize) -> usize {
        let distance = self.distance(row);
        let scaled = self.estimator.tiles.scaled(distance) as f32;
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
                for place in start..end {
                    if (self.lower[place] <= scaled) & (scaled <= self.upper[place]) {
                        let other = self.estimator.rows[place];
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
    let estimator = Estimator::new(space, observer)?;
    let rows = space.data.rows();
    let block_size = (BLOCK_VALUES / rows).clamp(4, MAX_BLOCK_QUERIES);
    let blocks = observer.map_blocks(queries.len(), block_size, |block| {
        let values = gather(space.rounded(), queries[block.clone()].iter().copied());
        let mut products = vec![Vec::new(); estimator.tiles.tiles.len()];
        for (tile, products) in estimator.tiles.tiles.iter().zip(&mut products) {
            if observer.is_cancelled() {
                return Vec::new();
            }
            tile.multiply(&values, products);
        }
        let (mut probe, mut on_map) = (Probe::new(&estimator), vec![0.0; rows]);
        let mut tallies = vec![Tally::default(); maps.len()];
        vectorized(
            #[inline(always)]
            || {
                for (line, &query) in queries[block].iter().enumerate() {
                    if observer.is_cancelled() {
                        break;
                    }
                    probe.aim(query, values.row(line), &products, line);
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
                            if let Some(place) =
                                found.map_neighbors.iter().position(|&other| other == row)
                            {
                                found.map_ranks.push(place + 1);
                                continue;
                            }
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

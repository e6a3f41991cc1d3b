//! Exact nearest rows: a matrix product rules out nearly all, and only the others are measured.
//!
//! A projection can only shorten a distance, so for wide rows the product may be a narrow one, on
//! their first principal components.

use numeric::indices::inverse;
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, Observer, Pca, Result, Rows, Unobserved, check_rows, require};

use crate::tiles::{Aim, Tile, gather};
use crate::{Tiles, TopK};

const COMPONENTS: usize = 112;
/// Projecting pays from this width and this many queries on, unless a trial leaves too much open.
const MIN_PROJECTED_COLUMNS: usize = 3 * COMPONENTS;
const MIN_PROJECTED_QUERIES: usize = 4096;
const BLOCK: usize = 96;
const STRIDE: usize = 64;

/// From the row `query` to each of `rows`. These distances define which rows are nearest.
pub fn squared_distances(data: &dyn Rows, query: usize, rows: &[usize]) -> Vec<f64> {
    let mut values = vec![0.0; data.columns()];
    data.read_row(query, &mut values);
    let own = Vec::from_iter(values.iter().map(|&value| f64::from(value)));
    let distance = |&row: &usize| {
        let values = data.lend_row(row, &mut values);
        vectorized(
            #[inline(always)]
            || squared_distance(&own, values),
        )
    };
    rows.iter().map(distance).collect()
}

struct Search<'a> {
    data: &'a dyn Rows,
    /// What the tiles were made of, unless that is the data.
    scores: Option<Matrix>,
    /// How much longer rounding can make a squared distance between scores.
    allowance: f64,
    tiles: Tiles,
    count: usize,
    observer: &'a dyn Observer,
}

/// One query's nearest rows so far.
struct Query {
    row: usize,
    values: Vec<f64>,
    best: TopK<(f64, usize), ()>,
    /// No row can get in that the tiles show this far away, or farther.
    limit: f64,
    measured: usize,
}

impl<'a> Search<'a> {
    fn new(
        data: &'a dyn Rows,
        pca: Option<Pca>,
        count: usize,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (mut scores, mut allowance) = (None, 0.0);
        if let Some(pca) = pca {
            let mean = Vec::from_iter(pca.mean().iter().map(|&mean| f64::from(mean)));
            let radii = observer.map_rows(data, |row| {
                vectorized(
                    #[inline(always)]
                    || squared_distance(&mean, row),
                )
            })?;
            // The worst case of a chain of d roundings in each of two rows, with room for the axes' own.
            let rounding = 8.0 * (data.columns() + 16) as f64 * f64::from(f32::EPSILON);
            allowance = rounding * radii.into_iter().fold(0.0, f64::max);
            scores = Some(pca.transform_observed(data, observer)?);
        }
        let tiles = Tiles::new(
            scores.as_ref().map_or(data, |scores| scores),
            Vec::from_iter(0..data.rows()),
            observer,
        )?;
        Ok(Self { data, scores, allowance, tiles, count, observer })
    }

    /// It is quickest for rows that are near one another, and unfinished if the work is cancelled.
    fn run(&self, rows: &[usize]) -> Vec<Query> {
        let mut scratch = vec![0.0; self.data.columns()];
        let start = |&row: &usize| {
            self.data.read_row(row, &mut scratch);
            let values = scratch.iter().map(|&value| value.into()).collect();
            Query { row, values, best: TopK::new(self.count), limit: f64::INFINITY, measured: 0 }
        };
        let mut queries = Vec::from_iter(rows.iter().map(start));
        let seen =
            gather(self.scores.as_ref().map_or(self.data, |scores| scores), rows.iter().copied());
        // An early good limit saves much work.
        let mut tiles = Vec::from_iter(
            self.tiles.tiles.iter().map(|tile| (tile.aim(seen.row(rows.len() / 2)).own, tile)),
        );
        tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut products, mut open) = (Vec::new(), Vec::new());
        for (_, tile) in tiles.into_iter().take_while(|_| !self.observer.is_cancelled()) {
            let aims = Vec::from_iter(seen.iter_rows().map(|query| tile.aim(query)));
            let in_reach = Vec::from_iter(
                (0..rows.len()).filter(|&index| tile.gap(aims[index]) < queries[index].limit),
            );
            tile.multiply(&seen.select_rows(&in_reach), &mut products);
            vectorized(
                #[inline(always)]
                || {
                    for (&index, products) in in_reach.iter().zip(products.chunks(tile.rows.len()))
                    {
                        find_open(&queries[index], aims[index], tile, products, &mut open);
                        self.measure(&mut queries[index], aims[index], &mut open, &mut scratch);
                    }
                },
            );
        }
        queries
    }

    /// Measures the open rows from the most promising on, for as long as one may get in.
    #[inline(always)]
    fn measure(
        &self,
        query: &mut Query,
        aim: Aim,
        open: &mut Vec<(f32, usize)>,
        scratch: &mut [f32],
    ) {
        let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let may_get_in = |bound: f32, limit: f64| limit > 0.0 && bound < (limit - aim.own) as f32;
        let mut batch = 2 * self.count;
        while !open.is_empty() {
            batch = batch.min(open.len());
            open.select_nth_unstable_by(batch - 1, order);
            open[..batch].sort_unstable_by(order);
            for (bound, row) in open.drain(..batch) {
                if may_get_in(bound, query.limit) {
                    self.data.read_row(row, scratch);
                    query.best.offer((squared_distance(&query.values, scratch), row), ());
                    query.measured += 1;
                    if let Some((worst, _)) = query.best.limit() {
                        query.limit = if worst > 0.0 {
                            self.tiles.scaled(worst + self.allowance)
                        } else {
                            0.0
                        };
                    }
                }
            }
            open.retain(|&(bound, _)| may_get_in(bound, query.limit));
            batch *= 4;
        }
    }
}

/// The rows of a tile that may get in, each with a lower bound on its squared distance less `aim.own`.
#[inline(always)]
fn find_open(query: &Query, aim: Aim, tile: &Tile, products: &[f32], open: &mut Vec<(f32, usize)>) {
    let limit = (query.limit - aim.own) as f32;
    for (start, products) in (0..).step_by(STRIDE).zip(products.chunks(STRIDE)) {
        let terms = tile.floors[start..].iter().zip(&tile.lengths[start..]).zip(products);
        let mut any = false;
        for ((floor, length), product) in terms.clone() {
            any |= floor - 2.0 * product - aim.slack * length < limit;
        }
        if any {
            let bounds =
                terms.map(|((floor, length), product)| floor - 2.0 * product - aim.slack * length);
            let rows = tile.rows[start..].iter().copied();
            open.extend(bounds.zip(rows).filter(|&(bound, row)| bound < limit && row != query.row));
        }
    }
}

pub(crate) fn check_search(data: &dyn Rows, queries: &[usize], count: usize) -> Result<()> {
    check_rows(data, 2)?;
    let rows = data.rows();
    require((1..rows).contains(&count), "count", format_args!("from 1 to {}", rows - 1), count)?;
    let last = queries.iter().max().copied().unwrap_or(0);
    require(last < rows, "queries", format_args!("rows under {rows}"), last)
}

/// For each of the `queries`, the `count` other rows that are nearest by Euclidean distance, nearest
/// first. The search is exact and runs on all cores. Among equal distances the choice is fixed, but
/// not specified.
pub fn nearest_rows(data: &dyn Rows, queries: &[usize], count: usize) -> Result<Matrix<usize>> {
    nearest_rows_observed(data, queries, count, &Unobserved)
}

/// Like [`nearest_rows`], under an observer that can cancel it.
pub fn nearest_rows_observed(
    data: &dyn Rows,
    queries: &[usize],
    count: usize,
    observer: &dyn Observer,
) -> Result<Matrix<usize>> {
    check_search(data, queries, count)?;
    let rows = data.rows();
    let worthwhile =
        data.columns() >= MIN_PROJECTED_COLUMNS && queries.len() >= MIN_PROJECTED_QUERIES;
    let pca = worthwhile.then(|| Pca::fit_observed(data, COMPONENTS, observer)).transpose()?;
    let projected = pca.map(|pca| Search::new(data, Some(pca), count, observer)).transpose()?;
    // Measuring a row in full costs some twenty times its share of a product.
    let pays = |search: &Search<'_>| {
        let trial = Vec::from_iter(queries.iter().step_by(queries.len() / 24));
        let measured: usize = trial.iter().map(|&&row| search.run(&[row])[0].measured).sum();
        measured < trial.len() * rows / 20
    };
    let search =
        projected.filter(pays).map_or_else(|| Search::new(data, None, count, observer), Ok)?;

    let (places, mut order) = (inverse(&search.tiles.order()), Vec::from_iter(0..queries.len()));
    order.sort_by_key(|&index| places[queries[index]]);
    let found = observer.fill_rows((queries.len(), count), BLOCK, |block, out| {
        let found = search.run(&Vec::from_iter(order[block].iter().map(|&index| queries[index])));
        let found = found.into_iter().flat_map(|query| query.best.into_sorted());
        out.iter_mut().zip(found).for_each(|(out, ((_, row), ()))| *out = row);
    })?;
    Ok(found.select_rows(&inverse(&order)))
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    #[test]
    fn a_huge_tight_cluster_costs_few_exact_distances() {
        let mut rng = Rng::new(1);
        // Of ten rows so many are in the cluster, which is so wide.
        for (share, spread) in [(9, 1e-4), (4, 1e-4), (9, 0.0)] {
            let value = |row: usize, _| {
                if row % 10 < share { 3.0 + spread * rng.normal() } else { 10.0 * rng.normal() }
            };
            let data = Matrix::from_fn(20_000, 16, value).map(|value| value as f32);
            let search = Search::new(&data, None, 12, &Unobserved).unwrap();
            let queries = search.run(&Vec::from_iter(0..100));
            let measured = queries.iter().map(|query| query.measured).sum::<usize>() / 100;
            assert!(measured < 300, "{measured} for each query at {share} and {spread}");
        }
    }
}

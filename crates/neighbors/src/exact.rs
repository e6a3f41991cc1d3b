//! Exact nearest rows, at the cost of a narrow matrix product.
//!
//! A projection can only shorten a distance. So a product on the first principal components rules
//! out nearly all rows, and only the others are measured in full.

use numeric::kernels::{squared_distance, squared_length, vectorized};
use numeric::{Factor, Matrix, Pca, Result, Rows, check_rows, parallel, require};

const COMPONENTS: usize = 112;
/// Projecting pays from this width and this many queries on, unless a trial leaves too much open.
const MIN_PROJECTED_COLUMNS: usize = 3 * COMPONENTS;
const MIN_PROJECTED_QUERIES: usize = 4096;
const BLOCK: usize = 96;
const TILE: usize = 4096;
const STRIDE: usize = 64;

/// Rows that are no farther apart than the data's, to within a known error.
pub struct Sketch {
    pub rows: Matrix,
    pub squared_lengths: Vec<f32>,
    /// A squared distance in the data times this is one in the sketch.
    scale: f64,
    /// Each row's share of the error of a squared distance.
    errors: Vec<f32>,
}

impl Sketch {
    pub fn new(data: &dyn Rows, pca: Option<&Pca>) -> Result<Self> {
        let mean = pca.map_or_else(
            || parallel::column_means(data),
            |pca| pca.mean().iter().map(|&mean| mean.into()).collect(),
        );
        let radii = parallel::map_rows(data, |row| {
            vectorized(
                #[inline(always)]
                || squared_distance(&mean, row),
            )
        });
        let scale = 1.0 / radii.iter().copied().fold(1e-100, f64::max);
        let root = scale.sqrt();
        let rows = match pca {
            Some(pca) => pca.transform(data)?.map(|score| (f64::from(score) * root) as f32),
            None => parallel::fill_rows((data.rows(), data.columns()), 1024, |block, out| {
                for (row, out) in block.zip(out.chunks_mut(mean.len())) {
                    data.read_row(row, out);
                    out.iter_mut().zip(&mean).for_each(|(value, mean)| {
                        *value = ((f64::from(*value) - mean) * root) as f32
                    });
                }
            }),
        };
        let squared_lengths = parallel::map_rows(&rows, |row| {
            vectorized(
                #[inline(always)]
                || squared_length(row) as f32,
            )
        });
        // The worst case of a chain of d roundings, with room for the projection's own.
        let rounding = (data.columns() + 16) as f64
            * f64::from(f32::EPSILON)
            * if pca.is_some() { 4.0 } else { 0.5 };
        let errors =
            radii.iter().map(|radius| (rounding * radius * scale + 1e-34) as f32).collect();
        Ok(Self { rows, squared_lengths, scale, errors })
    }
}

struct Search<'a> {
    data: &'a dyn Rows,
    sketch: Sketch,
    /// A row's squared length less its error.
    floors: Vec<f32>,
    tiles: Vec<Factor>,
    count: usize,
}

/// One query's nearest rows so far.
struct Query {
    row: usize,
    values: Vec<f64>,
    best: Vec<(f64, usize)>,
    /// No row can get in whose lower bound is this or more.
    limit: f32,
    measured: usize,
}

impl<'a> Search<'a> {
    fn new(data: &'a dyn Rows, pca: Option<&Pca>, count: usize) -> Result<Self> {
        let sketch = Sketch::new(data, pca)?;
        let floors = sketch
            .squared_lengths
            .iter()
            .zip(&sketch.errors)
            .map(|(length, error)| length - error)
            .collect();
        let tiles = parallel::map_blocks(data.rows(), TILE, |tile| {
            Factor::transposed(sketch.rows.view().slice_rows(tile))
        });
        Ok(Self { data, sketch, floors, tiles, count })
    }

    fn run(&self, rows: &[usize]) -> Vec<Query> {
        let mut scratch = vec![0.0; self.data.columns()];
        let start = |&row: &usize| {
            self.data.read_row(row, &mut scratch);
            let values = scratch.iter().map(|&value| value.into()).collect();
            Query { row, values, best: Vec::new(), limit: f32::INFINITY, measured: 0 }
        };
        let mut queries: Vec<Query> = rows.iter().map(start).collect();
        let (left, mut products, mut open) =
            (self.sketch.rows.select_rows(rows), Vec::new(), Vec::new());
        // Rows near in the file are often near in space, and an early good limit saves much work.
        let first = rows[0] / TILE;
        for tile in (first..self.tiles.len()).chain(0..first) {
            let floors = &self.floors[tile * TILE..self.floors.len().min((tile + 1) * TILE)];
            products.resize(rows.len() * floors.len(), 0.0);
            self.tiles[tile].multiply_into(left.view(), &mut products);
            vectorized(
                #[inline(always)]
                || {
                    for (query, products) in queries.iter_mut().zip(products.chunks(floors.len())) {
                        self.find_open(query, tile * TILE, floors, products, &mut open);
                        self.measure(query, &mut open, &mut scratch);
                    }
                },
            );
        }
        queries
    }

    #[inline(always)]
    fn find_open(
        &self,
        query: &Query,
        first: usize,
        floors: &[f32],
        products: &[f32],
        open: &mut Vec<(f32, usize)>,
    ) {
        open.clear();
        let (own, limit) = (self.floors[query.row], query.limit);
        let chunks = floors.chunks(STRIDE).zip(products.chunks(STRIDE));
        for (start, (floors, products)) in (first..).step_by(STRIDE).zip(chunks) {
            let mut any = false;
            for (floor, product) in floors.iter().zip(products) {
                any |= own + floor - 2.0 * product < limit;
            }
            if any && limit > 0.0 {
                let bounds =
                    floors.iter().zip(products).map(|(floor, product)| own + floor - 2.0 * product);
                open.extend(
                    bounds.zip(start..).filter(|&(bound, row)| bound < limit && row != query.row),
                );
            }
        }
    }

    /// Measures the open rows from the most promising on, for as long as one may get in.
    #[inline(always)]
    fn measure(&self, query: &mut Query, open: &mut Vec<(f32, usize)>, scratch: &mut [f32]) {
        let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let mut batch = 2 * self.count;
        while !open.is_empty() {
            batch = batch.min(open.len());
            open.select_nth_unstable_by(batch - 1, order);
            for (bound, row) in open.drain(..batch) {
                if bound.max(0.0) < query.limit {
                    self.data.read_row(row, scratch);
                    let found = (squared_distance(&query.values, scratch), row);
                    query.best.insert(query.best.partition_point(|other| *other < found), found);
                    query.best.truncate(self.count);
                    query.measured += 1;
                    if let Some(worst) = query.best.get(self.count - 1) {
                        query.limit = (worst.0 * self.sketch.scale) as f32;
                    }
                }
            }
            open.retain(|&(bound, _)| bound.max(0.0) < query.limit);
            batch *= 4;
        }
    }
}

/// For each of the `queries`, the `count` other rows that are nearest by Euclidean distance, nearest
/// first. The search is exact and runs on all cores. Among equal distances the choice is fixed, but
/// not specified.
pub fn nearest_rows(data: &dyn Rows, queries: &[usize], count: usize) -> Result<Matrix<usize>> {
    nearest_rows_observed(data, queries, count, &numeric::Unobserved)
}

/// Like [`nearest_rows`], under an observer.
pub fn nearest_rows_observed(
    data: &dyn Rows,
    queries: &[usize],
    count: usize,
    observer: &dyn numeric::Observer,
) -> Result<Matrix<usize>> {
    check_rows(data, 2)?;
    let rows = data.rows();
    require((1..rows).contains(&count), "count", format_args!("from 1 to {}", rows - 1), count)?;
    let last = queries.iter().max().copied().unwrap_or(0);
    require(last < rows, "queries", format_args!("rows under {rows}"), last)?;

    let worthwhile =
        data.columns() >= MIN_PROJECTED_COLUMNS && queries.len() >= MIN_PROJECTED_QUERIES;
    let projected = worthwhile
        .then(|| Search::new(data, Some(&Pca::fit(data, COMPONENTS)?), count))
        .transpose()?;
    // Measuring a row in full costs some twenty times its share of a product.
    let pays = |search: &Search<'_>| {
        let trial = Vec::from_iter(queries.iter().copied().step_by(queries.len() / 24));
        search.run(&trial).iter().map(|query| query.measured).sum::<usize>()
            < trial.len() * rows / 20
    };
    let search = projected.filter(pays).map_or_else(|| Search::new(data, None, count), Ok)?;
    observer.fill_rows((queries.len(), count), BLOCK, |block, out| {
        let found = search.run(&queries[block]).into_iter().flat_map(|query| query.best);
        out.iter_mut().zip(found).for_each(|(out, (_, row))| *out = row);
    })
}

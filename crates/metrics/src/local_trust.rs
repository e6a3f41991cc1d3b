use neighbors::{Tile, Tiles, gather, nearest_rows_observed};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, MatrixView, Observer, Result, Rng, Rows, Unobserved, check_length};

use crate::ScoreParams;

/// The rows that a rank is estimated from. A row's trustworthiness is then off by about 0.01.
const REFERENCE_ROWS: usize = 2048;

/// Estimates the trustworthiness of each of the `queries`, where
/// [`score_layouts`](crate::score_layouts) would take too long for so many.
///
/// `neighbors` are their [`nearest_rows`](crate::nearest_rows), whose count is K. The rank of any other row near a query
/// on the map is counted among a sample of the data. Distances are Euclidean.
pub fn estimate_local_trust(
    data: &dyn Rows,
    layout: MatrixView<'_, f64>,
    queries: &[usize],
    neighbors: &Matrix<usize>,
) -> Result<Vec<f64>> {
    estimate_local_trust_observed(data, layout, queries, neighbors, &Unobserved)
}

/// Like [`estimate_local_trust`], under an observer.
pub fn estimate_local_trust_observed(
    data: &dyn Rows,
    layout: MatrixView<'_, f64>,
    queries: &[usize],
    neighbors: &Matrix<usize>,
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let (rows, size) = (data.rows(), neighbors.columns());
    ScoreParams { ks: vec![size], ..ScoreParams::default() }.validate(rows)?;
    check_length("rows in the layout", rows, layout.rows())?;
    check_length("rows of neighbours", queries.len(), neighbors.rows())?;
    // About the median, `f32` still tells apart the rows of a cluster that holds most of them.
    let median = |axis: usize| {
        let mut values = Vec::from_iter(layout.iter_rows().map(|row| row[axis]));
        *values.select_nth_unstable_by(rows / 2, f64::total_cmp).1
    };
    let middle = Vec::from_iter((0..layout.columns()).map(median));
    let offsets = Matrix::from_fn(rows, layout.columns(), |row, axis| {
        (layout.row(row)[axis] - middle[axis]) as f32
    });
    let on_map = nearest_rows_observed(&offsets, queries, size, observer)?;

    let reference = Rng::new(0).sample(rows, REFERENCE_ROWS);
    let (rows_for_each, worst) =
        (rows as f64 / reference.len() as f64, crate::layout::worst_penalty(rows, size));
    let tiles = Tiles::new(data, reference, observer)?;
    let blocks = observer.map_blocks(queries.len(), 96, |block| {
        let own = gather(data, queries[block.clone()].iter().copied());
        let products = |tile: &Tile| {
            let mut products = Vec::new();
            tile.multiply(&own, &mut products);
            products
        };
        let products = Vec::from_iter(tiles.tiles.iter().map(products));
        let trust = |(place, index): (usize, usize)| {
            let query = Vec::from_iter(own.row(place).iter().map(|&value| f64::from(value)));
            let aims = Vec::from_iter(tiles.tiles.iter().map(|tile| tile.aim(own.row(place))));
            let penalty = |row: &[f32]| {
                let mut closer = 0;
                vectorized(
                    #[inline(always)]
                    || {
                        let distance = tiles.scaled(squared_distance(&query, row));
                        for ((tile, aim), products) in tiles.tiles.iter().zip(&aims).zip(&products)
                        {
                            let limit = (distance - aim.own) as f32;
                            for (square, product) in
                                tile.ceilings.iter().zip(&products[place * tile.rows.len()..])
                            {
                                closer += u32::from(square - 2.0 * product < limit);
                            }
                        }
                    },
                );
                (f64::from(closer) * rows_for_each - size as f64).max(1.0)
            };
            let strangers =
                on_map.row(index).iter().filter(|row| !neighbors.row(index).contains(row));
            let strangers = gather(data, Vec::from_iter(strangers.copied()).into_iter());
            (1.0 - strangers.iter_rows().map(penalty).sum::<f64>() / worst).max(0.0)
        };
        block.enumerate().map(trust).collect::<Vec<_>>()
    })?;
    Ok(blocks.concat())
}

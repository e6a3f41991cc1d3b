use neighbors::{Tile, Tiles, gather, kd_tree, nearest_rows_observed};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{
    Matrix, MatrixView, Observer, Result, Rng, Rows, check_finite, check_length, require,
};

use crate::ScoreParams;

/// The rows that a rank is estimated from. A row's trustworthiness is then off by 0.01 or 0.02.
const REFERENCE_ROWS: usize = 1024;

fn nearest_on_map(
    layout: MatrixView<'_, f64>,
    queries: &[usize],
    size: usize,
    observer: &dyn Observer,
) -> Result<Matrix<usize>> {
    if layout.columns() > 3 {
        return nearest_rows_observed(
            &layout.to_owned_matrix().map(|value| value as f32),
            queries,
            size,
            observer,
        );
    }
    let items = kd_tree::items(layout);
    let tree = kd_tree::Tree::new(items.clone());
    observer.fill_rows((queries.len(), size), 1024, |block, out| {
        let found = queries[block].iter().flat_map(|&row| tree.nearest(&items[row], size));
        out.iter_mut().zip(found).for_each(|(out, (_, row))| *out = row);
    })
}

/// Estimates the trustworthiness of each of the `queries`, where
/// [`score_layouts`](crate::score_layouts) would take too long for so many.
///
/// `neighbors` are their [`nearest_rows`](neighbors::nearest_rows), whose count is K. The rank of any other row near a query
/// on the map is counted among a sample of the data. Distances are Euclidean.
pub fn estimate_local_trust(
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
    let last = queries.iter().max().copied().unwrap_or(0);
    require(last < rows, "queries", format_args!("rows under {rows}"), last)?;
    check_finite(layout, 1)?;
    let on_map = nearest_on_map(layout, queries, size, observer)?;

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
        let mut spare = vec![0.0; data.columns()];
        let trust = |(place, index): (usize, usize)| {
            let strangers =
                on_map.row(index).iter().filter(|row| !neighbors.row(index).contains(row));
            let strangers = Vec::from_iter(strangers.copied());
            strangers.iter().for_each(|&row| data.prefetch_row(row));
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
            let penalties = strangers.iter().map(|&row| penalty(data.lend_row(row, &mut spare)));
            (1.0 - penalties.sum::<f64>() / worst).max(0.0)
        };
        block.enumerate().map(trust).collect::<Vec<_>>()
    })?;
    Ok(blocks.concat())
}

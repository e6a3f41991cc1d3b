use neighbors::{Sketch, nearest_rows_observed};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Factor, Matrix, MatrixView, Observer, Result, Rng, Rows, Unobserved, check_length};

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
    let offsets = Matrix::from_fn(rows, layout.columns(), |row, axis| {
        (layout.row(row)[axis] - layout.row(0)[axis]) as f32
    });
    let on_map = nearest_rows_observed(&offsets, queries, size, observer)?;

    let (sketch, reference) = (Sketch::new(data, None)?, Rng::new(0).sample(rows, REFERENCE_ROWS));
    let factor = Factor::transposed(sketch.rows.select_rows(&reference).view());
    let lengths: Vec<f32> = reference.iter().map(|&row| sketch.squared_lengths[row]).collect();
    let worst = crate::layout::worst_penalty(rows, size);
    let blocks = observer.map_blocks(queries.len(), 96, |block| {
        let products = factor.multiply(sketch.rows.select_rows(&queries[block.clone()]).view());
        let trust = |(index, products): (usize, &[f32])| {
            let query = queries[index];
            let own: Vec<f64> = sketch.rows.row(query).iter().map(|&value| value.into()).collect();
            let penalty = |&row: &usize| {
                let closer: u32 = vectorized(
                    #[inline(always)]
                    || {
                        let limit = squared_distance(&own, sketch.rows.row(row)) as f32
                            - sketch.squared_lengths[query];
                        lengths
                            .iter()
                            .zip(products)
                            .map(|(length, product)| u32::from(length - 2.0 * product < limit))
                            .sum()
                    },
                );
                (f64::from(closer) * rows as f64 / reference.len() as f64 - size as f64).max(1.0)
            };
            let strangers =
                on_map.row(index).iter().filter(|row| !neighbors.row(index).contains(row));
            (1.0 - strangers.map(penalty).sum::<f64>() / worst).max(0.0)
        };
        block.zip(products.iter_rows()).map(trust).collect::<Vec<_>>()
    })?;
    Ok(blocks.concat())
}

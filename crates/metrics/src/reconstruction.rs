use numeric::{Result, Rows, check_length, check_rows, check_width, parallel};

/// The squared difference between data and its reconstruction, averaged over all values.
pub fn mean_squared_error(data: &dyn Rows, reconstruction: &dyn Rows) -> Result<f64> {
    check_rows(data, 1)?;
    check_width(data.columns(), reconstruction.columns())?;
    check_length("reconstructed rows", data.rows(), reconstruction.rows())?;
    check_rows(reconstruction, 1)?;
    let total = parallel::sum_blocks(data.rows(), 256, 1, |block, sum| {
        let (mut actual, mut rebuilt) = (vec![0.0; data.columns()], vec![0.0; data.columns()]);
        for row in block {
            data.read_row(row, &mut actual);
            reconstruction.read_row(row, &mut rebuilt);
            let differences =
                actual.iter().zip(&rebuilt).map(|(&a, &b)| f64::from(a) - f64::from(b));
            sum[0] += differences.map(|difference| difference * difference).sum::<f64>();
        }
    });
    Ok(total[0] / (data.rows() * data.columns()) as f64)
}

use crate::{Result, Rows, check_rows, kernels, parallel};

/// Scales a row to length 1, however small or large it is. A row of zeros stays as it is.
pub fn normalize(row: &mut [f32]) {
    let length = row.iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt();
    if length > 0.0 {
        let scale = 1.0 / length;
        row.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32);
    }
}

/// Other rows, each scaled to length 1 as it is read. A row of zeros stays as it is.
pub struct UnitRows<'a> {
    rows: &'a dyn Rows,
    scales: Vec<f64>,
}

impl<'a> UnitRows<'a> {
    /// Checks the rows and measures their lengths.
    pub fn new(rows: &'a dyn Rows) -> Result<Self> {
        check_rows(rows, 0)?;
        let scale = |values: &[f32]| {
            let length = kernels::vectorized(
                #[inline(always)]
                || kernels::squared_length(values),
            )
            .sqrt();
            if length > 0.0 { 1.0 / length } else { 0.0 }
        };
        Ok(Self { rows, scales: parallel::map_rows(rows, scale) })
    }

    /// The factor that takes each row to length 1; 0 for a row of zeros.
    pub fn scales(&self) -> &[f64] {
        &self.scales
    }
}

impl Rows for UnitRows<'_> {
    fn rows(&self) -> usize {
        self.scales.len()
    }

    fn columns(&self) -> usize {
        self.rows.columns()
    }

    fn read_row(&self, row: usize, out: &mut [f32]) {
        self.rows.read_row(row, out);
        let scale = self.scales[row];
        kernels::vectorized(
            #[inline(always)]
            || out.iter_mut().for_each(|value| *value = (f64::from(*value) * scale) as f32),
        );
    }

    fn prefetch_row(&self, row: usize) {
        self.rows.prefetch_row(row);
    }
}

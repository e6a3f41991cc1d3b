use numeric::Matrix;

/// What is done to each column before its values are narrowed to `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Nothing.
    #[default]
    None,
    /// Subtract the mean.
    Center,
    /// Subtract the mean and divide by the standard deviation. A constant column becomes 0.
    Standard,
}

impl Scale {
    /// Scales every column.
    pub fn apply<T: Copy + Into<f64>>(self, values: &Matrix<T>) -> Matrix {
        let rows = values.rows() as f64;
        let transform = |column: usize| {
            let cells = values.iter_rows().map(|row| row[column].into());
            // Relative to the first value, a constant column has exactly no spread.
            let first = cells.clone().next().unwrap_or(0.0);
            let mean = first + cells.clone().map(|value| value - first).sum::<f64>() / rows;
            let deviation =
                (cells.map(|value| (value - mean) * (value - mean)).sum::<f64>() / rows).sqrt();
            (mean, if self == Self::Standard && deviation > 0.0 { deviation } else { 1.0 })
        };
        let transforms: Vec<(f64, f64)> = match self {
            Self::None => vec![(0.0, 1.0); values.columns()],
            _ => (0..values.columns()).map(transform).collect(),
        };
        Matrix::from_fn(values.rows(), values.columns(), |row, column| {
            let (shift, divisor) = transforms[column];
            ((values.row(row)[column].into() - shift) / divisor) as f32
        })
    }
}

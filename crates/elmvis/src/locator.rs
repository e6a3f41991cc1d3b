use numeric::kernels::{dot, vectorized};
use numeric::{
    Matrix, Observer, Result, Rows, check_finite, check_length, check_rows, check_width,
};

use crate::Objective;

/// A map's reconstruction at each of its points, in two factors. It places new rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Locator {
    basis: Matrix<f64>,
    coefficients: Matrix<f64>,
    objective: Objective,
}

impl Locator {
    /// Takes the two factors: `basis` times `coefficients` has a row of data for each point.
    pub fn new(
        basis: Matrix<f64>,
        coefficients: Matrix<f64>,
        objective: Objective,
    ) -> Result<Self> {
        check_length("rows of coefficients", basis.columns(), coefficients.rows())?;
        let in_range =
            |matrix: &Matrix<f64>| check_finite(matrix.map(|value| value * 1e-10).view(), 1);
        in_range(&basis).and(in_range(&coefficients))?;
        Ok(Self { basis, coefficients, objective })
    }

    /// A row for each point.
    pub fn basis(&self) -> &Matrix<f64> {
        &self.basis
    }

    /// A column for each column of the data.
    pub fn coefficients(&self) -> &Matrix<f64> {
        &self.coefficients
    }

    /// For each row, the index of the point whose reconstruction fits it best, by angle or by
    /// distance as the objective says. A row gets the same alone as in a batch, on every CPU.
    pub fn best_points(&self, data: &dyn Rows, observer: &dyn Observer) -> Result<Vec<usize>> {
        check_width(self.coefficients.columns(), data.columns())?;
        check_rows(data, 0)?;
        let times = |matrix: &Matrix<f64>, vector: &[f64]| {
            let mut product = vec![0.0; matrix.rows()];
            vectorized(
                #[inline(always)]
                || {
                    for (index, out) in product.iter_mut().enumerate() {
                        *out = dot(matrix.row(index), vector);
                    }
                },
            );
            product
        };
        let gram: Vec<Vec<f64>> =
            self.coefficients.iter_rows().map(|row| times(&self.coefficients, row)).collect();
        let gram = Matrix::from_rows(&gram)?;
        let squared_length =
            |row: &[f64]| times(&gram, row).iter().zip(row).map(|(a, b)| a * b).sum::<f64>();
        // Both objectives come down to x·x̂ times a factor, less an offset.
        let terms = |length: f64| match self.objective {
            Objective::Cosine => (if length > 0.0 { 1.0 / length.sqrt() } else { 0.0 }, 0.0),
            Objective::SquaredError => (1.0, length / 2.0),
        };
        let terms: Vec<(f64, f64)> =
            self.basis.iter_rows().map(squared_length).map(terms).collect();
        observer.map_rows(data, |row| {
            let wide: Vec<f64> = row.iter().map(|&value| value.into()).collect();
            let products = times(&self.basis, &times(&self.coefficients, &wide));
            let fits = products
                .iter()
                .zip(&terms)
                .map(|(product, (factor, offset))| product * factor - offset);
            fits.enumerate()
                .fold((0, f64::NEG_INFINITY), |best, fit| if fit.1 > best.1 { fit } else { best })
                .0
        })
    }
}

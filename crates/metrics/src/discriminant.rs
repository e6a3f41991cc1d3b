//! Linear discriminant analysis, in which no row helps to explain its own class.

use numeric::indices::members;
use numeric::kernels::{add_scaled, dot};
use numeric::{Factor, Matrix, MatrixView, Rng};

/// The spread within classes is measured on at most so many rows.
const SAMPLE: usize = 5000;
/// This share of the mean variance is added to every axis, which keeps the flat ones harmless.
const RIDGE: f64 = 0.01;

pub(crate) struct Discriminant {
    /// To axes on which each class has variance 1.
    whitening: Factor,
    /// On those axes.
    means: Factor,
    sizes: Vec<usize>,
}

/// The inverse of the Cholesky factor of a positive definite matrix.
fn inverse_root(mut lower: Matrix<f64>) -> Matrix<f64> {
    let size = lower.rows();
    let mut inverse = Matrix::zeros(size, size);
    for row in 0..size {
        let mut own = vec![0.0; size];
        own[row] = 1.0;
        for column in 0..=row {
            let rest = lower.row(row)[column]
                - dot(&lower.row(row)[..column], &lower.row(column)[..column]);
            if column < row {
                lower.row_mut(row)[column] = rest / lower.row(column)[column];
                add_scaled(&mut own, -lower.row(row)[column], inverse.row(column));
            } else {
                lower.row_mut(row)[row] = rest.sqrt();
            }
        }
        add_scaled(inverse.row_mut(row), 1.0 / lower.row(row)[row], &own);
    }
    inverse
}

impl Discriminant {
    /// The `rows` of `points` have `classes` below `count`.
    pub(crate) fn fit(points: &Matrix, rows: &[usize], classes: &[usize], count: usize) -> Self {
        let (groups, width) = (members(count, classes.iter().copied()), points.columns());
        let mean = |own: &Vec<usize>| match own.is_empty() {
            true => vec![0.0; width],
            false => points.mean_of(&Vec::from_iter(own.iter().map(|&own| rows[own]))),
        };
        let (means, sample) =
            (Vec::from_iter(groups.iter().map(mean)), Rng::new(0).sample(rows.len(), SAMPLE));
        let mut spread = Matrix::zeros(width, width);
        for &own in &sample {
            let gaps = points.row(rows[own]).iter().zip(&means[classes[own]]);
            let gaps = Vec::from_iter(gaps.map(|(&value, mean)| f64::from(value) - mean));
            for axis in 0..width {
                add_scaled(
                    &mut spread.row_mut(axis)[..=axis],
                    gaps[axis] / sample.len() as f64,
                    &gaps[..=axis],
                );
            }
        }
        let trace: f64 = (0..width).map(|axis| spread.row(axis)[axis]).sum();
        (0..width)
            .for_each(|axis| spread.row_mut(axis)[axis] += RIDGE * trace.max(1e-9) / width as f64);
        let whitening = Factor::transposed(inverse_root(spread).map(|own| own as f32).view());
        let means = Matrix::from_fn(count, width, |class, axis| means[class][axis] as f32);
        let means = Factor::transposed(whitening.multiply(means.view()).view());
        Self { whitening, means, sizes: groups.iter().map(Vec::len).collect() }
    }

    /// For each fitted point and class, the logarithm of its likelihood, up to a constant. The points have `classes`.
    pub(crate) fn fits(&self, points: MatrixView<'_>, classes: &[usize]) -> Matrix {
        let mut all = Matrix::zeros(points.rows(), self.sizes.len());
        self.means.squared_distances_into(self.whitening.multiply(points).view(), all.values_mut());
        for (row, &class) in classes.iter().enumerate() {
            // Without the row, its class's mean lies farther from it, or there is none.
            let size = self.sizes[class] as f32;
            let farthest = all.row(row).iter().copied().fold(0.0, f32::max);
            let own = &mut all.row_mut(row)[class];
            *own = if size > 1.0 { *own * (size / (size - 1.0)).powi(2) } else { farthest };
            all.row_mut(row).iter_mut().for_each(|own| *own *= -0.5);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_root_whitens() {
        let mut rng = Rng::new(1);
        let rows = Matrix::from_fn(5, 9, |_, _| rng.normal());
        let whitening = inverse_root(Matrix::from_fn(5, 5, |a, b| dot(rows.row(a), rows.row(b))));
        let columns = rows.transposed();
        let white =
            Matrix::from_fn(5, 9, |row, column| dot(whitening.row(row), columns.row(column)));
        for (a, b) in (0..25).map(|own| (own / 5, own % 5)) {
            assert!((dot(white.row(a), white.row(b)) - f64::from(a == b)).abs() < 1e-9);
        }
    }
}

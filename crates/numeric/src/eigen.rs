//! The small dense steps of PCA. A library's last bits would differ between CPUs.

use crate::kernels::{add_scaled, dot, vectorized};
use crate::{Matrix, Observer, Result};

/// Makes the rows orthonormal, in order. A row that depends on earlier ones becomes zero.
pub(crate) fn orthonormalize(rows: &mut Matrix<f64>, observer: &dyn Observer) -> Result<()> {
    let columns = rows.columns();
    vectorized(
        #[inline(always)]
        || {
            for index in 0..rows.rows() {
                observer.check()?;
                let (earlier, rest) = rows.values_mut().split_at_mut(index * columns);
                let row = &mut rest[..columns];
                let before = dot(row, row);
                // The second round removes what rounding left in the first.
                for other in earlier.chunks(columns).chain(earlier.chunks(columns)) {
                    add_scaled(row, -dot(row, other), other);
                }
                let after = dot(row, row);
                let scale = if after > 1e-24 * before { 1.0 / after.sqrt() } else { 0.0 };
                row.iter_mut().for_each(|value| *value *= scale);
            }
            Ok(())
        },
    )
}

/// The eigenvalues of a symmetric matrix, largest first, with their vectors as rows (Jacobi).
pub(crate) fn symmetric_eigen(
    mut matrix: Matrix<f64>,
    observer: &dyn Observer,
) -> Result<(Vec<f64>, Matrix<f64>)> {
    let size = matrix.rows();
    let mut vectors = Matrix::from_fn(size, size, |row, column| f64::from(row == column));
    let negligible =
        1e-12 * (0..size).map(|index| matrix.row(index)[index].abs()).fold(0.0, f64::max);
    for _sweep in 0..40 {
        let mut rotated = false;
        for (p, q) in (0..size).flat_map(|q| (0..q).map(move |p| (p, q))) {
            if p == 0 {
                observer.check()?;
            }
            let (pp, pq, qq) = (matrix.row(p)[p], matrix.row(p)[q], matrix.row(q)[q]);
            if pq.abs() <= negligible {
                continue;
            }
            rotated = true;
            let theta = (qq - pp) / (2.0 * pq);
            let tan = theta.signum() / (theta.abs() + (theta * theta + 1.0).sqrt());
            let cos = 1.0 / (tan * tan + 1.0).sqrt();
            for target in [&mut matrix, &mut vectors] {
                let (before, after) = target.values_mut().split_at_mut(q * size);
                for (a, b) in before[p * size..][..size].iter_mut().zip(after) {
                    (*a, *b) = (cos * (*a - tan * *b), cos * (tan * *a + *b));
                }
            }
            // By symmetry, the two columns now equal the two rows, but for their crossings.
            let values = matrix.values_mut();
            for other in 0..size {
                (values[other * size + p], values[other * size + q]) =
                    (values[p * size + other], values[q * size + other]);
            }
            (values[p * size + p], values[q * size + q]) = (pp - tan * pq, qq + tan * pq);
            (values[p * size + q], values[q * size + p]) = (0.0, 0.0);
        }
        if !rotated {
            break;
        }
    }
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| matrix.row(b)[b].total_cmp(&matrix.row(a)[a]));
    Ok((order.iter().map(|&index| matrix.row(index)[index]).collect(), vectors.select_rows(&order)))
}

//! Twenty flat clouds of eight dimensions in 64 columns.

use numeric::{Matrix, Rng};

/// Cloud after cloud, which is the hardest order for a search that relies on one.
pub(crate) fn clouds(rows: usize) -> Matrix {
    let mut rng = Rng::new(0);
    let frames =
        Matrix::from_fn(20 * 9, 64, |line, _| rng.normal() * if line % 9 == 0 { 3.0 } else { 0.6 });
    let mut weights = [1.0; 9];
    Matrix::from_fn(rows, 64, |row, column| {
        if column == 0 {
            weights[1..].fill_with(|| rng.normal());
        }
        let terms = weights
            .iter()
            .zip(row * 20 / rows * 9..)
            .map(|(weight, line)| weight * frames.row(line)[column]);
        (terms.sum::<f64>() + 0.3 * rng.normal()) as f32
    })
}

//! NeRV's cost: the mean over rows of λ·KL(p‖q) + (1 − λ)·KL(q‖p).

use numeric::{Matrix, parallel};

/// exp of anything lower is lost in a sum that holds a 1.
const LOWEST_EXPONENT: f64 = -40.0;

/// Turns squared distances from `own` into probabilities ∝ exp(−distance / width). Returns the
/// offset that gives their logarithms: ln p = offset − distance / width.
pub(crate) fn soften(distances: &[f64], own: usize, width: f64, out: &mut [f64]) -> f64 {
    let nearest = distances[..own]
        .iter()
        .chain(&distances[own + 1..])
        .fold(f64::INFINITY, |a, &b| if b < a { b } else { a });
    let sharpness = 1.0 / width;
    for (out, distance) in out.iter_mut().zip(distances) {
        let exponent = (nearest - distance) * sharpness;
        *out = if exponent > LOWEST_EXPONENT { libm::exp(exponent) } else { 0.0 };
    }
    out[own] = 0.0;
    let total: f64 = out.iter().sum();
    out.iter_mut().for_each(|value| *value *= 1.0 / total);
    nearest * sharpness - libm::log(total)
}

pub(crate) struct Cost<'a> {
    /// Squared distances in the data.
    distances: &'a Matrix<f64>,
    widths: Vec<f64>,
    /// p, and the offsets of its logarithms.
    probabilities: Matrix<f64>,
    offsets: Vec<f64>,
    recall_weight: f64,
}

impl<'a> Cost<'a> {
    pub(crate) fn new(distances: &'a Matrix<f64>, widths: Vec<f64>, recall_weight: f64) -> Self {
        let mut probabilities = Matrix::zeros(widths.len(), widths.len());
        let offsets = (0..widths.len())
            .map(|row| soften(distances.row(row), row, widths[row], probabilities.row_mut(row)))
            .collect();
        Self { distances, widths, probabilities, offsets, recall_weight }
    }

    /// The cost and its gradient, for positions given as x, y, x, y, ….
    pub(crate) fn evaluate(&self, positions: &[f64]) -> (f64, Vec<f64>) {
        let (points, lambda) = (positions.as_chunks::<2>().0, self.recall_weight);
        let rows = points.len();
        // The cost is summed behind the gradient.
        let mut sums = parallel::sum_blocks(rows, 16, 2 * rows + 1, |block, sums| {
            let (mut on_map, mut q) = (vec![0.0; rows], vec![0.0; rows]);
            for i in block {
                let ([x, y], width, p, in_data) =
                    (points[i], self.widths[i], self.probabilities.row(i), self.distances.row(i));
                on_map.iter_mut().zip(points).for_each(|(out, other)| {
                    *out = (x - other[0]) * (x - other[0]) + (y - other[1]) * (y - other[1])
                });
                let (offset, sharpness) =
                    (soften(&on_map, i, width, &mut q) - self.offsets[i], 1.0 / width);
                let log_ratio = |j: usize| offset + (in_data[j] - on_map[j]) * sharpness;
                let (mut misses, mut intrusions) = (0.0, 0.0);
                for j in 0..rows {
                    misses -= p[j] * log_ratio(j);
                    intrusions += q[j] * log_ratio(j);
                }
                sums[2 * rows] += lambda * misses + (1.0 - lambda) * intrusions;
                let mut own = [0.0; 2];
                for j in 0..rows {
                    let pull = 2.0
                        * sharpness
                        * (lambda * (p[j] - q[j])
                            + (1.0 - lambda) * q[j] * (intrusions - log_ratio(j)));
                    for axis in 0..2 {
                        let force = pull * (points[i][axis] - points[j][axis]);
                        own[axis] += force;
                        sums[2 * j + axis] -= force;
                    }
                }
                (0..2).for_each(|axis| sums[2 * i + axis] += own[axis]);
            }
        });
        sums.iter_mut().for_each(|sum| *sum /= rows as f64);
        (sums.pop().unwrap_or_default(), sums)
    }
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    fn squared_distances(points: &Matrix<f64>) -> Matrix<f64> {
        Matrix::from_fn(points.rows(), points.rows(), |a, b| {
            points.row(a).iter().zip(points.row(b)).map(|(a, b)| (a - b).powi(2)).sum()
        })
    }

    #[test]
    fn the_cost_is_the_two_divergences_and_the_gradient_their_slope() {
        let mut rng = Rng::new(1);
        let [data, map] = [4, 2].map(|columns| Matrix::from_fn(21, columns, |_, _| rng.normal()));
        let widths: Vec<f64> = (0..21).map(|_| 1.0 + rng.uniform()).collect();
        let (in_data, on_map) = (squared_distances(&data), squared_distances(&map));
        for lambda in [0.0, 0.1, 1.0] {
            let cost = Cost::new(&in_data, widths.clone(), lambda);
            let (value, gradient) = cost.evaluate(map.values());

            let row_cost = |i: usize| {
                let [p, q] = [&in_data, &on_map].map(|distances| {
                    let weights: Vec<f64> = (0..21)
                        .filter(|&j| j != i)
                        .map(|j| (-distances.row(i)[j] / widths[i]).exp())
                        .collect();
                    weights
                        .iter()
                        .map(|weight| weight / weights.iter().sum::<f64>())
                        .collect::<Vec<_>>()
                });
                p.iter()
                    .zip(&q)
                    .map(|(p, q)| lambda * p * (p / q).ln() + (1.0 - lambda) * q * (q / p).ln())
                    .sum::<f64>()
            };
            assert!((value - (0..21).map(row_cost).sum::<f64>() / 21.0).abs() < 1e-12);

            for (index, slope) in gradient.iter().enumerate() {
                let [above, below] = [1e-5, -1e-5].map(|step| {
                    let mut moved = map.values().to_vec();
                    moved[index] += step;
                    cost.evaluate(&moved).0
                });
                assert!(((above - below) / 2e-5 - slope).abs() < 1e-7);
            }
        }
    }
}

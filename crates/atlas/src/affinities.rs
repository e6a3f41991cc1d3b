//! From the rows' neighbours to what attracts them in a layout.

use neighbors::{Neighbor, rank_by_all_columns};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Result, Rows};

/// How a row chooses among its candidates.
#[derive(Clone, Copy)]
pub(crate) struct Choosing<'a> {
    /// The rows in all their columns, which then rank the candidates again.
    pub(crate) whole: Option<&'a dyn Rows>,
    pub(crate) count: usize,
    /// How many of those count in effect.
    pub(crate) perplexity: f32,
}

impl Choosing<'_> {
    /// Each node's neighbours and their weights, for two or more rows whose `candidates` include themselves.
    /// The nodes are the rows in `order`.
    pub(crate) fn choices(
        self,
        candidates: &Matrix<Neighbor>,
        order: &[usize],
        observer: &dyn Observer,
    ) -> Result<Matrix<(u32, f32)>> {
        let (nodes, count) = (inverse(order), self.count.min(candidates.columns() - 1));
        observer.fill_rows((order.len(), count), 128, |block, out| {
            let others = |&row: &usize| {
                let mut list = candidates.row(row).to_vec();
                list.retain(|near| near.row as usize != row);
                list
            };
            let (rows, mut weights) = (&order[block], vec![0.0; count]);
            let mut lists = Vec::from_iter(rows.iter().map(others));
            if let Some(whole) = self.whole {
                rank_by_all_columns(whole, rows, &mut lists, |row| row);
            }
            for (near, out) in lists.iter().zip(out.chunks_mut(count)) {
                weigh(&near[..count], self.perplexity, &mut weights);
                for ((out, near), &weight) in out.iter_mut().zip(near).zip(&weights) {
                    *out = (nodes[near.row as usize] as u32, weight);
                }
            }
        })
    }
}

/// Gaussian weights that add up to 1, as wide as gives them the perplexity. `near` is sorted.
fn weigh(near: &[Neighbor], perplexity: f32, weights: &mut [f32]) {
    let (least, wanted) = (near[0].squared, libm::logf(perplexity));
    let range = (near[near.len() - 1].squared - least).clamp(f32::MIN_POSITIVE, f32::MAX);
    // The bounds are on the logarithm of how far the weights fall, from the first to the last.
    let (mut low, mut high, mut total) = (-3.0, 7.0, 0.0);
    for _ in 0..8 {
        let (middle, mut moment) = ((low + high) / 2.0, 0.0);
        let fall = libm::expf(middle);
        total = 0.0;
        for (weight, near) in weights.iter_mut().zip(near) {
            // Smaller weights would end as subnormal numbers, which are slow.
            let exponent = (fall * ((near.squared - least) / range)).min(20.0);
            // Near enough to exp(−exponent), and several times as quick.
            *weight = (0..8).fold(1.0 - exponent / 256.0, |power, _| power * power);
            (total, moment) = (total + *weight, moment + *weight * exponent);
        }
        *(if libm::logf(total) + moment / total > wanted { &mut low } else { &mut high }) = middle;
    }
    weights.iter_mut().for_each(|weight| *weight /= total);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_have_their_perplexity_at_any_scale_and_equals_weigh_alike() {
        let perplexity = |squared: &dyn Fn(f32) -> f32| {
            let near =
                Vec::from_iter((0..30).map(|row| Neighbor { squared: squared(row as f32), row }));
            let mut weights = [0.0; 30];
            weigh(&near, 12.0, &mut weights);
            assert!(
                (weights.iter().sum::<f32>() - 1.0).abs() < 1e-5
                    && weights.is_sorted_by(|a, b| a >= b)
            );
            weights.iter().map(|weight| -weight * weight.ln()).sum::<f32>().exp()
        };
        for scale in [1e-20, 1.0, 1e25] {
            for found in [
                perplexity(&|rank| scale * (100.0 + rank.sqrt())),
                perplexity(&|rank| scale * rank * rank),
            ] {
                assert!((found - 12.0).abs() < 0.6, "{scale}: {found}");
            }
        }
        assert!((perplexity(&|_| 0.0) - 30.0).abs() < 0.01);
    }
}

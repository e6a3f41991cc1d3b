//! Where rows that became known after the fit lie off its principal axes.
//!
//! The axes were not fitted to a new topic, so all new topics are projected to much the same place. Each
//! group of added rows therefore has one more axis of its own, on which the fitted rows count as 0.

use neighbors::Neighbor;
use numeric::kernels::{squared_length, vectorized};
use numeric::{Matrix, Result, Rows};

use crate::Reduction;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Offsets {
    /// The first known row that was added, and the group of each from there on.
    pub(crate) first: usize,
    pub(crate) groups: Vec<usize>,
    /// For each group, the mean of what the projection takes from its rows.
    pub(crate) means: Vec<Vec<f32>>,
}

impl Offsets {
    /// Adds a group of rows with these residuals, and returns its number.
    pub(crate) fn add_group(&mut self, residuals: &[&[f32]]) -> Result<usize> {
        let mean = Matrix::from_rows(residuals)?.mean_of(&Vec::from_iter(0..residuals.len()));
        self.means.push(mean.into_iter().map(|own| own as f32).collect());
        Ok(self.means.len() - 1)
    }

    /// Whether any of these known rows was added.
    pub(crate) fn concern(&self, near: &[Neighbor]) -> bool {
        !self.groups.is_empty() && near.iter().any(|own| own.row as usize >= self.first)
    }

    /// The nearest known rows of a row with this `residual`, with those axes counted in and in their new order;
    /// and how much of the residual's squared length the best of those axes explains.
    pub(crate) fn corrected(&self, near: &[Neighbor], residual: &[f32]) -> (Vec<Neighbor>, f64) {
        let explained = |own: &Neighbor| {
            let added = (own.row as usize).checked_sub(self.first);
            added.and_then(|added| self.groups.get(added)).map_or(0.0, |&group| {
                let mean = &self.means[group];
                let along: f32 = mean.iter().zip(residual).map(|(a, b)| a * b).sum();
                2.0 * along - vectorized(|| squared_length(mean)) as f32
            })
        };
        let shares = Vec::from_iter(near.iter().map(explained));
        let best = shares.iter().copied().fold(0.0, f32::max);
        // A known row stays at 0 from itself.
        let correct = |(own, share): (&Neighbor, f32)| Neighbor {
            squared: if own.squared > 0.0 { own.squared + (best - share) } else { 0.0 },
            row: own.row,
        };
        let mut all = Vec::from_iter(near.iter().zip(shares).map(correct));
        all.sort_by(|a, b| a.squared.total_cmp(&b.squared));
        (all, best.into())
    }
}

impl Reduction {
    /// What the projection takes from a row, in the coordinates' units. Empty if nothing is projected.
    pub(crate) fn residual_of(&self, data: &dyn Rows, row: usize) -> Vec<f32> {
        let Some(pca) = &self.pca else { return Vec::new() };
        let mut values = vec![0.0; data.columns()];
        data.read_row(row, &mut values);
        if self.metric == numeric::Metric::Cosine {
            numeric::normalize(&mut values);
        }
        let centred =
            values.iter().zip(&self.mean).map(|(&own, mean)| (f64::from(own) - mean) / self.unit);
        let mut rest = Vec::from_iter(centred);
        vectorized(
            #[inline(always)]
            || {
                for axis in pca.axes().iter_rows() {
                    let along = numeric::kernels::mixed_dot(&rest, axis);
                    rest.iter_mut()
                        .zip(axis)
                        .for_each(|(own, &part)| *own -= along * f64::from(part));
                }
            },
        );
        rest.into_iter().map(|own| own.clamp(-1e9, 1e9) as f32).collect()
    }
}

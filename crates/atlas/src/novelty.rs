//! Whether a row is unlike any that was fitted.
//!
//! A row's *strangeness* is its distance from its nearest known rows, with what the projection took
//! from it. That is set against the known rows' own, partly against its neighbours' and partly
//! against everyone's: the first alone excuses a row for lying near an outlier, and the second
//! alone condemns all of a loose cluster.

use neighbors::Neighbor;
use numeric::Matrix;
use serde::{Deserialize, Serialize};

/// One neighbour could be a stray, and many would reach beyond a small group.
const NEAREST: usize = 3;
/// About this share of new rows from the fitted source is called novel.
const FALSE_ALARMS: f64 = 0.01;
/// A crowd is odd if its rows are, on average, stranger for their place than this share of the known ones.
const ODD: f64 = 0.75;
/// A crowd is counted within the distance of so many known rows.
pub(crate) const RIVALS: usize = 5;
/// Keeps ratios finite where rows coincide.
const TINY: f64 = 1e-20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Yardstick {
    /// The known rows' median strangeness.
    usual: f64,
    /// The ratio that all but [`FALSE_ALARMS`] of them stay under.
    limit: f64,
    /// The ratio to its neighbours alone that [`ODD`] of them stay under.
    local_limit: f64,
    /// Axes fit their own rows better than new ones, whose residuals count this much to make up for it.
    residual_weight: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Novelty {
    /// Of each known row.
    pub(crate) strangeness: Vec<f32>,
    pub(crate) yardstick: Yardstick,
}

/// How unusual a row is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Oddity {
    /// Over 1 for a row that is stranger than its neighbours, and than nearly all fitted rows.
    pub(crate) alone: f32,
    /// Over 1 for a row that is stranger for its place than most. It is 0 for a known row.
    pub(crate) in_a_crowd: f32,
    /// The squared distance within which it has [`RIVALS`] known rows.
    pub(crate) room: f32,
}

fn strangeness(others: &[Neighbor], residual: f64) -> f64 {
    let nearest = &others[..others.len().min(NEAREST)];
    let sum = nearest.iter().map(|near| f64::from(near.squared)).sum::<f64>();
    (sum / nearest.len().max(1) as f64 + residual).sqrt().clamp(TINY, 1.0 / TINY)
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let rank = (share * values.len() as f64) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

impl Novelty {
    /// `found` has each known row's nearest, beginning with itself. They were projected onto so many `axes`.
    pub(crate) fn fit(found: &Matrix<Neighbor>, residuals: &[f64], axes: usize) -> Self {
        let of_row = |(near, &residual): (&[Neighbor], &f64)| strangeness(&near[1..], residual);
        let all = Vec::from_iter(found.iter_rows().zip(residuals).map(of_row));
        // Each axis takes up the noise of about one row.
        let spare = (1.0 - (axes + 1) as f64 / all.len() as f64).max(0.0);
        let yardstick = Yardstick {
            usual: quantile(all.clone(), 0.5),
            limit: 1.0,
            local_limit: 1.0,
            residual_weight: spare,
        };
        let mut novelty =
            Self { strangeness: all.iter().map(|&own| own as f32).collect(), yardstick };
        let ratios = Vec::from_iter(
            found
                .iter_rows()
                .zip(all)
                .map(|(near, own)| novelty.scales(&near[1..]).map(|scale| own / scale)),
        );
        let limit = |scale: usize, share: f64| {
            quantile(ratios.iter().map(|both| both[scale]).collect(), share).max(1.0)
        };
        (novelty.yardstick.local_limit, novelty.yardstick.limit) =
            (limit(0, ODD), limit(1, 1.0 - FALSE_ALARMS));
        novelty
    }

    /// The neighbours' mean strangeness, and its geometric mean with the usual one.
    fn scales(&self, others: &[Neighbor]) -> [f64; 2] {
        let sum =
            others.iter().map(|near| f64::from(self.strangeness[near.row as usize])).sum::<f64>();
        let local = (sum / others.len().max(1) as f64).max(TINY);
        [local, (local * self.yardstick.usual).sqrt()]
    }

    pub(crate) fn of(&self, others: &[Neighbor], residual: f64, is_known: bool) -> Oddity {
        let own = strangeness(
            others,
            residual * if is_known { 1.0 } else { self.yardstick.residual_weight },
        );
        let [local, mixed] = self.scales(others);
        Oddity {
            alone: (own / local.max(mixed * self.yardstick.limit)) as f32,
            in_a_crowd: if is_known {
                0.0
            } else {
                (own / local / self.yardstick.local_limit) as f32
            },
            room: others.iter().take(RIVALS).next_back().map_or(0.0, |near| near.squared),
        }
    }

    /// The strangeness of a row that is to become a known one.
    pub(crate) fn of_new(&self, near: &[Neighbor], residual: f64) -> f32 {
        strangeness(near, residual * self.yardstick.residual_weight) as f32
    }

    pub(crate) fn is_valid(&self) -> bool {
        let Yardstick { usual, limit, local_limit, residual_weight } = self.yardstick;
        let scales =
            self.strangeness.iter().map(|&own| own.into()).chain([usual, limit, local_limit]);
        scales.into_iter().all(|scale: f64| (1e-30..1e50).contains(&scale))
            && (0.0..=1.0).contains(&residual_weight)
    }
}

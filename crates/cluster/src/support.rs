//! How far a cluster stands apart, in figures and in words.

use numeric::indices::{count, members};
use numeric::{Choice, Observer, Result};

use crate::border::Borders;

/// The least separation of two groups that stand apart, and of two that are more than parts of one cloud.
const APART: f64 = 0.75;
const TOUCHING: f64 = 0.4;

/// A separation in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A gap parts it from all others.
    Apart,
    /// It meets another, but the rows thin out between them.
    Touching,
    /// It goes over into another, so its border is a matter of convenience.
    Continuum,
}

impl Standing {
    /// Of a [`Support::separation`].
    pub fn of(separation: f64) -> Self {
        match separation {
            APART.. => Self::Apart,
            TOUCHING.. => Self::Touching,
            _ => Self::Continuum,
        }
    }
}

impl Choice for Standing {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("apart", Self::Apart), ("touching", Self::Touching), ("continuum", Self::Continuum)]
    }
}

/// The evidence for a cluster. Both parts go from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Support {
    /// From the closer of its two main neighbours.
    pub separation: f64,
    /// The mean Jaccard index with the best match in trees of four fifths of the rows.
    pub stability: f64,
}

/// `clusters` groups the pieces. A single cluster has nothing to stand apart from.
pub(crate) fn separations(
    borders: &Borders<'_>,
    clusters: &[usize],
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let (pieces, contacts) = (
        members(count(clusters), clusters.iter().copied()),
        borders.crossings.contracted(clusters),
    );
    if pieces.len() == 1 {
        return Ok(vec![0.0]);
    }
    let peaks = Vec::from_iter(pieces.iter().map(|own| borders.peak(own)));
    observer.map_blocks(pieces.len(), 1, |own| {
        let mut others = Vec::from_iter(contacts.edges(own.start));
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        let from = |other: &(usize, f64)| {
            borders.separation(
                &pieces[own.start],
                &|piece| clusters[piece] == other.0,
                [peaks[own.start], peaks[other.0]],
            )
        };
        others.iter().take(2).map(from).fold(1.0, f64::min)
    })
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::samples::{cloud, neighborhoods, sides};

    #[test]
    fn a_real_group_stands_apart_and_the_halves_of_a_cloud_do_not() {
        let rows = cloud(&[(1000, 0.0), (300, 15.0)], &[1.0; 6], 1);
        let (near, leaves) = (neighborhoods(&rows), sides(&rows, &[0.0, 8.0]));
        let (borders, cuts) =
            (Borders::new(&near, &leaves), [vec![0, 0, 0], vec![0, 0, 1], vec![0, 1, 2]]);
        let apart = cuts.each_ref().map(|cut| separations(&borders, cut, &Unobserved).unwrap());
        assert_eq!((&apart[0][..], &apart[1][..], apart[2][2]), (&[0.0][..], &[1.0; 2][..], 1.0));
        assert!(apart[2][0] < 0.2 && apart[2][1] < 0.2, "{apart:?}");
    }

    #[test]
    fn two_gaussians_are_a_continuum_then_touch_and_then_stand_apart() {
        for columns in [2, 10] {
            let standing = |distance: f64| {
                let rows = cloud(&[(1000, 0.0), (1000, distance)], &vec![1.0; columns], 1);
                let (near, halves) = (neighborhoods(&rows), sides(&rows, &[distance as f32 / 2.0]));
                Standing::of(
                    separations(&Borders::new(&near, &halves), &[0, 1], &Unobserved).unwrap()[0],
                )
            };
            assert_eq!(
                [2.0, 5.0, 9.0].map(standing),
                [Standing::Continuum, Standing::Touching, Standing::Apart]
            );
        }
    }
}

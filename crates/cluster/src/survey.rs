//! What is counted once of a partition: its pieces, and the contacts between them.

use std::collections::BTreeMap;

use neighbors::TopK;
use numeric::indices::{count, members};
use numeric::kernels::{squared_distance, vectorized};
use numeric::{Observer, Result};

use crate::neighborhoods::Neighborhoods;

/// A piece is also in contact with so many nearest ones, since chance leaves gaps in a thin graph.
const BRIDGES: usize = 3;

/// Choices of neighbours that go one way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flow {
    pub(crate) count: f64,
    /// The sum of their edges' weights.
    pub(crate) weight: f64,
}

impl std::ops::AddAssign for Flow {
    fn add_assign(&mut self, other: Self) {
        (self.count, self.weight) = (self.count + other.count, self.weight + other.weight);
    }
}

/// Where a piece meets another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contact {
    pub(crate) outward: Flow,
    /// The choices in both directions.
    pub(crate) choices: f64,
    /// The mean over their ends; across a gap, the logarithm of its width.
    pub(crate) sparseness: f64,
}

pub(crate) struct Piece {
    pub(crate) rows: Vec<usize>,
    pub(crate) center: Vec<f64>,
    /// The mean over the ends of the choices within it.
    pub(crate) sparseness: f64,
    pub(crate) dimension: f64,
    pub(crate) contacts: BTreeMap<usize, Contact>,
}

pub(crate) struct Survey<'a> {
    pub(crate) near: &'a Neighborhoods<'a>,
    /// Each row's piece.
    pub(crate) owners: &'a [usize],
    pub(crate) pieces: Vec<Piece>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(near: &'a Neighborhoods<'a>, owners: &'a [usize]) -> Self {
        let mut contacts = vec![BTreeMap::<usize, Contact>::new(); count(owners)];
        let mut inner = vec![(0.0, 0.0); contacts.len()];
        for (row, &own) in owners.iter().enumerate() {
            for (other, weight) in near.choices(row) {
                let sparseness = (near.sparseness[row] + near.sparseness[other]) / 2.0;
                if owners[other] == own {
                    inner[own] = (inner[own].0 + sparseness, inner[own].1 + 1.0);
                    continue;
                }
                let trust = near.crossing_trust.map_or(1.0, |trust| trust(row, other));
                for (from, to, count) in [(own, owners[other], trust), (owners[other], own, 0.0)] {
                    let contact = contacts[from].entry(to).or_default();
                    contact.outward += Flow { count, weight: count * weight };
                    contact.choices += 1.0;
                    contact.sparseness += (sparseness - contact.sparseness) / contact.choices;
                }
            }
        }
        let groups = members(contacts.len(), owners.iter().copied());
        let piece = |((rows, contacts), (sum, choices)): ((Vec<usize>, _), (f64, f64))| Piece {
            center: near.rows.mean_of(&rows),
            sparseness: if choices > 0.0 { sum / choices } else { near.sparseness[rows[0]] },
            dimension: near.dimension(&rows),
            contacts,
            rows,
        };
        Self {
            near,
            owners,
            pieces: groups.into_iter().zip(contacts).zip(inner).map(piece).collect(),
        }
    }

    /// Adds a contact without choices between each piece and its nearest ones, where there is none.
    pub(crate) fn bridged(mut self, observer: &dyn Observer) -> Result<Self> {
        let bridges = observer.map_blocks(self.pieces.len(), 1, |own| {
            let (own, mut nearest) = (own.start, TopK::new(BRIDGES));
            vectorized(
                #[inline(always)]
                || {
                    for (other, piece) in
                        self.pieces.iter().enumerate().filter(|other| other.0 != own)
                    {
                        nearest.offer(
                            squared_distance(&self.pieces[own].center, &piece.center),
                            other,
                        );
                    }
                },
            );
            let others = nearest.into_sorted().into_iter().map(|found| found.1);
            let apart = others.filter(|other| !self.pieces[own].contacts.contains_key(other));
            Vec::from_iter(apart.map(|other| (own, other, self.gap(own, other))))
        })?;
        for (a, b, sparseness) in bridges.into_iter().flatten() {
            for (from, to) in [(a, b), (b, a)] {
                self.pieces[from].contacts.insert(to, Contact { sparseness, ..Contact::default() });
            }
        }
        Ok(self)
    }

    /// The sparseness across the narrowest gap that going back and forth between two pieces finds.
    fn gap(&self, first: usize, second: usize) -> f64 {
        let (mut from, mut ends, mut squared) = (self.pieces[second].center.clone(), [0; 2], 0.0);
        for piece in [first, second, first, second] {
            let mut nearest = TopK::new(1);
            vectorized(
                #[inline(always)]
                || {
                    for &row in &self.pieces[piece].rows {
                        nearest.offer(squared_distance(&from, self.near.rows.row(row)), row);
                    }
                },
            );
            let (distance, row) = nearest.into_sorted()[0];
            (from, ends, squared) = (self.near.rows.mean_of(&[row]), [ends[1], row], distance);
        }
        let around = ends.map(|row| self.near.sparseness[row]);
        (0.5 * libm::log(squared)).max((around[0] + around[1]) / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::samples::{cloud, sides};

    #[test]
    fn touching_pieces_share_their_choices_and_distant_ones_a_bridge() {
        let index = cloud(&[(400, 0.0), (200, 100.0)], &[1.0, 1.0], 1);
        let (near, owners) =
            (Neighborhoods::among(&index, &Unobserved).unwrap(), sides(&index, &[0.0, 50.0]));
        let survey = Survey::new(&near, &owners);
        let [there, back] = [(0, 1), (1, 0)].map(|(from, to)| survey.pieces[from].contacts[&to]);
        let crossing =
            |row: usize| near.choices(row).filter(|edge| owners[edge.0] != owners[row]).count();
        assert_eq!(there.choices, (0..600).map(crossing).sum::<usize>() as f64);
        assert_eq!(there.outward.count + back.outward.count, back.choices);
        assert!(
            survey.pieces[2].contacts.is_empty() && there.sparseness < survey.pieces[0].sparseness
        );
        let bridge = survey.bridged(&Unobserved).unwrap().pieces[2].contacts[&1];
        assert!(bridge.choices == 0.0 && (92.0..97.0).contains(&bridge.sparseness.exp()));
    }
}

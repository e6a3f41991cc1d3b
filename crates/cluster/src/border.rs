//! Two kinds of evidence that two groups of pieces stand apart.
//!
//! The *throat* compares the choices of neighbours that cross their border with those that would
//! cross a cut through the middle of either side. It is near 1 within one smooth cloud, in any
//! dimension, and needs no density. The *dip* is how much sparser the rows lie at the border than
//! at the peaks on both sides. It sees what the throat misses in few dimensions, such as noise
//! that fills a gap.

use numeric::kernels::{mixed_dot, vectorized};

use crate::survey::{Contact, Flow, Survey};

/// Pieces with less than this share of the most choices lie at the border's fringe.
const FRINGE: f64 = 0.4;
/// A side grows to so many rows, since a smaller one has no middle to compare with.
const LEAST_SIDE: usize = 70;
/// So many rows of a side tell its section to within a few hundredths, and to within a fifth.
pub(crate) const EXACTLY: usize = 256;
pub(crate) const ROUGHLY: usize = 32;
/// The choices that are followed from each of them.
const SAMPLED_CHOICES: usize = 2;
/// A side's length over its mean absolute deviation: 4 if it is even, and 3.1 if it is Gaussian.
const LENGTH: f64 = 3.75;
/// In more dimensions the distances to neighbours say too little of the density to be magnified further.
const MAX_DIMENSION: f64 = 2.0;
/// Among many contacts a small one looks dense by chance, by up to this over the root of its choices.
const FEW_CHOICES: f64 = 8.0;

/// A group's pieces along a border.
pub(crate) struct Side {
    /// Its choices of rows in the other group.
    pub(crate) crossing: Flow,
    /// Its choices that go one way through a cut in its middle, parallel to the border.
    pub(crate) section: Flow,
    /// Its choices of rows in any other group.
    pub(crate) leak: f64,
}

/// How the density falls at a border.
pub(crate) struct Dip {
    /// The logarithm of the lower peak's density over the border's.
    pub(crate) depth: f64,
    pub(crate) rows_at_peak: f64,
    /// At the border, in both directions.
    pub(crate) choices: f64,
    /// The logarithm of the border's density, up to a constant.
    pub(crate) density: f64,
}

/// Groups of a survey's pieces.
pub(crate) struct Grouping<'a> {
    pub(crate) survey: &'a Survey<'a>,
    /// Each piece's group.
    pub(crate) groups: Vec<usize>,
    /// Each group's pieces.
    pub(crate) members: Vec<Vec<usize>>,
}

impl<'a> Grouping<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, groups: Vec<usize>) -> Self {
        let members =
            numeric::indices::members(numeric::indices::count(&groups), groups.iter().copied());
        Self { survey, groups, members }
    }

    pub(crate) fn join(&mut self, kept: usize, absorbed: usize) {
        let pieces = std::mem::take(&mut self.members[absorbed]);
        pieces.iter().for_each(|&piece| self.groups[piece] = kept);
        self.members[kept].extend(pieces);
    }

    /// The groups in contact with this one, each with the choices between the two, most first.
    pub(crate) fn neighbors(&self, group: usize) -> Vec<(usize, f64)> {
        let mut totals = std::collections::BTreeMap::new();
        for &piece in &self.members[group] {
            for (&other, contact) in &self.survey.pieces[piece].contacts {
                *totals.entry(self.groups[other]).or_insert(0.0) += contact.choices;
            }
        }
        let mut others = Vec::from_iter(totals.into_iter().filter(|other| other.0 != group));
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        others
    }

    fn contacts(&self, piece: usize, group: usize) -> impl Iterator<Item = (usize, &Contact)> {
        let all = self.survey.pieces[piece].contacts.iter();
        all.filter(move |(other, _)| self.groups[**other] == group)
            .map(|(&other, contact)| (other, contact))
    }

    /// Both sides of the border between two groups that are in contact.
    pub(crate) fn sides(&self, [first, second]: [usize; 2], sampled_rows: usize) -> [Side; 2] {
        let pairs = [(first, second), (second, first)];
        let ends = self.main_contact([first, second]);
        let pieces = [0, 1].map(|side| self.pieces_around(ends[side], pairs[side].1));
        let [from, to] = pieces.each_ref().map(|pieces| self.center(pieces));
        let across = Vec::from_iter(to.iter().zip(&from).map(|(to, from)| to - from));
        [0, 1].map(|side| {
            let ((own, other), mut crossing, mut leak) = (pairs[side], Flow::default(), 0.0);
            for &piece in &self.members[own] {
                self.contacts(piece, other).for_each(|(_, contact)| crossing += contact.outward);
            }
            for (&to, contact) in
                pieces[side].iter().flat_map(|&piece| &self.survey.pieces[piece].contacts)
            {
                leak += if self.groups[to] == own { 0.0 } else { contact.outward.count };
            }
            Side { crossing, section: self.section(&pieces[side], &across, sampled_rows), leak }
        })
    }

    /// The pieces at the ends of the one with the most choices, or else of the narrowest gap.
    fn main_contact(&self, [first, second]: [usize; 2]) -> [usize; 2] {
        let of_piece = |&piece: &usize| {
            self.contacts(piece, second).map(move |(other, contact)| ([piece, other], contact))
        };
        let all = self.members[first].iter().flat_map(of_piece);
        let main = all.max_by(|(_, a), (_, b)| {
            a.choices.total_cmp(&b.choices).then(b.sparseness.total_cmp(&a.sparseness))
        });
        main.expect("the groups are in contact").0
    }

    /// A whole group may bend, and meet the `other` in several places. So only the stretch of its
    /// border around one piece stands for it.
    fn pieces_around(&self, start: usize, other: usize) -> Vec<usize> {
        let (own, mut side, mut seen) = (self.groups[start], vec![start], 0);
        let choices = |piece: usize| {
            self.contacts(piece, other).map(|(_, contact)| contact.choices).reduce(|a, b| a + b)
        };
        let least = choices(start).map(|most| FRINGE * most);
        while let Some(&piece) = side.get(seen) {
            for (next, contact) in self.contacts(piece, own) {
                if contact.choices > 0.0 && !side.contains(&next) && choices(next) >= least {
                    side.push(next);
                }
            }
            seen += 1;
        }
        while self.rows(&side) < LEAST_SIDE {
            let ties = side.iter().flat_map(|&piece| self.contacts(piece, own));
            let outer = ties.filter(|(piece, _)| !side.contains(piece));
            let Some((next, _)) = outer.max_by(|a, b| a.1.choices.total_cmp(&b.1.choices)) else {
                break;
            };
            side.push(next);
        }
        side
    }

    fn rows(&self, pieces: &[usize]) -> usize {
        pieces.iter().map(|&piece| self.survey.pieces[piece].rows.len()).sum()
    }

    fn center(&self, pieces: &[usize]) -> Vec<f64> {
        let (mut center, rows) =
            (vec![0.0; self.survey.near.rows.columns()], self.rows(pieces) as f64);
        for piece in pieces.iter().map(|&piece| &self.survey.pieces[piece]) {
            let share = piece.rows.len() as f64 / rows;
            center.iter_mut().zip(&piece.center).for_each(|(sum, value)| *sum += share * value);
        }
        center
    }

    /// A choice crosses a random cut with the chance of its own length over the side's, both taken
    /// `across`. Half of those that do go each way.
    fn section(&self, pieces: &[usize], across: &[f64], sampled_rows: usize) -> Flow {
        let near = self.survey.near;
        let (rows, count) = (self.rows(pieces), near.chosen.columns());
        let stride = rows.div_ceil(sampled_rows);
        let followed = (SAMPLED_CHOICES * sampled_rows / rows.div_ceil(stride)).min(count);
        let sample =
            pieces.iter().flat_map(|&piece| self.survey.pieces[piece].rows.iter().step_by(stride));
        let (mut places, mut steps) =
            (Vec::with_capacity(sampled_rows), Vec::with_capacity(SAMPLED_CHOICES * sampled_rows));
        vectorized(
            #[inline(always)]
            || {
                for (turn, &row) in sample.enumerate() {
                    let place = mixed_dot(across, near.rows.row(row));
                    places.push(place);
                    for rank in turn * followed..(turn + 1) * followed {
                        let (other, weight) = near.graph.edge(row, rank % count);
                        steps.push((
                            (mixed_dot(across, near.rows.row(other)) - place).abs(),
                            weight,
                        ));
                    }
                }
            },
        );
        let mean = places.iter().sum::<f64>() / places.len() as f64;
        let deviation =
            places.iter().map(|place| (place - mean).abs()).sum::<f64>() / places.len() as f64;
        let (mut section, each) =
            (Flow::default(), (rows * count) as f64 / steps.len() as f64 / 2.0);
        for (step, weight) in steps {
            // Pieces with one centre give 0/0, for which `min` takes the 1.
            let count = each * (step / (LENGTH * deviation)).min(1.0);
            section += Flow { count, weight: count * weight };
        }
        section
    }

    /// At the contact between two groups that is most surely dense: a pass, as between two summits.
    pub(crate) fn dip(&self, groups: [usize; 2]) -> Dip {
        let pieces = &self.survey.pieces;
        let [first, second] = groups.map(|group| {
            let own = self.members[group].iter().map(|&piece| &pieces[piece]);
            own.min_by(|a, b| a.sparseness.total_cmp(&b.sparseness)).expect("a group has pieces")
        });
        let peak = if first.sparseness > second.sparseness { first } else { second };
        let dimension = peak.dimension.min(MAX_DIMENSION);
        let at_worst = |contact: &Contact| {
            dimension * contact.sparseness + FEW_CHOICES / contact.choices.max(1.0).sqrt()
        };
        let contacts = self.members[groups[0]]
            .iter()
            .flat_map(|&piece| self.contacts(piece, groups[1]))
            .map(|found| found.1);
        let pass = contacts
            .min_by(|a, b| at_worst(a).total_cmp(&at_worst(b)))
            .expect("the groups are in contact");
        Dip {
            depth: dimension * (pass.sparseness - peak.sparseness),
            rows_at_peak: peak.rows.len() as f64,
            choices: pass.choices,
            density: -dimension * pass.sparseness,
        }
    }
}

/// The geometric mean over both sides of `measure` of the crossing, with `doubt` added, over the section.
pub(crate) fn throat(sides: &[Side; 2], measure: fn(&Flow) -> f64, doubt: f64) -> f64 {
    let [first, second] = sides
        .each_ref()
        .map(|side| (measure(&side.crossing) + doubt) / measure(&side.section).max(1e-9));
    (first * second).sqrt()
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::neighborhoods::Neighborhoods;
    use crate::samples::{cloud, sides};

    fn measured(distance: f64, columns: usize) -> (f64, f64) {
        let index =
            cloud(&[(1000, -distance / 2.0), (1000, distance / 2.0)], &vec![1.0; columns], 1);
        let (near, owners) =
            (Neighborhoods::among(&index, &Unobserved).unwrap(), sides(&index, &[0.0]));
        let survey = Survey::new(&near, &owners);
        let grouping = Grouping::new(&survey, vec![0, 1]);
        (
            throat(&grouping.sides([0, 1], EXACTLY), |flow| flow.count, 0.0),
            grouping.dip([0, 1]).depth,
        )
    }

    #[test]
    fn the_throat_narrows_as_two_clouds_part_in_any_dimension() {
        for columns in [2, 8, 40] {
            let [one, two] = [0.0, 6.0].map(|distance| measured(distance, columns).0);
            assert!((0.7..2.5).contains(&one) && two < 0.3, "{columns} columns: {one}, {two}");
        }
    }

    #[test]
    fn only_two_peaks_have_a_dip() {
        let [one, two] = [0.0, 5.0].map(|distance| measured(distance, 2).1);
        assert!(one < 0.25 && two > 0.7, "{one}, {two}");
    }
}

//! The method, step by step: from the rows' neighbours to a tree whose leaves are small communities.

use neighbors::{Neighbor, halve};
use numeric::indices::{count, members};
use numeric::{Matrix, Observer, Result, Rng, parallel};

use crate::border::Borders;
use crate::choosing::best_cut;
use crate::communities::{LEAF_RESOLUTION, by_consensus, once};
use crate::handfuls::absorbed;
use crate::hierarchy::{Merge, agglomerate, cut, postponed};
use crate::levels;
use crate::neighborhoods::{Neighborhoods, Trust};
use crate::stability::Resamples;
use crate::support::{Support, separations};

/// More rows are clustered by a sample, since they would show hardly any more groups.
pub const MAX_ROWS: usize = 100_000;

/// One partition of the leaves.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    /// Each leaf's cluster.
    pub clusters: Vec<usize>,
    /// Of each cluster.
    pub support: Vec<Support>,
}

/// Strictly nested partitions of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Nesting {
    /// Each row's leaf.
    pub leaves: Vec<usize>,
    /// One to six, from broad to fine.
    pub cuts: Vec<Cut>,
    /// The cut with the best score.
    pub natural: usize,
}

/// Distinct rows, and all ways to group them.
pub struct Tree<'a> {
    pub(crate) near: Neighborhoods<'a>,
    leaves: Vec<usize>,
    pieces: Vec<usize>,
    /// Of the leaves. The last ones are those that the best cut undoes.
    merges: Vec<Merge>,
    chosen: usize,
    resamples: Resamples,
}

impl<'a> Tree<'a> {
    /// `found` has each row's [`neighbor_count`](crate::neighbor_count) nearest and itself, and
    /// `copies` says how often it occurs.
    pub fn grow(
        rows: &'a Matrix,
        found: &Matrix<Neighbor>,
        copies: &[usize],
        trust: Trust<'_>,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let near = Neighborhoods::new(rows, found, copies, trust, observer)?;
        let communities = || -> Result<_> {
            let pieces = absorbed(&by_consensus(&near.graph, 1.0, seed, observer)?, found, copies);
            let within = near.graph.within(&pieces);
            Ok((once(&within, LEAF_RESOLUTION, &mut Rng::new(seed), observer)?, pieces))
        };
        // Each has steps that keep only one thread busy.
        let (own, resamples) =
            parallel::both(communities, || Resamples::new(&near, seed, observer));
        let ((leaves, pieces), resamples) = (own?, resamples?);
        let of_pieces = agglomerate(&near.graph, rows, &pieces, &[], near.dimension, observer)?;
        let is_undone =
            best_cut(&Borders::new(&near, &pieces), &of_pieces, &resamples, seed, observer)?;
        let chosen = 1 + is_undone.iter().filter(|&&own| own).count();
        let groups = cut(&postponed(&of_pieces, &is_undone), chosen);
        let groups = Vec::from_iter(pieces.iter().map(|&piece| groups[piece]));
        let merges =
            agglomerate(&near.graph, rows, &leaves, &[&pieces, &groups], near.dimension, observer)?;
        Ok(Self { near, leaves, pieces, merges, chosen, resamples })
    }

    /// Takes the communities for the best cut, if that left all rows in one cluster.
    #[must_use]
    pub fn parted(self) -> Self {
        Self { chosen: if self.chosen == 1 { count(&self.pieces) } else { self.chosen }, ..self }
    }

    /// Each row's cluster in the best cut.
    pub(crate) fn groups(&self) -> Vec<usize> {
        let clusters = cut(&self.merges, self.chosen);
        self.leaves.iter().map(|&leaf| clusters[leaf]).collect()
    }

    /// The levels, with their support. One has `wanted` clusters, if there are so many rows.
    pub fn nesting(&self, wanted: Option<usize>, observer: &dyn Observer) -> Result<Nesting> {
        let mut counts = levels::counts(&self.merges, self.chosen, count(&self.pieces));
        counts.extend(wanted.map(|wanted| wanted.min(self.leaves.len())));
        counts.sort_unstable();
        counts.dedup();
        let (leaves, cuts) = self.cuts(&counts);
        let of_pieces = Borders::new(&self.near, &self.pieces);
        observer.check()?;
        let with_support = |clusters: Vec<usize>| {
            let of_rows = Vec::from_iter(leaves.iter().map(|&leaf| clusters[leaf]));
            // A cut that is finer than the pieces makes its own.
            let finer = (count(&clusters) > of_pieces.rows.len())
                .then(|| Borders::new(&self.near, &of_rows));
            let borders = finer.as_ref().unwrap_or(&of_pieces);
            let owners = Vec::from_iter(borders.rows.iter().map(|rows| of_rows[rows[0]]));
            let members = members(count(&clusters), of_rows.iter().copied());
            let stabilities = observer.map_blocks(members.len(), 1, |own| {
                self.resamples.stability(&members[own.start])
            })?;
            let both = separations(borders, &owners, observer)?.into_iter().zip(stabilities);
            let support =
                both.map(|(separation, stability)| Support { separation, stability }).collect();
            Ok(Cut { clusters, support })
        };
        let cuts = cuts.into_iter().map(with_support).collect::<Result<_>>()?;
        Ok(Nesting { leaves, cuts, natural: counts.partition_point(|&count| count < self.chosen) })
    }

    /// Each row's leaf, and each leaf's cluster for each of the rising `counts`. If the last is over
    /// the number of leaves, the largest are halved.
    fn cuts(&self, counts: &[usize]) -> (Vec<usize>, Vec<Vec<usize>>) {
        let (mut leaves, first) = (self.leaves.clone(), count(&self.leaves));
        let (mut parts, mut origins) =
            (members(first, leaves.iter().copied()), Vec::from_iter(0..first));
        while parts.len() < counts[counts.len() - 1] {
            let largest =
                (0..parts.len()).max_by_key(|&part| parts[part].len()).expect("there are leaves");
            let [kept, moved] = halve(self.near.rows, &parts[largest]);
            moved.iter().for_each(|&row| leaves[row] = parts.len());
            parts[largest] = kept;
            parts.push(moved);
            origins.push(origins[largest]);
        }
        let at = |&count: &usize| match count <= first {
            true => {
                let clusters = cut(&self.merges, count);
                origins.iter().map(|&leaf| clusters[leaf]).collect()
            }
            false => Vec::from_iter(0..count),
        };
        (leaves, counts.iter().map(at).collect())
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::communities::common_parts;
    use crate::neighbor_count;
    use crate::samples::cloud;

    fn nest(blobs: &[(usize, f64)], copies_of_last: usize, wanted: Option<usize>) -> Nesting {
        let index = neighbors::Index::flat(cloud(blobs, &[1.0; 4], 1));
        let (rows, mut copies) = (index.rows(), vec![1; index.rows().rows()]);
        copies[rows.rows() - 1] = copies_of_last;
        let found = index.search_here(rows.view(), neighbor_count(rows.rows()) + 1);
        Tree::grow(rows, &found, &copies, Trust::All, 0, &Unobserved)
            .unwrap()
            .nesting(wanted, &Unobserved)
            .unwrap()
    }

    fn natural_count(nesting: &Nesting) -> usize {
        nesting.cuts[nesting.natural].support.len()
    }

    #[test]
    fn every_count_up_to_the_rows_is_a_cut_nested_in_the_others() {
        for wanted in [1, 2, 7, 90, 200, 999] {
            let nesting = nest(&[(120, 0.0), (80, 20.0)], 1, Some(wanted));
            assert!(nesting.cuts.iter().any(|cut| count(&cut.clusters) == wanted.min(200)));
            assert!(natural_count(&nesting) == 2 && nesting.cuts.len() <= 6);
            for pair in nesting.cuts.windows(2) {
                let common = common_parts(&pair[0].clusters, &pair[1].clusters);
                assert_eq!(count(&common), count(&pair[1].clusters));
            }
        }
    }

    #[test]
    fn a_far_row_is_a_group_only_if_it_has_many_copies() {
        let found = |place, copies| natural_count(&nest(&[(300, 0.0), (1, place)], copies, None));
        assert_eq!([found(30.0, 1), found(30.0, 50), found(0.0, 50)], [1, 2, 1]);
    }

    #[test]
    fn near_copies_are_a_group_only_if_they_are_many_or_isolated() {
        let size_of_their_group = |count: usize, shift: f32| {
            let all = cloud(&[(600, 0.0), (600, 20.0), (count, 0.0)], &[1.0; 20], 1);
            let index = neighbors::Index::flat(Matrix::from_fn(all.rows(), 20, |row, at| {
                match row < 1200 {
                    true => all.row(row)[at],
                    false => 0.01 * all.row(row)[at] + if at == 1 { shift } else { 0.0 },
                }
            }));
            let (rows, copies) = (index.rows(), vec![1; all.rows()]);
            let found = index.search_here(rows.view(), neighbor_count(rows.rows()) + 1);
            let groups =
                Tree::grow(rows, &found, &copies, Trust::All, 0, &Unobserved).unwrap().groups();
            groups.iter().filter(|&&own| own == groups[1200]).count()
        };
        let sizes = [(5, 9.0), (12, 9.0), (5, 60.0)]
            .map(|(count, shift)| size_of_their_group(count, shift));
        assert_eq!(sizes, [605, 12, 5]);
    }

    #[test]
    fn a_handful_of_rows_is_one_group() {
        assert!((1..10).all(|rows| natural_count(&nest(&[(rows, 0.0)], 1, Some(2))) == 1));
    }
}

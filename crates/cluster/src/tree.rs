//! The method, step by step: from the rows' neighbours to a tree whose leaves are small communities.

use neighbors::{Neighbor, halve};
use numeric::indices::{count, members, renumbered};
use numeric::{Matrix, Observer, Result, Rng};

use crate::branches::branches;
use crate::communities::{LEAF_RESOLUTION, by_consensus, common_parts, once};
use crate::hierarchy::{Hierarchy, cut};
use crate::neighborhoods::{Neighborhoods, Trust};
use crate::support::{Support, separations, stabilities};
use crate::survey::Survey;
use crate::{joining, levels, twin};

/// More rows are clustered by a sample, since they would show hardly any more groups.
pub const MAX_ROWS: usize = 100_000;
/// Up to this dimension a group is a line or a sheet. If it bends, it is lumpier than any Gaussian
/// without having lumps, but it can show a fork.
const FLAT: f64 = 2.5;
/// So many copies of one row are a group, if no other row is near.
pub const LEAST_GROUP: usize = 10;
/// No other row is near if the nearest is so many times farther than that one's own neighbours.
const ISOLATED: f64 = 3.0;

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
    /// The cut whose clusters stand apart, while their parts do not.
    pub natural: usize,
}

/// Distinct rows, and all ways to group them.
pub struct Tree<'a> {
    near: Neighborhoods<'a>,
    leaves: Vec<usize>,
    pieces: usize,
    /// Each row's group.
    pub(crate) groups: Vec<usize>,
    hierarchy: Hierarchy,
    seed: u64,
}

impl<'a> Tree<'a> {
    /// `found` has each row's [`neighbor_count`](crate::neighbor_count) nearest and itself, and
    /// `copies` says how often it occurs.
    pub fn grow(
        rows: &'a Matrix,
        found: &Matrix<Neighbor>,
        copies: &[usize],
        trust: Trust<'a>,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut near = Neighborhoods::new(rows, found, observer)?;
        match trust {
            Trust::All => {}
            Trust::InEdges(trust) => near.graph = near.graph.reweighted(trust),
            Trust::InCrossings(trust) => near.crossing_trust = Some(trust),
        }
        let pieces = by_consensus(&near.graph, 1.0, seed, observer)?;
        let groups = groups(&near, &pieces, seed, observer)?;
        observer.check()?;
        let leaves = once(&near.graph.within(&pieces), LEAF_RESOLUTION, &mut Rng::new(seed));
        observer.check()?;
        let heaps = heaps(&near, copies);
        let [leaves, pieces, groups] =
            [leaves, pieces, groups].map(|own| common_parts(&own, &heaps));
        let hierarchy = Hierarchy::new(&near.graph, rows, &leaves, &[&pieces, &groups], observer)?;
        Ok(Self { near, leaves, pieces: count(&pieces), groups, hierarchy, seed })
    }

    /// The levels, with their support. One has `wanted` clusters, if there are so many rows.
    pub fn nesting(&self, wanted: Option<usize>, observer: &dyn Observer) -> Result<Nesting> {
        let natural = count(&self.groups);
        let mut counts = levels::counts(&self.hierarchy, natural, self.pieces);
        counts.extend(wanted.map(|wanted| wanted.min(self.leaves.len())));
        counts.sort_unstable();
        counts.dedup();
        let (leaves, cuts) = self.cuts(&counts);
        let survey = Survey::new(&self.near, &leaves);
        observer.check()?;
        let stabilities = stabilities(&self.near, &leaves, &cuts, self.seed, observer)?;
        let with_support = |(clusters, stabilities): (Vec<usize>, Vec<f64>)| {
            let both = separations(&survey, &clusters, observer)?.into_iter().zip(stabilities);
            let support =
                both.map(|(separation, stability)| Support { separation, stability }).collect();
            Ok(Cut { clusters, support })
        };
        let cuts = cuts.into_iter().zip(stabilities).map(with_support).collect::<Result<_>>()?;
        Ok(Nesting { leaves, cuts, natural: counts.partition_point(|&count| count < natural) })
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
                let clusters = cut(&self.hierarchy.merges, count);
                origins.iter().map(|&leaf| clusters[leaf]).collect()
            }
            false => Vec::from_iter(0..count),
        };
        (leaves, counts.iter().map(at).collect())
    }
}

/// Each row's group: pieces join unless they stand apart. Where that gives a lumpy whole they join
/// only if they are close, and a flat whole is parted where it forks.
fn groups(
    near: &Neighborhoods<'_>,
    pieces: &[usize],
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let survey = Survey::new(near, pieces).bridged(observer)?;
    let broad = joining::unless_apart(&survey, observer)?;
    let rows = members(count(&broad), pieces.iter().map(|&piece| broad[piece]));
    let parts = members(rows.len(), broad.iter().copied());
    let is_flat = |rows: &[usize]| near.dimension(rows) <= FLAT;
    let lumpy = observer.map_blocks(rows.len(), 1, |group| {
        let own = &rows[group.start];
        Ok(parts[group.start].len() > 1
            && !is_flat(own)
            && twin::is_lumpy(near, own, seed, observer)?)
    })?;
    let lumpy = lumpy.into_iter().collect::<Result<Vec<bool>>>()?;
    let narrow =
        joining::if_close(&survey, &|a, b| broad[a] == broad[b] && lumpy[broad[a]], observer)?;
    let mut groups = Vec::from_iter(
        broad
            .iter()
            .zip(narrow)
            .map(|(&own, narrow)| if lumpy[own] { rows.len() + narrow } else { own }),
    );
    // Beside other groups, one that forks is just a group of that shape, like a letter among letters.
    if let Some(main) = rows.iter().position(|own| 2 * own.len() > pieces.len() && is_flat(own)) {
        let taken = count(&groups);
        parts[main]
            .iter()
            .zip(branches(&survey, &parts[main]))
            .for_each(|(&piece, branch)| groups[piece] = taken + branch);
    }
    Ok(renumbered(pieces.iter().map(|&piece| groups[piece])))
}

/// A number of its own for each isolated row with many copies, and 0 for all others. The graph
/// sees such a heap as one stray row.
fn heaps(near: &Neighborhoods<'_>, copies: &[usize]) -> Vec<usize> {
    let is_isolated = |row: usize| {
        let beyond = |&other: &u32| {
            near.nearest_gaps[row] > ISOLATED * libm::exp(near.sparseness[other as usize])
        };
        // Among a handful of rows there is no density to compare with.
        copies.len() < LEAST_GROUP || near.chosen.row(row).iter().any(beyond)
    };
    let is_heap = |row: usize| copies[row] >= LEAST_GROUP && is_isolated(row);
    renumbered((0..copies.len()).map(|row| if is_heap(row) { row + 1 } else { 0 }))
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::neighbor_count;
    use crate::samples::cloud;

    fn nest(blobs: &[(usize, f64)], copies_of_last: usize, wanted: Option<usize>) -> Nesting {
        let index = cloud(blobs, &[1.0; 4], 1);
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
    fn a_handful_of_rows_is_one_group() {
        assert!((1..10).all(|rows| natural_count(&nest(&[(rows, 0.0)], 1, Some(2))) == 1));
    }
}

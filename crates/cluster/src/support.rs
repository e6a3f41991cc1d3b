//! How far a cluster stands apart, and how well it survives resampling.

use numeric::indices::{count, members};
use numeric::{Observer, Result, Rng};

use crate::border::{Grouping, throat};
use crate::communities::{LEAF_RESOLUTION, once};
use crate::graph::Graph;
use crate::hierarchy::Hierarchy;
use crate::neighborhoods::Neighborhoods;
use crate::survey::Survey;

/// The widest throat is nearly always among those of so many neighbours with the most choices.
const MAIN_NEIGHBORS: usize = 2;
/// So many rows of a side tell a separation to within about 0.05, and a high one far better.
const SAMPLED_ROWS: usize = 96;
/// Each costs as much as a run of the consensus, and three tell stable from unstable.
const RESAMPLES: usize = 3;
/// The share of the rows in each, as is usual for subsampling.
const KEPT: f64 = 0.8;

/// The evidence for a cluster. Both parts go from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Support {
    /// 1 less its widest throat.
    pub separation: f64,
    /// The mean Jaccard index with the best match in the trees of resampled rows.
    pub stability: f64,
}

/// `clusters` groups the survey's pieces. A single cluster has nothing to stand apart from.
pub(crate) fn separations(
    survey: &Survey<'_>,
    clusters: &[usize],
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let grouping = Grouping::new(survey, clusters.to_vec());
    if grouping.members.len() == 1 {
        return Ok(vec![0.0]);
    }
    observer.map_blocks(grouping.members.len(), 1, |own| {
        let main = grouping.neighbors(own.start).into_iter().take(MAIN_NEIGHBORS);
        let throats = main.map(|(other, _)| {
            throat(&grouping.sides([own.start, other], SAMPLED_ROWS), |flow| flow.count, 0.0)
        });
        1.0 - throats.fold(0.0, f64::max).min(1.0)
    })
}

/// For each of the `cuts`, which group the `leaves` of the rows, that of each cluster.
pub(crate) fn stabilities(
    near: &Neighborhoods<'_>,
    leaves: &[usize],
    cuts: &[Vec<usize>],
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<Vec<f64>>> {
    let matches = observer.map_blocks(RESAMPLES, 1, |resample| {
        let mut rng = Rng::stream(!seed, resample.start as u64);
        let kept = rng.sample(leaves.len(), (KEPT * leaves.len() as f64).ceil() as usize);
        let (own_leaves, hierarchy) = regrown(near, &kept, &mut rng, observer)?;
        let of_cut = |cut: &Vec<usize>| {
            let clusters = members(count(cut), kept.iter().map(|&row| cut[leaves[row]]));
            Vec::from_iter(clusters.iter().map(|rows| best_match(rows, &own_leaves, &hierarchy)))
        };
        Ok(Vec::from_iter(cuts.iter().map(of_cut)))
    })?;
    let mut means = Vec::from_iter(cuts.iter().map(|cut| vec![0.0; count(cut)]));
    for matches in matches.into_iter().collect::<Result<Vec<_>>>()? {
        let pairs = means.iter_mut().flatten().zip(matches.into_iter().flatten());
        pairs.for_each(|(mean, index)| *mean += index / RESAMPLES as f64);
    }
    Ok(means)
}

/// A tree over some of the rows.
struct Regrown {
    hierarchy: Hierarchy,
    /// The rows under each leaf and each merge.
    sizes: Vec<usize>,
}

/// The leaves and the tree of the `kept` rows, from their choices among themselves.
fn regrown(
    near: &Neighborhoods<'_>,
    kept: &[usize],
    rng: &mut Rng,
    observer: &dyn Observer,
) -> Result<(Vec<usize>, Regrown)> {
    let mut numbers = vec![None; near.rows.rows()];
    kept.iter().zip(0..).for_each(|(&row, number)| numbers[row] = Some(number));
    let mut chosen = near.chosen.select_rows(kept);
    let still_chosen = |own: &'_ mut [u32]| {
        let mut length = 0;
        for rank in 0..own.len() {
            let number = numbers[own[rank] as usize];
            own[length] = number.unwrap_or_default();
            length += usize::from(number.is_some());
        }
        length
    };
    let width = chosen.columns().max(1);
    let lengths = Vec::from_iter(chosen.values_mut().chunks_mut(width).map(still_chosen));
    let lists = Vec::from_iter(
        (0..kept.len()).map(|row| &chosen.row(row)[..lengths.get(row).copied().unwrap_or(0)]),
    );
    let graph = Graph::of_shared_neighbors(&lists, observer)?;
    let leaves = once(&graph, LEAF_RESOLUTION, rng);
    observer.check()?;
    let pieces = once(&graph.contracted(&leaves), 1.0, rng);
    let pieces = Vec::from_iter(leaves.iter().map(|&leaf| pieces[leaf]));
    let hierarchy =
        Hierarchy::new(&graph, &near.rows.select_rows(kept), &leaves, &[&pieces], observer)?;
    let sizes = under_each_node(leaves.iter().copied(), &hierarchy);
    Ok((leaves, Regrown { hierarchy, sizes }))
}

fn under_each_node(leaves: impl Iterator<Item = usize>, hierarchy: &Hierarchy) -> Vec<usize> {
    let mut counts = vec![0; hierarchy.merges.len() + 1];
    leaves.for_each(|leaf| counts[leaf] += 1);
    for merge in &hierarchy.merges {
        counts.push(counts[merge.children[0]] + counts[merge.children[1]]);
    }
    counts
}

/// The highest Jaccard index of some rows with any node of a tree.
fn best_match(rows: &[usize], leaves: &[usize], tree: &Regrown) -> f64 {
    let shared = under_each_node(rows.iter().map(|&row| leaves[row]), &tree.hierarchy);
    let index =
        |(&shared, size): (&usize, &usize)| shared as f64 / (rows.len() + size - shared) as f64;
    shared.iter().zip(&tree.sizes).map(index).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::samples::{cloud, sides};

    #[test]
    fn a_real_group_has_support_and_the_halves_of_a_cloud_have_little() {
        let index = cloud(&[(1000, 0.0), (300, 15.0)], &[1.0; 6], 1);
        let (near, leaves) =
            (Neighborhoods::among(&index, &Unobserved).unwrap(), sides(&index, &[0.0, 8.0]));
        let (survey, cuts) =
            (Survey::new(&near, &leaves), [vec![0, 0, 0], vec![0, 0, 1], vec![0, 1, 2]]);
        let apart = cuts.each_ref().map(|cut| separations(&survey, cut, &Unobserved).unwrap());
        assert_eq!((&apart[0][..], &apart[1][..], apart[2][2]), (&[0.0][..], &[1.0; 2][..], 1.0));
        assert!(apart[2][0] < 0.2 && apart[2][1] < 0.2, "{apart:?}");
        let stable = stabilities(&near, &leaves, &cuts, 0, &Unobserved).unwrap();
        assert_eq!((&stable[1][..], stable[2][2]), (&[1.0; 2][..], 1.0));
        assert!(stable[2][0] < 0.7 && stable[2][1] < 0.7, "{stable:?}");
    }
}

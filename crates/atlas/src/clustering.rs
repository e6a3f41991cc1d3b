//! The stage that finds the levels of clusters on the graph of neighbours.

use cluster::{Nesting, Tree, Trust, neighbor_count};
use numeric::indices::{count, members};
use numeric::{Matrix, Observer, Result, Rows, Selected, require};

use crate::known::Known;
use crate::levels::link;
use crate::located::Located;
use crate::nearby::Nearby;
use crate::novelty::Novelty;
use crate::{Applied, Atlas, AtlasParams, ClusterLevel, Neighbors, Projected, Purpose, RowAnswer};

/// Keeps outlier scores finite in a cluster of identical rows. It is in the coordinates' units.
const LEAST_TYPICAL_DISTANCE: f64 = 1e-4;

/// A cluster with a smaller share of the rows may itself consist of outliers.
const RARE: f64 = 0.05;

/// Nested clusters of the fitted rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Levels {
    /// The clusters and all that led to them, which can be saved and applied to new rows.
    pub atlas: Atlas,
    /// For each fitted row.
    pub rows: Vec<RowAnswer>,
}

impl Levels {
    /// Clusters the rows that the `neighbors` are of.
    ///
    /// Given an `earlier` atlas and those rows, the clusters that persist keep the numbers that it gave
    /// them, and new ones get new numbers; unless `clusters` or `level` has changed since.
    pub fn new(
        neighbors: &Neighbors,
        earlier: Option<(&Atlas, &dyn Rows)>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let Neighbors { network, rows, nearby } = neighbors;
        let (Nearby { chosen, copies, index, .. }, params) = (&**nearby, &network.params);
        let voters = neighbor_count(chosen.len());
        let found =
            Matrix::from_fn(chosen.len(), voters + 1, |row, rank| nearby.found.row(row)[rank]);
        let tree = Tree::grow(index.rows(), &found, copies, Trust::All, params.seed, observer)?;
        let tree = if params.always_cuts { tree.parted() } else { tree };
        let nesting = tree.nesting(params.clusters, observer)?;
        let (natural, shown) = (nesting.natural, shown_level(&nesting, params)?);
        let residuals = Vec::from_iter(chosen.iter().map(|&row| rows.residuals[row]));
        let novelty = Novelty::fit(&found, &residuals, rows.coordinates.columns());
        let known = Known { index: index.clone(), leaves: nesting.leaves.clone(), voters, novelty };
        let numbered = |sizes: &[usize]| {
            let level = |(index, cut)| ClusterLevel::new(cut, sizes, index > natural);
            Vec::from_iter(nesting.cuts.iter().cloned().enumerate().map(level))
        };

        // The vote gives the sizes, by which the clusters are then numbered.
        let mut sizes = vec![0; count(&known.leaves)];
        let unnumbered = numbered(&sizes);
        let jury = known.jury(&unnumbered[natural], &unnumbered[shown]);
        let judged =
            observer.fill_rows((chosen.len() + nearby.others.len(), 1), 1024, |block, out| {
                for (out, (row, near)) in out.iter_mut().zip(block.map(|slot| nearby.in_slot(slot)))
                {
                    *out = jury.judge(near, rows.residuals[row]);
                }
            })?;
        let belongings = judged.select_rows(&nearby.slots).into_values();
        belongings.iter().for_each(|row| sizes[row.leaf] += 1);
        let mut levels = numbered(&sizes);
        let choice = |params: &AtlasParams| (params.clusters, params.level);
        if let Some((earlier, data)) =
            earlier.filter(|own| choice(own.0.params()) == choice(params))
        {
            numeric::check_length("rows", rows.rows(), data.rows())?;
            let before =
                Applied::new(&Selected { data, rows: chosen }, earlier, None, observer)?.rows;
            keep_numbers((&mut levels, shown), &known.leaves, earlier, &before);
        }
        link(&mut levels);

        let of_leaves = &levels[shown].of_leaves;
        let won =
            members(network.graph.units(), chosen.iter().map(|&row| rows.nearest[row].winner));
        let of_unit =
            |own: &Vec<usize>| of_leaves[jury.elect(own.iter().map(|&row| (known.leaves[row], 1)))];
        let clustered =
            chosen.iter().zip(&known.leaves).map(|(&row, &leaf)| (row, of_leaves[leaf]));
        let atlas = Atlas {
            network: network.clone(),
            unit_clusters: won.iter().map(of_unit).collect(),
            typical_distances: typical_distances(rows, clustered, levels[shown].clusters.len()),
            known: Some(known),
            levels,
            natural,
            shown,
        };
        Ok(Self { rows: atlas.answers(rows, &belongings), atlas })
    }

    /// All stages up to this one.
    pub(crate) fn of_rows(
        data: &dyn Rows,
        params: &AtlasParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let wild = preprocess::wild_rows(data, params.metric, observer)?;
        let projected = Projected::new(data, &wild, params, None, observer)?;
        Self::new(&Neighbors::new(projected, Purpose::Clusters, observer)?, None, observer)
    }
}

/// From 0.
fn shown_level(nesting: &Nesting, params: &AtlasParams) -> Result<usize> {
    let (cuts, count) = (&nesting.cuts, nesting.cuts.len());
    Ok(match (params.level, params.clusters) {
        (Some(level), _) => {
            let expected = format_args!("at most {count}, the number of levels in this data");
            require(level <= count, "level", expected, level)?;
            level - 1
        }
        (None, Some(wanted)) => cuts.partition_point(|cut| cut.support.len() <= wanted) - 1,
        (None, None) => nesting.natural,
    })
}

/// Numbers the clusters as the `earlier` atlas numbered most of their known rows `before`. Levels are
/// paired outward from the shown ones.
fn keep_numbers(
    (levels, shown): (&mut [ClusterLevel], usize),
    leaves: &[usize],
    earlier: &Atlas,
    before: &[RowAnswer],
) {
    for (index, level) in levels.iter_mut().enumerate() {
        let paired = (index + earlier.shown).checked_sub(shown);
        let Some(paired) = paired.and_then(|index| earlier.levels.get(index)) else { continue };
        // A given count numbers its clusters without gaps.
        let is_counted = index == shown && earlier.params().clusters.is_some();
        let taken = if is_counted { 0 } else { paired.clusters.len() };
        let clusters = before.iter().map(|row| (!row.is_novel).then(|| paired.cluster_of(row)));
        level.keep_numbers(leaves.iter().copied().zip(clusters), taken);
    }
}

/// For each of `count` clusters, from some rows with their clusters.
fn typical_distances(
    rows: &Located,
    clustered: impl ExactSizeIterator<Item = (usize, usize)>,
    count: usize,
) -> Vec<f64> {
    let (mut distances, total) = (vec![Vec::new(); count], clustered.len());
    clustered.for_each(|(row, cluster)| distances[cluster].push(rows.distance(row)));
    let median = |mut distances: Vec<f64>| {
        distances.sort_unstable_by(f64::total_cmp);
        distances.get(distances.len() / 2).map_or(0.0, |&median| median).max(LEAST_TYPICAL_DISTANCE)
    };
    let overall = median(distances.concat());
    let typical = |distances: Vec<f64>| {
        // A rare cluster that is looser than most is not left to be its own yardstick.
        let trust = (distances.len() as f64 / (RARE * total as f64)).min(1.0);
        let own = median(distances);
        own.min(overall * libm::pow(own / overall, trust * trust))
    };
    distances.into_iter().map(typical).collect()
}

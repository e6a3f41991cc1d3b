//! The stage that finds the levels of clusters on the graph of neighbours.

use cluster::{Nesting, Tree, Trust, neighbor_count};
use numeric::indices::{count, members};
use numeric::{Matrix, Observer, Result, Rows, check_length, require};

use crate::heritage::Heritage;
use crate::known::{Belonging, Jury, Known};
use crate::levels::link;
use crate::nearby::Nearby;
use crate::novelty::Novelty;
use crate::typical::typical_distances;
use crate::{
    Atlas, AtlasParams, ClusterLevel, Earlier, Neighbors, Projected, Purpose, RowAnswer, Succession,
};

/// Nested clusters of the fitted rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Levels {
    /// The clusters and all that led to them, which can be saved and applied to new rows.
    pub atlas: Atlas,
    /// For each fitted row.
    pub rows: Vec<RowAnswer>,
    /// What it has taken over from an earlier atlas.
    pub succession: Option<Succession>,
}

impl Levels {
    /// Clusters the rows that the `neighbors` are of.
    ///
    /// After an `earlier` atlas, the clusters that persist keep its numbers and the others get new ones.
    /// Those that it keeps get the rows that it gives them, but for new groups.
    pub fn new(
        neighbors: &Neighbors,
        earlier: Option<Earlier<'_>>,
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
        earlier.iter().try_for_each(|own| check_length("rows", rows.rows(), own.rows.len()))?;
        let heritage = earlier.and_then(|own| Heritage::of(own, params, chosen));
        let (natural, shown) = (nesting.natural, shown_level(&nesting, params, heritage.as_ref())?);
        let residuals = Vec::from_iter(chosen.iter().map(|&row| rows.residuals[row]));
        let novelty = Novelty::fit(&found, &residuals, rows.coordinates.columns());
        let (index, leaves) = (index.clone(), nesting.leaves.clone());
        let known = Known {
            index,
            leaves,
            voters,
            novelty,
            pinned: Vec::new(),
            offsets: Default::default(),
        };
        let numbered = |sizes: &[usize]| {
            let level = |(index, cut)| ClusterLevel::new(cut, sizes, index > natural);
            Vec::from_iter(nesting.cuts.iter().cloned().enumerate().map(level))
        };

        // The vote gives the sizes, by which the clusters are then numbered.
        let mut sizes = vec![0; count(&known.leaves)];
        let unnumbered = numbered(&sizes);
        let jury = known.jury(&unnumbered[natural], &unnumbered[shown]);
        let mut belongings = judged(neighbors, &jury, observer)?;
        belongings.iter().for_each(|row| sizes[row.leaf] += 1);
        let mut levels = numbered(&sizes);
        link(&mut levels);

        let of_leaves = &levels[shown].of_leaves;
        let won =
            members(network.graph.units(), chosen.iter().map(|&row| rows.nearest[row].winner));
        let of_unit =
            |own: &Vec<usize>| of_leaves[jury.elect(own.iter().map(|&row| (known.leaves[row], 1)))];
        let clustered =
            chosen.iter().zip(&known.leaves).map(|(&row, &leaf)| (row, of_leaves[leaf]));
        let mut atlas = Atlas {
            network: network.clone(),
            unit_clusters: won.iter().map(of_unit).collect(),
            typical_distances: typical_distances(rows, clustered, levels[shown].clusters.len()),
            known: Some(known),
            levels,
            natural,
            shown,
        };
        let mut succession = None;
        if let Some(heritage) = heritage {
            let passed = heritage.pass_to(atlas, observer)?;
            (atlas, succession) = (passed.0, Some(passed.1));
            let (leaves, level) =
                (&atlas.jury().expect("a fit keeps rows").known.leaves, &atlas.levels[shown]);
            let clustered =
                chosen.iter().zip(leaves).map(|(&row, &leaf)| (row, level.of_leaves[leaf]));
            atlas.typical_distances = typical_distances(rows, clustered, level.clusters.len());
            belongings = judged(neighbors, &atlas.jury().expect("a fit keeps rows"), observer)?;
        }
        let rows = atlas.answers(rows, &belongings);
        atlas.recount(&rows);
        Ok(Self { atlas, rows, succession })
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
fn shown_level(
    nesting: &Nesting,
    params: &AtlasParams,
    heritage: Option<&Heritage<'_>>,
) -> Result<usize> {
    let (cuts, count) = (&nesting.cuts, nesting.cuts.len());
    Ok(match (params.level, params.clusters) {
        (Some(level), _) => {
            let expected = format_args!("at most {count}, the number of levels in this data");
            require(level <= count, "level", expected, level)?;
            level - 1
        }
        (None, Some(wanted)) => cuts.partition_point(|cut| cut.support.len() <= wanted) - 1,
        (None, None) => heritage.map_or(nesting.natural, |own| {
            let cuts = Vec::from_iter(cuts.iter().map(|cut| &cut.clusters[..]));
            own.most_alike(&cuts, &nesting.leaves, nesting.natural)
        }),
    })
}

/// What the `jury` says of each row that the `neighbors` are of.
fn judged(
    neighbors: &Neighbors,
    jury: &Jury<'_>,
    observer: &dyn Observer,
) -> Result<Vec<Belonging>> {
    let Neighbors { rows, nearby, .. } = neighbors;
    let slots = nearby.chosen.len() + nearby.others.len();
    let judged = observer.fill_rows((slots, 1), 1024, |block, out| {
        for (out, (row, near)) in out.iter_mut().zip(block.map(|slot| nearby.in_slot(slot))) {
            *out = jury.judge(near, rows.residuals[row]);
        }
    })?;
    Ok(judged.select_rows(&nearby.slots).into_values())
}

//! Other clusters for some of the known rows, which every level and every later answer follows.

use std::collections::BTreeMap;
use std::sync::Arc;

use neighbors::Index;
use numeric::indices::members;
use numeric::{Matrix, Observer, Result, Rows};

use crate::known::{Known, heaviest};
use crate::nesting::{Home, Shift, renested};
use crate::offsets::Offsets;
use crate::placing::guides;
use crate::typical::median_distance;
use crate::{Atlas, FittedCluster};

/// A row that leaves its leaf looks for another among so many of its nearest.
const LOOKED_AT: usize = 32;

/// A row that the atlas did not know.
#[derive(Debug)]
struct Added {
    point: Vec<f32>,
    /// What the projection took from it, and that squared.
    residual: (Vec<f32>, f64),
    distance: f64,
    copies: usize,
}

/// An atlas's known rows while they get other clusters at its [`level`](Atlas::level).
///
/// The rows count from 0, and those that [`know`](Self::know) adds follow the atlas's own.
#[derive(Debug)]
pub struct Regrouping<'a> {
    atlas: &'a Atlas,
    known: &'a Known,
    targets: Vec<usize>,
    pinned: Vec<bool>,
    added: Vec<Added>,
    /// The added rows by the hashes of their points.
    by_hash: BTreeMap<u64, usize>,
    /// Only their marks count.
    clusters: Vec<FittedCluster>,
}

/// What a [`Regrouping`] ends in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Regrouped {
    /// With the new clusters. Their sizes are estimates where rows were sent one by one and the known rows stand for more.
    pub atlas: Atlas,
    /// By level and number, how much of a cluster is as it was, as a Jaccard index.
    pub unchanged: Vec<Vec<f64>>,
}

impl Atlas {
    /// Begins to change its clusters; `None` unless it [keeps rows](Self::keeps_rows).
    pub fn regrouping(&self) -> Option<Regrouping<'_>> {
        let (known, level) = (self.known.as_ref()?, &self.levels[self.shown]);
        Some(Regrouping {
            atlas: self,
            known,
            targets: known.leaves.iter().map(|&leaf| level.of_leaves[leaf]).collect(),
            pinned: (0..known.leaves.len()).map(|row| known.is_pinned(row)).collect(),
            added: Vec::new(),
            by_hash: BTreeMap::new(),
            clusters: level.clusters.clone(),
        })
    }
}

impl Regrouping<'_> {
    /// Each row's cluster as it is now.
    pub fn clusters(&self) -> &[usize] {
        &self.targets
    }

    /// The cluster that the atlas gave each of its own rows at a level, from 1. Panics if there is no such level.
    pub fn given(&self, level: usize) -> Vec<usize> {
        self.known.leaves.iter().map(|&leaf| self.atlas.levels[level - 1].of_leaves[leaf]).collect()
    }

    /// A number that no cluster has had.
    pub fn new_cluster(&mut self) -> usize {
        self.clusters.push(FittedCluster::default());
        self.clusters.len() - 1
    }

    /// The number of the cluster that holds junk.
    pub fn junk(&mut self) -> usize {
        let found = self.clusters.iter().position(|own| own.is_junk);
        let junk = found.unwrap_or_else(|| self.new_cluster());
        self.clusters[junk].is_junk = true;
        junk
    }

    /// Puts rows in a cluster, which is [kept](FittedCluster::is_kept) from then on.
    pub fn send(&mut self, rows: &[usize], cluster: usize) {
        self.put(rows, cluster);
        self.clusters[cluster].is_kept = true;
    }

    pub(crate) fn put(&mut self, rows: &[usize], cluster: usize) {
        rows.iter().for_each(|&row| self.targets[row] = cluster);
    }

    /// Has any row go with one of these if that is its nearest, whatever the others vote.
    pub fn pin(&mut self, rows: &[usize]) {
        rows.iter().for_each(|&row| self.pinned[row] = true);
    }

    /// The number of each row of `data`. One that the atlas did not know is added, and must be sent somewhere.
    pub fn know(&mut self, data: &dyn Rows, observer: &dyn Observer) -> Result<Vec<usize>> {
        let located = self.atlas.network.locate(data, observer)?;
        let all = Vec::from_iter(0..located.rows());
        let found = guides(&self.known.index, &located, &all, 1, observer)?;
        let points = located.points(&all);
        let number = |row: usize| {
            let near = found.row(row);
            if near[0].squared == 0.0 {
                return near[0].row as usize;
            }
            let next = self.added.len();
            let own = *self.by_hash.entry(neighbors::hash(points.row(row))).or_insert(next);
            if own == next {
                self.added.push(Added {
                    point: points.row(row).to_vec(),
                    residual: (
                        self.atlas.reduction().residual_of(data, row),
                        located.residuals[row],
                    ),
                    distance: located.distance(row),
                    copies: 0,
                });
                self.targets.push(self.targets[near[0].row as usize]);
                self.pinned.push(false);
            }
            self.added[own].copies += 1;
            self.known.leaves.len() + own
        };
        Ok(all.iter().copied().map(number).collect())
    }

    /// The atlas with those clusters, and with levels that are nested around them.
    pub fn finish(self, observer: &dyn Observer) -> Result<Regrouped> {
        let (atlas, index) = (self.atlas, self.index(observer)?);
        let (leaves, homes) = self.leaves(&index, observer)?;
        let finest = &atlas.levels[atlas.levels.len() - 1];
        let peers = members(finest.clusters.len(), self.given(atlas.levels.len()));
        let mut shifts = BTreeMap::<_, (usize, f64)>::new();
        for (row, &leaf) in leaves.iter().enumerate() {
            let before = self.known.leaves.get(row).copied();
            let size = match before.map(|own| finest.of_leaves[own]) {
                Some(own) => finest.clusters[own].size as f64 / peers[own].len() as f64,
                None => self.added[row - self.known.leaves.len()].copies as f64,
            };
            let sum = shifts.entry((before, leaf)).or_default();
            *sum = (sum.0 + 1, sum.1 + size);
        }
        let shifts = shifts.into_iter().map(|((before, after), (rows, size))| Shift {
            before,
            after,
            rows,
            size,
        });
        let (levels, unchanged) =
            renested((&atlas.levels, atlas.shown), &Vec::from_iter(shifts), &homes, &self.clusters);

        let (mut novelty, offsets) = (self.known.novelty.clone(), self.offsets()?);
        let added = index.rows().view().slice_rows(self.known.leaves.len()..leaves.len());
        let found = index.search(added, LOOKED_AT.min(leaves.len()), observer)?;
        for (own, near) in self.added.iter().zip(found.iter_rows()) {
            let (near, explained) = offsets.corrected(near, &own.residual.0);
            novelty
                .strangeness
                .push(novelty.of_new(&near[1..], (own.residual.1 - explained).max(0.0)));
        }
        let pinned = Vec::from_iter((0..leaves.len()).filter(|&row| self.pinned[row]));
        let atlas = Atlas {
            unit_clusters: self.unit_clusters(&index, observer)?,
            typical_distances: self.typical_distances(),
            known: Some(Known {
                index,
                leaves,
                novelty,
                pinned,
                offsets,
                voters: self.known.voters,
            }),
            levels,
            ..atlas.clone()
        };
        Ok(Regrouped { atlas, unchanged })
    }

    /// The added rows of one cluster are a group.
    fn offsets(&self) -> Result<Offsets> {
        let (mut offsets, first) = (self.known.offsets.clone(), self.known.leaves.len());
        if self.added.first().is_none_or(|own| own.residual.0.is_empty()) {
            return Ok(offsets);
        }
        let mut numbers = BTreeMap::new();
        let groups = members(self.clusters.len(), self.targets[first..].iter().copied());
        for (cluster, rows) in groups.iter().enumerate().filter(|own| !own.1.is_empty()) {
            let residuals = Vec::from_iter(rows.iter().map(|&row| &self.added[row].residual.0[..]));
            numbers.insert(cluster, offsets.add_group(&residuals)?);
        }
        offsets.first = first - offsets.groups.len();
        offsets.groups.extend(self.targets[first..].iter().map(|own| numbers[own]));
        Ok(offsets)
    }

    fn index(&self, observer: &dyn Observer) -> Result<Arc<Index>> {
        let own = &self.known.index;
        if self.added.is_empty() {
            return Ok(own.clone());
        }
        let added = self.added.iter().map(|own| &own.point[..]);
        let rows = Matrix::from_rows(&Vec::from_iter(own.rows().iter_rows().chain(added)))?;
        Ok(Index::new(rows, own.centers().clone(), observer)?.into())
    }

    /// Each row's leaf, and for each leaf what it was and its cluster. A leaf goes where most of its rows go.
    /// The others join the nearest leaf of their cluster, so that no level gets crumbs.
    fn leaves(&self, index: &Index, observer: &dyn Observer) -> Result<(Vec<usize>, Vec<Home>)> {
        let (before, targets) = (&self.known.leaves, &self.targets);
        let (mut leaves, mut homes) = (vec![None; targets.len()], Vec::new());
        let groups = members(numeric::indices::count(before), before.iter().copied());
        for (leaf, rows) in groups.iter().enumerate().filter(|own| !own.1.is_empty()) {
            let home = heaviest(rows.iter().map(|&row| (targets[row], 1)));
            let staying = rows.iter().filter(|&&row| targets[row] == home);
            staying.for_each(|&row| leaves[row] = Some(homes.len()));
            homes.push((Some(leaf), home));
        }
        let strays = Vec::from_iter((0..targets.len()).filter(|&row| leaves[row].is_none()));
        let count = LOOKED_AT.min(targets.len());
        let found = index.search(index.rows().select_rows(&strays).view(), count, observer)?;
        let settled = leaves.clone();
        for (&row, near) in strays.iter().zip(found.iter_rows()) {
            let mates = near.iter().map(|own| own.row as usize);
            let nearest =
                mates.filter(|&own| targets[own] == targets[row]).find_map(|own| settled[own]);
            let any = || homes.iter().position(|own| own.1 == targets[row]);
            leaves[row] = Some(nearest.or_else(any).unwrap_or_else(|| {
                homes.push((None, targets[row]));
                homes.len() - 1
            }));
        }
        Ok((leaves.into_iter().flatten().collect(), homes))
    }

    fn unit_clusters(&self, index: &Index, observer: &dyn Observer) -> Result<Vec<usize>> {
        let (units, points) = (self.atlas.graph().prototypes(), index.rows());
        let coordinates =
            Matrix::from_fn(points.rows(), units.columns(), |row, axis| points.row(row)[axis]);
        let nearest = units.nearest_observed(&coordinates, observer)?;
        let won = members(units.count(), nearest.iter().map(|own| own.winner));
        let of_unit = |(rows, &before): (&Vec<usize>, &usize)| match rows.is_empty() {
            true => before,
            false => heaviest(rows.iter().map(|&row| (self.targets[row], 1))),
        };
        Ok(won.iter().zip(&self.atlas.unit_clusters).map(of_unit).collect())
    }

    /// A known row's own distance is not kept, so the usual one of its earlier cluster stands for it.
    fn typical_distances(&self) -> Vec<f64> {
        let given = self.given(self.atlas.level());
        let distance = |row: usize| match given.get(row) {
            Some(&cluster) => self.atlas.typical_distances[cluster],
            None => self.added[row - given.len()].distance,
        };
        let groups = members(self.clusters.len(), self.targets.iter().copied());
        groups
            .into_iter()
            .map(|own| median_distance(own.into_iter().map(distance).collect()))
            .collect()
    }
}

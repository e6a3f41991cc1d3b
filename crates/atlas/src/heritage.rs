//! What a new fit takes over from an earlier one.

use std::collections::BTreeMap;

use numeric::indices::{count, members};
use numeric::{Observer, Result};

use crate::known::heaviest;
use crate::overlap::Overlap;
use crate::succession::{PERSISTING, Succession, changes};
use crate::{Atlas, AtlasParams, ClusterLevel, FittedCluster, RowAnswer, Standing};

/// With more, each of the two has most of its rows in the other.
const THE_SAME: f64 = 0.5;
/// Rows of which more than one in so many are novel are a new group. Of familiar rows about 1% are.
const NEW: usize = 4;
/// A cluster whose share fell under this part of what it was has only strays left.
const STRAYS: f64 = 0.25;

/// An atlas that a fit succeeds.
#[derive(Clone, Copy, Debug)]
pub struct Earlier<'a> {
    /// Its clusters give their numbers to those that persist.
    pub atlas: &'a Atlas,
    /// Its answers for the rows of the new fit.
    pub rows: &'a [RowAnswer],
    /// Clusters that are to stay as it draws them, beside those that it has [kept](crate::FittedCluster::is_kept).
    pub kept: &'a [usize],
    /// Whether the fit only trains it further, and so is to equal an unbroken one.
    pub is_resumed: bool,
}

/// An earlier atlas, with its answers for the known rows of the new one.
pub(crate) struct Heritage<'a> {
    earlier: Earlier<'a>,
    rows: Vec<RowAnswer>,
    kept: Vec<bool>,
    /// Whether the cut is left to it, and not to the settings or the data alone.
    chooses_cut: bool,
}

impl<'a> Heritage<'a> {
    /// `None` if the fit takes nothing over. `chosen` are its known rows.
    pub(crate) fn of(earlier: Earlier<'a>, params: &AtlasParams, chosen: &[usize]) -> Option<Self> {
        let clusters = earlier.atlas.levels[earlier.atlas.shown].clusters.iter().enumerate();
        let kept =
            Vec::from_iter(clusters.map(|own| own.1.is_kept || earlier.kept.contains(&own.0)));
        let choice = |params: &AtlasParams| (params.clusters, params.level);
        let is_cut_anew = earlier.is_resumed && choice(earlier.atlas.params()) != choice(params);
        let has_groups = earlier.atlas.levels[earlier.atlas.shown].count() > 1;
        let chooses_cut = !earlier.is_resumed && has_groups && choice(params) == (None, None);
        let rows = chosen.iter().map(|&row| earlier.rows[row]).collect();
        (!is_cut_anew || kept.contains(&true)).then_some(Self { earlier, rows, kept, chooses_cut })
    }

    fn overlap(&self, earlier: usize, later: impl Iterator<Item = usize>) -> Overlap {
        let level = &self.earlier.atlas.levels[earlier];
        let before = self.rows.iter().map(|row| (!row.is_novel).then(|| level.cluster_of(row)));
        Overlap::of(before.zip(later).map(|(before, later)| (before, later, 1)))
    }

    /// Of some cuts of the `leaves`, the one in which most of the earlier clusters persist; among equals the `usual` one.
    pub(crate) fn most_alike(&self, cuts: &[&[usize]], leaves: &[usize], usual: usize) -> usize {
        let atlas = self.earlier.atlas;
        if !self.chooses_cut {
            return usual;
        }
        let likeness = |cut: usize| {
            let table = self.overlap(atlas.shown, leaves.iter().map(|&leaf| cuts[cut][leaf]));
            let weighed = |pair: (usize, usize)| table.jaccard(pair) * table.shared[&pair] as f64;
            (table.matches(PERSISTING).into_iter().map(weighed).sum::<f64>(), cut)
        };
        let all = (0..cuts.len()).chain([usual]).map(likeness);
        all.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |own| own.1)
    }

    /// The clusters of any levels that are most like the earlier ones, and else those of the natural level.
    ///
    /// The natural level of the same source varies from one sample to the next, which should renumber nothing.
    /// But where it shows that a gap has opened or closed, it has its way.
    fn recut(&self, atlas: &Atlas, leaves: &[usize], observer: &dyn Observer) -> Result<Atlas> {
        let (earlier, levels) = (self.earlier.atlas, &atlas.levels);
        let stands = |own: &FittedCluster, standing| {
            !own.is_unmeasured && Standing::of(own.separation) == standing
        };
        // For each cluster of the level below: the best likeness within it, and the clusters that give it.
        let mut below: Vec<(f64, Vec<(usize, usize)>)> = Vec::new();
        for (index, level) in levels.iter().enumerate().rev() {
            let table = self.overlap(earlier.shown, of_rows(level, leaves));
            let mut best =
                Vec::from_iter((0..level.clusters.len()).map(|own| (0.0, vec![(index, own)])));
            for pair in table.matches(PERSISTING) {
                let has_closed = index > atlas.natural
                    && stands(&earlier.levels[earlier.shown].clusters[pair.0], Standing::Apart)
                    && stands(&level.clusters[pair.1], Standing::Continuum);
                best[pair.1].0 =
                    if has_closed { 0.0 } else { table.jaccard(pair) * table.shared[&pair] as f64 };
            }
            let finer = levels.get(index + 1).map_or(&[][..], |own| &own.clusters);
            let parts = members(best.len(), finer.iter().map(|own| own.parent.unwrap_or(0)));
            for (own, parts) in best.iter_mut().zip(parts).filter(|own| !own.1.is_empty()) {
                let likeness: f64 = parts.iter().map(|&part| below[part].0).sum();
                let cut = Vec::from_iter(parts.iter().flat_map(|&part| below[part].1.clone()));
                let is_apart =
                    |own: &(usize, usize)| stands(&levels[own.0].clusters[own.1], Standing::Apart);
                if likeness > own.0
                    || index < atlas.natural && (own.0 == 0.0 || cut.iter().all(is_apart))
                {
                    *own = (likeness, cut);
                }
            }
            below = best;
        }
        let mut regrouping = atlas.regrouping().expect("a fit keeps rows");
        let rows = Vec::from_iter(
            levels.iter().map(|own| members(own.clusters.len(), of_rows(own, leaves))),
        );
        let mut cut =
            Vec::from_iter(below.into_iter().flat_map(|own| own.1).map(|own| &rows[own.0][own.1]));
        cut.sort_by_key(|own| std::cmp::Reverse(own.len()));
        for rows in cut {
            let cluster = regrouping.new_cluster();
            regrouping.put(rows, cluster);
        }
        Ok(regrouping.finish(observer)?.atlas)
    }

    /// Whether an earlier cluster that gets so many rows has more than strays.
    fn is_present(&self, cluster: usize, rows: usize) -> bool {
        let clusters = &self.earlier.atlas.levels[self.earlier.atlas.shown].clusters;
        let all: usize = clusters.iter().map(|own| own.size).sum();
        (rows * all) as f64 >= STRAYS * (clusters[cluster].size * self.rows.len()) as f64
    }

    /// For each known row, the kept cluster that it goes to, and whether it went against its leaf.
    fn claims(&self, atlas: &Atlas, leaves: &[usize]) -> Vec<Option<(usize, bool)>> {
        let claim = |row: usize| {
            Some(&self.rows[row])
                .filter(|own| !own.is_novel && self.kept[own.cluster])
                .map(|own| own.cluster)
        };
        let is_new = |rows: &Vec<usize>| {
            NEW * rows.iter().filter(|&&row| self.rows[row].is_novel).count() > rows.len()
        };
        let (mut claims, mut leads) = (vec![None; leaves.len()], vec![false; self.kept.len()]);
        let of_leaves = &atlas.levels[atlas.shown].of_leaves;
        let clusters = members(atlas.clusters(), leaves.iter().map(|&leaf| of_leaves[leaf]));
        let are_new = Vec::from_iter(clusters.iter().map(|rows| {
            2 * rows.iter().filter(|&&row| self.rows[row].is_novel).count() > rows.len()
        }));
        for (leaf, rows) in members(count(leaves), leaves.iter().copied()).iter().enumerate() {
            let is_new = is_new(rows) || are_new[of_leaves[leaf]];
            let votes = rows.iter().filter_map(|&row| Some((claim(row)?, 1)));
            let is_claimed = !is_new && 2 * votes.clone().count() > rows.len();
            let home = is_claimed.then(|| heaviest(votes));
            home.inspect(|&own| leads[own] = true);
            for &row in rows {
                // A row that was itself corrected stays so, even in a new group.
                let holds = !is_new || self.rows[row].is_drawn && self.rows[row].is_known;
                let own = claim(row).filter(|_| holds).or(home);
                claims[row] = own.map(|own| (own, Some(own) != home));
            }
        }
        let mut sizes = vec![0; self.kept.len()];
        claims.iter().flatten().for_each(|own| sizes[own.0] += 1);
        for own in &mut claims {
            own.take_if(|own| !leads[own.0] && !self.is_present(own.0, sizes[own.0]));
        }
        claims
    }

    /// Gives the kept clusters their rows, and all that persist their numbers.
    pub(crate) fn pass_to(
        &self,
        mut atlas: Atlas,
        observer: &dyn Observer,
    ) -> Result<(Atlas, Succession)> {
        let (earlier, mut fixed) = (self.earlier.atlas, BTreeMap::new());
        let leaves = |atlas: &Atlas| atlas.known.as_ref().expect("a fit keeps rows").leaves.clone();
        let (has_kept, given) = (self.kept.contains(&true), &earlier.levels[earlier.shown]);
        if self.chooses_cut {
            atlas = self.recut(&atlas, &leaves(&atlas), observer)?;
        }
        if has_kept {
            let mut regrouping = atlas.regrouping().expect("a fit keeps rows");
            for (row, claim) in self.claims(&atlas, &leaves(&atlas)).into_iter().enumerate() {
                let Some((cluster, is_stray)) = claim else { continue };
                let own = *fixed.entry(cluster).or_insert_with(|| {
                    if given.clusters[cluster].is_junk {
                        regrouping.junk()
                    } else {
                        regrouping.new_cluster()
                    }
                });
                regrouping.send(&[row], own);
                if is_stray && self.rows[row].is_drawn {
                    regrouping.pin(&[row]);
                }
            }
            atlas = regrouping.finish(observer)?.atlas;
        }

        let (leaves, shown, mut same) = (leaves(&atlas), atlas.shown, Vec::new());
        let is_plain = self.earlier.is_resumed && !has_kept;
        // Levels are paired outward from the shown ones.
        for index in 0..atlas.levels.len() {
            let paired = (index + earlier.shown).checked_sub(shown);
            let Some(paired) = paired.filter(|&own| own < earlier.levels.len()) else { continue };
            let table = self.overlap(paired, of_rows(&atlas.levels[index], &leaves));
            let mut pairs = table.matches(PERSISTING);
            let mut sure = table.matches(THE_SAME);
            let (mut first_free, mut least) = (earlier.levels[paired].clusters.len(), 0);
            if index == shown {
                pairs.retain(|own| {
                    !self.kept[own.0] && !fixed.values().any(|&other| other == own.1)
                });
                sure.retain(|own| pairs.contains(own));
                [&mut pairs, &mut sure].into_iter().for_each(|own| own.extend(fixed.clone()));
                match is_plain {
                    // A given count numbers its clusters without gaps.
                    true if earlier.params().clusters.is_some() => first_free = 0,
                    true => {}
                    false => least = first_free,
                }
            }
            same.extend(sure.iter().map(|own| [(paired + 1, own.0), (index + 1, own.0)]));
            atlas.renumber(index, &pairs, first_free, least);
        }
        let level = &atlas.levels[shown];
        let table = self.overlap(earlier.shown, of_rows(level, &leaves));
        let is_open = |own: usize| !self.kept[own] && self.is_present(own, table.earlier[&own]);
        let changes = changes([given, level], &table, &is_open, &fixed.into_keys().collect());
        Ok((atlas, Succession { changes, same }))
    }
}

fn of_rows(level: &ClusterLevel, leaves: &[usize]) -> impl Iterator<Item = usize> {
    leaves.iter().map(|&leaf| level.of_leaves[leaf])
}

//! The saved form of the known rows and their levels, which format 2 has added.

use std::sync::Arc;

use neighbors::Index;
use numeric::{Matrix, Result, Unobserved, check_rows};
use serde::{Deserialize, Serialize};

use crate::archive::ensure;
use crate::known::Known;
use crate::novelty::{Novelty, Yardstick};
use crate::params::MAX_LEVELS;
use crate::stored::wide;
use crate::{Archive, ClusterLevel, FittedCluster, levels};

/// More than any release lets vote, and fewer than a search always meets.
const MAX_VOTERS: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Settings {
    count: usize,
    /// From 1.
    natural: usize,
    shown: usize,
    voters: usize,
    novelty: Yardstick,
}

fn narrow(archive: &Archive, name: &str) -> Result<Vec<usize>> {
    Ok(archive.vector::<u64>(name)?.into_iter().map(|value| value as usize).collect())
}

pub(crate) fn save_index(archive: &mut Archive, name: &str, index: &Index) {
    archive.put_matrix(&format!("{name}.points"), index.rows().view());
    archive.put_matrix(&format!("{name}.centers"), index.centers().view());
}

/// `width` is that of the scores.
pub(crate) fn load_index(archive: &Archive, name: &str, width: usize) -> Result<Arc<Index>> {
    let [points, centers] =
        ["points", "centers"].map(|part| archive.matrix(&format!("{name}.{part}")));
    let (points, centers) = (points?, centers?);
    [&points, &centers].into_iter().try_for_each(|rows| check_rows(rows, 1))?;
    let fits = [points.columns(), centers.columns()] == [width + 1; 2];
    ensure(fits, &format!("its array \"{name}.points\" does not fit its units"))?;
    Ok(Index::new(points, centers, &Unobserved)?.into())
}

impl Known {
    pub(crate) fn save(&self, archive: &mut Archive) {
        let (natural, shown, novelty) = (self.natural + 1, self.shown + 1, self.novelty.yardstick);
        archive.put_settings(
            "levels",
            &Settings { count: self.levels.len(), natural, shown, voters: self.voters, novelty },
        );
        save_index(archive, "known", &self.index);
        archive.put_vector("known.leaves", &wide(self.leaves.iter().copied()));
        archive.put_vector("known.strangeness", &self.novelty.strangeness);
        for (number, ClusterLevel { of_leaves, clusters, .. }) in (1..).zip(&self.levels) {
            let support = Matrix::from_fn(clusters.len(), 2, |own, part| {
                [clusters[own].separation, clusters[own].stability][part]
            });
            archive
                .put_vector(&format!("levels.{number}.clusters"), &wide(of_leaves.iter().copied()));
            archive.put_vector(
                &format!("levels.{number}.sizes"),
                &wide(clusters.iter().map(|own| own.size)),
            );
            archive.put_matrix(&format!("levels.{number}.support"), support.view());
        }
    }

    /// `width` is that of the scores.
    pub(crate) fn load(archive: &Archive, width: usize) -> Result<Self> {
        let Settings { count, natural, shown, voters, novelty } = archive.settings("levels")?;
        let in_range =
            count <= MAX_LEVELS && [natural, shown].iter().all(|level| (1..=count).contains(level));
        ensure(in_range, "its levels are out of range")?;
        let level = |number: usize| load_level(archive, number, number > natural);
        let mut levels = (1..=count).map(level).collect::<Result<Vec<_>>>()?;

        let index = load_index(archive, "known", width)?;
        let rows = index.rows().rows();
        let novelty =
            Novelty { strangeness: archive.vector("known.strangeness")?, yardstick: novelty };
        let (leaves, leaf_count) = (narrow(archive, "known.leaves")?, levels[0].of_leaves.len());
        let fits = [leaves.len(), novelty.strangeness.len()] == [rows; 2]
            && voters < rows.min(MAX_VOTERS)
            && novelty.is_valid()
            && leaves.iter().all(|&leaf| leaf < leaf_count)
            && levels.iter().all(|level| level.of_leaves.len() == leaf_count);
        ensure(fits, "its known rows do not fit its levels")?;
        levels::link(&mut levels);
        Ok(Self { index, leaves, voters, novelty, levels, natural: natural - 1, shown: shown - 1 })
    }
}

fn load_level(archive: &Archive, number: usize, is_partition: bool) -> Result<ClusterLevel> {
    let [of_leaves, sizes] =
        ["clusters", "sizes"].map(|part| narrow(archive, &format!("levels.{number}.{part}")));
    let (of_leaves, sizes, support) =
        (of_leaves?, sizes?, archive.matrix::<f64>(&format!("levels.{number}.support"))?);
    let fits = (support.rows(), support.columns()) == (sizes.len(), 2)
        && support.values().iter().all(|value| (0.0..=1.0).contains(value))
        && sizes.iter().all(|&size| size <= u32::MAX as usize)
        && of_leaves.iter().all(|&cluster| cluster < sizes.len());
    ensure(fits, &format!("the parts of its level {number} do not fit one another"))?;
    let cluster = |(size, support): (usize, &[f64])| FittedCluster {
        size,
        parent: None,
        separation: support[0],
        stability: support[1],
    };
    Ok(ClusterLevel {
        of_leaves,
        clusters: sizes.into_iter().zip(support.iter_rows()).map(cluster).collect(),
        is_partition,
    })
}

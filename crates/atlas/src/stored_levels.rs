//! The saved form of the known rows and their levels.

use std::sync::Arc;

use neighbors::Index;
use numeric::{Matrix, Result, Unobserved, check_rows};
use serde::{Deserialize, Serialize};

use crate::archive::ensure;
use crate::known::Known;
use crate::network::Network;
use crate::novelty::{Novelty, Yardstick};
use crate::offsets::Offsets;
use crate::params::MAX_LEVELS;
use crate::{Archive, Atlas, ClusterLevel, FittedCluster, levels};

/// More than any release lets vote, and fewer than a search always meets.
const MAX_VOTERS: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Settings {
    count: usize,
    /// From 1.
    natural: usize,
    shown: usize,
    /// Of the known rows, if there are any.
    voters: Option<usize>,
    novelty: Option<Yardstick>,
}

pub(crate) fn wide(values: impl IntoIterator<Item = usize>) -> Vec<u64> {
    values.into_iter().map(|value| value as u64).collect()
}

fn narrow(archive: &Archive, name: &str) -> Result<Vec<usize>> {
    Ok(archive.vector::<u64>(name)?.into_iter().map(|value| value as usize).collect())
}

/// A cluster's marks are the sum of these.
const KEPT: u8 = 1;
const JUNK: u8 = 2;
const UNMEASURED: u8 = 4;

fn marks_of(cluster: &FittedCluster) -> u8 {
    let all =
        [(cluster.is_kept, KEPT), (cluster.is_junk, JUNK), (cluster.is_unmeasured, UNMEASURED)];
    all.into_iter().filter(|own| own.0).map(|own| own.1).sum()
}

pub(crate) fn save_index(archive: &mut Archive, name: &str, index: &Index) {
    archive.put_matrix(&format!("{name}.points"), index.rows().view());
    archive.put_matrix(&format!("{name}.centers"), index.centers().view());
}

/// `width` is that of the coordinates.
pub(crate) fn load_index(archive: &Archive, name: &str, width: usize) -> Result<Arc<Index>> {
    let [points, centers] =
        ["points", "centers"].map(|part| archive.matrix(&format!("{name}.{part}")));
    let (points, centers) = (points?, centers?);
    [&points, &centers].into_iter().try_for_each(|rows| check_rows(rows, 1))?;
    let fits = [points.columns(), centers.columns()] == [width + 1; 2];
    ensure(fits, &format!("its array \"{name}.points\" does not fit its units"))?;
    Ok(Index::new(points, centers, &Unobserved)?.into())
}

impl Atlas {
    pub(crate) fn save_levels(&self, archive: &mut Archive) {
        let (count, natural, shown) = (self.levels.len(), self.natural + 1, self.shown + 1);
        let (voters, novelty) =
            self.known.as_ref().map(|own| (own.voters, own.novelty.yardstick)).unzip();
        archive.put_settings("levels", &Settings { count, natural, shown, voters, novelty });
        archive.put_vector("units.clusters", &wide(self.unit_clusters.iter().copied()));
        archive.put_vector("clusters.typical_distances", &self.typical_distances);
        if let Some(known) = &self.known {
            save_index(archive, "known", &known.index);
            archive.put_vector("known.leaves", &wide(known.leaves.iter().copied()));
            archive.put_vector("known.strangeness", &known.novelty.strangeness);
            if let Ok(means) = Matrix::from_rows(&known.offsets.means)
                && !known.offsets.groups.is_empty()
            {
                archive.put_vector("known.added", &wide(known.offsets.groups.iter().copied()));
                archive.put_matrix("known.offsets", means.view());
            }
            if !known.pinned.is_empty() {
                archive.put_vector("known.pinned", &wide(known.pinned.iter().copied()));
            }
        }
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
            let marks = Vec::from_iter(clusters.iter().map(marks_of));
            if marks.iter().any(|&own| own > 0) {
                archive.put_vector(&format!("levels.{number}.marks"), &marks);
            }
        }
    }

    pub(crate) fn load_levels(archive: &Archive, network: Network) -> Result<Self> {
        let Settings { count, natural, shown, voters, novelty } = archive.settings("levels")?;
        let in_range =
            count <= MAX_LEVELS && [natural, shown].iter().all(|level| (1..=count).contains(level));
        ensure(in_range, "its levels are out of range")?;
        let level = |number: usize| load_level(archive, number, number > natural);
        let mut levels = (1..=count).map(level).collect::<Result<Vec<_>>>()?;

        let (units, leaves) = (network.graph.prototypes(), levels[0].of_leaves.len());
        let known =
            voters.zip(novelty).map(|own| load_known(archive, own, units.columns())).transpose()?;
        let fits = levels.iter().all(|level| level.of_leaves.len() == leaves)
            && known.as_ref().map_or(units.count(), |own| numeric::indices::count(&own.leaves))
                <= leaves;
        ensure(fits, "its known rows do not fit its levels")?;
        levels::link(&mut levels);

        let (natural, shown, unit_clusters) =
            (natural - 1, shown - 1, narrow(archive, "units.clusters")?);
        let typical_distances: Vec<f64> = archive.vector("clusters.typical_distances")?;
        let fits = unit_clusters.len() == units.count()
            && levels[shown].clusters.len() == typical_distances.len()
            && unit_clusters.iter().all(|&cluster| cluster < typical_distances.len())
            && typical_distances.iter().all(|distance| (1e-100..1e100).contains(distance));
        ensure(fits, "its clusters do not fit its units")?;
        let network = network.into();
        Ok(Self { network, levels, natural, shown, known, unit_clusters, typical_distances })
    }
}

fn load_known(
    archive: &Archive,
    (voters, yardstick): (usize, Yardstick),
    width: usize,
) -> Result<Known> {
    let (index, leaves) = (load_index(archive, "known", width)?, narrow(archive, "known.leaves")?);
    let novelty = Novelty { strangeness: archive.vector("known.strangeness")?, yardstick };
    let pinned = archive.contains("known.pinned").then(|| narrow(archive, "known.pinned"));
    let pinned = pinned.transpose()?.unwrap_or_default();
    let mut offsets = Offsets::default();
    if archive.contains("known.added") {
        let means = archive.matrix::<f32>("known.offsets")?;
        check_rows(&means, 1)?;
        (offsets.groups, offsets.means) =
            (narrow(archive, "known.added")?, means.iter_rows().map(Vec::from).collect());
        offsets.first = leaves.len().saturating_sub(offsets.groups.len());
    }
    let fits = [leaves.len(), novelty.strangeness.len()] == [index.rows().rows(); 2]
        && voters < leaves.len().min(MAX_VOTERS)
        && leaves.iter().all(|&leaf| leaf < u32::MAX as usize)
        && pinned.is_sorted()
        && offsets.groups.iter().all(|&own| own < offsets.means.len())
        && novelty.is_valid();
    ensure(fits, "its known rows do not fit one another")?;
    Ok(Known { index, leaves, voters, novelty, pinned, offsets })
}

fn load_level(archive: &Archive, number: usize, is_finer: bool) -> Result<ClusterLevel> {
    let [of_leaves, sizes] =
        ["clusters", "sizes"].map(|part| narrow(archive, &format!("levels.{number}.{part}")));
    let (of_leaves, sizes, support) =
        (of_leaves?, sizes?, archive.matrix::<f64>(&format!("levels.{number}.support"))?);
    let name = format!("levels.{number}.marks");
    let marks =
        if archive.contains(&name) { archive.vector(&name)? } else { vec![0u8; sizes.len()] };
    let fits = (support.rows(), support.columns()) == (sizes.len(), 2)
        && marks.len() == sizes.len()
        && support.values().iter().all(|value| (0.0..=1.0).contains(value))
        && sizes.iter().all(|&size| size <= u32::MAX as usize)
        && of_leaves.iter().all(|&cluster| cluster < sizes.len());
    ensure(fits, &format!("the parts of its level {number} do not fit one another"))?;
    let cluster = |((size, support), marks): ((usize, &[f64]), u8)| FittedCluster {
        size,
        parent: None,
        separation: support[0],
        stability: support[1],
        is_kept: marks & KEPT > 0,
        is_junk: marks & JUNK > 0,
        is_unmeasured: marks & UNMEASURED > 0,
    };
    Ok(ClusterLevel {
        of_leaves,
        clusters: sizes.into_iter().zip(support.iter_rows()).zip(marks).map(cluster).collect(),
        is_finer,
    })
}

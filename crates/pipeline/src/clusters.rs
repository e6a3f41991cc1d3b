//! What sets each cluster of each level apart.

use atlas::{Atlas, typical_among};
use describe::{ColumnSums, Telling};
use numeric::Observer;
use numeric::indices::members;

use crate::input::Input;
use crate::{Answers, Result};

const TYPICAL_ROWS: usize = 8;

/// What sets a cluster apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cluster {
    /// The number of its rows.
    pub size: usize,
    /// The number of units that have most of their rows in it.
    pub units: usize,
    /// Rows of the data set, from 0, that show its variety.
    pub typical_rows: Vec<usize>,
    /// The columns in which it differs most from the other rows.
    pub telling: Vec<Telling>,
    /// Its most common label, and that label's share.
    pub label: Option<(String, f64)>,
}

/// The clusters of every level, or of the only one that a model of format 1 has.
#[derive(Debug, Default)]
pub(crate) struct Described {
    pub(crate) levels: Vec<Vec<Cluster>>,
    /// Which of them is `cluster`, from 0.
    pub(crate) shown: usize,
    /// By how well they tell its clusters apart.
    pub(crate) ranked_columns: Vec<usize>,
}

impl Described {
    pub(crate) fn new(
        atlas: Option<&Atlas>,
        answers: &Answers,
        input: &Input<'_>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let read = |row: usize, out: &mut [f64]| answers.prepared.read_original(row, out);
        let sums = |mut parts: Vec<Vec<usize>>| {
            // A wild row would set its columns' means and spreads.
            parts.iter_mut().for_each(|rows| {
                rows.retain(|row| answers.prepared.wild.binary_search(row).is_err())
            });
            ColumnSums::new(&parts, input.columns.len(), &read, observer)
        };
        let Some(atlas) = atlas else {
            let ranked_columns =
                sums(vec![Vec::from_iter(0..input.rows())])?.contrasts(&[0]).ranked_columns;
            return Ok(Self { levels: vec![Vec::new()], shown: 0, ranked_columns });
        };
        let at = |level: usize| match answers.clusters_at(level + 1) {
            Some(clusters) => (atlas.levels()[level].clusters().len(), clusters),
            None => (atlas.clusters(), answers.clusters()),
        };
        let (levels, shown) = (atlas.levels().len().max(1), atlas.level() - 1);
        let (count, finest) = at(levels - 1);
        let parts = members(count, finest);
        let firsts = Vec::from_iter(parts.iter().map(|rows| rows.first().copied()));
        let sums = sums(parts)?;
        let by_unit =
            members(atlas.graph().units(), answers.descriptions.iter().map(|row| row.unit));

        let described = observer.map_blocks(levels, 1, |level| {
            let (count, clusters) = at(level.start);
            let contrasts = sums.contrasts(&Vec::from_iter(
                firsts.iter().map(|first| first.map_or(0, |row| clusters[row])),
            ));
            let most_common = |rows: &Vec<usize>| {
                Some(describe::most_common(rows.iter().map(|&row| clusters[row]))?.0)
            };
            let units = match level.start == shown {
                true => members(count, atlas.unit_clusters().iter().copied()),
                false => members(count, by_unit.iter().filter_map(most_common)),
            };
            let cluster = |(index, rows): (usize, Vec<usize>)| Cluster {
                size: rows.len(),
                units: units[index].len(),
                typical_rows: Vec::from_iter(
                    typical_among(&answers.descriptions, &rows, TYPICAL_ROWS)
                        .into_iter()
                        .map(|row| answers.rows()[row]),
                ),
                telling: contrasts.telling.get(index).cloned().unwrap_or_default(),
                label: input.common_label(&rows).map(|(name, share)| (name.to_owned(), share)),
            };
            let groups = members(count, clusters.iter().copied())
                .into_iter()
                .take_while(|_| !observer.is_cancelled());
            (Vec::from_iter(groups.enumerate().map(cluster)), contrasts.ranked_columns)
        })?;
        let (levels, mut ranked): (Vec<_>, Vec<_>) = described.into_iter().unzip();
        Ok(Self { levels, shown, ranked_columns: ranked.swap_remove(shown) })
    }
}

//! What sets each cluster apart.

use atlas::{Atlas, Description};
use numeric::parallel::sum_blocks;

use crate::input::Input;

const TYPICAL_ROWS: usize = 8;
const TELLING_COLUMNS: usize = 6;
/// A smaller difference, in standard deviations, tells nothing.
const LEAST_DIFFERENCE: f64 = 0.2;

pub(crate) struct Telling {
    pub(crate) column: usize,
    pub(crate) mean: f64,
    pub(crate) mean_elsewhere: f64,
    /// Between the two means, in standard deviations of the whole column.
    pub(crate) difference: f64,
}

pub(crate) struct Cluster {
    pub(crate) size: usize,
    pub(crate) units: usize,
    pub(crate) typical_rows: Vec<usize>,
    pub(crate) telling: Vec<Telling>,
    /// The most common label, and its share.
    pub(crate) label: Option<(usize, f64)>,
}

pub(crate) struct Profile {
    pub(crate) clusters: Vec<Cluster>,
    /// The columns that vary, by how much of their variance lies between the clusters.
    pub(crate) ranked_columns: Vec<usize>,
}

/// Sums of each column over some rows, as offsets from the first row so that no digits are lost.
fn sums(input: &Input, rows: &[usize], term: impl Fn(f64) -> f64 + Sync) -> Vec<f64> {
    let prepared = &input.prepared;
    let first: Vec<f64> = prepared.original_row(0).collect();
    sum_blocks(rows.len(), 256, first.len(), |block, sums| {
        for &row in &rows[block] {
            for ((sum, first), value) in sums.iter_mut().zip(&first).zip(prepared.original_row(row))
            {
                *sum += term(value - first);
            }
        }
    })
}

/// The rows of each of `count` groups.
pub(crate) fn members(count: usize, groups: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); count];
    groups.enumerate().for_each(|(row, group)| members[group].push(row));
    members
}

impl Profile {
    pub(crate) fn new(
        input: &Input,
        clustered: Option<(&Atlas, &[Description])>,
    ) -> numeric::Result<Self> {
        let (all, rows) = (Vec::from_iter(0..input.rows()), input.rows() as f64);
        let (totals, squares) =
            (sums(input, &all, |offset| offset), sums(input, &all, |offset| offset * offset));
        let variances: Vec<f64> = totals
            .iter()
            .zip(&squares)
            .map(|(total, squares)| (squares - total * total / rows) / rows)
            .collect();
        let mut ranked_columns: Vec<usize> =
            (0..totals.len()).filter(|&column| variances[column] > 0.0).collect();
        ranked_columns.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));
        let Some((atlas, descriptions)) = clustered else {
            return Ok(Self { clusters: Vec::new(), ranked_columns });
        };

        let groups = members(atlas.clusters(), descriptions.iter().map(|row| row.cluster));
        let (mut clusters, mut explained) = (Vec::new(), vec![0.0; totals.len()]);
        for (index, (group, typical_rows)) in
            groups.iter().zip(atlas.typical_rows(descriptions, TYPICAL_ROWS)).enumerate()
        {
            let (own, size, mut telling) =
                (sums(input, group, |offset| offset), group.len() as f64, Vec::new());
            for &column in
                ranked_columns.iter().filter(|_| (1..input.rows()).contains(&group.len()))
            {
                let (inside, outside) =
                    (own[column] / size, (totals[column] - own[column]) / (rows - size));
                let (first, difference) = (
                    input.prepared.original(0, column),
                    (inside - outside) / variances[column].sqrt(),
                );
                explained[column] += size * (difference * (rows - size) / rows).powi(2);
                if difference.abs() >= LEAST_DIFFERENCE {
                    telling.push(Telling {
                        column,
                        mean: first + inside,
                        mean_elsewhere: first + outside,
                        difference,
                    });
                }
            }
            telling.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
            telling.truncate(TELLING_COLUMNS);
            telling.shrink_to_fit();
            let units = atlas.unit_clusters().iter().filter(|&&cluster| cluster == index).count();
            clusters.push(Cluster {
                size: group.len(),
                units,
                typical_rows,
                telling,
                label: common_label(input, group),
            });
        }
        ranked_columns.sort_by(|&a, &b| explained[b].total_cmp(&explained[a]));
        Ok(Self { clusters, ranked_columns })
    }
}

/// The most common label of some rows, and its share of them.
pub(crate) fn common_label(input: &Input, rows: &[usize]) -> Option<(usize, f64)> {
    let labels = input.labels.as_ref()?;
    let mut classes: Vec<usize> = rows
        .iter()
        .map(|&row| labels.classes[row])
        .filter(|&class| !labels.names[class].is_empty())
        .collect();
    classes.sort_unstable();
    let run = classes.chunk_by(PartialEq::eq).rev().max_by_key(|run| run.len())?;
    Some((run[0], run.len() as f64 / rows.len() as f64))
}

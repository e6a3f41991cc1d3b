//! The columns in which a group differs most from all other rows.

use numeric::indices::{count, members};
use numeric::{Observer, Result};

const TELLING_COLUMNS: usize = 6;
/// A smaller difference, in standard deviations, tells nothing.
const LEAST_DIFFERENCE: f64 = 0.2;

/// A column that sets a group apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telling {
    /// From 0.
    pub column: usize,
    /// Within the group.
    pub mean: f64,
    /// Over all other rows.
    pub mean_elsewhere: f64,
    /// Between the two means, in standard deviations of the whole column.
    pub difference: f64,
}

/// How groups differ, column by column.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contrasts {
    /// For each group, up to six columns, the most telling first.
    pub telling: Vec<Vec<Telling>>,
    /// The columns that vary, by how much of their variance lies between the groups, and else by
    /// their variance.
    pub ranked_columns: Vec<usize>,
}

/// Each column's sum in some parts of a table, from which any union of parts can be described
/// without reading the rows again.
#[derive(Clone, Debug)]
pub struct ColumnSums {
    /// Sums are of offsets from this row, so that no digits are lost.
    first: Vec<f64>,
    sizes: Vec<usize>,
    parts: Vec<Vec<f64>>,
    totals: Vec<f64>,
    variances: Vec<f64>,
}

fn add(sums: &mut [f64], others: &[f64]) {
    sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += other);
}

impl ColumnSums {
    /// `parts` lists rows, and those in no part do not count. `read` overwrites its slice with a row.
    pub fn new(
        parts: &[Vec<usize>],
        columns: usize,
        read: &(dyn Fn(usize, &mut [f64]) + Sync),
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (mut first, mut totals) = (vec![0.0; columns], vec![0.0; 2 * columns]);
        parts.iter().flatten().take(1).for_each(|&row| read(row, &mut first));
        let of_part = |rows: &Vec<usize>| {
            let sums = observer.sum_blocks(rows.len(), 256, 2 * columns, |block, sums| {
                let ((sums, squares), mut values) =
                    (sums.split_at_mut(columns), vec![0.0; columns]);
                for &row in &rows[block] {
                    read(row, &mut values);
                    for ((sum, square), (value, first)) in
                        sums.iter_mut().zip(&mut *squares).zip(values.iter().zip(&first))
                    {
                        (*sum, *square) =
                            (*sum + (value - first), *square + (value - first) * (value - first));
                    }
                }
            })?;
            add(&mut totals, &sums);
            Ok(sums[..columns].to_vec())
        };
        let (sizes, parts) = (
            Vec::from_iter(parts.iter().map(Vec::len)),
            parts.iter().map(of_part).collect::<Result<_>>()?,
        );
        let (squares, rows) = (totals.split_off(columns), sizes.iter().sum::<usize>() as f64);
        let variance = |(total, squares): (&f64, f64)| (squares - total * total / rows) / rows;
        let variances = totals.iter().zip(squares).map(variance).collect();
        Ok(Self { first, sizes, parts, totals, variances })
    }

    /// Compares each group with all other rows, given each part's group.
    pub fn contrasts(&self, groups: &[usize]) -> Contrasts {
        let Self { first, sizes, parts, totals, variances } = self;
        let rows = sizes.iter().sum::<usize>() as f64;
        let mut ranked_columns =
            Vec::from_iter((0..first.len()).filter(|&column| variances[column] > 0.0));
        ranked_columns.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));

        let (mut telling, mut explained) = (Vec::new(), vec![0.0; first.len()]);
        for group in members(count(groups), groups.iter().copied()) {
            let (mut own, mut found) = (vec![0.0; first.len()], Vec::new());
            group.iter().for_each(|&part| add(&mut own, &parts[part]));
            let size = group.iter().map(|&part| sizes[part]).sum::<usize>() as f64;
            for &column in ranked_columns.iter().filter(|_| size > 0.0 && size < rows) {
                let (inside, outside) =
                    (own[column] / size, (totals[column] - own[column]) / (rows - size));
                let difference = (inside - outside) / variances[column].sqrt();
                explained[column] += size * (difference * (rows - size) / rows).powi(2);
                if difference.abs() >= LEAST_DIFFERENCE {
                    let (mean, mean_elsewhere) = (first[column] + inside, first[column] + outside);
                    found.push(Telling { column, mean, mean_elsewhere, difference });
                }
            }
            found.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
            telling.push(Vec::from_iter(found.iter().take(TELLING_COLUMNS).cloned()));
        }
        ranked_columns.sort_by(|&a, &b| explained[b].total_cmp(&explained[a]));
        Contrasts { telling, ranked_columns }
    }
}

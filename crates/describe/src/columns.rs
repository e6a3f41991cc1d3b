//! The columns in which a group differs most from all other rows.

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

impl Contrasts {
    /// Compares each group with the other rows of a table that has at least one. `read` overwrites
    /// its slice with a row.
    pub fn between(
        groups: &[Vec<usize>],
        [rows, columns]: [usize; 2],
        read: &(dyn Fn(usize, &mut [f64]) + Sync),
        observer: &dyn Observer,
    ) -> Result<Self> {
        // Sums are of offsets from the first row, so that no digits are lost.
        let mut first = vec![0.0; columns];
        read(0, &mut first);
        let sums = |members: &[usize], squared: bool| {
            observer.sum_blocks(members.len(), 256, columns, |block, sums| {
                let mut values = vec![0.0; columns];
                for &row in &members[block] {
                    read(row, &mut values);
                    for ((sum, first), value) in sums.iter_mut().zip(&first).zip(&values) {
                        *sum += (value - first) * if squared { value - first } else { 1.0 };
                    }
                }
            })
        };
        let (all, count) = (Vec::from_iter(0..rows), rows as f64);
        let (totals, squares) = (sums(&all, false)?, sums(&all, true)?);
        let variance = |(total, squares): (&f64, &f64)| (squares - total * total / count) / count;
        let variances = Vec::from_iter(totals.iter().zip(&squares).map(variance));
        let mut ranked_columns =
            Vec::from_iter((0..columns).filter(|&column| variances[column] > 0.0));
        ranked_columns.sort_by(|&a, &b| variances[b].total_cmp(&variances[a]));

        let (mut telling, mut explained) = (Vec::new(), vec![0.0; columns]);
        for group in groups {
            let (own, size, mut found) = (sums(group, false)?, group.len() as f64, Vec::new());
            for &column in ranked_columns.iter().filter(|_| (1..rows).contains(&group.len())) {
                let (inside, outside) =
                    (own[column] / size, (totals[column] - own[column]) / (count - size));
                let difference = (inside - outside) / variances[column].sqrt();
                explained[column] += size * (difference * (count - size) / count).powi(2);
                if difference.abs() >= LEAST_DIFFERENCE {
                    let (mean, mean_elsewhere) = (first[column] + inside, first[column] + outside);
                    found.push(Telling { column, mean, mean_elsewhere, difference });
                }
            }
            found.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
            telling.push(Vec::from_iter(found.iter().take(TELLING_COLUMNS).cloned()));
        }
        ranked_columns.sort_by(|&a, &b| explained[b].total_cmp(&explained[a]));
        Ok(Self { telling, ranked_columns })
    }
}

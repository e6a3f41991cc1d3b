//! The columns of counts that tell rows apart, which for cells are the highly variable genes.

use numeric::{Observer, Result, SparseMatrix};

const MOST: usize = 2000;
/// A column with fewer entries tells nothing.
const LEAST_ENTRIES: f64 = 3.0;
/// Counts of mean m vary by m + m² over this, where nothing but chance parts them.
const STEADINESS: f64 = 100.0;
/// In standard deviations above the mean, so that one row cannot make an axis.
const CEILING: f64 = 10.0;

/// Some columns, each in its own standard deviations.
#[derive(Clone, Debug, PartialEq)]
pub struct TellingColumns {
    /// Rising.
    pub columns: Vec<usize>,
    /// What each is divided by.
    pub spreads: Vec<f64>,
    /// The most that each then is.
    pub ceilings: Vec<f64>,
}

/// For each column, the sums of some `terms` over its entries in the `rows`. They get the column, the
/// entry, which is a logarithm, and its count.
fn sums<const N: usize>(
    matrix: &SparseMatrix,
    rows: &[usize],
    terms: impl Fn(usize, f64, f64) -> [f64; N] + Sync,
    observer: &dyn Observer,
) -> Result<Vec<[f64; N]>> {
    let all = observer.sum_blocks(rows.len(), 2048, N * matrix.shape()[1], |block, sums| {
        // A row has few different values.
        let (sums, mut known) = (sums.as_chunks_mut::<N>().0, [(0f32, 0f64); 64]);
        for (columns, values) in rows[block].iter().map(|&row| matrix.row(row)) {
            for (&column, &value) in columns.iter().zip(values) {
                let count = &mut known[(value.to_bits() >> 19) as usize % 64];
                if count.0 != value {
                    *count = (value, libm::expm1f(value).into());
                }
                let own = terms(column as usize, value.into(), count.1);
                sums[column as usize].iter_mut().zip(own).for_each(|(sum, term)| *sum += term);
            }
        }
    })?;
    Ok(all.as_chunks().0.to_vec())
}

/// The variance of each column's clipped Pearson residuals (Lause, Berens and Kobak 2021), which is 1 by chance.
fn excess(
    matrix: &SparseMatrix,
    rows: &[usize],
    means: &[f64],
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let size = rows.len() as f64;
    let column = |&mean: &f64| {
        let weight = 1.0 / (mean + mean * mean / STEADINESS).max(f64::MIN_POSITIVE);
        [mean, weight, (mean * mean * weight).min(size)]
    };
    let columns = Vec::from_iter(means.iter().map(column));
    let beyond_zero = |column: usize, _, count: f64| {
        let [mean, weight, of_zero] = columns[column];
        [((count - mean).powi(2) * weight).min(size) - of_zero]
    };
    let variance = |([sum], &[mean, _, of_zero]): ([f64; 1], &[f64; 3])| match mean > 0.0 {
        true => (sum / size + of_zero).max(1e-9),
        false => 1.0,
    };
    Ok(sums(matrix, rows, beyond_zero, observer)?.into_iter().zip(&columns).map(variance).collect())
}

impl TellingColumns {
    /// Chooses among logarithms of counts by how they vary within each of the `batches`, which list all rows.
    /// Unless they are `scaled`, the chosen ones stay as they are.
    pub fn new(
        matrix: &SparseMatrix,
        batches: &[Vec<usize>],
        scaled: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let [rows, width] = matrix.shape();
        let (mut totals, mut scores) = (vec![[0.0; 3]; width], vec![0.0; width]);
        for batch in batches {
            let terms =
                |_, value: f64, count| [value, value * value, f64::from(value > 0.0), count];
            let (own, size) = (sums(matrix, batch, terms, observer)?, batch.len() as f64);
            let means = Vec::from_iter(own.iter().map(|own| own[3] / size));
            for (column, excess) in excess(matrix, batch, &means, observer)?.into_iter().enumerate()
            {
                scores[column] += size * libm::log(excess);
                totals[column] = [0, 1, 2].map(|power| totals[column][power] + own[column][power]);
            }
        }
        let is_rare = |column: usize| totals[column][2] < LEAST_ENTRIES;
        let mut columns = Vec::from_iter(0..width);
        columns.sort_by(|&a, &b| is_rare(a).cmp(&is_rare(b)).then(scores[b].total_cmp(&scores[a])));
        let common = columns.partition_point(|&column| !is_rare(column));
        columns.truncate(if common == 0 { MOST } else { common.min(MOST) });
        columns.sort_unstable();
        let steps = |&column: &usize| {
            let [mean, square, _] = totals[column].map(|sum| sum / rows as f64);
            let deviation = (square - mean * mean).max(0.0).sqrt();
            match scaled && deviation > 1e-6 * mean {
                true => (deviation, mean / deviation + CEILING),
                false => (1.0, f32::MAX.into()),
            }
        };
        let (spreads, ceilings) = columns.iter().map(steps).unzip();
        Ok(Self { columns, spreads, ceilings })
    }

    /// These columns alone.
    pub(crate) fn of(&self, matrix: &SparseMatrix) -> SparseMatrix {
        let [rows, width] = matrix.shape();
        let mut places = vec![u32::MAX; width];
        self.columns.iter().zip(0..).for_each(|(&column, place)| places[column] = place);
        SparseMatrix::from_fn([rows, self.columns.len()], |row, out| {
            let (columns, values) = matrix.row(row);
            for (&column, &value) in columns.iter().zip(values) {
                let place = places[column as usize];
                if let Some(spread) = self.spreads.get(place as usize) {
                    let scaled = (f64::from(value) / spread).min(self.ceilings[place as usize]);
                    out.push((place, scaled as f32));
                }
            }
        })
    }

    pub(crate) fn fits(&self, width: usize) -> bool {
        let is_size = |own: &f64| (1e-30..=f32::MAX.into()).contains(own);
        self.columns.is_sorted_by(|a, b| a < b)
            && self.columns.last().is_some_and(|&last| last < width)
            && [&self.spreads, &self.ceilings]
                .iter()
                .all(|part| part.len() == self.columns.len() && part.iter().all(is_size))
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Unobserved};

    use super::*;

    #[test]
    fn the_excess_is_the_plain_variance_of_the_residuals() {
        let count = |row: usize, column: usize| ((row * column) % 7 / 4 * column * row) as f64;
        let matrix = SparseMatrix::from_fn([50, 9], |row, out| {
            let all = (0..9).map(|column| (column as u32, count(row, column).ln_1p() as f32));
            out.extend(all.filter(|own| own.1 > 0.0));
        });
        let mean = |own: &dyn Fn(usize) -> f64| (0..50).map(own).sum::<f64>() / 50.0;
        let means = Vec::from_iter((0..9).map(|column| mean(&|row| count(row, column))));
        let found = excess(&matrix, &Vec::from_iter(0..50), &means, &Unobserved).unwrap();
        for (column, usual) in means.into_iter().enumerate().filter(|own| own.1 > 0.0) {
            let chance = usual + usual * usual / 100.0;
            let plain = mean(&|row| ((count(row, column) - usual).powi(2) / chance).min(50.0));
            assert!((found[column] / plain - 1.0).abs() < 1e-5, "{column}");
        }
    }

    #[test]
    fn columns_are_chosen_by_how_they_vary_within_batches() {
        // The first 30 part the rows' types, and the next 30 only their batches.
        let matrix = SparseMatrix::from_fn([400, 6000], |row, out| {
            let mut rng = Rng::new(row as u64);
            let is_raised =
                |column: u32| column < 30 && row % 2 == 0 || column / 30 == 1 && row < 200;
            let noise = |column: u32| if column / 30 == 1 { 0.5 } else { 1.0 };
            let mut value =
                |column: u32| 2.0 + noise(column) * rng.uniform() + f64::from(is_raised(column));
            out.extend((0..6000).map(|column| (column, value(column) as f32)));
        });
        let chosen = |batches: &[Vec<usize>]| {
            let found = TellingColumns::new(&matrix, batches, true, &Unobserved).unwrap();
            [0, 1].map(|kind| found.columns.iter().filter(|&&column| column / 30 == kind).count())
        };
        assert_eq!(chosen(&[(0..400).collect()]), [30, 30]);
        assert_eq!(chosen(&[(0..200).collect(), (200..400).collect()]), [30, 0]);
    }
}

//! The columns of counts that tell rows apart, which for cells are the highly variable genes.

use numeric::{Observer, Result, SparseMatrix, parallel};

const MOST: usize = 2000;
/// A column with fewer entries tells nothing.
const LEAST_ENTRIES: f64 = 3.0;
/// A column is held against so many whose means are nearest to its own.
const PEERS: usize = 300;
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

/// Of each column in some rows: the sum, the sum of squares and the count of its entries.
fn sums(matrix: &SparseMatrix, rows: &[usize], observer: &dyn Observer) -> Result<Vec<[f64; 3]>> {
    let all = observer.sum_blocks(rows.len(), 2048, 3 * matrix.shape()[1], |block, sums| {
        let sums = sums.as_chunks_mut::<3>().0;
        for (columns, values) in rows[block].iter().map(|&row| matrix.row(row)) {
            for (&column, &value) in columns.iter().zip(values) {
                let ([sum, squares, count], value) = (&mut sums[column as usize], f64::from(value));
                (*sum, *squares, *count) =
                    (*sum + value, *squares + value * value, *count + f64::from(value > 0.0));
            }
        }
    })?;
    Ok(all.as_chunks().0.to_vec())
}

/// The logarithm of how much more each column varies than those with a like mean do.
fn excess(sums: &[[f64; 3]], rows: f64) -> Vec<f64> {
    let ratio = |own: usize| (sums[own][1] / sums[own][0] - sums[own][0] / rows).max(1e-9);
    let mut order = Vec::from_iter((0..sums.len()).filter(|&own| sums[own][0] > 0.0));
    order.sort_by(|&a, &b| sums[a][0].total_cmp(&sums[b][0]));
    let ratios = Vec::from_iter(order.iter().map(|&own| ratio(own)));
    // The trend changes slowly, so neighbours share it.
    let usual = parallel::map_blocks(order.len(), 16, |block| {
        let end = order.len().min(block.end + PEERS / 2);
        let mut peers = ratios[block.start.saturating_sub(PEERS / 2)..end].to_vec();
        let middle = peers.len() / 2;
        *peers.select_nth_unstable_by(middle, f64::total_cmp).1
    });
    let mut all = vec![0.0; sums.len()];
    for (place, &column) in order.iter().enumerate() {
        all[column] = libm::log(ratios[place] / usual[place / 16]);
    }
    all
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
            let (own, size) = (sums(matrix, batch, observer)?, batch.len() as f64);
            for (column, excess) in excess(&own, size).into_iter().enumerate() {
                scores[column] += size * excess;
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
    fn columns_are_chosen_by_how_they_vary_within_batches() {
        // The first 30 part the rows' types, and the next 30 only their batches.
        let matrix = SparseMatrix::from_fn([400, 6000], |row, out| {
            let mut rng = Rng::new(row as u64);
            let is_raised =
                |column: u32| column < 30 && row % 2 == 0 || column / 30 == 1 && row < 200;
            let noise = |column: u32| if column / 30 == 1 { 0.5 } else { 1.0 };
            let mut value = |column: u32| {
                1.0 + (column % 7) as f64
                    + noise(column) * rng.uniform()
                    + f64::from(is_raised(column))
            };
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

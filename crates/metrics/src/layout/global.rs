//! The large scale of a layout, from each query's distances to rows that are drawn at random.

use numeric::kernels::{squared_distance, vectorized};
use numeric::{Matrix, MatrixView, Observer, Result, Rng};

use super::Estimate;
use super::spaces::DataSpace;

/// The distances that are taken in all, and the least and most for one query.
const PAIRS: usize = 500_000;
const PARTNERS: [usize; 2] = [16, 1000];

/// For each layout, its triplet accuracy and its rank correlation of distances.
pub(super) fn estimate(
    space: &DataSpace<'_>,
    layouts: &[MatrixView<'_, f64>],
    (queries, seed): (&[usize], u64),
    observer: &dyn Observer,
) -> Result<Vec<[Estimate; 2]>> {
    let (rows, columns) = (space.data.rows(), space.data.columns());
    let count = (PAIRS / queries.len()).clamp(PARTNERS[0], PARTNERS[1]).min(rows - 1);
    let partners = |query: usize| {
        let mut rng = Rng::stream(seed, 1 + query as u64);
        let drawn =
            (0..count).map(move |own| if count == rows - 1 { own } else { rng.below(rows - 1) });
        drawn.map(move |other| other + usize::from(other >= query))
    };
    let in_data = observer.fill_rows((queries.len(), count), 8, |block, out| {
        let (mut scratch, mut own, mut other) =
            (vec![0.0; columns], vec![0.0; columns], vec![0.0; columns]);
        vectorized(
            #[inline(always)]
            || {
                for (&query, out) in queries[block].iter().zip(out.chunks_mut(count)) {
                    space.read(query, &mut scratch, &mut own);
                    for (out, partner) in out.iter_mut().zip(partners(query)) {
                        space.read(partner, &mut scratch, &mut other);
                        *out = squared_distance(&own, &other);
                    }
                }
            },
        );
    })?;
    let data_ranks = standard_ranks(&in_data);
    let unsampled = 1.0 - (queries.len() * count) as f64 / (rows as f64 * (rows - 1) as f64);
    let of_layout = |layout: &MatrixView<'_, f64>| {
        let gap = |a: usize, b: usize| {
            layout.row(a).iter().zip(layout.row(b)).map(|(a, b)| (a - b) * (a - b)).sum()
        };
        let gaps = queries
            .iter()
            .flat_map(|&query| partners(query).map(move |partner| gap(query, partner)));
        let on_map = Matrix::new(gaps.collect(), queries.len(), count)?;
        let shares = observer.map_blocks(queries.len(), 8, |block| {
            Vec::from_iter(block.map(|query| kept_share(in_data.row(query), on_map.row(query))))
        })?;
        let correlation = correlation(&data_ranks, &standard_ranks(&on_map), unsampled);
        Ok([Estimate::mean(&shares.concat(), unsampled), correlation])
    };
    layouts.iter().map(of_layout).collect()
}

/// The share of pairs that both sides put in one order. A tie on one side alone counts half.
fn kept_share(in_data: &[f64], on_map: &[f64]) -> f64 {
    let sign = |a: f64, b: f64| i64::from(a > b) - i64::from(a < b);
    let mut lost = 0;
    for last in 1..in_data.len() {
        let others = in_data[..last].iter().zip(on_map);
        lost += others
            .map(|(&a, &b)| (sign(a, in_data[last]) - sign(b, on_map[last])).abs())
            .sum::<i64>();
    }
    1.0 - lost as f64 / (in_data.len() * (in_data.len() - 1)) as f64
}

/// Each value's rank among all, shared among equals, at mean 0 and variance 1; all 0 if they are equal.
fn standard_ranks(values: &Matrix<f64>) -> Matrix<f64> {
    // Floats that are not negative sort as their bits do.
    let mut order =
        Vec::from_iter(values.values().iter().map(|value| value.to_bits()).zip(0usize..));
    order.sort_unstable();
    let (mut ranks, mut below) = (Matrix::zeros(values.rows(), values.columns()), 0);
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = (2 * below + same.len()) as f64 - order.len() as f64;
        same.iter().for_each(|&(_, place)| ranks.values_mut()[place] = rank);
        below += same.len();
    }
    let spread =
        (ranks.values().iter().map(|rank| rank * rank).sum::<f64>() / order.len() as f64).sqrt();
    ranks.map(|rank| if spread > 0.0 { rank / spread } else { 0.0 })
}

/// The error is that of the mean of each query's influence on the correlation.
fn correlation(a: &Matrix<f64>, b: &Matrix<f64>, unsampled: f64) -> Estimate {
    let mean = |a: &[f64], b: &[f64], term: &dyn Fn(f64, f64) -> f64| {
        a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum::<f64>() / a.len() as f64
    };
    let value = mean(a.values(), b.values(), &|a, b| a * b).clamp(-1.0, 1.0);
    let influence = |(a, b)| mean(a, b, &|a, b| a * b - value * (a * a + b * b) / 2.0);
    let influences = Vec::from_iter(a.iter_rows().zip(b.iter_rows()).map(influence));
    Estimate { value, ..Estimate::mean(&influences, unsampled) }
}

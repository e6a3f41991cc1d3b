//! How each column's values are spread, by a sample of the rows.

use numeric::{Rng, Values, parallel};

const SAMPLE_ROWS: std::ops::RangeInclusive<usize> = 64..=4096;
const SAMPLE_VALUES: usize = 400_000;
/// Columns that one thread takes at a time.
const STRIP: usize = 16;
/// A column's range leaves out this share of its values at each end.
const RIM: f64 = 0.005;
/// Gaps are sought between at most so many quantiles, with at least so many values between two.
const QUANTILES: usize = 64;
const VALUES_PER_STEP: usize = 4;
/// A step between quantiles that is so many times as long as both its neighbours is a gap.
const GAP: f64 = 4.0;
/// An exponential distribution has a skewness of 2, and a half-normal one of 1.
const LONG_TAIL: f64 = 1.0;

/// Does some work for each of so many columns, side by side.
pub(crate) fn each_column<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let strips = parallel::map_blocks(count, STRIP, |strip| Vec::from_iter(strip.map(&work)));
    strips.into_iter().flatten().collect()
}

/// Each column's values in some rows, which are the same for all.
pub(crate) fn sample(values: &Values, left_out: &[usize]) -> Vec<Vec<f64>> {
    let count =
        (SAMPLE_VALUES / values.columns().max(1)).clamp(*SAMPLE_ROWS.start(), *SAMPLE_ROWS.end());
    let mut rows = Rng::new(0).sample(values.rows(), count);
    rows.retain(|row| left_out.binary_search(row).is_err());
    let mut columns = vec![vec![0.0; rows.len()]; values.columns()];
    if let Some(matrix) = values.sparse() {
        for (place, (own, cells)) in rows.iter().map(|&row| matrix.row(row)).enumerate() {
            for (&column, &cell) in own.iter().zip(cells) {
                columns[column as usize][place] = cell.into();
            }
        }
        return columns;
    }
    parallel::for_each_chunk(&mut columns, STRIP, |strip, own| {
        for (place, &row) in rows.iter().enumerate() {
            for (column, cells) in (strip * STRIP..).zip(&mut *own) {
                cells[place] = values.get(row, column);
            }
        }
    });
    columns
}

/// A column's values that are not missing, in rising order.
#[derive(Clone, Debug)]
pub(crate) struct Profile(pub(crate) Vec<f64>);

impl Profile {
    pub(crate) fn of_each(sample: &[Vec<f64>]) -> Vec<Self> {
        each_column(sample.len(), |column| {
            let mut cells = sample[column].clone();
            cells.retain(|cell| !cell.is_nan());
            cells.sort_unstable_by(f64::total_cmp);
            Self(cells)
        })
    }

    /// NaN if there is no value.
    pub(crate) fn quantile(&self, share: f64) -> f64 {
        let Some(last) = self.0.len().checked_sub(1) else { return f64::NAN };
        let at = share * last as f64;
        let [below, above] = [at.floor(), at.ceil()].map(|at| self.0[at as usize]);
        below + (above - below) * at.fract()
    }

    /// Those of the middle 99%, or of all values if those are one.
    pub(crate) fn ends(&self) -> [f64; 2] {
        let middle = [RIM, 1.0 - RIM].map(|share| self.quantile(share));
        if middle[0] < middle[1] { middle } else { [self.quantile(0.0), self.quantile(1.0)] }
    }

    pub(crate) fn range(&self) -> f64 {
        let [low, high] = self.ends();
        high - low
    }

    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().map(|value| value - self.0[0]).sum::<f64>() / self.0.len() as f64
            + self.quantile(0.0)
    }

    pub(crate) fn distinct(&self) -> Vec<f64> {
        let mut distinct = self.0.clone();
        distinct.dedup();
        distinct
    }

    /// The longest part of the range that has no gap. Groups far apart widen the range, but not this.
    pub(crate) fn stretch(&self) -> f64 {
        let ([low, high], mut inner) = (self.ends(), self.distinct());
        inner.retain(|value| (low..=high).contains(value));
        let count = (inner.len() / VALUES_PER_STEP).min(QUANTILES);
        if count < 3 {
            return self.range();
        }
        let at = |step: usize| inner[step * (inner.len() - 1) / count];
        let steps = Vec::from_iter((0..count).map(|step| at(step + 1) - at(step)));
        let beside = |step: usize| steps.get(step).copied().unwrap_or(0.0);
        let run = |run: &mut f64, step: usize| {
            let is_gap = steps[step] > GAP * beside(step.wrapping_sub(1)).max(beside(step + 1));
            *run = if is_gap { 0.0 } else { *run + steps[step] };
            Some(*run)
        };
        (0..count).scan(0.0, run).fold(0.0, f64::max)
    }

    /// Of the values within the [ends](Self::ends), after a rising function. It is positive where the
    /// tail points away from 0, as it does for debits too.
    pub(crate) fn skewness(&self, function: impl Fn(f64) -> f64) -> f64 {
        let [low, high] = self.ends();
        let (start, span) = (function(low), function(high) - function(low));
        let cells = Vec::from_iter(
            self.0.iter().map(|value| (function(value.max(low).min(high)) - start) / span),
        );
        let mean = cells.iter().sum::<f64>() / cells.len() as f64;
        let moment = |term: fn(f64) -> f64| {
            cells.iter().map(|cell| term(cell - mean)).sum::<f64>() / cells.len() as f64
        };
        let variance = moment(|offset| offset * offset);
        (low + high).signum() * moment(|offset| offset * offset * offset)
            / (variance * variance.sqrt())
    }

    /// Whether values thin out far from 0. A small group beyond a gap is no tail.
    pub(crate) fn has_long_tail(&self) -> bool {
        self.skewness(|value| value) > LONG_TAIL
            && self.distinct().len() > 2
            && 3.0 * self.stretch() > self.range()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(value: impl Fn(usize, f64) -> f64) -> Profile {
        let mut rng = Rng::new(1);
        Profile::of_each(&[Vec::from_iter((0..2000).map(|row| value(row, rng.normal())))]).remove(0)
    }

    #[test]
    fn groups_widen_the_range_but_not_the_stretch() {
        let (one, four) =
            (profile(|_, noise| noise), profile(|row, noise| noise + (row % 4 * 50) as f64));
        assert!((one.range() - 5.15).abs() < 0.3 && one.stretch() > 0.9 * one.range());
        assert!(four.range() > 150.0 && four.stretch() < 1.5 * one.range());
    }

    #[test]
    fn a_tail_is_told_from_a_far_group_and_a_rare_flag() {
        assert!(profile(|_, noise| noise.exp()).has_long_tail());
        assert!(profile(|_, noise| (3.0 * noise).exp().floor()).has_long_tail());
        assert!(!profile(|_, noise| noise).has_long_tail());
        assert!(!profile(|row, noise| noise + if row < 100 { 30.0 } else { 0.0 }).has_long_tail());
        assert!(!profile(|row, _| f64::from(row < 100)).has_long_tail());
    }
}

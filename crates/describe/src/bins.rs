//! A column's values as a few bins, between which a rule can cut.

/// The bin of a missing number.
pub(crate) const MISSING: u8 = u8::MAX;
const MOST_BINS: usize = 250;

/// The values of some rows.
#[derive(Clone, Debug)]
pub enum Column {
    /// NaN is missing.
    Numbers(Vec<f64>),
    /// Each row's category. The last of the 256 is for all that have no name.
    Categories(Vec<u8>),
}

pub(crate) struct Binned {
    pub(crate) of_rows: Vec<u8>,
    /// The rows of each of the 256 bins.
    pub(crate) rows: Vec<Vec<u32>>,
    /// Each bin's weight.
    pub(crate) totals: [f64; 256],
    /// Each bin's least and greatest number; none for categories.
    pub(crate) ranges: Vec<[f64; 2]>,
}

/// The number with the fewest digits from `start`, which may be it, to `end`, which may not.
pub fn roundest(start: f64, end: f64) -> f64 {
    let toward_end = |power: i32| {
        let (up, down) = (libm::exp10((-power).max(0).into()), libm::exp10(power.max(0).into()));
        let steps = start * up / down;
        let whole = if end > start { steps.ceil() } else { steps.floor() };
        let back = |steps: f64| steps * down / up + 0.0;
        if back(steps.round()) == start { start } else { back(whole) }
    };
    let top = libm::log10(start.abs().max(end.abs()).max(f64::MIN_POSITIVE)).ceil() as i32;
    let is_within = |own: &f64| (own - start).abs() < (end - start).abs();
    (top - 15..=top).rev().map(toward_end).find(is_within).unwrap_or(start)
}

/// Where each bin but the first begins: at every value if they are few, and else at round ones.
fn edges(values: &[f64]) -> Vec<f64> {
    let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_unstable_by(f64::total_cmp);
    let mut edges = sorted.clone();
    edges.dedup();
    if edges.len() > MOST_BINS {
        let at = |step: usize| sorted[step * (sorted.len() - 1) / MOST_BINS];
        edges = (0..MOST_BINS).map(|step| roundest(at(step + 1), at(step))).collect();
        edges.dedup();
    }
    edges
}

impl Binned {
    pub(crate) fn new(column: &Column, weights: &[f64]) -> Self {
        let mut ranges = Vec::new();
        let of_rows = match column {
            Column::Categories(codes) => codes.clone(),
            Column::Numbers(values) => {
                let edges = edges(values);
                let bin = |value: f64| edges.partition_point(|&edge| edge <= value);
                ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; edges.len() + 1];
                for &value in values.iter().filter(|value| !value.is_nan()) {
                    let [low, high] = &mut ranges[bin(value)];
                    (*low, *high) = (low.min(value), high.max(value));
                }
                ranges.retain(|[low, high]| low <= high);
                let bin = |value: f64| ranges.partition_point(|own| own[1] < value) as u8;
                values.iter().map(|&own| if own.is_nan() { MISSING } else { bin(own) }).collect()
            }
        };
        let (mut rows, mut totals) = (vec![Vec::new(); 256], [0.0; 256]);
        for (row, &bin) in of_rows.iter().enumerate() {
            rows[usize::from(bin)].push(row as u32);
            totals[usize::from(bin)] += weights[row];
        }
        Self { of_rows, rows, totals, ranges }
    }

    /// Round bounds for the bins from `first` to `last`. They are infinite at the column's ends.
    pub(crate) fn bounds(&self, first: usize, last: usize) -> [f64; 2] {
        let [low, high] = [self.ranges[first][0], self.ranges[last][1]];
        if low == high {
            return [low; 2];
        }
        [
            first
                .checked_sub(1)
                .map_or(f64::NEG_INFINITY, |own| roundest(low, (low + self.ranges[own][1]) / 2.0)),
            self.ranges
                .get(last + 1)
                .map_or(f64::INFINITY, |next| roundest(high, (high + next[0]) / 2.0)),
        ]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_roundest_number_keeps_to_its_ends() {
        let cases =
            [(208.0, 207.0, 208.0), (0.29, 0.28, 0.29), (17.34, 16.9, 17.0), (2.0, 3.0, 2.0)];
        for (start, end, found) in
            cases.into_iter().chain([(-0.7, 0.3, 0.0), (1234.5, 1500.0, 1300.0)])
        {
            assert_eq!(super::roundest(start, end), found);
        }
    }
}

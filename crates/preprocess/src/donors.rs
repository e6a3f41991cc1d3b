//! Missing values, taken from similar rows.
//!
//! A column's mean or median would move a row out of its group, and those that lack the same
//! column would make a false cluster.

/// So many rows are kept to give values, of data with at most so many columns.
pub(crate) const DONOR_ROWS: usize = 400;
pub(crate) const MAX_COLUMNS: usize = 100;
/// A value is the median of so many.
const NEAREST: usize = 5;

/// Rows that give values, one after another, with NaN where they have none.
#[derive(Clone, Debug, Default)]
pub struct Donors(pub Vec<f64>);

impl PartialEq for Donors {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|value| value.to_bits()).eq(other.0.iter().map(|value| value.to_bits()))
    }
}

/// Replaces each NaN of a row, if some donor has that column.
pub(crate) fn fill(row: &mut [f64], donors: &[f64]) {
    let gap = |donor: &[f64]| {
        let squares =
            row.iter().zip(donor).map(|(a, b)| (a - b) * (a - b)).filter(|own| !own.is_nan());
        let (sum, count) = squares.fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
        // So that a donor gains nothing by lacking values.
        if count > 0.0 { sum / (count * count) } else { f64::INFINITY }
    };
    let gaps = Vec::from_iter(donors.chunks(row.len()).map(gap));
    let width = row.len();
    for (column, value) in row.iter_mut().enumerate().filter(|own| own.1.is_nan()) {
        let offers = gaps.iter().copied().zip(donors[column..].iter().step_by(width).copied());
        let mut offers = Vec::from_iter(offers.filter(|own| !own.1.is_nan()));
        if offers.len() > NEAREST {
            offers.select_nth_unstable_by(NEAREST, |a, b| {
                a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
            });
            offers.truncate(NEAREST);
        }
        offers.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        *value = offers.get(offers.len() / 2).map_or(f64::NAN, |own| own.1);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_gets_the_value_of_its_own_group() {
        let donors =
            Vec::from_iter((0..30).flat_map(|row| {
                if row < 6 { [9.0, 70.0, f64::NAN] } else { [0.0, 20.0, f64::NAN] }
            }));
        let mut row = [8.0, f64::NAN, f64::NAN];
        super::fill(&mut row, &donors);
        assert!(row[..2] == [8.0, 70.0] && row[2].is_nan());
    }
}

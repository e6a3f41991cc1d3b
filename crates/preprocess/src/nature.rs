//! What a matrix of bare numbers is, by the numbers.

use numeric::Values;

use crate::profile::{Profile, each_column, sample};

/// Columns share a scale if the widest spreads at most so many times as far as the narrowest.
const ALIKE: f64 = 3.0;
/// Up to so many columns without names are places, even on a long strip of this shape.
const SPACE: usize = 3;
const STRIP: f64 = 20.0;
/// From so many columns on, some may be all but dead, and the median one is the measure.
const MANY: usize = 32;
/// The smallest embeddings in common use have so many axes.
const EMBEDDING: usize = 50;
/// So many columns are vectors, unless one drowns the usual ones by this factor.
const WIDE: usize = 100;
const DROWNS: f64 = 100.0;
/// Rows whose mean cosine to their mean direction is above this all point one way.
const ONE_WAY: f64 = 0.98;
/// Lengths whose logarithms lie within this are one.
const ONE_LENGTH: f64 = 0.02;
/// So many columns do not get narrower one after another by chance.
const SURE_FALL: usize = 8;

/// What the columns of some values are to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nature {
    /// They measure different things, or have long tails.
    Measures,
    /// They share one scale.
    Coordinates,
    /// Each spreads less than the one before, as principal components do.
    Components,
    /// They are many, and have the same bounds or are whole, as pixels are.
    Pixels,
    /// They are many, and a row's direction is what counts.
    Embedding,
}

/// What the columns' names say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// Nothing, as they are only numbered.
    Numbers,
    /// That they are the axes of one space.
    Axes,
    /// Each has its own.
    Words,
}

fn are_components(columns: &[Profile]) -> bool {
    let spreads = Vec::from_iter(columns.iter().map(|own| {
        let mean = own.mean();
        own.0.iter().map(|value| (value - mean).abs()).sum::<f64>() / own.0.len() as f64
    }));
    let pairs =
        (0..spreads.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let falling =
        pairs.clone().filter(|&(earlier, later)| spreads[earlier] > spreads[later]).count();
    let are_centred =
        columns.iter().zip(&spreads).all(|(own, spread)| own.mean().abs() < 0.1 * spread);
    10 * falling >= 9 * pairs.count()
        && (are_centred || columns.len() >= SURE_FALL)
        && spreads.windows(2).all(|pair| pair[0] < ALIKE * ALIKE * pair[1])
}

/// Whether cosine would lose what parts the rows: their lengths fall into groups, or all point one way.
fn lengths_tell(sample: &[Vec<f64>]) -> bool {
    let known = |cell: f64| if cell.is_nan() { 0.0 } else { cell };
    let length = |row: usize| {
        sample.iter().map(|column| known(column[row] * column[row])).sum::<f64>().sqrt()
    };
    let lengths = Vec::from_iter((0..sample[0].len()).map(length));
    let mean = |column: &Vec<f64>| {
        column.iter().zip(&lengths).map(|(cell, length)| known(cell / length)).sum::<f64>()
            / lengths.len() as f64
    };
    let agreement = sample.iter().map(mean).map(|mean| mean * mean).sum::<f64>().sqrt();
    let logarithms =
        lengths.iter().filter(|&&length| length > 0.0).map(|&length| libm::log(length));
    let spread = &Profile::of_each(&[logarithms.collect()])[0];
    spread.range() > ONE_LENGTH && (agreement > ONE_WAY || 2.0 * spread.stretch() < spread.range())
}

impl Nature {
    /// Looks at a sample of the rows.
    pub fn of(values: &Values, names: Names) -> Self {
        let sample = sample(values, &[]);
        let mut columns = Profile::of_each(&sample);
        columns.retain(|own| own.range() > 0.0);
        let count = if values.sparse().is_some() { values.columns() } else { columns.len() };
        if columns.len() < 2 && count < WIDE {
            let has_tail = names == Names::Words && columns.iter().any(Profile::has_long_tail);
            return if has_tail { Self::Measures } else { Self::Coordinates };
        }
        let most = |test: &dyn Fn(&Profile) -> bool| {
            2 * columns.iter().filter(|own| test(own)).count() > columns.len()
        };
        let top = columns.iter().map(|own| own.quantile(1.0)).fold(f64::MIN, f64::max);
        let have_both_signs = most(&|own| own.quantile(0.0) < 0.0);
        let is_whole = |own: &Profile| own.0.iter().all(|value| value.fract() == 0.0);
        let are_bounded = most(&|own| own.quantile(1.0) == top);
        if count >= 2
            && are_components(&columns[..columns.len().min(WIDE)])
            && values.sparse().is_none()
        {
            return Self::Components;
        }

        let mut ranges = Vec::from_iter(columns.iter().map(Profile::range));
        ranges.sort_unstable_by(f64::total_cmp);
        let stretches = each_column(columns.len(), |own| columns[own].stretch());
        let widest = stretches.into_iter().fold(0.0, f64::max);
        let have_tails = || 3 * columns.iter().filter(|own| own.has_long_tail()).count() > count;
        let share_a_scale = match count {
            _ if names == Names::Axes || count >= WIDE && values.sparse().is_some() => true,
            ..=SPACE if names == Names::Numbers => widest <= STRIP * ranges[0],
            ..MANY => widest <= ALIKE * ranges[0] && !have_tails(),
            MANY..WIDE => {
                widest <= ALIKE * ranges[ranges.len() / 2] && (are_bounded || !have_tails())
            }
            WIDE.. => widest <= DROWNS * ranges[ranges.len() / 2],
        };
        match count {
            _ if !share_a_scale => Self::Measures,
            MANY..
                if !have_both_signs
                    && (are_bounded || most(&is_whole))
                    && values.sparse().is_none() =>
            {
                Self::Pixels
            }
            EMBEDDING.. if (count >= WIDE || have_both_signs) && !lengths_tell(&sample) => {
                Self::Embedding
            }
            _ => Self::Coordinates,
        }
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng};

    use super::*;

    fn nature(columns: usize, names: Names, value: impl Fn(usize, f64, f64) -> f64) -> Nature {
        let mut rng = Rng::new(1);
        Nature::of(
            &Matrix::from_fn(600, columns, |row, column| value(row, column as f64, rng.normal()))
                .into(),
            names,
        )
    }

    #[test]
    fn unlike_units_and_long_tails_are_measures() {
        let drowning =
            |_, column: f64, noise: f64| 5.0 + noise * if column < 4.0 { 1e3 } else { 1.0 };
        for columns in [6, 40, 200] {
            assert_eq!(nature(columns, Names::Numbers, drowning), Nature::Measures, "{columns}");
        }
        assert_eq!(nature(35, Names::Words, |_, _, noise| noise.exp()), Nature::Measures);
    }

    #[test]
    fn geometry_is_told_by_the_numbers() {
        let groups = |row: usize, column, noise| {
            noise + if column == 2.0 { (row % 6 * 30) as f64 } else { 0.0 }
        };
        assert_eq!(nature(10, Names::Words, groups), Nature::Coordinates);
        assert_eq!(
            nature(30, Names::Numbers, |_, column, noise| noise / (1.0 + column)),
            Nature::Components
        );
        let pixel = |_, _, noise: f64| (noise * 200.0 - 150.0).clamp(0.0, 255.0).round();
        assert_eq!(nature(64, Names::Numbers, pixel), Nature::Pixels);
        assert_eq!(nature(64, Names::Numbers, |_, _, noise| noise), Nature::Embedding);
        assert_eq!(nature(512, Names::Numbers, |_, _, noise| noise.max(0.0)), Nature::Embedding);
    }

    #[test]
    fn rows_that_differ_in_length_and_not_in_direction_are_no_embedding() {
        for start in [0, 40] {
            let along_a_ray = |row: usize, _, noise: f64| noise + (start + row % 3 * 5) as f64;
            assert_eq!(nature(128, Names::Numbers, along_a_ray), Nature::Coordinates);
        }
    }

    #[test]
    fn names_decide_what_the_numbers_leave_open() {
        let strip = |length: f64| move |_, column: f64, noise: f64| noise * (1.0 + length * column);
        assert_eq!(nature(2, Names::Numbers, strip(8.0)), Nature::Coordinates);
        assert_eq!(nature(2, Names::Words, strip(8.0)), Nature::Measures);
        assert_eq!(nature(2, Names::Numbers, strip(80.0)), Nature::Measures);
        assert_eq!(nature(2, Names::Axes, strip(80.0)), Nature::Coordinates);
    }
}

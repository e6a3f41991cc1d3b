//! Two compact halves of a set of rows.

use numeric::kernels::{mixed_dot, squared_distance, vectorized};
use numeric::{Matrix, Observer};

/// The direction of the cut hardly turns after so many.
const ROUNDS: usize = 4;
/// All rounds but the last see at most so many rows.
const SAMPLE: usize = 160;

/// Parts two or more `members` at the median along their longest direction, as 2-means finds it.
pub fn halve(rows: &Matrix, members: &[usize]) -> [Vec<usize>; 2] {
    let sample = Vec::from_iter(members.iter().copied().step_by(members.len().div_ceil(SAMPLE)));
    let mean = rows.mean_of(&sample);
    let radius = |row: usize| {
        vectorized(
            #[inline(always)]
            || squared_distance(&mean, rows.row(row)),
        )
    };
    let farthest = sample.iter().map(|&row| (radius(row), row)).max_by(|a, b| a.0.total_cmp(&b.0));
    let mut halves = [Vec::new(), Vec::from_iter(farthest.map(|found| found.1))];
    for own in std::iter::repeat_n(&sample[..], ROUNDS - 1).chain([members]) {
        let toward = rows.mean_of(&halves[1]);
        let direction = Vec::from_iter(toward.iter().zip(&mean).map(|(end, start)| end - start));
        let place = |&row: &usize| {
            let along = vectorized(
                #[inline(always)]
                || mixed_dot(&direction, rows.row(row)),
            );
            (along, row)
        };
        halves = parted(&Vec::from_iter(own.iter().map(place)), own.len() / 2);
    }
    halves
}

/// Of rows with their `places` on a line, the `count` lowest and the others. Both keep their order.
pub(crate) fn parted(places: &[(f64, usize)], count: usize) -> [Vec<usize>; 2] {
    let order = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    let border = *places.to_vec().select_nth_unstable_by(count, order).1;
    let mut parts = [Vec::new(), Vec::new()];
    places.iter().for_each(|own| parts[usize::from(order(own, &border).is_ge())].push(own.1));
    parts
}

/// Halves the `members` until no part has more than `full`. Near parts come one after another.
pub(crate) fn halve_until(
    full: usize,
    rows: &Matrix,
    members: Vec<usize>,
    observer: &dyn Observer,
) -> Vec<Vec<usize>> {
    let (mut open, mut parts) = (vec![members], Vec::new());
    while let Some(part) = open.pop().filter(|part| !part.is_empty() && !observer.is_cancelled()) {
        match part.len() > full {
            true => open.extend(halve(rows, &part)),
            false => parts.push(part),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_is_cut_across() {
        let strip = Matrix::from_fn(120, 2, |row, column| [row % 4, row / 4][column] as f32);
        let mut halves = halve(&strip, &Vec::from_iter(0..120));
        halves.iter_mut().for_each(|half| half.sort_unstable());
        halves.sort();
        assert_eq!(halves, [Vec::from_iter(0..60), Vec::from_iter(60..120)]);
    }
}

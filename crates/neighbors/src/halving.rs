//! Two compact halves of a set of rows.

use numeric::Matrix;
use numeric::kernels::{mixed_dot, squared_distance, vectorized};

/// The direction of the cut hardly turns after so many.
const ROUNDS: usize = 4;

/// Parts two or more `members` at the median along their longest direction, as 2-means finds it.
pub fn halve(rows: &Matrix, members: &[usize]) -> [Vec<usize>; 2] {
    let mean = rows.mean_of(members);
    let radius = |row: usize| {
        vectorized(
            #[inline(always)]
            || squared_distance(&mean, rows.row(row)),
        )
    };
    let farthest = members.iter().map(|&row| (radius(row), row)).max_by(|a, b| a.0.total_cmp(&b.0));
    let mut halves = [Vec::new(), Vec::from_iter(farthest.map(|found| found.1))];
    for _ in 0..ROUNDS {
        let toward = rows.mean_of(&halves[1]);
        let direction = Vec::from_iter(toward.iter().zip(&mean).map(|(end, start)| end - start));
        let place = |&row: &usize| {
            let along = vectorized(
                #[inline(always)]
                || mixed_dot(&direction, rows.row(row)),
            );
            (along, row)
        };
        let mut places = Vec::from_iter(members.iter().map(place));
        places.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        halves = <[_; 2]>::from(places.split_at(members.len() / 2))
            .map(|half| half.iter().map(|place| place.1).collect());
    }
    halves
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

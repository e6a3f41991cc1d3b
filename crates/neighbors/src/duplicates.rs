//! Groups of rows that are far closer to each other than neighbours usually are.
//!
//! How close is too close for chance depends on the data's own dimension: in a plane a row is
//! often at half the distance of the twelfth neighbour, and among embeddings it hardly ever is.

use std::collections::BTreeMap;

use numeric::kernels::lone_squared_gap;
use numeric::{Matrix, Observer, Result, Rng, Rows};

/// How often a row of evenly spread data has another so close by chance.
const CHANCE: f64 = 1e-3;
/// However many dimensions there are, a near-duplicate is within this share of the distance to the last neighbour,
const OF_NEIGHBORS: f64 = 0.5;
/// and within this share of the usual distance between any two rows.
const OF_PAIRS: f64 = 0.3;
/// A crowd of more rows than this, and than a twentieth of all, is a tight cluster and no set of copies.
const CROWD: usize = 100;
const PAIRS: usize = 2000;
/// Usual distances are measured from so many rows.
const SAMPLE: usize = 1000;
/// A projection may have ordered the neighbours, so the last need not be the farthest.
const MARGIN: f64 = 1.25;
/// A distance in `f32` is at most so many times too long.
const ROUNDING: f64 = 1.01;
const BLOCK: usize = 1024;

/// Rows that are copies of one another, or nearly.
#[derive(Clone, Debug, PartialEq)]
pub struct Duplicates {
    /// Rising.
    pub rows: Vec<usize>,
    /// The longest step that joins two of them, which is 0 if all have the same values.
    pub spread: f64,
}

fn distances(data: &dyn Rows, row: usize, others: &[usize]) -> Vec<f64> {
    crate::squared_distances(data, row, others).into_iter().map(f64::sqrt).collect()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The groups of near-duplicates. The largest come first, and among equally large ones the closest. `neighbors` has each
/// row's, nearest first.
pub fn duplicates(
    data: &dyn Rows,
    neighbors: &Matrix<usize>,
    observer: &dyn Observer,
) -> Result<Vec<Duplicates>> {
    let (count, size) = (data.rows(), neighbors.columns());
    if size == 0 {
        return Ok(Vec::new());
    }
    let sorted = |row: usize| {
        let mut own = distances(data, row, neighbors.row(row));
        own.sort_unstable_by(f64::total_cmp);
        own
    };
    let sample = Rng::new(0).sample(count, SAMPLE);
    let near = observer
        .map_blocks(sample.len(), 64, |own| {
            Vec::from_iter(sample[own].iter().map(|&row| sorted(row)))
        })?
        .concat();

    // The count of rows within a distance grows with its power of the dimension.
    let half = size.div_ceil(2);
    let growth = median(
        near.iter()
            .filter(|own| own[half - 1] > 0.0)
            .map(|own| libm::log(own[size - 1] / own[half - 1])),
    );
    let share = match size {
        ..4 => 0.0,
        _ => libm::pow(CHANCE / size as f64, growth / libm::log(size as f64 / half as f64))
            .min(OF_NEIGHBORS),
    };
    let mut rng = Rng::new(0);
    let pairs = (0..PAIRS).flat_map(|_| distances(data, rng.below(count), &[rng.below(count)]));
    let most = OF_PAIRS * median(pairs.filter(|&distance| distance > 0.0));
    // Where copies are all of a row's neighbours, only the usual reach can tell that they are close.
    let least =
        share * share * median(near.iter().map(|own| own[size - 1]).filter(|&reach| reach > 0.0));

    // Few rows have a duplicate, and their first and last neighbours show which may.
    let steps_of = |row: usize| {
        let others = neighbors.row(row);
        let ends = distances(data, row, &[others[0], others[size - 1]]);
        if ends[0] > (MARGIN * share * ends[1]).max(least).min(most) {
            return Vec::new();
        }
        let gaps = distances(data, row, others);
        let reach = gaps.iter().copied().fold(0.0, f64::max);
        let close =
            others.iter().zip(gaps).filter(|own| own.1 <= (share * reach).max(least).min(most));
        let step = |(&other, gap): (&usize, f64)| {
            let is_close = gap == 0.0 || gap <= share * reach.min(sorted(other)[size - 1]);
            ([row, other], gap, is_close)
        };
        Vec::from_iter(close.map(step))
    };
    let steps = observer.map_blocks(count, BLOCK, |rows| {
        // For most, a quick look at the first is enough.
        let [mut own, mut other] = [(); 2].map(|()| vec![0.0; data.columns()]);
        let may_have = |&row: &usize| {
            let first = data.lend_row(neighbors.row(row)[0], &mut other);
            f64::from(lone_squared_gap(data.lend_row(row, &mut own), first)).sqrt()
                <= ROUNDING * most
        };
        Vec::from_iter(rows.filter(may_have).flat_map(steps_of))
    })?;
    let steps = steps.concat();
    let chained = |least: &dyn Fn(usize) -> f64| {
        let close = steps.iter().filter(|own| own.2 || own.1 <= least(own.0[0]));
        chains(count, close.map(|own| (own.0, own.1)))
    };
    let (mut groups, mut is_in_cluster) = (chained(&|_| least), vec![false; count]);
    for crowd in groups.iter().filter(|group| group.rows.len() > CROWD.max(count / 20)) {
        crowd.rows.iter().for_each(|&row| is_in_cluster[row] = true);
    }
    if is_in_cluster.contains(&true) {
        groups = chained(&|row| if is_in_cluster[row] { 0.0 } else { least });
    }
    Ok(groups)
}

/// Some `groups` of the rows of `data`, in which these `pairs` are duplicates too.
pub fn joined(data: &dyn Rows, groups: Vec<Duplicates>, pairs: &[[usize; 2]]) -> Vec<Duplicates> {
    let known =
        groups.iter().flat_map(|own| own.rows.iter().map(|&row| ([own.rows[0], row], own.spread)));
    let more = pairs.iter().map(|&pair| (pair, distances(data, pair[0], &pair[1..])[0]));
    chains(data.rows(), known.chain(more))
}

/// The groups that some steps of known lengths make of so many rows.
fn chains(count: usize, steps: impl Iterator<Item = ([usize; 2], f64)>) -> Vec<Duplicates> {
    let (mut leaders, mut spreads) = (Vec::from_iter(0..count), vec![0f64; count]);
    for (pair, length) in steps {
        let [own, other] = pair.map(|row| leader(&mut leaders, row));
        leaders[own.max(other)] = own.min(other);
        spreads[own.min(other)] = spreads[own].max(spreads[other]).max(length);
    }
    let mut all = BTreeMap::new();
    for row in 0..count {
        let first = leader(&mut leaders, row);
        if first != row {
            all.entry(first).or_insert_with(|| vec![first]).push(row);
        }
    }
    let group = |(first, rows): (usize, Vec<usize>)| Duplicates { spread: spreads[first], rows };
    let mut groups = Vec::from_iter(all.into_iter().map(group));
    groups.sort_by(|a, b| b.rows.len().cmp(&a.rows.len()).then(a.spread.total_cmp(&b.spread)));
    groups
}

/// The first row of a row's group so far.
fn leader(leaders: &mut [usize], mut row: usize) -> usize {
    while leaders[row] != row {
        leaders[row] = leaders[leaders[row]];
        row = leaders[row];
    }
    row
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;

    fn groups_of(data: &Matrix) -> Vec<Duplicates> {
        let all = Vec::from_iter(0..data.rows());
        let neighbors = crate::nearest_rows(data, &all, 12);
        duplicates(data, &neighbors.unwrap(), &Unobserved).unwrap()
    }

    #[test]
    fn chance_makes_few_near_duplicates_in_any_dimension() {
        for columns in [1, 2, 5, 20, 200] {
            let mut rng = Rng::new(columns as u64);
            // Half of the rows are ten times as close as the others.
            let value =
                |row: usize, _| rng.normal() as f32 * [1.0, 0.1][row % 2] + [0.0, 9.0][row % 2];
            let groups = groups_of(&Matrix::from_fn(3000, columns, value));
            let rows: usize = groups.iter().map(|group| group.rows.len()).sum();
            assert!(rows < 3000 / 100, "{rows} in {columns} dimensions");
        }
        assert_eq!(
            groups_of(&Matrix::from_fn(900, 2, |row, axis| [row / 30, row % 30][axis] as f32)),
            []
        );
    }

    #[test]
    fn copies_are_found_however_many_and_exact_ones_are_told() {
        let mut rng = Rng::new(1);
        let mut data = Matrix::from_fn(600, 30, |_, _| rng.normal() as f32);
        let planted =
            [(100..140, 0.05), (200..230, 0.0), (300..303, 0.2), (400..402, 0.0), (50..52, 0.1)];
        for (rows, noise) in planted.clone() {
            let first = data.row(rows.start).to_vec();
            for row in rows {
                data.row_mut(row)
                    .iter_mut()
                    .zip(&first)
                    .for_each(|(out, value)| *out = value + noise * rng.normal() as f32);
            }
        }
        let found = Vec::from_iter(
            groups_of(&data).into_iter().map(|group| (group.rows, group.spread == 0.0)),
        );
        assert_eq!(found, planted.map(|(rows, noise)| (Vec::from_iter(rows), noise == 0.0)));
    }
}

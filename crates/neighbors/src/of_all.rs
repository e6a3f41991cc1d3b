//! Each row's nearest among very many rows, at a cost for each that does not grow with their number.
//!
//! An [`Index`] compares each query with all its centres. Here the rows of a cell share a short list
//! of near cells, among which each chooses its own. Its neighbours then tell it of those that it has missed.

use numeric::indices::{count, inverse, members};
use numeric::{Matrix, Observer, Processor, Result, Rows, Selected, parallel};

use crate::accelerated::exact_of_all;
use crate::halving::halve_until;
use crate::mending::mend;
use crate::scan::{Cell, scan};
use crate::{Index, Neighbor, gather};

const FULL: usize = 256;
const SHORT_LIST: usize = 128;
/// A row meets at least so many others.
const CANDIDATES: usize = 1500;
/// And visits no more cells than this, which a short list must hold.
const PROBES: usize = 48;

/// The rows in a new order that keeps near ones together; and, numbered in that order, about the `size`
/// nearest of each, beginning with itself or a copy.
///
/// `groups` has a number for each row, which near rows share. `size` is at most 48, and at most the rows.
/// On a GPU the search is exact.
pub fn nearest_of_all(
    processor: &Processor,
    rows: &dyn Rows,
    groups: &[usize],
    size: usize,
    observer: &dyn Observer,
) -> Result<(Vec<usize>, Matrix<Neighbor>)> {
    let groups = members(count(groups), groups.iter().copied());
    match processor.accelerator() {
        Some(gpu) => exact_of_all(gpu, rows, groups.concat(), size, observer),
        None => by_cells(rows, &groups, size, observer),
    }
}

fn by_cells(
    rows: &dyn Rows,
    groups: &[Vec<usize>],
    count: usize,
    observer: &dyn Observer,
) -> Result<(Vec<usize>, Matrix<Neighbor>)> {
    let cut = observer
        .map_blocks(groups.len(), 1, |group| cells_of(rows, &groups[group.start], observer))?;
    let (cells, means): (Vec<Cell>, Vec<Vec<f64>>) = cut.into_iter().flatten().unzip();
    let means = Matrix::from_rows(&means)?.map(|mean| mean as f32);
    let first = means.select_rows(&[0]);
    let index = Index::around(means, first, observer)?;
    let lists = index.search_own(SHORT_LIST.min(cells.len()), observer)?;

    let (order, mut found) =
        (Vec::from_iter(cells.iter().flat_map(Cell::members)), Matrix::zeros(rows.rows(), count));
    let (places, mut parts) = (inverse(&order), Vec::new());
    cells.iter().fold(found.values_mut(), |rest, cell| {
        let (own, rest) = rest.split_at_mut(cell.members().len() * count);
        parts.push(own);
        rest
    });
    parallel::for_each_chunk(&mut parts, 1, |own, out| {
        if !observer.is_cancelled() {
            let others =
                lists.row(own).iter().map(|near| near.row as usize).filter(|&other| other != own);
            let list = Vec::from_iter([own].into_iter().chain(others));
            for (out, near) in
                out[0].iter_mut().zip(search(rows, &cells, (&list, index.rows()), count).values())
            {
                *out = Neighbor { row: places[near.row as usize] as u32, ..*near };
            }
        }
    });
    observer.check()?;
    drop(cells);
    mend(&Selected { data: rows, rows: &order }, &mut found, observer)?;
    Ok((order, found))
}

/// Halves a group until its parts are small. Each comes with its mean.
fn cells_of(rows: &dyn Rows, group: &[usize], observer: &dyn Observer) -> Vec<(Cell, Vec<f64>)> {
    let values = gather(rows, group.iter().copied());
    let cell = |part: Vec<usize>| {
        let members = Vec::from_iter(part.iter().map(|&own| group[own]));
        (Cell::new(rows, &members), values.mean_of(&part))
    };
    halve_until(FULL, &values, (0..group.len()).collect(), observer).into_iter().map(cell).collect()
}

/// For the rows of the first cell of the `list`.
fn search(
    rows: &dyn Rows,
    cells: &[Cell],
    (list, means): (&[usize], &Matrix),
    count: usize,
) -> Matrix<Neighbor> {
    let (queries, listed) = (gather(rows, cells[list[0]].members()), means.select_rows(list));
    let (centers, mut visitors) =
        (Cell::new(&listed, &Vec::from_iter(0..list.len())), vec![Vec::new(); list.len()]);
    let size = |place: usize| cells[list[place]].members().len();
    let usual = CANDIDATES * list.len() / (0..list.len()).map(size).sum::<usize>();
    let probes = (2 * usual).clamp(count, PROBES);
    centers.measure(queries.view(), &mut Vec::new(), |query, distances| {
        let mut seen = 0;
        for place in
            [0].into_iter().chain(centers.nearest(distances, probes).filter(|&place| place > 0))
        {
            if seen < CANDIDATES {
                visitors[place].push(query);
                seen += size(place);
            }
        }
    });
    scan(queries.view(), list.iter().map(|&cell| &cells[cell]).zip(&visitors), count)
}

#[cfg(test)]
mod tests {
    use numeric::{Rng, Unobserved};

    use super::*;

    /// Over every so many rows.
    fn recall(rows: &Matrix, groups: &[Vec<usize>], count: usize, stride: usize) -> f64 {
        let (order, found) = by_cells(rows, groups, count, &Unobserved).unwrap();
        assert!(found.iter_rows().zip(0..).all(|(near, row)| near[0].row == row));
        for near in found.iter_rows() {
            let distinct = std::collections::BTreeSet::from_iter(near.iter().map(|own| own.row));
            assert!(near.is_sorted_by_key(|own| own.squared) && distinct.len() == count);
        }
        let (rows, asked) =
            (rows.select_rows(&order), Vec::from_iter((0..order.len()).step_by(stride)));
        let truth = Index::flat(rows.clone())
            .search(rows.select_rows(&asked).view(), count, &Unobserved)
            .unwrap();
        let hits = |(truth, &row): (&[Neighbor], &usize)| {
            let is_found = |near: &&Neighbor| found.row(row).iter().any(|own| own.row == near.row);
            truth.iter().filter(is_found).count()
        };
        truth.iter_rows().zip(&asked).map(hits).sum::<usize>() as f64 / truth.values().len() as f64
    }

    #[test]
    fn most_true_neighbours_are_found_whatever_the_groups() {
        let mut rng = Rng::new(1);
        let rows = Matrix::from_fn(40_000, 6, |_, _| rng.normal() as f32);
        let orthant =
            |row: &[f32]| row.iter().fold(0, |bits, &value| 2 * bits + usize::from(value > 0.0));
        for groups in [vec![Vec::from_iter(0..40_000)], members(70, rows.iter_rows().map(orthant))]
        {
            let recall = recall(&rows, &groups, 13, 200);
            assert!(recall > 0.98, "{recall}");
        }
    }

    #[test]
    fn groups_of_one_row_still_give_enough() {
        let rows = Matrix::from_fn(30, 1, |row, _| (row * row * row) as f32);
        assert_eq!(recall(&rows, &members(30, 0..30), 4, 1), 1.0);
    }
}

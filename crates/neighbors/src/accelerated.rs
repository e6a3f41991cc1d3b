//! Exact nearest rows on any processor.

use numeric::device::{Accelerator, MOST_NEIGHBORS, Near, Space, note_ties};
use numeric::{Matrix, Observer, Processor, Result, Rows, Selected, require};

use crate::exact::{check_search, squared_distances};
use crate::{Neighbor, nearest_rows_observed};

/// So many queries' lists are held at a time.
const QUERIES: usize = 1 << 17;

struct Plain<'a>(&'a dyn Rows);

impl Space for Plain<'_> {
    fn rounded(&self) -> &dyn Rows {
        self.0
    }

    fn rounding(&self) -> f64 {
        0.0
    }

    fn measure(&self, query: usize, rows: &[usize]) -> Vec<f64> {
        squared_distances(self.0, query, rows)
    }
}

/// Hands `take` the index of each query, and its nearest rows after their squared distances.
fn search(
    gpu: &dyn Accelerator,
    data: &dyn Rows,
    (queries, count): (&[usize], usize),
    observer: &dyn Observer,
    take: &mut dyn FnMut(usize, &[Near]),
) -> Result<()> {
    check_search(data, queries, count)?;
    require(
        count <= MOST_NEIGHBORS,
        "count",
        format_args!("at most {MOST_NEIGHBORS} on a GPU"),
        count,
    )?;
    let (space, mut open) = (Plain(data), Vec::new());
    let distances = gpu.distances(&space, observer)?;
    for (first, some) in (0..).step_by(QUERIES).zip(queries.chunks(QUERIES)) {
        for (index, found) in (first..).zip(distances.nearest(some, count)?) {
            found.map_or_else(|| open.push(index), |found| take(index, &found));
        }
    }
    if !open.is_empty() {
        note_ties(open.len(), observer);
        let asked = Vec::from_iter(open.iter().map(|&index| queries[index]));
        for (index, rows) in
            open.into_iter().zip(nearest_rows_observed(data, &asked, count, observer)?.iter_rows())
        {
            take(
                index,
                &Vec::from_iter(
                    space.measure(queries[index], rows).into_iter().zip(rows.iter().copied()),
                ),
            );
        }
    }
    Ok(())
}

/// Like [`nearest_rows_observed`], and with the same rows, on the CPU or a GPU. A GPU finds at most 64.
pub fn nearest_rows_on(
    processor: &Processor,
    data: &dyn Rows,
    queries: &[usize],
    count: usize,
    observer: &dyn Observer,
) -> Result<Matrix<usize>> {
    let Some(gpu) = processor.accelerator() else {
        return nearest_rows_observed(data, queries, count, observer);
    };
    let mut all = Matrix::zeros(queries.len(), count.min(MOST_NEIGHBORS));
    search(gpu, data, (queries, count), observer, &mut |index, found| {
        all.row_mut(index).iter_mut().zip(found).for_each(|(out, near)| *out = near.1);
    })?;
    Ok(all)
}

/// What [`nearest_of_all`](crate::nearest_of_all) gives, for the rows in this `order`.
pub(crate) fn exact_of_all(
    gpu: &dyn Accelerator,
    rows: &dyn Rows,
    order: Vec<usize>,
    count: usize,
    observer: &dyn Observer,
) -> Result<(Vec<usize>, Matrix<Neighbor>)> {
    let mut all = Matrix::zeros(rows.rows(), count);
    let (ordered, queries) =
        (Selected { data: rows, rows: &order }, Vec::from_iter(0..order.len()));
    search(gpu, &ordered, (&queries, count - 1), observer, &mut |own, found| {
        for (out, &(squared, row)) in
            all.row_mut(own).iter_mut().zip([&(0.0, own)].into_iter().chain(found))
        {
            *out = Neighbor { squared: squared as f32, row: row as u32 };
        }
    })?;
    Ok((order, all))
}

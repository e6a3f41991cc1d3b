//! Ranks of a few rows, counted on a GPU. They are those that `counting` gives.

use numeric::device::{Accelerator, Distances, Space, note_ties};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Result, Rows};

use super::counting;
use super::measures::{Neighborhood, Scorer};
use super::scores::Tally;
use super::spaces::{DataSpace, MapSpace};

/// So many queries' lists are held at a time.
const QUERIES: usize = 1 << 16;

/// A map, with its places in `f32`.
struct Narrowed<'a> {
    map: &'a MapSpace,
    places: Matrix,
    rounding: f64,
}

impl<'a> Narrowed<'a> {
    fn new(map: &'a MapSpace) -> Self {
        // Counted from one of them, the places keep their digits however far off the map lies.
        let offsets = Matrix::from_fn(map.axes.columns(), map.axes.rows(), |row, axis| {
            map.axes.row(axis)[row] - map.axes.row(axis)[0]
        });
        let error =
            |&offset: &f64| (offset - f64::from(offset as f32)).abs() + f64::EPSILON * offset.abs();
        let worst = offsets.iter_rows().map(|row| row.iter().map(error).sum()).fold(0.0, f64::max);
        Self { map, places: offsets.map(|offset| offset as f32), rounding: 2.0 * worst }
    }
}

impl Space for Narrowed<'_> {
    fn rounded(&self) -> &dyn Rows {
        &self.places
    }

    fn rounding(&self) -> f64 {
        self.rounding
    }

    fn measure(&self, query: usize, rows: &[usize]) -> Vec<f64> {
        let add = |sum: f64, gap: f64| sum + gap * gap;
        let distance = |&row: &usize| {
            self.map.axes.iter_rows().map(|axis| axis[query] - axis[row]).fold(0.0, add)
        };
        rows.iter().map(distance).collect()
    }
}

/// A list of rows or ranks for each query, unless the host must settle it.
type Lists = Vec<Option<Vec<usize>>>;

fn nearest(space: &dyn Distances, queries: &[usize], count: usize) -> Result<Lists> {
    let rows = |found: Vec<(f64, usize)>| found.into_iter().map(|near| near.1).collect();
    Ok(space.nearest(queries, count)?.into_iter().map(|found| found.map(rows)).collect())
}

/// The ranks of the `others` in a space where the queries' `own` neighbours need no counting.
fn ranks(space: &dyn Distances, queries: &[usize], own: &Lists, others: &Lists) -> Result<Lists> {
    let pairs = || own.iter().zip(others).map(|(own, others)| own.as_ref().zip(others.as_ref()));
    let far = |(own, others): (&Vec<usize>, &Vec<usize>)| {
        Vec::from_iter(others.iter().copied().filter(|row| !own.contains(row)))
    };
    let counted = space
        .ranks(queries, &Vec::from_iter(pairs().map(|pair| pair.map(far).unwrap_or_default())))?;
    let joined = |(index, counted): (usize, Option<Vec<usize>>)| {
        let (own, others) = (own[index].as_ref()?, others[index].as_ref()?);
        let mut counted = counted?.into_iter();
        others
            .iter()
            .map(|row| {
                own.iter()
                    .position(|near| near == row)
                    .map(|place| place + 1)
                    .or_else(|| counted.next())
            })
            .collect()
    };
    Ok(counted.into_iter().enumerate().map(joined).collect())
}

pub(super) fn tally(
    gpu: &dyn Accelerator,
    space: &DataSpace<'_>,
    maps: &[MapSpace],
    queries: &[usize],
    scorer: &Scorer<'_>,
    observer: &dyn Observer,
) -> Result<Vec<Tally>> {
    let narrowed = Vec::from_iter(maps.iter().map(Narrowed::new));
    let data = gpu.distances(space, observer)?;
    let held: Vec<_> =
        narrowed.iter().map(|map| gpu.distances(map, observer)).collect::<Result<_>>()?;
    let (mut tallies, mut settled, mut open) =
        (vec![Tally::default(); maps.len()], Vec::new(), Vec::new());
    for (first, some) in (0..).step_by(QUERIES).zip(queries.chunks(QUERIES)) {
        let (in_data, mut of_maps) = (nearest(&*data, some, scorer.depth)?, Vec::new());
        for map in &held {
            let on_map = nearest(&**map, some, scorer.depth)?;
            of_maps.push([
                ranks(&*data, some, &in_data, &on_map)?,
                ranks(&**map, some, &on_map, &in_data)?,
                on_map,
            ]);
        }
        for (index, &query) in some.iter().enumerate() {
            let of_map = |lists: &mut [Lists; 3]| {
                let [data_ranks, map_ranks, map_neighbors] =
                    lists.each_mut().map(|lists| lists[index].take());
                Some(Neighborhood {
                    query,
                    map_neighbors: map_neighbors?,
                    data_ranks: data_ranks?,
                    map_ranks: map_ranks?,
                })
            };
            let Some(found) = of_maps.iter_mut().map(of_map).collect::<Option<Vec<_>>>() else {
                open.push(first + index);
                continue;
            };
            found
                .iter()
                .zip(&mut tallies)
                .for_each(|(found, tally)| scorer.score(found, &mut tally.values));
            settled.push(first + index);
        }
    }
    if !open.is_empty() {
        note_ties(open.len(), observer);
        let asked = Vec::from_iter(open.iter().map(|&index| queries[index]));
        tallies =
            Tally::join(vec![tallies, counting::tally(space, maps, &asked, scorer, observer)?]);
        let places = inverse(&[settled, open].concat());
        tallies.iter_mut().for_each(|tally| tally.reorder(&places));
    }
    Ok(tallies)
}

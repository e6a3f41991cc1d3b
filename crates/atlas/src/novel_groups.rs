//! New groups among new rows.
//!
//! In embeddings a new topic lies so near to the old ones that few of its rows stand out alone.
//! Together they do: they crowd where the fitted rows are sparse.

use neighbors::{Distinct, Index, Neighbor};
use numeric::{Matrix, Observer, Result, Rows, Selected};

use crate::located::Located;
use crate::novelty::RIVALS;
use crate::{Applied, Atlas, AtlasParams, Levels, RowAnswer};

/// The chance that a row from the fitted source has a crowd around it.
const CROWD_BY_CHANCE: f64 = 0.01;
/// Fewer others are no crowd, however unlikely.
const LEAST_CROWD: usize = 3;
/// Crowds are sought among at most so many new rows for each known one, which keeps them short lists.
const MAX_SURPLUS: usize = 2;
/// A row no odder than this is in no odd crowd, which saves searching for many.
const ORDINARY: f32 = 0.9;

/// How many of the batch's rows make a crowd if they come before [`RIVALS`] known ones, given the
/// batch's `share` of all rows. That count has a negative binomial distribution.
fn crowd_size(share: f64) -> usize {
    let (mut size, mut chance, mut tail) = (0, libm::pow(1.0 - share, RIVALS as f64), 1.0);
    while tail > CROWD_BY_CHANCE {
        (tail, size) = (tail - chance, size + 1);
        chance *= share * (size + RIVALS - 1) as f64 / size as f64;
    }
    size.max(LEAST_CROWD)
}

impl Applied {
    /// Calls the rows of odd crowds novel too, and gives each novel row a group, numbered by falling
    /// size. Those in crowds are clustered afresh on axes of their own, and the others stay alone.
    /// `data` and `atlas` are those that it was made of. Empty if that keeps no rows.
    pub fn group_novel(
        &mut self,
        data: &dyn Rows,
        atlas: &Atlas,
        observer: &dyn Observer,
    ) -> Result<Vec<Option<usize>>> {
        let Self { rows: answers, located: rows, heights, .. } = self;
        let Some(known) = &atlas.known else { return Ok(Vec::new()) };
        numeric::check_length("rows", answers.len(), data.rows())?;
        let distinct = Distinct::of(data, observer)?;
        let sample = &distinct.rows[..distinct.rows.len().min(MAX_SURPLUS * known.leaves.len())];
        let crowded = in_odd_crowds(
            (rows, heights),
            (&distinct.rows, sample),
            known.leaves.len(),
            answers,
            observer,
        )?;
        let mut groups = vec![None; distinct.rows.len()];
        if !crowded.is_empty() {
            let AtlasParams { quality, metric, components, seed, .. } = *atlas.params();
            let params =
                AtlasParams { quality, metric, components, seed, ..AtlasParams::default() };
            let own = Levels::of_rows(&Selected { data, rows: &crowded }, &params, observer)?;
            crowded
                .iter()
                .zip(own.rows)
                .for_each(|(&row, found)| groups[distinct.places[row]] = Some(found.cluster));
        }
        let alone = groups
            .iter_mut()
            .zip(&distinct.rows)
            .filter(|(group, row)| group.is_none() && answers[**row].is_novel);
        alone.zip(crowded.len()..).for_each(|((group, _), number)| *group = Some(number));

        let mut sizes = std::collections::BTreeMap::new();
        groups
            .iter()
            .zip(&distinct.copies)
            .for_each(|(group, copies)| *sizes.entry(*group).or_insert(0) += copies);
        let mut order = Vec::from_iter(sizes.keys().copied().flatten());
        order.sort_by_key(|&group| std::cmp::Reverse(sizes[&Some(group)]));
        let numbers = std::collections::BTreeMap::from_iter(order.into_iter().zip(0..));
        let groups =
            Vec::from_iter(distinct.places.iter().map(|&place| Some(numbers[&groups[place]?])));
        answers.iter_mut().zip(&groups).for_each(|(row, group)| row.is_novel = group.is_some());
        Ok(groups)
    }
}

/// Those of the `distinct` rows that have a crowd of the `sample` around them, whose rows are odd on
/// average. A cluster that has merely grown is crowded too, but with ordinary rows.
fn in_odd_crowds(
    (rows, heights): (&Located, &[f32]),
    (distinct, sample): (&[usize], &[usize]),
    known: usize,
    answers: &[RowAnswer],
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let size = crowd_size(sample.len() as f64 / (sample.len() + known) as f64);
    if sample.len() <= size {
        return Ok(Vec::new());
    }
    // Rows of an adopted group are projected to where any other new group is, and must not join its crowd.
    let points_of = |asked: &[usize]| {
        let mut points = rows.points(asked);
        let last = points.columns() - 1;
        (0..asked.len()).for_each(|own| points.row_mut(own)[last] += heights[asked[own]]);
        points
    };
    let points = points_of(sample);
    let center = Matrix::zeros(1, points.columns());
    let index = Index::around(points, center, observer)?;
    let asked = Vec::from_iter(
        distinct.iter().copied().filter(|&row| answers[row].oddity.in_a_crowd > ORDINARY),
    );
    let blocks = observer.map_blocks(asked.len(), 1024, |block| {
        let found = index.search_here(points_of(&asked[block.clone()]).view(), size + 1);
        let is_in_one = |&(&row, crowd): &(&usize, &[Neighbor])| {
            let oddities =
                crowd.iter().map(|near| answers[sample[near.row as usize]].oddity.in_a_crowd);
            crowd[size].squared < answers[row].oddity.room
                && oddities.sum::<f32>() > crowd.len() as f32
        };
        Vec::from_iter(
            asked[block].iter().zip(found.iter_rows()).filter(is_in_one).map(|found| *found.0),
        )
    })?;
    Ok(blocks.concat())
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    #[test]
    fn a_crowd_is_the_least_count_that_chance_seldom_gives() {
        let mut rng = Rng::new(1);
        for share in [0.2, 0.5, 0.8] {
            let mut before_rivals = || {
                (0..RIVALS)
                    .map(|_| (0..).take_while(|_| rng.uniform() < share).count())
                    .sum::<usize>()
            };
            let counts = Vec::from_iter((0..50_000).map(|_| before_rivals()));
            let chance = |least: usize| {
                counts.iter().filter(|&&count| count >= least).count() as f64 / 50_000.0
            };
            assert!(chance(crowd_size(share)) < 0.011 && chance(crowd_size(share) - 1) > 0.009);
        }
    }
}

//! Modularity cuts even one smooth cloud into pieces. Those are joined again, best first, for as
//! long as a rule allows it.

use std::collections::BTreeMap;

use numeric::indices::renumbered;
use numeric::{Observer, Result};

use crate::border::{Dip, EXACTLY, Grouping, ROUGHLY, Side, throat};
use crate::neighborhoods::USUAL_NEIGHBORS;
use crate::survey::Survey;

/// Modularity seeks the thinnest places, so within one cloud a throat gets as narrow as this.
const NARROWEST_BY_CHANCE: f64 = 0.5;
/// A dip that is too slight to count alone asks for a throat wider by up to half this, and the
/// lack of any allows one narrower by as much.
const WIDER_FOR_A_DIP: f64 = 0.15;
/// Choices that a border may lack by chance: most of the 28 that pass any point of a line of rows
/// with the usual neighbours.
const DOUBT: f64 = 20.0;
/// One side alone varies more than the mean of two, and must be this wide.
const TIP: f64 = 0.6;
/// A side is no group if so many times its section leak from it, to however many neighbours.
const POROUS: f64 = 1.25;
/// Modularity's borders are this much sparser than its peaks even in an even cloud.
const LEAST_DIP: f64 = 0.25;
/// Beyond that a dip counts from so many standard errors on, among 3,000 rows.
const DIP_ERRORS: f64 = 4.0;
/// Choices share their rows, so only about one in so many is new evidence of the density.
const CHOICES_PER_ROW: f64 = 5.0;
/// A border with no choice still has the evidence of the rows around its ends.
const LEAST_EVIDENCE: f64 = 10.0;
/// Pieces of lumpy data are one group from this throat on. Named groups of images and texts come out
/// best a little under it, and those of tables a little over.
const WIDE_IN_LUMPY_DATA: f64 = 0.39;

/// How soon two groups in contact are to be joined, if at all. It is told whether each is the
/// other's main neighbour.
type Rule<'a> = dyn Fn(&Grouping<'_>, [usize; 2], [bool; 2]) -> Option<f64> + Sync + 'a;

/// Each piece's group, where groups stay apart only on evidence that one cloud would not give.
pub(crate) fn unless_apart(survey: &Survey<'_>, observer: &dyn Observer) -> Result<Vec<usize>> {
    let doubt = doubt(survey);
    let rule = |grouping: &Grouping<'_>, pair: [usize; 2], is_main: [bool; 2]| {
        let dip = grouping.dip(pair);
        let clarity = clarity(&dip, survey.owners.len());
        if clarity > 1.0 {
            return None;
        }
        // Most borders are far too narrow to need a closer look.
        if is_main == [false; 2]
            && throat(&grouping.sides(pair, ROUGHLY), |flow| flow.count, doubt)
                < NARROWEST_BY_CHANCE / 2.0
        {
            return None;
        }
        let sides = grouping.sides(pair, EXACTLY);
        let width = throat(&sides, |flow| flow.count, doubt);
        let is_wide = width >= NARROWEST_BY_CHANCE + WIDER_FOR_A_DIP * (clarity.max(0.0) - 0.5);
        let is_porous =
            |side: usize| is_main[side] && sides[side].leak >= POROUS * sides[side].section.count;
        // A group with no peak of its own is a tip of the other, whose greater section is no evidence.
        let is_tip = |side: &Side| {
            dip.depth < 0.0 && side.crossing.count + doubt >= TIP * side.section.count
        };
        // Dense borders come first, so that a sparse piece joins one peak and does not link two.
        (is_wide || sides.iter().any(is_tip) || is_porous(0) || is_porous(1))
            .then(|| libm::log(width) + dip.density)
    };
    join(survey, &rule, observer)
}

/// A line's crossings go with the square of the neighbours, and their chance part with a lower power.
/// More rows have more places for a narrow throat.
fn doubt(survey: &Survey<'_>) -> f64 {
    let share = survey.near.chosen.columns() as f64 / USUAL_NEIGHBORS as f64;
    DOUBT
        * share
        * share.sqrt()
        * (libm::log(survey.owners.len() as f64) / libm::log(1000.0)).max(1.0)
}

/// A dip's depth over what chance gives among so many rows, where more have more places for it.
fn clarity(dip: &Dip, rows: usize) -> f64 {
    let variance =
        1.0 / dip.rows_at_peak + 1.0 / (dip.choices / CHOICES_PER_ROW).max(LEAST_EVIDENCE);
    let errors = DIP_ERRORS * (libm::log(rows as f64) / libm::log(3000.0)).sqrt();
    (dip.depth - LEAST_DIP) / (errors * variance.sqrt())
}

/// Each piece's group, where pieces join only across a wide throat, and only if `may_join` says so.
/// It weighs the choices, since in many dimensions false neighbours blur every border.
pub(crate) fn if_close(
    survey: &Survey<'_>,
    may_join: &(dyn Fn(usize, usize) -> bool + Sync),
    observer: &dyn Observer,
) -> Result<Vec<usize>> {
    let rule = |grouping: &Grouping<'_>, [a, b]: [usize; 2], _| {
        let width = may_join(a, b)
            .then(|| throat(&grouping.sides([a, b], EXACTLY), |flow| flow.weight, 0.0));
        width.filter(|&width| width >= WIDE_IN_LUMPY_DATA)
    };
    join(survey, &rule, observer)
}

/// A group bears the number of one of its pieces until the end.
fn join(survey: &Survey<'_>, rule: &Rule<'_>, observer: &dyn Observer) -> Result<Vec<usize>> {
    let mut grouping = Grouping::new(survey, Vec::from_iter(0..survey.pieces.len()));
    let mut around =
        Vec::from_iter((0..survey.pieces.len()).map(|group| grouping.neighbors(group)));
    let (mut changed, mut offers) = (grouping.groups.clone(), BTreeMap::new());
    loop {
        let with_others = |&own: &usize| {
            around[own].iter().map(move |other| [own.min(other.0), own.max(other.0)])
        };
        let mut pairs = Vec::from_iter(changed.iter().flat_map(with_others));
        pairs.sort_unstable();
        pairs.dedup();
        let judge = |&[a, b]: &[usize; 2]| {
            Some(([a, b], rule(&grouping, [a, b], [around[a][0].0 == b, around[b][0].0 == a])?))
        };
        let judged = observer.map_blocks(pairs.len(), 8, |block| {
            Vec::from_iter(pairs[block].iter().filter_map(judge))
        })?;
        offers.extend(judged.into_iter().flatten());
        let Some((&[kept, absorbed], _)) = offers.iter().max_by(|a, b| f64::total_cmp(a.1, b.1))
        else {
            return Ok(renumbered(grouping.groups));
        };
        grouping.join(kept, absorbed);
        offers.retain(|pair, _| !pair.contains(&kept) && !pair.contains(&absorbed));
        around[kept] = grouping.neighbors(kept);
        for (other, _) in around[kept].clone() {
            around[other] = grouping.neighbors(other);
        }
        changed = vec![kept];
    }
}

#[cfg(test)]
mod tests {
    use numeric::Unobserved;

    use super::*;
    use crate::neighborhoods::Neighborhoods;
    use crate::samples::{cloud, sides};

    #[test]
    fn slices_of_two_clouds_join_into_the_two() {
        for columns in [1, 2, 20] {
            let index = cloud(&[(900, 0.0), (900, 7.0)], &vec![1.0; columns], 2);
            let near = Neighborhoods::among(&index, &Unobserved).unwrap();
            let owners = sides(&index, &[-0.5, 0.5, 3.5, 7.0]);
            let survey = Survey::new(&near, &owners).bridged(&Unobserved).unwrap();
            assert_eq!(
                unless_apart(&survey, &Unobserved).unwrap(),
                [0, 0, 0, 1, 1],
                "{columns} columns"
            );
            let in_the_first = |a: usize, b: usize| a.max(b) < 4;
            assert_eq!(if_close(&survey, &in_the_first, &Unobserved).unwrap(), [0, 0, 0, 1, 2]);
        }
    }
}

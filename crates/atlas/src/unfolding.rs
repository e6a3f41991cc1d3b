//! The last level of a large layout: all rows, from their places among the sample.

use graph_layout::{Affinities, Descent};
use neighbors::nearest_of_all_on;
use numeric::indices::{inverse, members};
use numeric::{Matrix, Observer, Processor, Result};

use crate::Projected;
use crate::affinities::Choosing;
use crate::layout_recipe::{ROOM, Schedule};
use crate::projected::Points;

const NEIGHBORS: usize = 12;
const PERPLEXITY: f32 = 10.0;
const COARSENESS: f32 = 0.5;
/// Of the start, for each root of a row. In a smaller one rows pass one another more easily, which raises
/// the continuity, but they jostle for longer.
const RADIUS: f64 = 0.09;

/// New places for some distinct rows that lie at `start`.
pub(crate) fn unfold(
    (rows, asked): (&Projected, &[usize]),
    start: &Matrix<f64>,
    schedule: Schedule,
    processor: &Processor,
    observer: &dyn Observer,
) -> Result<Matrix<f64>> {
    let units = asked.iter().map(|&row| rows.nearest[row].winner);
    let groups = members(units.clone().max().unwrap_or(0) + 1, units);
    let (order, found) =
        nearest_of_all_on(processor, &Points(rows, asked), &groups, NEIGHBORS + 1, observer)?;
    let choosing = Choosing { whole: None, count: NEIGHBORS, perplexity: PERPLEXITY };
    let choices = choosing.choices(&found, &Vec::from_iter(0..asked.len()), observer)?;
    drop((groups, found));
    let affinities = Affinities::of_choices(&choices, observer)?;
    drop(choices);
    let descent =
        Descent { affinities: &affinities, anchors: None, room: ROOM, coarseness: COARSENESS };
    let radius = RADIUS * (asked.len() as f64).sqrt();
    let places =
        descent.run((start.select_rows(&order).view(), radius), &schedule.steps(), observer)?;
    Ok(places.select_rows(&inverse(&order)))
}

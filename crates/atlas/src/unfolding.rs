//! The last level of a large layout: all rows, from their places among the sample.

use graph_layout::{Affinities, Descent};
use neighbors::{Graph, nearest_of_all};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Processor, Result};

use crate::affinities::Choosing;
use crate::layout_plan::{ROOM, Schedule};
use crate::located::{Located, Points};

const NEIGHBORS: usize = 12;
const PERPLEXITY: f32 = 10.0;
const COARSENESS: f32 = 0.5;
/// Of the start, for each root of a row. In a smaller one rows pass one another more easily, which raises
/// the continuity, but they jostle for longer.
const RADIUS: f64 = 0.09;

/// New places for some distinct rows that lie at `start`, and the graph that gave them.
pub(crate) fn unfold(
    (rows, asked): (&Located, &[usize]),
    start: &Matrix<f64>,
    schedule: Schedule,
    processor: &Processor,
    observer: &dyn Observer,
) -> Result<(Matrix<f64>, Graph)> {
    let units = asked.iter().map(|&row| rows.nearest[row].winner);
    let (order, found) = nearest_of_all(
        processor,
        &Points(rows, asked),
        &Vec::from_iter(units),
        NEIGHBORS + 1,
        observer,
    )?;
    let choosing = Choosing { whole: None, count: NEIGHBORS, perplexity: PERPLEXITY };
    let choices = choosing.choices(&found, &Vec::from_iter(0..asked.len()), observer)?;
    let graph = Graph::new(inverse(&order), found.iter_rows(), found.columns());
    drop(found);
    let affinities = Affinities::of_choices(&choices, observer)?;
    drop(choices);
    let descent =
        Descent { affinities: &affinities, anchors: None, room: ROOM, coarseness: COARSENESS };
    let radius = RADIUS * (asked.len() as f64).sqrt();
    let places =
        descent.run((start.select_rows(&order).view(), radius), &schedule.steps(), observer)?;
    Ok((places.select_rows(&inverse(&order)), graph))
}

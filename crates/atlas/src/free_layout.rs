//! Layouts with no fixed points, from which the maps on points start too.

use cluster::MAX_ROWS;
use graph_layout::{Affinities, Descent, center_and_radius};
use neighbors::Graph;
use numeric::indices::inverse;
use numeric::{Matrix, MatrixView, Observer, Processor, Result, Rng, Rows, Selected};

use crate::affinities::Choosing;
use crate::layout_plan::{LayoutPlan, ROOM};
use crate::nearby::Nearby;
use crate::placing::Placing;
use crate::reduction::with_metric;
use crate::unfolding::unfold;
use crate::{Neighbors, Purpose};

/// Of the start's radius. Rows that start on one spot might never part.
const JITTER: f64 = 0.003;

/// What a layout is made of, beside the neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// The rows in all their columns.
    pub(crate) data: &'a dyn Rows,
    pub(crate) purpose: Purpose<'a>,
    pub(crate) earlier: Option<MatrixView<'a, f64>>,
    pub(crate) processor: &'a Processor,
    pub(crate) observer: &'a dyn Observer,
}

impl Task<'_> {
    /// Optimises the chosen rows' places, and puts the others among them. Where those are many, all
    /// rows then unfold on a graph of their own, which is returned too.
    pub(crate) fn lay_out(
        self,
        neighbors: Neighbors,
    ) -> Result<(Matrix<f64>, Placing, Option<Graph>)> {
        let plan = LayoutPlan::new(neighbors.network.params.quality, self.purpose, &neighbors.rows);
        let mut placing = self.optimize(&neighbors, &plan)?;
        let Neighbors { rows, nearby, .. } = neighbors;
        let others = placing.place(&rows, &nearby.others, &nearby.guides, self.observer)?;
        let (chosen, asked) = (nearby.chosen.len(), [&nearby.chosen[..], &nearby.others].concat());
        let places = [placing.positions.values(), others.values()].concat();
        let (places, slots) =
            (Matrix::new(places, asked.len(), others.columns())?, nearby.slots.clone());
        drop((others, nearby));
        // A few wild rows are no reason to go on.
        let unfolding =
            plan.unfolding.filter(|_| chosen >= MAX_ROWS && asked.len() > chosen + chosen / 10);
        let Some(schedule) = unfolding else {
            return Ok((places.select_rows(&slots), placing, None));
        };
        let (mut unfolded, graph) =
            unfold((&rows, &asked), &places, schedule, self.processor, self.observer)?;
        // The landmarks keep their size and spacing.
        align(&mut unfolded, &places);
        placing.positions = unfolded.view().slice_rows(0..chosen).to_owned_matrix();
        Ok((unfolded.select_rows(&slots), placing, Some(graph.with_copies(&slots))))
    }

    fn optimize(self, neighbors: &Neighbors, plan: &LayoutPlan) -> Result<Placing> {
        let (Self { data, earlier, observer, .. }, axes) = (self, self.purpose.axes());
        let (Neighbors { network, rows, .. }, Nearby { chosen, found, .. }) =
            (neighbors, &*neighbors.nearby);
        // Neighbours should lie together in memory.
        let mut order = Vec::from_iter(0..chosen.len());
        order.sort_by_key(|&own| rows.nearest[chosen[own]].winner);
        let asked = Vec::from_iter(order.iter().map(|&own| chosen[own]));
        let [start, anchors] = match earlier {
            Some(places) => [(); 2].map(|()| {
                Matrix::from_fn(asked.len(), axes, |own, axis| places.row(asked[own])[axis])
            }),
            None => network.place((rows, &asked), axes, observer)?,
        };
        if chosen.len() == 1 {
            return Ok(Placing { positions: anchors, spacing: Some(1.0) });
        }

        let affinities =
            with_metric(&Selected { data, rows: chosen }, network.params.metric, |whole| {
                let whole = (plan.candidates > plan.neighbors).then_some(whole);
                // Few rows have small groups.
                let perplexity = plan.perplexity.min(1.0 + chosen.len() as f32 / 5.0);
                let choosing = Choosing { whole, count: plan.neighbors, perplexity };
                Affinities::of_choices(&choosing.choices(found, &order, observer)?, observer)
            })?;
        let (mut rng, radius) = (Rng::new(network.params.seed), center_and_radius(start.view()).1);
        let start = start.map(|value| value + JITTER * radius * rng.normal());
        let descent = Descent {
            affinities: &affinities,
            anchors: Some(anchors.view()),
            room: ROOM,
            coarseness: plan.coarseness,
        };
        let schedule = if earlier.is_some() { plan.schedule.of_sequel() } else { plan.schedule };
        let mut positions =
            descent.run((start.view(), 1.0), &schedule.for_rows(chosen.len()).steps(), observer)?;
        let spacing = if earlier.is_some() { align(&mut positions, &anchors) } else { 1.0 };
        Ok(Placing { positions: positions.select_rows(&inverse(&order)), spacing: Some(spacing) })
    }
}

/// Moves and scales `positions` to the centre and radius of `earlier`. Returns the factor.
fn align(positions: &mut Matrix<f64>, earlier: &Matrix<f64>) -> f64 {
    let [(own_center, own_radius), (center, radius)] =
        [&*positions, earlier].map(|all| center_and_radius(all.view()));
    // Rows that all had one place there give no size.
    let factor = if radius > 1e-12 { radius / own_radius } else { 1.0 };
    for row in positions.values_mut().chunks_mut(center.len()) {
        for (axis, value) in row.iter_mut().enumerate() {
            *value = center[axis] + factor * (*value - own_center[axis]);
        }
    }
    factor
}

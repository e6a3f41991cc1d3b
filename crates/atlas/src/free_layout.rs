//! Layouts with no fixed points, from which the maps on points start too.

use std::borrow::Cow;

use cluster::MAX_ROWS;
use graph_layout::{Affinities, Descent, center_and_radius};
use numeric::indices::inverse;
use numeric::{
    Matrix, MatrixView, Observer, Processor, Result, Rng, Rows, Selected, Unobserved, check_rows,
};

use crate::affinities::Choosing;
use crate::layout_recipe::{LayoutRecipe, Purpose, ROOM};
use crate::nearby::Nearby;
use crate::placing::Placing;
use crate::reduction::with_metric;
use crate::selection::Selection;
use crate::unfolding::unfold;
use crate::{Atlas, Landmarks, Projected};

/// Of the start's radius. Rows that start on one spot might never part.
const JITTER: f64 = 0.003;

/// What a map is made of.
#[derive(Clone, Copy)]
pub struct MapInput<'a> {
    /// The rows in all their columns.
    pub data: &'a dyn Rows,
    /// The same, as the atlas sees them.
    pub rows: &'a Projected,
    /// Chooses the recipe.
    pub purpose: Purpose,
    /// From 1 to 3.
    pub axes: usize,
    /// Each row's place on an earlier map, which this one is to resemble.
    pub earlier: Option<MatrixView<'a, f64>>,
    /// Finds the neighbours of all rows, in a large layout.
    pub processor: &'a Processor,
}

impl Landmarks {
    /// Lays the rows of `data` out freely in the plane, so that each is near its nearest ones.
    pub fn free(atlas: &Atlas, data: &dyn Rows) -> Result<Self> {
        Ok(atlas.free_plane(data)?.1)
    }
}

impl Atlas {
    /// A place in the plane for each row; only copies share one. To place further rows on it, keep its [`Landmarks`].
    pub fn free_layout(&self, data: &dyn Rows) -> Result<Matrix<f64>> {
        Ok(self.free_plane(data)?.0)
    }

    fn free_plane(&self, data: &dyn Rows) -> Result<(Matrix<f64>, Landmarks)> {
        check_rows(data, 1)?;
        let rows = self.project(data, &Unobserved)?;
        let input = MapInput {
            data,
            rows: &rows,
            purpose: Purpose::Free,
            axes: 2,
            earlier: None,
            processor: &Processor::default(),
        };
        self.free_layout_projected(input, &Unobserved)
    }

    #[doc(hidden)]
    pub fn free_layout_projected(
        &self,
        input: MapInput<'_>,
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Landmarks)> {
        self.lay_out_freely(input, None, observer)
    }

    /// Like [`free_layout_projected`](Self::free_layout_projected), using the rows up to save memory.
    #[doc(hidden)]
    pub fn free_map_projected(
        &self,
        (data, mut rows, earlier): (&dyn Rows, Projected, Option<MatrixView<'_, f64>>),
        (axes, processor): (usize, &Processor),
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Landmarks)> {
        let nearby = rows.nearby.take();
        self.lay_out_freely(
            MapInput { data, rows: &rows, purpose: Purpose::Free, axes, earlier, processor },
            nearby,
            observer,
        )
    }

    fn lay_out_freely(
        &self,
        input: MapInput<'_>,
        own: Option<Nearby>,
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Landmarks)> {
        let recipe = LayoutRecipe::new(self.params.quality, input.purpose, input.rows);
        let nearby = own.map_or_else(
            || self.nearby(input, recipe.candidates, observer),
            |own| Ok(Cow::Owned(own)),
        )?;
        let index = nearby.index.clone();
        let (positions, placing) = self.lay_out(input, nearby, &recipe, observer)?;
        Ok((positions, Landmarks::at(index, placing)))
    }

    /// What fitting has found, if these are its rows.
    pub(crate) fn nearby<'a>(
        &self,
        input: MapInput<'a>,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Cow<'a, Nearby>> {
        let Some(nearby) = &input.rows.nearby else {
            let selection = Selection::new(input.data, self.params.metric, observer)?;
            return Nearby::find(
                input.rows,
                &selection,
                (self.graph.prototypes(), count),
                observer,
            )
            .map(Cow::Owned);
        };
        Ok(Cow::Borrowed(nearby))
    }

    /// Optimises the chosen rows' places, and puts the others among them.
    pub(crate) fn lay_out(
        &self,
        input: MapInput<'_>,
        nearby: Cow<'_, Nearby>,
        recipe: &LayoutRecipe,
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Placing)> {
        let (rows, axes, chosen) = (input.rows, input.axes, nearby.chosen.len());
        let mut placing = self.optimize(input, &nearby, recipe, observer)?;
        let others = placing.place(rows, &nearby.others, &nearby.guides, observer)?.into_values();
        let slots = chosen + nearby.others.len();
        let mut places = Matrix::new([placing.positions.values(), &others].concat(), slots, axes)?;
        let (asked, of_rows) =
            ([&nearby.chosen[..], &nearby.others].concat(), Vec::from_iter(nearby.slots()));
        drop((others, nearby));
        // A few wild rows are no reason to go on.
        if let Some(schedule) =
            recipe.unfolding.filter(|_| chosen >= MAX_ROWS && slots > chosen + chosen / 10)
        {
            let mut unfolded =
                unfold((rows, &asked), &places, schedule, input.processor, observer)?;
            // The landmarks keep their size and spacing.
            align(&mut unfolded, &places);
            places = unfolded;
            placing.positions = places.view().slice_rows(0..chosen).to_owned_matrix();
        }
        Ok((places.select_rows(&of_rows), placing))
    }

    fn optimize(
        &self,
        MapInput { data, rows, axes, earlier, .. }: MapInput<'_>,
        Nearby { chosen, found, index, .. }: &Nearby,
        recipe: &LayoutRecipe,
        observer: &dyn Observer,
    ) -> Result<Placing> {
        // Neighbours should lie together in memory.
        let mut order = Vec::from_iter(0..chosen.len());
        order.sort_by_key(|&own| rows.nearest[chosen[own]].winner);
        let asked = Vec::from_iter(order.iter().map(|&own| chosen[own]));
        let [start, anchors] = match earlier {
            Some(places) => [(); 2].map(|()| {
                Matrix::from_fn(asked.len(), axes, |own, axis| places.row(asked[own])[axis])
            }),
            None => self.place((rows, &asked), axes, observer)?,
        };
        if chosen.len() == 1 {
            return Ok(Placing { positions: anchors, spacing: Some(1.0) });
        }

        let wanted = chosen.len().min(recipe.candidates + 1);
        let more =
            (found.columns() < wanted).then(|| index.search_own(wanted, observer)).transpose()?;
        let affinities =
            with_metric(&Selected { data, rows: chosen }, self.params.metric, |whole| {
                let whole = (recipe.candidates > recipe.neighbors).then_some(whole);
                // Few rows have small groups.
                let perplexity = recipe.perplexity.min(1.0 + chosen.len() as f32 / 5.0);
                let choosing = Choosing { whole, count: recipe.neighbors, perplexity };
                Affinities::of_choices(
                    &choosing.choices(more.as_ref().unwrap_or(found), &order, observer)?,
                    observer,
                )
            })?;
        let (mut rng, radius) = (Rng::new(self.params.seed), center_and_radius(start.view()).1);
        let start = start.map(|value| value + JITTER * radius * rng.normal());
        let descent = Descent {
            affinities: &affinities,
            anchors: Some(anchors.view()),
            room: ROOM,
            coarseness: recipe.coarseness,
        };
        let schedule =
            if earlier.is_some() { recipe.schedule.of_sequel() } else { recipe.schedule };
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

//! Maps on fixed points.

use std::borrow::Cow;
use std::ops::ControlFlow;

use assign::{Pin, refine_until, spread};
use elmvis::{Elmvis, ElmvisParams, Objective, Start};
use numeric::{
    Matrix, MatrixView, Observer, Pca, Processor, Result, Rows, Unobserved, check_rows, require,
};

use crate::layout_recipe::{LayoutRecipe, Purpose};
use crate::placing::Placing;
use crate::ties::{Beside, ties};
use crate::{Atlas, Landmarks, MapInput, Projected};

/// Where the rows of a map begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapStart {
    /// The free layout.
    #[default]
    Layout,
    /// The first principal components, which shows what the layout adds.
    Pca,
}

impl numeric::Choice for MapStart {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("layout", Self::Layout), ("pca", Self::Pca)]
    }
}

/// The neurons that judge swaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neurons {
    /// Local ones, from coarse to fine.
    #[default]
    Local,
    /// The twenty global ones of ELMVIS+, which shows what local ones add. They allow no pins.
    Global,
    /// No swaps.
    None,
}

impl numeric::Choice for Neurons {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("local", Self::Local), ("global", Self::Global), ("none", Self::None)]
    }
}

/// The settings of [`Atlas::map`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapParams {
    /// Rows that must be on certain points. Default none.
    pub pins: Vec<Pin>,
    /// Default the free layout.
    pub start: MapStart,
    /// Default local.
    pub neurons: Neurons,
    /// Finds the neighbours of over 132,000 rows for the start, and runs global neurons. Default the CPU.
    pub processor: Processor,
}

impl Atlas {
    /// Gives each row a point of its own, and returns the index of each row's point.
    ///
    /// `points` has 1 to 3 columns, and at least as many rows as the data. Spare points stay empty
    /// between groups and at the rim.
    pub fn map(
        &self,
        data: &dyn Rows,
        points: MatrixView<'_, f64>,
        params: &MapParams,
    ) -> Result<Vec<usize>> {
        self.map_with(data, points, params, |_| ControlFlow::Continue(()))
    }

    /// Like [`map`](Self::map), calling `report` with the share of the local swaps that is done.
    /// If it breaks, the map is returned as it then is.
    pub fn map_with(
        &self,
        data: &dyn Rows,
        points: MatrixView<'_, f64>,
        params: &MapParams,
        mut report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Vec<usize>> {
        check_rows(data, 1)?;
        let rows = (data, self.project(data, &Unobserved)?, None);
        Ok(self.assign(rows, points, params, &Unobserved, &mut report)?.0)
    }

    /// Each row's position, and what places further rows. The rows come as in a [`MapInput`], but are used up.
    #[doc(hidden)]
    pub fn map_projected(
        &self,
        rows: (&dyn Rows, Projected, Option<MatrixView<'_, f64>>),
        points: &Matrix<f64>,
        params: &MapParams,
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Landmarks)> {
        let mut report = |share| observer.advance(share);
        let (assignment, landmarks) =
            self.assign(rows, points.view(), params, observer, &mut report)?;
        observer.check()?;
        Ok((points.select_rows(&assignment), landmarks))
    }

    fn assign(
        &self,
        (data, rows, earlier): (&dyn Rows, Projected, Option<MatrixView<'_, f64>>),
        points: MatrixView<'_, f64>,
        params: &MapParams,
        observer: &dyn Observer,
        report: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<(Vec<usize>, Landmarks)> {
        assign::check_axes(points.columns())?;
        require(
            params.pins.is_empty() || params.neurons != Neurons::Global,
            "pins",
            "empty under global neurons",
            "not",
        )?;
        let input = MapInput {
            data,
            rows: &rows,
            purpose: Purpose::Points,
            axes: points.columns(),
            earlier,
            processor: &params.processor,
        };
        let recipe =
            LayoutRecipe::new(self.params.quality, input.purpose, &rows).for_axes(input.axes);
        let nearby = self.nearby(input, recipe.candidates, observer)?;
        let positions = match params.start {
            MapStart::Layout => self.lay_out(input, Cow::Borrowed(&nearby), &recipe, observer)?.0,
            MapStart::Pca => {
                Pca::fit(&rows.scores, input.axes)?.transform(&rows.scores)?.map(f64::from)
            }
        };
        let (index, chosen) = (nearby.index.clone(), nearby.chosen.clone());
        let start = spread(positions.view(), points, (&params.pins, earlier.is_none()), observer)?;
        let ties = match params.start {
            MapStart::Layout => {
                ties(&nearby, positions, (points, &start), self.params.ties(), observer)?
            }
            MapStart::Pca => Matrix::zeros(start.len(), 0),
        };
        // The swaps take the most memory, and need only the scores.
        drop(nearby);
        let scores = { rows }.scores;
        let assignment = match params.neurons {
            Neurons::Local => {
                let mut refinement = self.params.refinement(scores.rows());
                refinement.pins = params.pins.clone();
                refine_until(
                    &Beside(&scores, &ties),
                    points,
                    &start,
                    &refinement,
                    observer,
                    report,
                )?
            }
            Neurons::Global => {
                self.refine_globally(&scores, points, &start, &params.processor, observer)?
            }
            Neurons::None => start,
        };
        let place = |own: usize, axis: usize| points.row(assignment[chosen[own]])[axis];
        let positions = Matrix::from_fn(chosen.len(), points.columns(), place);
        Ok((assignment, Landmarks::at(index, Placing { positions, spacing: None })))
    }

    fn refine_globally(
        &self,
        scores: &Matrix,
        points: MatrixView<'_, f64>,
        start: &[usize],
        processor: &Processor,
        observer: &dyn Observer,
    ) -> Result<Vec<usize>> {
        let mut params = ElmvisParams::default();
        params.processor = processor.clone();
        (params.objective, params.seed) = (Objective::SquaredError, self.params.seed);
        params.start = Start::Assignment((0..start.len()).collect());
        let sites = points.to_owned_matrix().select_rows(start);
        let map = Elmvis::fit_observed(scores, sites.view(), &params, observer)?;
        Ok(map.assignment().iter().map(|&site| start[site]).collect())
    }
}

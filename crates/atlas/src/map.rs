//! Maps on fixed points.

use std::ops::ControlFlow;

use assign::{Pin, refine_until, spread_onto_observed};
use elmvis::{Elmvis, ElmvisParams, Objective, Start};
use graph_layout::neighbor_embedding_observed;
use numeric::indices::inverse;
use numeric::{Matrix, MatrixView, Observer, Pca, Result, Rows, Unobserved, require};

use crate::recipe::ROW_NEIGHBORS;
use crate::{Atlas, Landmarks, Projected, landmarks};

/// More rows outgrow the cache, and are worked on in an order that keeps neighbours together.
const MAX_UNSORTED_ROWS: usize = 30_000;

/// Where the rows of a map begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapStart {
    /// The free layout.
    #[default]
    Layout,
    /// The first principal components, which shows what the gas adds.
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
        self.assign(self.project(data, &Unobserved)?, points, params, &Unobserved, &mut report)
    }

    /// Each row's position, and what places further rows. It uses the rows up, to save a copy.
    #[doc(hidden)]
    pub fn map_projected(
        &self,
        rows: Projected,
        points: &Matrix<f64>,
        params: &MapParams,
        observer: &dyn Observer,
    ) -> Result<(Matrix<f64>, Landmarks)> {
        let chosen = landmarks::sample(rows.rows());
        let (kept, mut report) = (rows.select(&chosen), |share| observer.advance(share));
        let positions =
            points.select_rows(&self.assign(rows, points.view(), params, observer, &mut report)?);
        observer.check()?;
        let landmarks = Landmarks::at(self, kept, positions.select_rows(&chosen), false);
        Ok((positions, landmarks))
    }

    fn assign(
        &self,
        mut rows: Projected,
        points: MatrixView<'_, f64>,
        params: &MapParams,
        observer: &dyn Observer,
        report: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Vec<usize>> {
        assign::check_axes(points.columns())?;
        require(
            params.pins.is_empty() || params.neurons != Neurons::Global,
            "pins",
            "empty under global neurons",
            "not",
        )?;
        let mut places = Vec::from_iter(0..rows.rows());
        if rows.rows() > MAX_UNSORTED_ROWS {
            let order = self.by_unit(&rows);
            observer.check()?;
            (rows, places) = (rows.select(&order), inverse(&order));
        }
        // A row that is not there stays as it is, to be refused.
        let moved =
            |pin: &Pin| Pin { row: places.get(pin.row).copied().unwrap_or(pin.row), ..*pin };
        let pins = Vec::from_iter(params.pins.iter().map(moved));

        let (scores, axes) = (&rows.scores, points.columns());
        let positions = match params.start {
            MapStart::Layout => self.loosened(&rows, axes, observer)?,
            MapStart::Pca => Pca::fit(scores, axes)?.transform(scores)?.map(f64::from),
        };
        let start = spread_onto_observed(positions.view(), points, &pins, observer)?;
        let assignment = match params.neurons {
            Neurons::Local => {
                let mut refinement = self.params.refinement(scores.rows());
                refinement.pins = pins;
                refine_until(scores, points, &start, &refinement, observer, report)?
            }
            Neurons::Global => self.refine_globally(scores, points, &start, observer)?,
            Neurons::None => start,
        };
        Ok(places.into_iter().map(|place| assignment[place]).collect())
    }

    /// Puts each row among its units, and then lets it find its own place among its nearest rows,
    /// which units alone cannot tell.
    fn loosened(
        &self,
        rows: &Projected,
        axes: usize,
        observer: &dyn Observer,
    ) -> Result<Matrix<f64>> {
        let positions = self.place(rows, axes, observer)?;
        let Some(params) = self.params.row_embedding(rows.rows()) else { return Ok(positions) };
        let neighbors = self.row_graph(rows, ROW_NEIGHBORS, observer)?;
        neighbor_embedding_observed(&neighbors, positions.view(), &params, observer)
    }

    fn refine_globally(
        &self,
        scores: &Matrix,
        points: MatrixView<'_, f64>,
        start: &[usize],
        observer: &dyn Observer,
    ) -> Result<Vec<usize>> {
        let mut params = ElmvisParams::default();
        (params.objective, params.seed) = (Objective::SquaredError, self.params.seed);
        params.start = Start::Assignment((0..start.len()).collect());
        let sites = points.to_owned_matrix().select_rows(start);
        let map = Elmvis::fit_observed(scores, sites.view(), &params, observer)?;
        Ok(map.assignment().iter().map(|&site| start[site]).collect())
    }
}

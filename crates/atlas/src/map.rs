//! Maps on fixed points.

use std::ops::ControlFlow;

use elmvis::{Elmvis, ElmvisParams, Objective, Pin, Start, refine, spread_onto};
use graph_layout::neighbor_embedding;
use numeric::{Matrix, MatrixView, Pca, Result, Rows, require};

use crate::Atlas;
use crate::recipe::ROW_NEIGHBORS;

/// More rows outgrow the cache, and are worked on in an order that keeps neighbours together.
const MAX_UNSORTED_ROWS: usize = 30_000;

/// Where each index stands in a permutation.
pub(crate) fn inverse(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    places
}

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

/// The neurons that judge swaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neurons {
    /// Local ones, from coarse to fine.
    #[default]
    Local,
    /// The twenty global ones of ELMVIS+, which shows what local ones add. They allow no pins, and
    /// their last bits may differ between CPUs.
    Global,
    /// No swaps.
    None,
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
        report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Vec<usize>> {
        let axes = points.columns();
        require(
            (1..=3).contains(&axes),
            "points",
            "in 1 to 3 dimensions",
            format_args!("in {axes}"),
        )?;
        require(
            params.pins.is_empty() || params.neurons != Neurons::Global,
            "pins",
            "empty under global neurons",
            "not",
        )?;
        let scores = self.reduction.transform(data)?;
        if scores.rows() <= MAX_UNSORTED_ROWS {
            return self.arrange(&scores, points, params, report);
        }
        let order = self.by_unit(&scores)?;
        let (sorted, places, mut params) =
            (scores.select_rows(&order), inverse(&order), params.clone());
        drop(scores);
        // A row that is not there stays as it is, to be refused.
        params
            .pins
            .iter_mut()
            .for_each(|pin| pin.row = places.get(pin.row).copied().unwrap_or(pin.row));
        let assignment = self.arrange(&sorted, points, &params, report)?;
        Ok(places.into_iter().map(|place| assignment[place]).collect())
    }

    fn arrange(
        &self,
        scores: &Matrix,
        points: MatrixView<'_, f64>,
        params: &MapParams,
        report: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Vec<usize>> {
        let axes = points.columns();
        let positions = match params.start {
            MapStart::Layout => self.loosened(scores, axes)?,
            MapStart::Pca => Pca::fit(scores, axes)?.transform(scores)?.map(f64::from),
        };
        let start = spread_onto(positions.view(), points, &params.pins)?;
        match params.neurons {
            Neurons::Local => {
                let mut refinement = self.params.refinement(scores.rows());
                refinement.pins = params.pins.clone();
                refine(scores, points, &start, &refinement, report)
            }
            Neurons::Global => self.refine_globally(scores, points, &start),
            Neurons::None => Ok(start),
        }
    }

    /// Puts each row among its units, and then lets it find its own place among its nearest rows,
    /// which units alone cannot tell.
    fn loosened(&self, scores: &Matrix, axes: usize) -> Result<Matrix<f64>> {
        let positions = self.place(scores, axes)?;
        let Some(params) = self.params.row_embedding(scores.rows()) else { return Ok(positions) };
        let neighbors = self.graph.row_neighbors(scores, ROW_NEIGHBORS)?;
        neighbor_embedding(&neighbors, positions.view(), &params)
    }

    fn refine_globally(
        &self,
        scores: &Matrix,
        points: MatrixView<'_, f64>,
        start: &[usize],
    ) -> Result<Vec<usize>> {
        let mut params = ElmvisParams::default();
        (params.objective, params.seed) = (Objective::SquaredError, self.params.seed);
        params.start = Start::Assignment((0..start.len()).collect());
        let map = Elmvis::fit(scores, points.to_owned_matrix().select_rows(start).view(), &params)?;
        Ok(map.assignment().iter().map(|&site| start[site]).collect())
    }
}

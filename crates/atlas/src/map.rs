//! Maps on fixed points.

use std::sync::Arc;

use assign::{Pin, refine_observed, spread};
use elmvis::{Elmvis, ElmvisParams, Objective, Start};
use numeric::{Matrix, MatrixView, Pca, Processor, Result, require};

use crate::Neighbors;
use crate::free_layout::Task;
use crate::ties::{Beside, ties};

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

/// The settings of a map. A free layout heeds only the processor.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapParams {
    /// Rows that must be on certain points. Default none.
    pub pins: Vec<Pin>,
    /// Default the free layout.
    pub start: MapStart,
    /// Default local.
    pub neurons: Neurons,
    /// Finds the neighbours of all rows where the start goes on from a sample, and runs global neurons. Default the CPU.
    pub processor: Processor,
}

impl Task<'_> {
    /// The index of each row's point.
    pub(crate) fn assign(
        self,
        neighbors: Neighbors,
        points: MatrixView<'_, f64>,
        MapParams { pins, start: origin, neurons, .. }: &MapParams,
    ) -> Result<Vec<usize>> {
        let allows_pins = pins.is_empty() || *neurons != Neurons::Global;
        require(allows_pins, "pins", "empty under global neurons", "not")?;
        let (observer, coordinates) = (self.observer, &neighbors.rows.coordinates);
        let positions = match origin {
            MapStart::Layout => self.lay_out(neighbors.clone())?.0,
            MapStart::Pca => {
                Pca::fit(coordinates, points.columns())?.transform(coordinates)?.map(f64::from)
            }
        };
        let start = spread(positions.view(), points, (pins, self.earlier.is_none()), observer)?;
        let Neighbors { network, rows, nearby } = neighbors;
        let ties = match origin {
            MapStart::Layout => {
                ties(&nearby, positions, (points, &start), network.params.ties(), observer)?
            }
            MapStart::Pca => Matrix::zeros(start.len(), 0),
        };
        // The swaps take the most memory, and need only the coordinates.
        drop(nearby);
        let coordinates = Arc::unwrap_or_clone(rows).coordinates;
        match neurons {
            Neurons::Local => {
                let mut params = network.params.refinement(start.len());
                params.pins.clone_from(pins);
                refine_observed(&Beside(&coordinates, &ties), points, &start, &params, observer)
            }
            Neurons::Global => {
                let mut params = ElmvisParams::default();
                (params.objective, params.seed) = (Objective::SquaredError, network.params.seed);
                params.start = Start::Assignment((0..start.len()).collect());
                params.processor = self.processor.clone();
                let sites = points.to_owned_matrix().select_rows(&start);
                let map = Elmvis::fit_observed(&coordinates, sites.view(), &params, observer)?;
                Ok(map.assignment().iter().map(|&site| start[site]).collect())
            }
            Neurons::None => Ok(start),
        }
    }
}

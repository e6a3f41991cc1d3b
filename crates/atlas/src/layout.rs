//! The stage that gives each row a place.

use neighbors::Graph;
use numeric::{Matrix, MatrixView, Observer, Result, Rows, check_length};

use crate::free_layout::Task;
use crate::placing::Placing;
use crate::{Landmarks, MapParams, Neighbors, Purpose};

/// A map of some rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// Each row's place. On a free layout only copies share one.
    pub positions: Matrix<f64>,
    /// The index of each row's point; empty on a free layout.
    pub points: Vec<usize>,
    /// What places further rows on it.
    pub landmarks: Landmarks,
    /// The [graph](Neighbors::graph) that it rests on. A large free layout has one of all rows too.
    pub graph: Option<Graph>,
}

impl Layout {
    /// Lays out the rows of `data`, whose `neighbors` were found for the same `purpose`. Those are used
    /// up, which saves memory. `earlier` has each row's place on a map that this one is to resemble.
    pub fn new(
        data: &dyn Rows,
        neighbors: Neighbors,
        purpose: Purpose<'_>,
        earlier: Option<MatrixView<'_, f64>>,
        params: &MapParams,
        observer: &dyn Observer,
    ) -> Result<Self> {
        assign::check_axes(purpose.axes())?;
        check_length("rows", neighbors.rows.rows(), data.rows())?;
        if let Some(earlier) = earlier {
            check_length("earlier places", data.rows(), earlier.rows())?;
            check_length("axes of the earlier places", purpose.axes(), earlier.columns())?;
        }
        let task = Task { data, purpose, earlier, processor: &params.processor, observer };
        let (index, graph) = (neighbors.nearby.index.clone(), neighbors.graph());
        let (positions, points, placing, whole) = match purpose {
            Purpose::Points(places) => {
                let chosen = neighbors.nearby.chosen.clone();
                let points = task.assign(neighbors, places, params)?;
                let positions = places.to_owned_matrix().select_rows(&points);
                let placing = Placing { positions: positions.select_rows(&chosen), spacing: None };
                (positions, points, placing, None)
            }
            _ => {
                let (positions, placing, whole) = task.lay_out(neighbors)?;
                (positions, Vec::new(), placing, whole)
            }
        };
        let landmarks = Landmarks::at(index, placing);
        Ok(Self { positions, points, landmarks, graph: whole.or(graph) })
    }
}

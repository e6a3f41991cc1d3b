use elmvis::Elmvis;
use numeric::Matrix;

/// A position for each row, and what else the method gave.
pub(crate) struct MapRun {
    pub(crate) positions: Matrix<f64>,
    pub(crate) elmvis: Option<Elmvis>,
    /// Each row's cluster, from 0.
    pub(crate) clusters: Option<Vec<usize>>,
}

impl MapRun {
    pub(super) fn new(positions: Matrix<f64>) -> Self {
        Self { positions, elmvis: None, clusters: None }
    }
}

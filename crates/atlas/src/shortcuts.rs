//! Short ways through the stages, for callers who need no observer.

use numeric::{Matrix, MatrixView, Result, Rows, Unobserved};

use crate::{Applied, Atlas, AtlasParams, Layout, Levels, MapParams, Purpose, RowAnswer};

impl Atlas {
    /// Learns from one or more rows. Their order and their copies do not matter, and a few rows that
    /// lie very far from all others are left out.
    pub fn fit(data: &dyn Rows, params: &AtlasParams) -> Result<Self> {
        Ok(Levels::of_rows(data, params, &Unobserved)?.atlas)
    }

    /// Answers for any rows, fitted or new. A row gets the same answer alone as in a batch.
    pub fn describe(&self, data: &dyn Rows) -> Result<Vec<RowAnswer>> {
        Ok(Applied::new(data, self, None, &Unobserved)?.rows)
    }

    /// A place in the plane for each row; only copies share one.
    pub fn free_layout(&self, data: &dyn Rows) -> Result<Matrix<f64>> {
        Ok(self.layout(data, Purpose::Free(2), &MapParams::default())?.positions)
    }

    /// Gives each row one of the [`points`](Purpose::Points), and returns the index of each row's.
    pub fn map(
        &self,
        data: &dyn Rows,
        points: MatrixView<'_, f64>,
        params: &MapParams,
    ) -> Result<Vec<usize>> {
        Ok(self.layout(data, Purpose::Points(points), params)?.points)
    }

    /// Any layout of any rows, with the landmarks that place further ones on it.
    pub fn layout(
        &self,
        data: &dyn Rows,
        purpose: Purpose<'_>,
        params: &MapParams,
    ) -> Result<Layout> {
        let neighbors = self.neighbors(data, purpose, &Unobserved)?;
        Layout::new(data, neighbors, purpose, None, params, &Unobserved)
    }
}

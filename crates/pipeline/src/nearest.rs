//! Each answered row's nearest rows: from the fit's graph, or else from a search.

use std::borrow::Cow;

use neighbors::{Graph, nearest_of_all, squared_distances};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Pca, Rows};

use crate::scoring::usual_k;
use crate::{Answers, Model, Result};

const COMPONENTS: usize = 64;

impl Answers {
    /// For each used row of a fit, up to `count` others with their distances, nearest first. They are from the
    /// graph that the clusters and the layout rest on, unless the rows are so many that a fit keeps none.
    pub fn nearest_rows(
        &self,
        model: &Model,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<Matrix<(usize, f64)>> {
        let (data, all) = (self.prepared.data(), Vec::from_iter(0..self.rows().len()));
        let count = count.min(all.len().saturating_sub(1));
        let found = match self.kept_graph() {
            Some(graph) => {
                graph.nearest_rows(data.sparse().is_none().then_some(data), count, observer)?
            }
            None => self
                .search(&model.project(data, observer)?, &all, true, observer)?
                .nearest_rows(None, count, observer)?,
        };
        let unit = self.prepared.recipe.unit;
        let lists = observer.map_blocks(all.len(), 256, |block| {
            Vec::from_iter(block.flat_map(|row| {
                let gaps = squared_distances(data, row, found.row(row))
                    .into_iter()
                    .map(|own| own.sqrt() * unit);
                let mut own = Vec::from_iter(found.row(row).iter().copied().zip(gaps));
                own.sort_by(|a, b| a.1.total_cmp(&b.1));
                own
            }))
        })?;
        Ok(Matrix::new(lists.concat(), all.len(), count)?)
    }

    /// The graph of all rows, if the fit has left one.
    pub(crate) fn kept_graph(&self) -> Option<Cow<'_, Graph>> {
        let of_neighbors = || self.found.neighbors.as_ref()?.graph().map(Cow::Owned);
        self.found.graph.as_ref().map(Cow::Borrowed).or_else(of_neighbors)
    }

    /// `data` are the projected `rows`. If all columns are to choose, they get twice as many to choose from.
    pub(crate) fn search(
        &self,
        data: &Matrix,
        rows: &[usize],
        wants_more: bool,
        observer: &dyn Observer,
    ) -> Result<Graph> {
        let size = usual_k(rows.len()) << usize::from(wants_more);
        let units = Vec::from_iter(
            rows.iter().map(|&row| self.found.rows.get(row).map_or(0, |own| own.unit)),
        );
        let (order, found) =
            nearest_of_all(&self.processor, data, &units, rows.len().min(size + 1), observer)?;
        Ok(Graph::new(inverse(&order), found.iter_rows(), found.columns()))
    }
}

impl Model {
    pub(crate) fn project(
        &self,
        data: &dyn Rows,
        observer: &dyn Observer,
    ) -> numeric::Result<Matrix> {
        match self.atlas() {
            Some(atlas) => atlas.reduction().transform(data, observer),
            None => Pca::fit_observed(data, COMPONENTS.min(data.columns()), observer)?
                .transform_observed(data, observer),
        }
    }
}

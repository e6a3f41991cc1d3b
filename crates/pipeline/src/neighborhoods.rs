//! The rows that a report shows, with their neighbours and how far their places can be trusted.

use metrics::{Measure, estimate_local_trust};
use neighbors::{Duplicates, Graph, duplicates, nearest_of_all, squared_distances};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Pca, Rng, Rows, Selected, Stage};

use crate::memory::MAX_SHOWN_ROWS;
use crate::scoring::usual_k;
use crate::{Analysis, Answers, Evaluation, Model, Result};

/// Beyond so many rows, and in a sparse matrix, distances are taken on the principal components.
const MAX_WHOLE_ROWS: usize = 70_000;
const COMPONENTS: usize = 64;

/// Each shown row's surroundings. All but `rows` count by the places among the shown rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Neighborhoods {
    /// Of the used rows, rising: all, or a sample of a million.
    pub rows: Vec<usize>,
    /// For each, nearest first. The search is approximate.
    pub neighbors: Matrix<usize>,
    /// Whether all columns chose those, and not only the principal components.
    pub are_by_all_columns: bool,
    /// The largest groups first.
    pub duplicates: Vec<Duplicates>,
    /// Each row's trustworthiness; empty if the map has no scores.
    pub trust: Vec<f64>,
    /// Whether that is more than an estimate.
    pub is_trust_exact: bool,
}

impl Analysis<'_> {
    /// Reads the graph that the clusters and the layout rest on. Rows that have none are searched here:
    /// new ones on a map, those of ELMVIS+, and more than a fit searches among.
    pub fn neighborhoods(
        &self,
        evaluation: &Evaluation,
        observer: &dyn Observer,
    ) -> Result<Neighborhoods> {
        observer.during(Stage::FindingNeighbors, || {
            let (whole, answers) = (self.input.prepared.data(), self.answers());
            let mut rows = Rng::stream(self.seed(), 1).sample(whole.rows(), MAX_SHOWN_ROWS);
            rows.sort_unstable();
            let known = answers.found.graph.as_ref().or(evaluation.graph.as_ref());
            let known = known.filter(|_| rows.len() == whole.rows());
            let are_by_all_columns = rows.len() <= MAX_WHOLE_ROWS && whole.sparse().is_none();
            let projected = (!are_by_all_columns || known.is_none())
                .then(|| self.model().project(&Selected { data: whole, rows: &rows }, observer))
                .transpose()?;
            let data = projected.as_ref().filter(|_| !are_by_all_columns).map_or(whole, |own| own);
            let (ranking, size) =
                (are_by_all_columns.then_some(whole), usual_k(rows.len()).min(rows.len() - 1));
            let neighbors = match (known, &projected) {
                (Some(graph), _) => graph.nearest_rows(ranking, size, observer)?,
                (None, own) => {
                    let own = own.as_ref().expect("rows without a graph are projected");
                    answers
                        .search(own, &rows, are_by_all_columns, observer)?
                        .nearest_rows(ranking, size, observer)?
                }
            };

            let is_trust_exact = evaluation.map.as_ref().is_some_and(|scores| scores.is_exact());
            let trust =
                match (&evaluation.map, answers.positions().or(evaluation.free_layout.as_ref())) {
                    (Some(scores), _) if is_trust_exact => {
                        let mut all = scores.per_row().into_iter();
                        all.find(|own| own.0 == Measure::Trustworthiness)
                            .unwrap_or((Measure::Trustworthiness, Vec::new()))
                            .1
                    }
                    (Some(_), Some(places)) => {
                        let (places, all) =
                            (places.select_rows(&rows), Vec::from_iter(0..rows.len()));
                        estimate_local_trust(data, places.view(), &all, &neighbors, observer)?
                    }
                    _ => Vec::new(),
                };
            let duplicates = duplicates(data, &neighbors, observer)?;
            Ok(Neighborhoods {
                rows,
                neighbors,
                are_by_all_columns,
                duplicates,
                trust,
                is_trust_exact,
            })
        })
    }
}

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
        let found = match &self.found.graph {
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

    /// `data` are the projected `rows`. If all columns are to choose, they get twice as many to choose from.
    fn search(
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
    fn project(&self, data: &dyn Rows, observer: &dyn Observer) -> numeric::Result<Matrix> {
        match self.atlas() {
            Some(atlas) => atlas.reduction().transform(data, observer),
            None => Pca::fit_observed(data, COMPONENTS.min(data.columns()), observer)?
                .transform_observed(data, observer),
        }
    }
}

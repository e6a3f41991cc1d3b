//! The rows that a report shows, with their neighbours and how far their places can be trusted.

use metrics::{Measure, estimate_local_trust};
use neighbors::{Duplicates, Graph, duplicates, nearest_of_all};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Pca, Rng, Rows, Selected, Stage};

use crate::memory::MAX_SHOWN_ROWS;
use crate::scoring::usual_k;
use crate::{Analysis, Evaluation, Result};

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
                .then(|| self.project(&Selected { data: whole, rows: &rows }, observer))
                .transpose()?;
            let data = projected.as_ref().filter(|_| !are_by_all_columns).map_or(whole, |own| own);
            let (ranking, size) =
                (are_by_all_columns.then_some(whole), usual_k(rows.len()).min(rows.len() - 1));
            let neighbors = match (known, &projected) {
                (Some(graph), _) => graph.nearest_rows(ranking, size, observer)?,
                (None, own) => {
                    let own = own.as_ref().expect("rows without a graph are projected");
                    self.search(own, &rows, are_by_all_columns, observer)?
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

    fn project(&self, data: &dyn Rows, observer: &dyn Observer) -> numeric::Result<Matrix> {
        match self.model().atlas() {
            Some(atlas) => atlas.reduction().transform(data, observer),
            None => Pca::fit_observed(data, COMPONENTS.min(data.columns()), observer)?
                .transform_observed(data, observer),
        }
    }

    /// `data` are the projected `rows`. If all columns are to choose, they get twice as many to choose from.
    fn search(
        &self,
        data: &Matrix,
        rows: &[usize],
        wants_more: bool,
        observer: &dyn Observer,
    ) -> Result<Graph> {
        let (answers, size) = (self.answers(), usual_k(rows.len()) << usize::from(wants_more));
        let units = Vec::from_iter(
            rows.iter().map(|&row| answers.found.rows.get(row).map_or(0, |own| own.unit)),
        );
        let (order, found) =
            nearest_of_all(&answers.processor, data, &units, rows.len().min(size + 1), observer)?;
        Ok(Graph::new(inverse(&order), found.iter_rows(), found.columns()))
    }
}

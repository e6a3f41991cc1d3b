//! The rows that a report shows, with their neighbours and how far their places can be trusted.

use metrics::{Measure, estimate_local_trust};
use neighbors::{Duplicates, duplicates};
use numeric::{Matrix, Observer, Rng, Selected, Stage};

use crate::cleaning::duplicate_groups;
use crate::memory::MAX_SHOWN_ROWS;
use crate::scoring::usual_k;
use crate::{Analysis, Evaluation, Result};

/// Beyond so many rows, and in a sparse matrix, distances are taken on the principal components.
const MAX_WHOLE_ROWS: usize = 70_000;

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
            let cleaning = (!answers.are_new).then(|| self.cleaning(observer)).transpose()?;
            let duplicates = match cleaning.filter(|own| own.is_thorough) {
                _ if rows.len() < whole.rows() => duplicates(data, &neighbors, observer)?,
                Some(own) => own.duplicates.clone(),
                None => {
                    duplicate_groups((self.model(), &self.input), data, Some(&neighbors), observer)?
                }
            };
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

//! The rows that a report shows, with their true neighbours and how far their places can be trusted.

use metrics::{Measure, estimate_local_trust_observed};
use neighbors::{nearest_of_all, nearest_rows_on};
use numeric::indices::{count, members};
use numeric::{Matrix, Pca, Rng, Rows, Selected};
use pipeline::{Analysis, LayoutScores, Observer, Result, usual_k};

use super::duplicates;
use crate::geometry::Geometry;

/// Beyond so many rows, a sample is shown.
pub(crate) const MAX_ROWS: usize = 1_000_000;
/// Beyond so many, neighbours are sought among near rows only, on the principal components.
pub(crate) const MAX_EXACT_ROWS: usize = 70_000;
/// A GPU finds exact ones for up to so many pairs of rows times columns, such as a million rows of 64.
const MAX_GPU_WORK: f64 = 7e13;
const COMPONENTS: usize = 64;

pub(super) struct Shown {
    /// Of the used rows, rising.
    pub(super) rows: Vec<usize>,
    /// For each shown row, by their places among the shown ones.
    pub(super) neighbors: Matrix<usize>,
    pub(super) are_neighbors_exact: bool,
    /// By their places among the shown rows too.
    pub(super) duplicates: Vec<duplicates::Group>,
    /// For each shown row; empty if the map has no scores.
    pub(super) trust: Vec<f64>,
    pub(super) is_trust_exact: bool,
}

fn principal_scores(
    analysis: &Analysis<'_>,
    data: &dyn Rows,
    observer: &dyn Observer,
) -> numeric::Result<Matrix> {
    match analysis.model().atlas() {
        Some(atlas) => atlas.reduction().transform_observed(data, observer),
        None => Pca::fit_observed(data, COMPONENTS.min(data.columns()), observer)?
            .transform_observed(data, observer),
    }
}

/// `units` has each row's, or is empty.
fn approximate(
    data: &dyn Rows,
    mut units: Vec<usize>,
    size: usize,
    observer: &dyn Observer,
) -> numeric::Result<Matrix<usize>> {
    units.resize(data.rows(), 0);
    let mut groups = members(count(&units), units);
    groups.retain(|rows| !rows.is_empty());
    let ((order, found), mut neighbors) =
        (nearest_of_all(data, &groups, size + 1, observer)?, Matrix::zeros(data.rows(), size));
    for (&row, near) in order.iter().zip(found.iter_rows()) {
        let others = near.iter().map(|near| order[near.row as usize]).filter(|&other| other != row);
        neighbors.row_mut(row).iter_mut().zip(others).for_each(|(out, other)| *out = other);
    }
    Ok(neighbors)
}

impl Shown {
    pub(super) fn new(
        analysis: &Analysis<'_>,
        placement: Geometry<'_>,
        scores: Option<&LayoutScores>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let whole = analysis.input.prepared.data();
        let mut rows = Rng::stream(analysis.seed(), 1).sample(whole.rows(), MAX_ROWS);
        rows.sort_unstable();
        let (selected, all, size) = (
            Selected { data: whole, rows: &rows },
            Vec::from_iter(0..rows.len()),
            usual_k(rows.len()),
        );
        // The exact search would make a sparse matrix dense.
        let (processor, work) =
            (analysis.processor(), (whole.rows() as f64).powi(2) * whole.columns() as f64);
        let has_gpu = processor.adapter().is_some();
        let is_in_reach = has_gpu && rows.len() == whole.rows() && work <= MAX_GPU_WORK;
        let are_neighbors_exact =
            (rows.len() <= MAX_EXACT_ROWS || is_in_reach) && whole.sparse().is_none();
        let reduced = (!are_neighbors_exact)
            .then(|| principal_scores(analysis, &selected, observer))
            .transpose()?;
        let data = reduced.as_ref().map_or(whole, |scores| scores);
        let neighbors = match rows.len() {
            ..=1 => Matrix::zeros(rows.len(), 0),
            count if count <= MAX_EXACT_ROWS || has_gpu => {
                nearest_rows_on(processor, data, &all, size, observer)?
            }
            _ => {
                let units = rows
                    .iter()
                    .filter_map(|&row| Some(analysis.answers().descriptions().get(row)?.unit));
                approximate(data, units.collect(), size, observer)?
            }
        };
        let exact = scores.filter(|scores| scores.is_exact());
        let trust = match (exact, scores) {
            (Some(scores), _) => {
                let is_trust = |found: &(Measure, _)| found.0 == Measure::Trustworthiness;
                scores.per_row().into_iter().find(is_trust).map(|found| found.1).unwrap_or_default()
            }
            (None, Some(_)) => estimate_local_trust_observed(
                data,
                placement.positions.select_rows(&rows).view(),
                &all,
                &neighbors,
                observer,
            )?,
            (None, None) => Vec::new(),
        };
        let duplicates = duplicates::find(data, &neighbors, observer)?;
        Ok(Self {
            rows,
            neighbors,
            are_neighbors_exact,
            duplicates,
            trust,
            is_trust_exact: exact.is_some(),
        })
    }
}

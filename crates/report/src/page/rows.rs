//! The rows that a report shows, with their true neighbours.

use metrics::{Measure, estimate_local_trust_observed};
use neighbors::nearest_rows_observed;
use numeric::{Matrix, Pca, Rng};
use pipeline::{Analysis, Input, LayoutScores, Observer, Result, usual_k};
use serde_json::{Value, json};

use super::packing::{doubles, floats, indices};
use crate::geometry::Geometry;
use crate::palette::label_values;
use crate::text::shortened;

/// Up to this many rows all are shown. Beyond it, a sample is compared with all rows for about as
/// many pairs as that takes.
const MAX_ROWS: usize = 70_000;
const MIN_SAMPLE: usize = 10_000;
/// The values of columns, and the characters of texts, that a page holds at most.
const MAX_VALUES: usize = 1_200_000;
const MAX_CHARACTERS: usize = 6_000_000;
const SPARSE_COMPONENTS: usize = 64;
const MAX_COLUMNS: usize = 100;
const MAX_PIXEL_COLUMNS: usize = 6;

pub(super) struct Shown {
    /// In rising order.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Vec<usize>,
    /// For each shown row, among all rows.
    neighbors: Matrix<usize>,
    /// For each shown row; empty if the map has no scores.
    trust: Vec<f64>,
    is_trust_exact: bool,
}

pub(super) fn column_name(input: &Input<'_>, column: usize) -> String {
    let (source, name) = (&input.source, &input.columns[column]);
    match source.has_header {
        true => name.clone(),
        false => format!("{} {name}", if source.are_pixels { "pixel value" } else { "column" }),
    }
}

/// How many of so many rows are shown, but for typical ones.
pub(crate) fn shown_rows(total: usize) -> usize {
    (MAX_ROWS * MAX_ROWS / total).max(MIN_SAMPLE).min(total)
}

impl Shown {
    pub(super) fn new(
        analysis: &Analysis<'_>,
        placement: Geometry<'_>,
        scores: Option<&LayoutScores>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let input = &analysis.input;
        let (mut data, total) = (input.prepared.data(), input.rows());
        // The exact search would make a sparse matrix dense.
        let scores_of_sparse = data.sparse().map(|_| match analysis.model().atlas() {
            Some(atlas) => atlas.reduction().transform(data),
            None => Pca::fit_observed(data, SPARSE_COMPONENTS, observer)?
                .transform_observed(data, observer),
        });
        let scores_of_sparse = scores_of_sparse.transpose()?;
        data = scores_of_sparse.as_ref().map_or(data, |scores| scores);
        let mut rows = Rng::stream(analysis.seed(), 1).sample(total, shown_rows(total));
        let typical = analysis.clusters().iter().flat_map(|cluster| &cluster.typical_rows);
        rows.extend(typical.filter_map(|row| input.prepared.rows.binary_search(row).ok()));
        rows.sort_unstable();
        rows.dedup();

        let neighbors = if total > 1 {
            nearest_rows_observed(data, &rows, usual_k(total), observer)?
        } else {
            Matrix::zeros(1, 0)
        };
        let exact = scores.filter(|scores| scores.is_exact());
        let trust = match (exact, scores) {
            (Some(scores), _) => {
                let is_trust = |found: &(Measure, _)| found.0 == Measure::Trustworthiness;
                scores.per_row().into_iter().find(is_trust).map(|found| found.1).unwrap_or_default()
            }
            (None, Some(_)) => estimate_local_trust_observed(
                data,
                placement.positions.view(),
                &rows,
                &neighbors,
                observer,
            )?,
            (None, None) => Vec::new(),
        };
        let most = if input.source.are_pixels {
            MAX_PIXEL_COLUMNS
        } else {
            MAX_COLUMNS.min(MAX_VALUES / rows.len())
        };
        let mut columns = Vec::from_iter(0..input.columns.len());
        if columns.len() > most {
            columns = analysis.ranked_columns.iter().copied().take(most).collect();
        }
        Ok(Self { rows, columns, neighbors, trust, is_trust_exact: exact.is_some() })
    }

    pub(super) fn index_of(&self, row: usize) -> Option<usize> {
        self.rows.binary_search(&row).ok()
    }

    pub(super) fn to_json(&self, analysis: &Analysis<'_>, placement: Geometry<'_>) -> Value {
        let input = &analysis.input;
        // Neighbours outside a sample follow the shown rows, with an id and a position only.
        let mut outside: Vec<usize> = self
            .neighbors
            .values()
            .iter()
            .copied()
            .filter(|&row| self.index_of(row).is_none())
            .collect();
        outside.sort_unstable();
        outside.dedup();
        let place = |&row: &usize| {
            self.index_of(row)
                .unwrap_or_else(|| self.rows.len() + outside.partition_point(|&other| other < row))
        };
        let located = || self.rows.iter().chain(&outside).copied();
        let axis = |axis: usize| {
            doubles(
                located().map(|row| placement.positions.row(row).get(axis).copied().unwrap_or(0.0)),
            )
        };

        let described =
            || self.rows.iter().filter_map(|&row| analysis.answers().descriptions().get(row));
        let length =
            (MAX_CHARACTERS / (self.rows.len() * input.source.texts.len()).max(1)).clamp(40, 2000);
        let text = |text: &data::TextColumn| {
            let cells = self
                .rows
                .iter()
                .map(|&row| shortened(&text.cells[input.prepared.rows[row]], length));
            json!({ "name": text.name, "cells": Vec::from_iter(cells) })
        };
        let label =
            input.labels.as_ref().zip(input.source.label.as_ref()).map(|(labels, column)| {
                let cells = self.rows.iter().map(|&row| &labels.names[labels.classes[row]]);
                json!({ "name": column.name, "cells": Vec::from_iter(cells) })
            });
        let column = |&column: &usize| json!({ "name": column_name(input, column), "values": floats(self.rows.iter().map(|&row| input.prepared.original(row, column))) });
        json!({
            "count": self.rows.len(),
            "ids": Vec::from_iter(located().map(|row| input.id(row))),
            "x": axis(0),
            "y": axis(1),
            "z": (placement.positions.columns() == 3).then(|| axis(2)),
            "neighborCount": self.neighbors.columns(),
            "neighbors": indices(self.neighbors.values().iter().map(place)),
            "trust": floats(self.trust.iter().copied()),
            "isTrustExact": self.is_trust_exact,
            "clusters": indices(described().map(|row| row.cluster)),
            "units": indices(described().map(|row| row.unit)),
            "outlierScores": floats(described().map(|row| row.outlier_score)),
            "label": label,
            "isLabelQuantity": label_values(input).is_some(),
            "texts": Vec::from_iter(input.source.texts.iter().map(text)),
            "columns": Vec::from_iter(self.columns.iter().map(column)),
        })
    }
}

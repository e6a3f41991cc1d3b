use std::borrow::Cow;

use data::{Labels, Source, Taking};
use numeric::{Matrix, SparseMatrix, parallel};
use preprocess::Prepared;

use crate::Dataset;
use crate::expression::Expression;
use crate::wording::file_name;

/// Prepared rows beside their ids, labels, texts and pictures.
#[derive(Debug)]
pub struct Input<'a> {
    /// Of all rows, used or not.
    pub source: &'a Source,
    /// The rows that are used.
    pub prepared: &'a Prepared,
    /// The names of the prepared columns.
    pub columns: &'a [String],
    /// For each prepared row.
    pub labels: Option<Labels>,
    pub(crate) beside: Option<&'a Expression>,
    pub(crate) taking: Taking,
}

impl<'a> Input<'a> {
    pub(crate) fn new(data: &'a Dataset, prepared: &'a Prepared, columns: &'a [String]) -> Self {
        let source = &data.source;
        let labels = source
            .label
            .as_ref()
            .map(|label| Labels::from_texts(prepared.rows.iter().map(|&row| &label.cells[row])));
        Self {
            source,
            prepared,
            columns,
            labels,
            beside: data.expression.as_deref(),
            taking: data.options.taking,
        }
    }

    /// The names and the expression of the genes, or of other counts, that describe the rows.
    pub(crate) fn genes(&self) -> Option<(&'a [String], &'a SparseMatrix)> {
        let own =
            self.prepared.by_column().sparse().filter(|_| self.prepared.recipe.depth.is_some());
        let beside = self.beside.map(|own| (&own.names[..], &own.matrix));
        beside.or(own.map(|matrix| (self.columns, matrix)))
    }

    /// Where a used row is among those of the [`genes`](Self::genes).
    pub(crate) fn cell(&self, row: usize) -> usize {
        if self.beside.is_some() { self.prepared.rows[row] } else { row }
    }

    /// The expression of some different [genes](crate::Trait::gene) in some used rows. Panics if there are no such ones.
    pub fn expression(&self, rows: &[usize], genes: &[usize]) -> Matrix {
        let Some((names, matrix)) = self.genes().filter(|_| !genes.is_empty()) else {
            return Matrix::zeros(rows.len(), genes.len());
        };
        let mut places = vec![u32::MAX; names.len()];
        genes.iter().zip(0..).for_each(|(&gene, place)| places[gene] = place);
        let cells = Vec::from_iter(rows.iter().map(|&row| self.cell(row)));
        parallel::fill_rows((rows.len(), genes.len()), 256, |block, out| {
            for (&cell, out) in cells[block].iter().zip(out.chunks_mut(genes.len())) {
                let (columns, values) = matrix.row(cell);
                for (&column, &value) in columns.iter().zip(values) {
                    out.get_mut(places[column as usize] as usize)
                        .into_iter()
                        .for_each(|out| *out = value);
                }
            }
        })
    }

    /// The number of rows that are used.
    pub fn rows(&self) -> usize {
        self.prepared.rows.len()
    }

    /// The id of a used row.
    pub fn id(&self, row: usize) -> Cow<'a, str> {
        self.source.id(self.prepared.rows[row])
    }

    /// The input's file name, for titles.
    pub fn name(&self) -> String {
        file_name(&self.source.path)
    }

    /// Each distinct label's number, with NaN for an empty one, if all are numbers.
    pub fn label_numbers(&self) -> Option<Vec<f64>> {
        let number = |name: &String| match name.is_empty() {
            true => Some(f64::NAN),
            false => name.parse().ok().filter(|value: &f64| value.is_finite()),
        };
        self.labels.as_ref()?.names.iter().map(number).collect()
    }

    /// The labels, unless they are a quantity: numbers of which most rows have their own.
    pub fn classes(&self) -> Option<&Labels> {
        let labels = self.labels.as_ref()?;
        let mut sizes = vec![0; labels.names.len()];
        labels
            .classes
            .iter()
            .filter(|&&class| !labels.names[class].is_empty())
            .for_each(|&class| sizes[class] += 1);
        let lone = sizes.iter().filter(|&&size| size == 1).count();
        (2 * lone <= sizes.iter().sum() || self.label_numbers().is_none()).then_some(labels)
    }

    /// Whether every row has a label, as the measure `hit` needs.
    pub(crate) fn is_labelled(&self) -> bool {
        self.labels
            .as_ref()
            .is_some_and(|labels| labels.names.first().is_some_and(|name| !name.is_empty()))
    }

    /// The most common label of some rows, and its share of them.
    pub fn common_label(&self, rows: &[usize]) -> Option<(&str, f64)> {
        let Labels { names, classes, .. } = self.labels.as_ref()?;
        let known = rows.iter().map(|&row| classes[row]).filter(|&class| !names[class].is_empty());
        let (class, count) = describe::most_common(known)?;
        Some((&names[class], count as f64 / rows.len() as f64))
    }
}

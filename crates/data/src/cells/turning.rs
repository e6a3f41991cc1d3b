//! Tables that have a row for each gene and a column for each cell.

use numeric::{Matrix, Values};

use super::names::made_unique;
use crate::{Genes, Note, ReadOptions, Source, Taking, TextColumn};

/// With fewer columns, it is a table of samples whose genes are to be clustered.
const MANY_CELLS: usize = 100;
const HEADINGS: [&str; 4] = ["gene", "symbol", "feature", "ensembl"];
/// Genes that nearly every cell of a human or a mouse expresses.
const HOUSEKEEPING: [&str; 8] =
    ["ACTB", "B2M", "EEF1A1", "FTH1", "GAPDH", "MALAT1", "RPL13", "TMSB4X"];

fn mostly(names: &[String], test: impl Fn(&str) -> bool) -> bool {
    2 * names.iter().filter(|name| test(&name.to_uppercase())).count() > names.len()
}

fn are_genes(names: &[String]) -> bool {
    let is_known = |name: &&String| HOUSEKEEPING.iter().any(|own| own.eq_ignore_ascii_case(name));
    mostly(names, |name| name.starts_with("GENE") || name.starts_with("ENS") && name.contains("G0"))
        || names.iter().filter(is_known).count() >= 2
}

fn are_cells(names: &[String]) -> bool {
    let has_barcode =
        |name: &str| name.split(|own| !"ACGT".contains(own)).any(|run| run.len() >= 10);
    mostly(names, |name| name.starts_with("CELL") || has_barcode(name))
}

impl Source {
    /// Turns a table round if its names say that its columns are the cells.
    pub(crate) fn with_cells_as_rows(mut self, options: &ReadOptions) -> Self {
        let is_told = options.taking == Taking::Counts;
        let is_free = options.taking == Taking::Measures && self.columns.len() >= MANY_CELLS;
        let Some(first) = self.ids.iter().find(|ids| ids.are_real_ids()).or(self.texts.first())
        else {
            return self;
        };
        let is_headed = HEADINGS.iter().any(|own| first.name.to_lowercase().starts_with(own));
        let is_turned = (is_told || is_free)
            && options.columns.is_none()
            && (self.has_header && self.genes.is_none() && self.features.is_plain())
            && (is_headed || are_genes(&first.cells) || are_cells(&self.columns))
            && !are_genes(&self.columns)
            && self.values.find(|value| value < 0.0).is_empty();
        if !is_turned {
            return self;
        }
        let (names, values) = (made_unique(first.cells.clone()), self.take_values());
        let values: Values = match values {
            Values::Narrow(matrix) => matrix.transposed().into(),
            other => {
                Matrix::from_fn(other.columns(), other.rows(), |cell, gene| other.get(gene, cell))
                    .into()
            }
        };
        let mut turned = Self::new(&self.path, values);
        turned.ids = Some(TextColumn::new("cell", self.columns));
        (turned.columns, turned.has_header, turned.genes) = (names, true, Some(Genes::default()));
        turned.notes = self.notes;
        turned.notes.push(Note::warning(
            "the table has a column for each cell, so it is turned round",
            "to cluster its rows instead, set `kind` to vectors",
        ));
        turned
    }
}

//! An AnnData, as a data set.

use gasmap::{Dataset, ErrorKind, Kind, Model, Observer};
use pyo3::prelude::*;

use crate::arrays::{Array, View};

#[derive(FromPyObject)]
pub(crate) struct Cells<'py> {
    values: Array<'py>,
    /// Of the values' columns, if those are genes.
    names: Option<Vec<String>>,
    ids: Vec<String>,
    batches: Vec<(String, Vec<String>)>,
    genes: Option<(Vec<String>, Array<'py>)>,
}

/// Cells as other threads may see them.
pub(crate) struct SeenCells<'a> {
    values: View<'a>,
    names: Option<&'a [String]>,
    ids: &'a [String],
    batches: &'a [(String, Vec<String>)],
    genes: Option<(&'a [String], View<'a>)>,
}

impl Cells<'_> {
    pub(crate) fn view(&self) -> PyResult<SeenCells<'_>> {
        let genes = self.genes.as_ref().map(|own| own.1.view().map(|view| (&own.0[..], view)));
        Ok(SeenCells {
            values: self.values.view()?,
            names: self.names.as_deref(),
            ids: &self.ids,
            batches: &self.batches,
            genes: genes.transpose()?,
        })
    }
}

impl SeenCells<'_> {
    /// Only a `model` of counts matches genes by name. Any other has had its columns checked.
    pub(crate) fn dataset(
        self,
        model: Option<&Model>,
        observer: &dyn Observer,
    ) -> gasmap::Result<Dataset> {
        let mut data = self.values.dataset(0, observer)?.with_ids(self.ids)?;
        data = match (self.names, model) {
            (Some(names), _)
                if model.is_none_or(|own| own.preparation().kind() == Kind::Counts) =>
            {
                data.with_columns(names)?.of_genes()
            }
            (_, Some(model)) => model.adopt_columns(data)?,
            (_, None) => data,
        };
        data = self
            .batches
            .iter()
            .try_fold(data, |data, (name, cells)| data.with_texts(name, cells))?;
        match self.genes.map(|(names, view)| (names, view.values(observer))) {
            None => Ok(data),
            // The clusters matter more than their names.
            Some((_, Err(error))) if error.kind() == ErrorKind::OutOfMemory => {
                let text = "there is no memory for a copy of the genes, so they name no cluster";
                observer.note(gasmap::Severity::Warning, &gasmap::Message::plain(text));
                Ok(data)
            }
            Some((names, values)) => data.with_genes(names, values?),
        }
    }
}

/// Whether a column is named as one of batches is.
#[pyfunction]
pub(crate) fn looks_like_batch(name: &str) -> bool {
    pipeline::looks_like_batch(name)
}

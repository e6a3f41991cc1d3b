//! What Cell Ranger counts, whichever files it came in.

use std::collections::BTreeSet;
use std::path::Path;

use numeric::SparseMatrix;

use super::names::made_unique;
use crate::error::{preview, quoted};
use crate::sink::Sink;
use crate::{Error, Genes, Note, Result, Source, TextColumn};

const GENE: &str = "Gene Expression";

pub(super) struct RangerMatrix {
    /// A row for each barcode.
    pub(super) counts: SparseMatrix,
    pub(super) barcodes: Vec<String>,
    pub(super) features: Vec<String>,
    /// Of each feature; empty before version 3.
    pub(super) kinds: Vec<String>,
}

impl RangerMatrix {
    /// Antibodies, guides and peaks have other scales than genes, and are left out beside them.
    pub(super) fn push(self, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
        let Self { mut counts, barcodes, mut features, kinds } = self;
        let [cells, genes] = counts.shape();
        if [barcodes.len(), features.len()] != [cells, genes] || ![0, genes].contains(&kinds.len())
        {
            let problem = format!(
                "its matrix has {genes} features by {cells} cells, but it lists {} features and {} barcodes",
                features.len(),
                barcodes.len()
            );
            return Err(Error::new(path, problem, "give the matrix and the lists of one run"));
        }
        let others = BTreeSet::from_iter(kinds.iter().filter(|kind| *kind != GENE));
        if !others.is_empty() && kinds.iter().any(|kind| kind == GENE) {
            let (mut places, mut kept) = (Vec::new(), Vec::new());
            for (name, kind) in features.into_iter().zip(&kinds) {
                places.push((kind == GENE).then_some(kept.len() as u32));
                kept.extend((kind == GENE).then_some(name));
            }
            (counts, features) = (counts.rearranged(&places, kept.len()), kept);
            let names = preview(others.into_iter().map(|kind| quoted(kind)));
            sink.notes
                .push(Note::info(format!("features that are no genes, and not used: {names}")));
        }
        let mut source = Source::new(path, counts);
        (source.columns, source.has_header) = (made_unique(features), true);
        source.ids = Some(TextColumn::new("barcode", barcodes));
        source.genes = Some(Genes::default());
        sink.push_whole(source)
    }
}

//! Cell Ranger's three files: a matrix of features by cells, the barcodes and the features.

use std::path::{Path, PathBuf};

use super::ranger_matrix::RangerMatrix;
use crate::bytes::Bytes;
use crate::error::{preview, quoted};
use crate::folders::Folder;
use crate::sink::Sink;
use crate::text::{Lines, Text};
use crate::{Error, Result, sparse};

pub(crate) struct Triplet {
    matrix: PathBuf,
    barcodes: PathBuf,
    features: PathBuf,
}

/// What stands before `matrix.mtx`. Archives put a sample's name there, in all three names.
fn prefix(matrix: &Path) -> Option<&str> {
    let name = matrix.file_name()?.to_str()?;
    name.strip_suffix(".gz").unwrap_or(name).strip_suffix("matrix.mtx")
}

fn lines<'a, 'b: 'a>(path: &'a Path, sink: &Sink<'b>) -> Result<Lines<'a>> {
    let options = sink.options.for_companion();
    Ok(Text::new(Bytes::open(path, sink.observer)?, path, &options)?.lines(path))
}

fn fields(path: &Path, sink: &Sink<'_>) -> Result<Vec<Vec<String>>> {
    let (mut lines, mut line, mut all) = (lines(path, sink)?, String::new(), Vec::new());
    while lines.read(&mut line)? {
        all.push(line.split('\t').map(|field| field.trim().trim_matches('"').to_owned()).collect());
    }
    Ok(all)
}

impl Triplet {
    /// If this is the matrix, and the other two lie beside it.
    pub(crate) fn around(matrix: &Path) -> Option<Self> {
        let prefix = prefix(matrix)?;
        let beside = |name: &str| {
            let path = |ending| matrix.with_file_name(format!("{prefix}{name}.tsv{ending}"));
            ["", ".gz"].map(path).into_iter().find(|path| path.is_file())
        };
        let features = beside("features").or_else(|| beside("genes"))?;
        Some(Self { matrix: matrix.to_owned(), barcodes: beside("barcodes")?, features })
    }

    pub(crate) fn within(folder: &Folder<'_>) -> Result<Option<Self>> {
        let mut all = Vec::from_iter(folder.files.iter().filter(|own| prefix(&own.path).is_some()));
        // A file may have been unpacked beside its packed form.
        all.dedup_by_key(|own| own.name.trim_end_matches(".gz"));
        let (problem, remedy) = match all[..] {
            [] => return Ok(None),
            [only] if let Some(own) = Self::around(&only.path) => return Ok(Some(own)),
            [only] => (
                format!("{} lacks its barcodes.tsv or its features.tsv", quoted(&only.name)),
                "put both beside it, or give the matrix itself to read it as it is",
            ),
            _ => (
                format!(
                    "it has several matrices: {}",
                    preview(all.iter().map(|own| quoted(&own.name)))
                ),
                "give one of them, or join the samples in one .h5ad file",
            ),
        };
        Err(Error::new(folder.path, problem, remedy))
    }

    /// `path` is what the user gave.
    pub(crate) fn read(&self, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
        sink.options.check_part(path, None)?;
        let (barcodes, features) = (fields(&self.barcodes, sink)?, fields(&self.features, sink)?);
        let matrix = RangerMatrix {
            counts: sparse::market::read(lines(&self.matrix, sink)?, &self.matrix, true)?,
            barcodes: barcodes.into_iter().map(|mut own| own.swap_remove(0)).collect(),
            features: features.iter().map(|own| own.get(1).unwrap_or(&own[0]).clone()).collect(),
            kinds: features.iter().filter_map(|own| own.get(2).cloned()).collect(),
        };
        matrix.push(path, sink)
    }
}

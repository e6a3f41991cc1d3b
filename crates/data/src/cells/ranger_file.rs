//! Cell Ranger's .h5 file, which has a group for each genome before version 3.

use super::hdf5::Hdf5;
use super::ranger_matrix::RangerMatrix;
use crate::error::{preview, quoted};
use crate::sink::Sink;
use crate::{Error, Result};

pub(super) fn read(file: &Hdf5<'_>, sink: &mut Sink<'_>) -> Result<()> {
    let mut groups = file.members("")?;
    groups.retain(|group| file.has(&format!("{group}/barcodes")));
    let names = preview(groups.iter().map(|group| quoted(group)));
    let group = match (&sink.options.array, &groups[..]) {
        (_, []) => {
            let problem = "it is an HDF5 file, but neither of AnnData nor of Cell Ranger";
            return Err(Error::new(file.path, problem, "save it as .h5ad, or its array as .npy"));
        }
        (Some(wanted), _) if groups.contains(wanted) => wanted,
        (None, [only]) => only,
        _ => {
            let problem = format!("its matrices are {names}");
            return Err(Error::new(file.path, problem, "choose one with `array`"));
        }
    };
    let list = |name: &str| file.texts(&format!("{group}/{name}")).map(|own| own.0);
    let (barcodes, is_new) = (list("barcodes")?, file.has(&format!("{group}/features")));
    let features = list(if is_new { "features/name" } else { "gene_names" })?;
    let kinds = if is_new { list("features/feature_type")? } else { Vec::new() };
    // It is stored by columns, with features as rows, which is the same as by rows with cells as rows.
    let counts = file.sparse(group, [barcodes.len(), features.len()], true)?;
    RangerMatrix { counts, barcodes, features, kinds }.push(file.path, sink)
}

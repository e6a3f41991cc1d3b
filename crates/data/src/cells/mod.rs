//! Single cells, as AnnData and Cell Ranger store them.

#[cfg(feature = "hdf5")]
mod anndata;
#[cfg(feature = "hdf5")]
mod hdf5;
mod names;
#[cfg(feature = "hdf5")]
mod ranger_file;
mod ranger_matrix;
mod triplet;
mod turning;

pub(crate) use self::triplet::Triplet;

#[cfg(feature = "hdf5")]
pub(crate) fn read_hdf5(
    file: std::fs::File,
    path: &std::path::Path,
    sink: &mut crate::sink::Sink<'_>,
) -> crate::Result<()> {
    let file = hdf5::Hdf5::open(file, path, sink.observer)?;
    if file.has("obs") && file.has("var") {
        anndata::read(&file, sink)
    } else {
        ranger_file::read(&file, sink)
    }
}

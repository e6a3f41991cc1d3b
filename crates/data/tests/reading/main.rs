//! Every reader, on files as people save them and on broken ones.

mod arrays;
mod built_in;
mod forms;
mod formulas;
mod fuzzing;
mod images;
mod joins;
mod preprocessing;
mod tables;
mod vectors;

use gasmap_data::{ReadOptions, Source, Supply};
use pipeline::{Dataset, Metric, Missing, Prepared, Reading, Scale, Settings, Unobserved};

fn read_with(
    bytes: impl AsRef<[u8]>,
    change: impl FnOnce(&mut ReadOptions),
) -> Result<Source, String> {
    let mut options = ReadOptions::default();
    change(&mut options);
    Source::from_reader(bytes.as_ref(), "t".as_ref(), &options).map_err(|error| error.to_string())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Source, String> {
    read_with(bytes, |_| ())
}

fn dataset(bytes: impl AsRef<[u8]>, options: ReadOptions) -> pipeline::Result<Dataset> {
    // With a scale nothing is embedded, so no model is needed.
    Reading::new(options)
        .suiting(&Settings::default().scale(Scale::Standard))
        .read_supply(Supply::Stream(&mut bytes.as_ref(), "t".as_ref()), &Unobserved)
}

fn prepare(data: &Dataset, scale: Scale, is_cosine: bool) -> pipeline::Result<Prepared> {
    let settings = Settings::default().scale(scale).missing(Missing::Mean);
    settings.metric(is_cosine.then_some(Metric::Cosine)).prepare(data, &Unobserved)
}

fn values(source: &Source) -> Vec<f64> {
    let row = |row| (0..source.values.columns()).map(move |column| source.values.get(row, column));
    (0..source.values.rows()).flat_map(row).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    std::io::Read::read_to_end(
        &mut flate2::read::GzEncoder::new(bytes, Default::default()),
        &mut packed,
    )
    .unwrap();
    packed
}

fn npy(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {kind}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn complete_rows(source: &Source) -> Vec<usize> {
    let incomplete = source.values.find(f64::is_nan);
    (0..source.rows()).filter(|row| incomplete.iter().all(|own| own.0 != *row)).collect()
}

//! codes.npz, as `scipy.sparse.save_npz` writes a CSR matrix.

use std::io::{BufWriter, Error, Result, Write};

use atlas::Atlas;
use numeric::Observer;
use sparse_code::{Encoder, Output};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use crate::tally::Tally;

type Zip<'a> = ZipWriter<StreamWriter<&'a mut dyn Write>>;

/// Adds an `.npy` file with one axis, or with none if it has no `length`.
fn add<const BYTES: usize>(
    zip: &mut Zip<'_>,
    name: &str,
    kind: &str,
    length: Option<usize>,
    values: impl Iterator<Item = [u8; BYTES]>,
) -> Result<()> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1));
    zip.start_file(
        format!("{name}.npy"),
        options.large_file(length.unwrap_or(0) * BYTES > 1 << 31),
    )?;
    let shape = length.map(|length| format!("{length},")).unwrap_or_default();
    let mut out = BufWriter::with_capacity(1 << 16, zip);
    out.write_all(&crate::npy::header(kind, &shape))?;
    for bytes in values {
        out.write_all(&bytes)?;
    }
    out.flush()
}

/// A row for each line of rows.csv, and a column for each unit. A dropped row has no entries.
pub(crate) fn write(
    out: &mut dyn Write,
    tally: &Tally,
    atlas: &Atlas,
    observer: &dyn Observer,
) -> Result<()> {
    let (encoder, rows) = (Encoder::new(atlas.graph().clone(), Output::Relaxed), tally.rows());
    let codes = || {
        let units = tally.each_unit().take_while(|_| !observer.is_cancelled());
        units.map(|unit| unit.map_or((&[][..], &[][..]), |unit| encoder.unit_codes().row(unit)))
    };
    let ends = codes().scan(0, |end, (units, _)| {
        *end += units.len();
        Some(*end)
    });
    let (mut zip, entries) =
        (ZipWriter::new_stream(out), Some(codes().map(|code| code.0.len()).sum()));
    let wide = |value: usize| (value as i64).to_le_bytes();
    add(
        &mut zip,
        "indices",
        "<i4",
        entries,
        codes().flat_map(|code| code.0).map(|&unit| (unit as i32).to_le_bytes()),
    )?;
    add(&mut zip, "indptr", "<i8", Some(rows + 1), [0].into_iter().chain(ends).map(wide))?;
    add(&mut zip, "format", "|S3", None, [*b"csr"].into_iter())?;
    add(&mut zip, "shape", "<i8", Some(2), [rows, atlas.graph().units()].into_iter().map(wide))?;
    add(
        &mut zip,
        "data",
        "<f4",
        entries,
        codes().flat_map(|code| code.1).map(|value| value.to_le_bytes()),
    )?;
    observer.check().map_err(Error::other)?;
    zip.finish().map(drop).map_err(Into::into)
}

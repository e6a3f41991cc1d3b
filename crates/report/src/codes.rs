//! codes.npz, as `scipy.sparse.save_npz` writes a CSR matrix.

use numeric::Observer;
use pipeline::Analysis;
use std::io::{BufWriter, Cursor, Error, Result, Write};

use atlas::Atlas;
use sparse_code::{Encoder, Output};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

type Zip = ZipWriter<Cursor<Vec<u8>>>;

/// Adds an `.npy` file with one axis, or with none if it has no `length`.
fn add<const BYTES: usize>(
    zip: &mut Zip,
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
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}")
    );
    let mut out = BufWriter::with_capacity(1 << 16, zip);
    out.write_all(
        &[b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()]
            .concat(),
    )?;
    for bytes in values {
        out.write_all(&bytes)?;
    }
    out.flush()
}

/// A row for each line of rows.csv, and a column for each unit. A dropped row has no entries.
pub(crate) fn to_bytes(
    analysis: &Analysis<'_>,
    atlas: &Atlas,
    observer: &dyn Observer,
) -> Result<Vec<u8>> {
    let (encoder, rows) =
        (Encoder::new(atlas.graph().clone(), Output::Relaxed), analysis.input.source.rows());
    let codes = || {
        analysis
            .answers()
            .descriptions()
            .iter()
            .take_while(|_| !observer.is_cancelled())
            .map(|row| encoder.unit_codes().row(row.unit))
    };
    let mut starts = vec![0; rows + 1];
    analysis
        .input
        .prepared
        .rows
        .iter()
        .zip(codes())
        .for_each(|(&row, (units, _))| starts[row + 1] = units.len());
    (0..rows).for_each(|row| starts[row + 1] += starts[row]);

    let (mut zip, entries) = (ZipWriter::new(Cursor::new(Vec::new())), Some(starts[rows]));
    let wide = |value: &usize| (*value as i64).to_le_bytes();
    add(
        &mut zip,
        "indices",
        "<i4",
        entries,
        codes().flat_map(|code| code.0).map(|&unit| (unit as i32).to_le_bytes()),
    )?;
    add(&mut zip, "indptr", "<i8", Some(starts.len()), starts.iter().map(wide))?;
    add(&mut zip, "format", "|S3", None, [*b"csr"].into_iter())?;
    add(&mut zip, "shape", "<i8", Some(2), [rows, atlas.graph().units()].iter().map(wide))?;
    add(
        &mut zip,
        "data",
        "<f4",
        entries,
        codes().flat_map(|code| code.1).map(|value| value.to_le_bytes()),
    )?;
    observer.check().map_err(Error::other)?;
    Ok(zip.finish()?.into_inner())
}

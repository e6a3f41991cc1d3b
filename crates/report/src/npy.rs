//! NumPy's files: their header, and embeddings.npy.

use numeric::Matrix;
use pipeline::{Result, VECTORS_FILE};
use staging::{StagedFile, StagedFolder};

/// Always of 128 bytes. `shape` is what stands between the brackets.
pub(crate) fn header(kind: &str, shape: &str) -> Vec<u8> {
    let entries = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}");
    [&b"\x93NUMPY\x01\x00\x76\x00"[..], format!("{entries:<117}\n").as_bytes()].concat()
}

/// A vector for each line of rows.csv, while the rows come in parts.
pub(crate) struct VectorsFile {
    file: StagedFile,
    rows: usize,
}

impl VectorsFile {
    pub(crate) fn begin(folder: &StagedFolder) -> Result<Self> {
        let mut file = folder.begin(VECTORS_FILE)?;
        file.append(&mut |out| out.write_all(&header("<f4", "0,")))?;
        Ok(Self { file, rows: 0 })
    }

    pub(crate) fn add(&mut self, vectors: &Matrix) -> Result<()> {
        let bytes = |row: &[f32]| Vec::from_iter(row.iter().flat_map(|value| value.to_le_bytes()));
        self.file.append(&mut |out| {
            vectors.iter_rows().try_for_each(|row| out.write_all(&bytes(row)))
        })?;
        self.rows += vectors.rows();
        Ok(self
            .file
            .rewrite_start(&header("<f4", &format!("{}, {}", self.rows, vectors.columns())))?)
    }

    pub(crate) fn finish(self, folder: &mut StagedFolder) -> Result<()> {
        Ok(folder.add_whole(VECTORS_FILE, self.file.filled(&mut |_| Ok(()))?)?)
    }
}

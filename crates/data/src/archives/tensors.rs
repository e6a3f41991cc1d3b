//! safetensors: the length of a JSON header, that header, and the arrays' bytes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use super::Archive;
use crate::arrays::{Header, Kind};
use crate::{Error, Result, memory};

const WHAT: &str = "a safetensors file";
const MAX_HEADER_BYTES: u64 = 16_000_000;

pub(crate) struct Tensors {
    file: File,
    metadata: Metadata,
    /// Where the arrays start.
    start: u64,
}

impl Tensors {
    pub(crate) fn open(mut file: File, path: &Path) -> Result<Self> {
        let (mut length, mut header, failed) = ([0; 8], Vec::new(), |error| Error::io(path, error));
        file.read_exact(&mut length).map_err(failed)?;
        let length = u64::from_le_bytes(length);
        if length > MAX_HEADER_BYTES {
            return Err(Error::damaged(
                path,
                WHAT,
                format!("its header is over {MAX_HEADER_BYTES} bytes"),
            ));
        }
        memory::require(32 * length as usize, path)?;
        (&mut file).take(length).read_to_end(&mut header).map_err(failed)?;
        let metadata =
            serde_json::from_slice(&header).map_err(|error| Error::damaged(path, WHAT, error))?;
        Ok(Self { file, metadata, start: 8 + length })
    }
}

impl Archive for Tensors {
    fn names(&self) -> Vec<String> {
        let mut names = self.metadata.offset_keys();
        names.sort_unstable();
        names
    }

    fn open(&mut self, name: &str, path: &Path) -> Result<(Header, Box<dyn Read + '_>)> {
        let about = self.metadata.info(name).expect("it is one of the names");
        let kind = match about.dtype {
            Dtype::BOOL => Kind::Bool,
            Dtype::U8 | Dtype::U16 | Dtype::U32 | Dtype::U64 => Kind::Unsigned,
            Dtype::I8 | Dtype::I16 | Dtype::I32 | Dtype::I64 => Kind::Signed,
            Dtype::F16 | Dtype::F32 | Dtype::F64 => Kind::Float,
            Dtype::BF16 => Kind::Brain,
            other => {
                return Err(Error::new(
                    path,
                    format!("its type is {other:?}"),
                    "save it with 16 or 32 bits",
                ));
            }
        };
        let (shape, bytes, (from, to)) =
            (about.shape.clone(), about.dtype.bitsize() / 8, about.data_offsets);
        let start = SeekFrom::Start(self.start.saturating_add(from as u64));
        self.file.seek(start).map_err(|error| Error::io(path, error))?;
        let header = Header { shape, kind, bytes, big_endian: false, fortran_order: false };
        Ok((header, Box::new((&self.file).take((to - from) as u64))))
    }
}

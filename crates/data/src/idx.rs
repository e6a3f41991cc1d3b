//! IDX arrays of unsigned bytes, the format of MNIST.

use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;

use crate::{Error, Result};

/// Larger than any set that would fit in memory as `f32`, so only a forged file reaches it.
const MAX_UNPACKED_BYTES: u64 = 4 << 30;

/// The bytes of a file, unpacked if its name ends in `.gz`.
pub(crate) fn unpack(path: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
    if path.extension().is_none_or(|extension| extension != "gz") {
        return Ok(bytes.to_vec());
    }
    let mut unpacked = Vec::new();
    GzDecoder::new(bytes).take(MAX_UNPACKED_BYTES).read_to_end(&mut unpacked).map_err(|error| {
        Error::new(path, format!("not a whole gzip file ({error}); get it again"))
    })?;
    Ok(unpacked)
}

/// The sizes and values of an array with `AXES` axes.
pub(crate) fn parse<'a, const AXES: usize>(
    path: &Path,
    bytes: &'a [u8],
) -> Result<([usize; AXES], &'a [u8])> {
    let Some((header, values)) = bytes
        .split_at_checked(4 + 4 * AXES)
        .filter(|(header, _)| header[..4] == [0, 0, 8, AXES as u8])
    else {
        let problem =
            format!("it does not start like an IDX file of bytes with {AXES} axes; check the file");
        return Err(Error::new(path, problem));
    };
    let words = header.as_chunks::<4>().0;
    let sizes: [usize; AXES] =
        std::array::from_fn(|axis| u32::from_be_bytes(words[axis + 1]) as usize);
    let promised: u128 = sizes.iter().map(|&size| size as u128).product();
    if promised == 0 || promised != values.len() as u128 {
        let found = values.len();
        let problem = format!(
            "its header gives the sizes {sizes:?}, but {found} values follow; get it again"
        );
        return Err(Error::new(path, problem));
    }
    Ok((sizes, values))
}

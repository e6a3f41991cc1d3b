use std::path::Path;

use crate::limits::beyond_limits;
use crate::{Error, Result, memory};

/// Refuses a matrix that cannot be held, where an entry takes so many bytes while it is read.
pub(crate) fn check(
    [rows, columns]: [usize; 2],
    entries: usize,
    each: usize,
    path: &Path,
) -> Result<()> {
    if rows == 0 || columns == 0 {
        return Err(Error::new(
            path,
            format!("it has {rows} rows of {columns} columns"),
            "give it some of both",
        ));
    }
    if let Some((problem, remedy)) = beyond_limits(rows, columns) {
        return Err(Error::new(path, problem, remedy));
    }
    memory::require(entries.saturating_mul(each).saturating_add(24 * rows), path).map_err(
        |mut error| {
            error.problem = format!("with its {entries} entries, {}", error.problem);
            error
        },
    )
}

/// A value as it is held, or why it cannot be.
pub(super) fn narrowed(value: f64) -> Result<f32, String> {
    match value as f32 {
        narrow if narrow.is_infinite() || narrow == 0.0 && value != 0.0 => Err(format!(
            "it holds {value:e}, which is beyond the range of a sparse matrix's 32-bit floats"
        )),
        narrow => Ok(narrow),
    }
}

pub(super) const RESCALE: &str = "rescale the values, or remove that one";

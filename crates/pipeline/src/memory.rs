//! The memory that work will take, so that what would not fit is refused before it starts.

use std::path::Path;

use numeric::{ErrorKind, Matrix, Message};

use crate::wording::counted;
use crate::{Error, Model, Result, Settings};

pub fn check(path: &Path, rows: usize, bytes: usize, remedy: &str) -> Result<()> {
    if data::memory::fits(bytes) {
        return Ok(());
    }
    let text = format!(
        "{} need about {} MB more memory, which is not free",
        counted(rows, "row"),
        bytes / 1_000_000
    );
    Err(Error::new(ErrorKind::OutOfMemory, Message::plain(text).with_remedy(remedy)).in_file(path))
}

pub(crate) fn check_fit(_settings: &Settings, path: &Path, rows: &Matrix) -> Result<()> {
    check(
        path,
        rows.rows(),
        rows.rows() * 600,
        "fit a sample of the rows and apply the model to the rest, or lower `pca`",
    )
}

pub(crate) fn for_applying(_model: &Model, rows: usize) -> usize {
    rows * 300
}

pub fn for_scoring(rows: &Matrix, _scored: usize, _layouts: usize, _all_ranks: bool) -> usize {
    rows.values().len() * 4
}

//! The memory that the scores, the pictures and the page take.

use pipeline::memory::{MAX_SHOWN_ROWS, check};
use pipeline::{Analysis, Result};

use crate::page::MAX_VALUES;

/// Two figures, each as pixels and as a file.
const FIGURES: usize = 60_000_000;
/// The largest mosaic likewise, and the largest sheets of thumbnails.
const MOSAIC: usize = 110_000_000;

/// The most that any of those stages takes.
pub fn bytes_to_report(analysis: &Analysis<'_>) -> usize {
    let (input, source) = (&analysis.input, analysis.input.source);
    let (rows, shown) = (input.rows(), input.rows().min(MAX_SHOWN_ROWS));
    let pixels =
        source.pictures.as_ref().map_or(0, |pictures| pictures.size()[0] * pictures.size()[1]);
    let drawing = FIGURES + rows * 100 + (rows * pixels * 5).min(MOSAIC);
    // The page's columns are held as they are, and packed.
    let texts = source
        .carried()
        .into_iter()
        .map(|column| (0..source.rows()).map(|row| column.text(row).len() + 1).sum::<usize>());
    let page = shown * 300
        + 2 * texts.sum::<usize>().min(300_000_000)
        + 12 * (shown * analysis.traits().len()).min(MAX_VALUES);
    analysis.bytes_to_evaluate().max(drawing).max(page + (shown * pixels * 2).min(MOSAIC / 2))
}

/// `remedy` names settings in backticks.
pub(crate) fn check_memory(analysis: &Analysis<'_>, remedy: &str) -> Result<()> {
    check(&analysis.input.source.path, analysis.input.rows(), bytes_to_report(analysis), remedy)
}

//! The memory that work will take beyond its prepared rows, so that what would not fit is refused
//! before it starts. A test holds these estimates against the allocator's count.

use std::path::Path;

use atlas::Quality;
use numeric::{ErrorKind, Message, Rows};

use crate::wording::counted;
use crate::{Answers, Error, Layout, Method, Model, Result, Settings};

/// Beyond so many rows, a report shows a sample.
pub const MAX_SHOWN_ROWS: usize = 1_000_000;
/// The most rows that a model keeps, and that a layout is first optimised on.
const LANDMARKS: usize = 100_000;

/// Refuses work on so many rows if the `bytes` are not free. `remedy` is a [`Message::template`].
pub fn check(path: &Path, rows: usize, bytes: usize, remedy: &str) -> Result<()> {
    if data::memory::fits(bytes) {
        return Ok(());
    }
    let (rows, megabytes) = (counted(rows, "row"), data::memory::megabytes_with_headroom(bytes));
    let text = format!("{rows} need about {megabytes} MB more memory, which is not free");
    Err(Error::new(ErrorKind::OutOfMemory, Message::plain(text).with_remedy(remedy)).in_file(path))
}

fn threads() -> usize {
    rayon::current_num_threads()
}

/// Several copies of the axes and some spare ones, and for each thread a block of rows and its sums.
fn for_pca(columns: usize, components: usize) -> usize {
    let axes = (components + 12).next_multiple_of(16).min(columns);
    // The covariance, where it is formed, is summed in several copies.
    let copies = if columns * columns > 1 << 17 { threads().min(16) + 2 } else { 18 };
    let covariance =
        if axes >= 48 && columns <= 12 * axes { 8 * copies * columns * columns } else { 0 };
    covariance + axes * (24 * columns + 32 * axes) + threads().min(16) * columns * (8 * axes + 768)
}

/// Reduced rows with their units, residuals and row_answers.
fn for_projected(rows: usize, width: usize) -> usize {
    rows * (4 * width + 200)
}

/// The sampled rows' candidates, their choices and the graph of those, and all rows' places.
fn for_layout(rows: usize, quality: Quality) -> usize {
    let each = match quality {
        Quality::Fast => 600,
        Quality::Best => 2500,
        _ => 1100,
    };
    rows.min(LANDMARKS) * each + rows * 60
}

/// Fitting, and then saving the model.
pub fn for_fit(settings: &Settings, rows: usize, columns: usize) -> usize {
    if settings.method == Method::Elmvis {
        let neurons = settings.neurons.unwrap_or(20).min(rows);
        let sums = neurons * columns * (32 + 12 * threads().min(16));
        return for_pca(columns, 2).max(rows * (150 + 24 * neurons) + sums);
    }
    let params = settings.atlas_params();
    let (components, units) = (params.resolved_components(), params.gas(rows).max_units);
    let is_projected = (1..columns).contains(&components);
    let (width, pca) =
        if is_projected { (components, for_pca(columns, components)) } else { (columns, 0) };
    // The known rows are kept twice, for the search. Each thread resamples them and their graph.
    // Every row has its nearest among them.
    let known = rows.min(LANDMARKS) * (9 * width + 20) + rows * 140;
    let clustering = rows.min(LANDMARKS) * (550 + threads().min(3) * (3 * width + 350));
    // The gas is saved as text.
    let saving = units * (width * 60 + 12_000) + rows.min(LANDMARKS) * 12 * width;
    let layout = for_layout(rows, params.quality);
    let arranging = match settings.layout {
        _ if settings.clusters_only => 0,
        // All rows in cells, and then their graph.
        Layout::Free if rows > LANDMARKS && params.quality != Quality::Fast => {
            layout.max(rows * (4 * width + 200).max(400))
        }
        Layout::Free => layout,
        // The rows again, and the graph of the points.
        _ => layout
            .max(rows * (4 * width + if params.quality == Quality::Best { 1300 } else { 250 })),
    };
    pca.max(for_projected(rows, width) + known + clustering.max(saving).max(arranging))
}

pub(crate) fn check_fit(settings: &Settings, path: &Path, rows: &dyn Rows) -> Result<()> {
    let remedy = match settings.method {
        Method::Elmvis => "use fewer rows, or lower `neurons`",
        Method::Atlas => "fit a sample of the rows and apply the model to the rest, or lower `pca`",
    };
    check(path, rows.rows(), for_fit(settings, rows.rows(), rows.columns()), remedy)
}

fn width_of(model: &Model) -> usize {
    model.atlas().map_or(0, |atlas| atlas.graph().prototypes().columns())
}

pub(crate) fn for_applying(model: &Model, rows: usize) -> usize {
    // New rows are indexed too, to find new groups.
    for_projected(rows, width_of(model))
        + rows * 100
        + rows.min(2 * LANDMARKS) * 9 * width_of(model)
}

/// New rows are projected and searched first.
pub(crate) fn for_laying_out(answers: &Answers, model: &Model) -> usize {
    let (rows, is_new) = (answers.rows().len(), answers.found.neighbors.is_none());
    for_layout(rows, Quality::Fast) + usize::from(is_new) * for_applying(model, rows)
}

/// The rows on their principal components, in cells, and their lists.
pub(crate) fn for_neighborhoods(data: &dyn Rows) -> usize {
    let (rows, columns) = (data.rows().min(MAX_SHOWN_ROWS), data.columns());
    for_pca(columns, 64).max(rows * (8 * columns.min(128) + 200).max(430))
}

/// A copy of the rows to multiply by, and for each thread a block of queries.
fn for_search(rows: usize, columns: usize) -> usize {
    rows * (4 * columns + 60) + threads() * columns * 1536
}

pub(crate) fn for_scoring(
    data: &dyn Rows,
    scored: usize,
    layouts: usize,
    all_ranks: bool,
) -> usize {
    let (rows, results) = (data.rows(), layouts * (scored * 200 + data.rows() * 24));
    results
        + match all_ranks || data.sparse().is_some() {
            true => rows * (threads() * 230 + layouts * 16 * 24) + threads() * data.columns() * 150,
            // Each thread holds the products of up to 96 queries with every row.
            false => {
                for_search(rows, data.columns())
                    + threads() * ((rows * 384).min(32 << 20).max(rows * 16) + rows * 32)
            }
        }
}

//! How well a layout keeps the data's neighbourhoods.
//!
//! ρ is a row's rank from a query row in the data, and r its rank on the map. The nearest has
//! rank 1, the query itself is left out by index, and ties go to the lower index.

mod accelerated;
mod counting;
mod global;
mod measures;
mod params;
mod scores;
mod sorting;
mod spaces;

use numeric::{
    MatrixView, Message, Observer, Result, Rng, Rows, Severity, Unobserved, check_finite,
    check_length, check_rows,
};

pub use self::measures::Measure;
use self::measures::Scorer;
pub(crate) use self::measures::worst_penalty;
pub use self::params::ScoreParams;
pub use self::scores::{Estimate, Scores};
use self::spaces::{DataSpace, MapSpace};

/// Up to this K, counting closer rows beats sorting all of them.
const MAX_COUNTED_K: usize = numeric::device::MOST_NEIGHBORS;

/// Scores any number of layouts of the same data in one pass, on all cores, with no N×N matrix.
///
/// A layout has a row for each row of the data. `labels` are needed only for [`Measure::Hit`].
/// Keep the coordinates of a grid whole numbers, or rounding will break its ties.
pub fn score_layouts(
    data: &dyn Rows,
    layouts: &[MatrixView<'_, f64>],
    labels: Option<&[usize]>,
    params: &ScoreParams,
) -> Result<Vec<Scores>> {
    score_layouts_observed(data, layouts, labels, params, &Unobserved)
}

/// Like [`score_layouts`], under an observer that can cancel it.
pub fn score_layouts_observed(
    data: &dyn Rows,
    layouts: &[MatrixView<'_, f64>],
    labels: Option<&[usize]>,
    params: &ScoreParams,
    observer: &dyn Observer,
) -> Result<Vec<Scores>> {
    check_rows(data, 3)?;
    let rows = data.rows();
    params.validate(rows)?;
    check_length("labels", rows, labels.map_or(rows, <[usize]>::len))?;
    for layout in layouts {
        check_length("rows in the layout", rows, layout.rows())?;
        check_finite(*layout, 3)?;
    }
    let queries = Rng::new(params.seed).sample(rows, params.sample.unwrap_or(rows));
    let space = DataSpace::new(data, params.metric)?;
    let maps: Vec<MapSpace> = layouts.iter().map(|&layout| MapSpace::new(layout)).collect();
    let scorer = Scorer::new(rows, labels, params);
    // Counting works on a dense copy.
    let must_sort = [
        (params.all_ranks, "DPQ and the whole R_NX curve need every rank"),
        (scorer.depth > MAX_COUNTED_K, "neighbourhoods of over 64 rows need every rank"),
        (space.sparse().is_some(), "the rows are sparse"),
    ];
    let tallies = match (must_sort.iter().find(|reason| reason.0), params.processor.accelerator()) {
        (Some((_, reason)), gpu) => {
            if gpu.is_some() {
                observer.note(
                    Severity::Warning,
                    &Message::plain(format_args!(
                        "the scores are taken on the CPU, since {reason}"
                    )),
                );
            }
            sorting::tally(&space, &maps, &queries, &scorer, params.all_ranks, observer)?
        }
        (None, Some(gpu)) => accelerated::tally(gpu, &space, &maps, &queries, &scorer, observer)?,
        (None, None) => counting::tally(&space, &maps, &queries, &scorer, observer)?,
    };
    let global =
        params.global.then(|| global::estimate(&space, layouts, (&queries, params.seed), observer));
    let mut global = global.transpose()?.into_iter().flatten();
    Ok(tallies
        .into_iter()
        .map(|tally| Scores::new(tally, global.next(), &queries, &scorer))
        .collect())
}

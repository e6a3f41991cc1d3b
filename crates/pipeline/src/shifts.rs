//! Columns whose new values lie where no fitted ones did, as after a change of unit.

use data::Source;
use numeric::Values;
use preprocess::Prepared;

use crate::Model;
use crate::notes::Notes;
use crate::wording::{figure, shortened};

/// Of more columns, no single one has a unit to get wrong.
const MAX_COLUMNS: usize = 200;
const SAMPLE_ROWS: usize = 2000;
/// So many rows do not all lie far out by chance.
const MANY_ROWS: usize = 20;
const MAX_NAMED: usize = 3;

fn sorted_sample(rows: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
    let sampled = (0..rows).step_by(rows.div_ceil(SAMPLE_ROWS).max(1)).map(value);
    let mut cells = Vec::from_iter(sampled.filter(|cell| !cell.is_nan()));
    cells.sort_unstable_by(f64::total_cmp);
    cells
}

/// Each column of numbers, with the ends of its middle 99%.
pub(crate) fn usual_values(source: &Source, values: &Values) -> Vec<(usize, [f64; 2])> {
    let derived = Vec::from_iter(
        source.features.spans().filter(|own| own.0.shape.is_derived()).map(|own| own.1),
    );
    let numbers = Vec::from_iter(
        (0..values.columns()).filter(|column| !derived.iter().any(|span| span.contains(column))),
    );
    let ends = |&column: &usize| {
        let cells = sorted_sample(values.rows(), |row| values.get(row, column));
        let rim = cells.len() / 200;
        // Rounded, they are the same from every form of the data.
        let ends =
            [*cells.get(rim)?, cells[cells.len() - 1 - rim]].map(|end| f64::from(end as f32));
        (ends[0] < ends[1] && (ends[1] - ends[0]).is_finite()).then_some((column, ends))
    };
    numbers.iter().filter(|_| numbers.len() <= MAX_COLUMNS).filter_map(ends).collect()
}

impl Model {
    /// Names the columns in which most new rows lie beyond the fitted ones. Few rows may do so by
    /// chance, so of those most must be `novel` too.
    pub(crate) fn warn_of_shifts(&self, prepared: &Prepared, novel: usize, notes: &mut Notes<'_>) {
        let rows = prepared.rows.len();
        if rows < MANY_ROWS && 2 * novel <= rows {
            return;
        }
        let shift = |&(column, [low, high]): &(usize, [f64; 2])| {
            let cells = sorted_sample(rows, |row| prepared.original(row, column));
            let (median, slack) = (*cells.get(cells.len() / 2)?, 1e-4 * (high - low));
            let beyond =
                cells.iter().filter(|cell| !(low - slack..=high + slack).contains(cell)).count();
            let distance = (low - median).max(median - high) / (high - low);
            (2 * beyond > cells.len()).then_some((distance, column, median, [low, high]))
        };
        let mut shifts = Vec::from_iter(self.schema.preparation.usual.iter().filter_map(shift));
        shifts.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, column, median, ends) in shifts.into_iter().take(MAX_NAMED) {
            let (name, [low, high]) = (shortened(&self.columns()[column], 40), ends.map(figure));
            let text = format!(
                "in most rows, column {name:?} lies outside its fitted values, which run from {low} to {high}; its median is now {}",
                figure(median)
            );
            notes.warn(text, "check whether its unit has changed");
        }
    }
}

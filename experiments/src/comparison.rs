//! How a fresh file is held against a stored one.

use crate::steps::Column;

/// More differing cells than this say nothing new.
const MAX_CELLS: usize = 12;

#[derive(Clone)]
pub(crate) enum Comparison {
    /// The bytes may differ between CPUs.
    Presence,
    Bytes,
    Lines,
    /// Cell by cell, with the columns' tolerances.
    Table {
        columns: Vec<Column>,
        inexact_steps: Vec<String>,
    },
}

impl Comparison {
    pub(crate) fn differences(&self, stored: &[u8], fresh: &[u8]) -> Vec<String> {
        match self {
            _ if stored == fresh => Vec::new(),
            Self::Presence => Vec::new(),
            Self::Bytes => vec!["the picture differs".to_owned()],
            Self::Lines => lines(stored, fresh),
            Self::Table { columns, inexact_steps } => {
                cells(stored, fresh, columns, inexact_steps).unwrap_or_else(|| lines(stored, fresh))
            }
        }
    }
}

fn lines(stored: &[u8], fresh: &[u8]) -> Vec<String> {
    let [stored, fresh] = [stored, fresh].map(String::from_utf8_lossy);
    let diff = similar::TextDiff::from_lines(&stored, &fresh);
    vec![format!("\n{}", diff.unified_diff().context_radius(0).header("stored", "fresh"))]
}

/// `None` if the tables do not have the same shape.
fn cells(
    stored: &[u8],
    fresh: &[u8],
    columns: &[Column],
    inexact_steps: &[String],
) -> Option<Vec<String>> {
    let parse = |bytes| {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(bytes)
            .into_records()
            .collect::<Result<Vec<_>, _>>()
    };
    let (stored, fresh) = (parse(stored).ok()?, parse(fresh).ok()?);
    let headings = fresh
        .first()
        .filter(|&headings| stored.first() == Some(headings) && stored.len() == fresh.len())?;
    let mut differences = Vec::new();
    for (line, (old, new)) in (1..).zip(stored.iter().zip(&fresh)) {
        for (heading, (old_cell, new_cell)) in headings.iter().zip(old.iter().zip(new)) {
            let measure = ["_mean", "_sd", "_min", "_max"]
                .iter()
                .find_map(|part| heading.strip_suffix(part))
                .unwrap_or(heading);
            let inexact = inexact_steps.iter().any(|step| *step == new[0]);
            let column = columns.iter().find(|column| column.name == measure);
            let tolerance = column.map_or(0.0, |column| column.tolerances[usize::from(inexact)]);
            let close = match (old_cell.parse::<f64>(), new_cell.parse::<f64>()) {
                (Ok(old), Ok(new)) => {
                    (old - new).abs() <= tolerance * old.abs().max(new.abs()).max(1.0)
                }
                _ => false,
            };
            // A few other optima have quite another spread.
            let unstable = inexact && tolerance > 0.0 && heading.ends_with("_sd");
            if old_cell != new_cell && !close && !unstable {
                differences.push(format!(
                    "line {line} ({}), {heading}: stored {old_cell}, fresh {new_cell}",
                    &new[0]
                ));
            }
        }
    }
    if let Some(more) = differences.len().checked_sub(MAX_CELLS).filter(|&more| more > 0) {
        differences.truncate(MAX_CELLS);
        differences.push(format!("and {more} more cells"));
    }
    Some(differences)
}

//! How a fresh file differs from a stored one.

/// More differing cells than this say nothing new.
const MAX_CELLS: usize = 12;

/// Nothing if the bytes are equal.
pub(crate) fn differences(name: &str, stored: &[u8], fresh: &[u8]) -> Vec<String> {
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        _ if stored == fresh => Vec::new(),
        Some("png" | "svg") => vec!["the picture differs".to_owned()],
        Some("csv") => cells(stored, fresh).unwrap_or_else(|| lines(stored, fresh)),
        _ => lines(stored, fresh),
    }
}

fn lines(stored: &[u8], fresh: &[u8]) -> Vec<String> {
    let [stored, fresh] = [stored, fresh].map(String::from_utf8_lossy);
    let diff = similar::TextDiff::from_lines(&stored, &fresh);
    vec![format!("\n{}", diff.unified_diff().context_radius(0).header("stored", "fresh"))]
}

/// `None` if the tables do not have the same shape, or differ in no cell.
fn cells(stored: &[u8], fresh: &[u8]) -> Option<Vec<String>> {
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
            if old_cell != new_cell {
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
    (!differences.is_empty()).then_some(differences)
}

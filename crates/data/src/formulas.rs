//! Keeps a spreadsheet from running a user's text.

use std::borrow::Cow;

/// A spreadsheet that splits at another mark than ours sees no quotes of ours, so after any of these
/// it may start a cell.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

/// `cell` runs from the start of a text, or from a break in it, to the next break.
fn looks_like_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    let is_number = cell.trim_start_matches(' ').parse::<f64>().is_ok_and(f64::is_finite);
    let start = bare.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    !is_number && (bare.starts_with(['\t', '\r']) || start.starts_with(['=', '+', '-', '@']))
}

/// Cuts the text after each break, and lets `change` rewrite each part by the cell that starts there.
fn by_cells(text: &str, change: fn(&str, &str) -> String) -> Cow<'_, str> {
    if !text.contains(['=', '+', '-', '@', '\t', '\r']) {
        return text.into();
    }
    let mut parts = text.split_inclusive(BREAKS);
    // With its break, a number that more text follows is no plain number.
    let first = parts.next().map_or_else(String::new, |first| change(first, first));
    let changed =
        parts.fold(first, |done, part| done + &change(part, part.trim_end_matches(BREAKS)));
    if changed == text { text.into() } else { changed.into() }
}

/// Puts an apostrophe before text that starts with `=`, `+`, `-`, `@`, a tab or a carriage return,
/// unless it is a plain number; and likewise after each semicolon, tab or line break in the text.
/// This crate's readers take the apostrophes off again.
///
/// ```
/// use gasmap_data::spreadsheet_safe;
///
/// assert_eq!(["=A1", "-5", "x;=1+1"].map(spreadsheet_safe), ["'=A1", "-5", "x;'=1+1"]);
/// ```
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    by_cells(
        text,
        |part, cell| if looks_like_formula(cell) { format!("'{part}") } else { part.to_owned() },
    )
}

/// The inverse of [`spreadsheet_safe`].
pub(crate) fn unguarded(text: &str) -> Cow<'_, str> {
    if !text.contains('\'') {
        return text.into();
    }
    by_cells(text, |part, cell| {
        part.strip_prefix('\'').filter(|_| looks_like_formula(cell)).unwrap_or(part).to_owned()
    })
}

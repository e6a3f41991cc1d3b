//! Keeps a spreadsheet from running a user's text.

use std::borrow::Cow;

fn looks_like_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_number = bare.parse::<f64>().is_ok_and(f64::is_finite);
    !is_number
        && (bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']))
}

/// Puts an apostrophe before text that starts with `=`, `+`, `-`, `@`, a tab or a carriage return,
/// unless it is a plain number. This crate's readers take the apostrophe off again.
///
/// ```
/// use gasmap_data::spreadsheet_safe;
///
/// assert_eq!([spreadsheet_safe("=A1"), spreadsheet_safe("-5")], ["'=A1", "-5"]);
/// ```
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`spreadsheet_safe`].
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text)
}

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// What two texts must share to be the same id or label. macOS stores accents decomposed.
pub(crate) fn key(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.trim().into() } else { text.trim().nfc().collect::<String>().into() }
}

//! Counts and lists, as messages write them.

use std::path::Path;

/// A count with its thousands parted.
pub(crate) fn grouped(count: usize) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

/// A count with its thousands parted, and its noun.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A number to six digits.
pub(crate) fn figure(value: f64) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value);
    data::shortest(if value.fract() == 0.0 { value } else { rounded })
}

/// The first few names, in quotes.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter().map(|name| format!("{:?}", name.as_ref()));
    let shown = names.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more)),
    }
}

/// A text of at most so many characters, and `…` if it had more.
pub fn shortened(text: &str, length: usize) -> String {
    text.char_indices()
        .nth(length)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// A path's last part, which tells nothing of the machine.
pub fn file_name(path: &Path) -> String {
    let name = path.file_name().map(ToOwned::to_owned);
    // Such as `..`.
    let name = name.or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()));
    name.unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_parted() {
        let counts = [1, 999, 1000, 123_456, 1_234_567].map(|count| super::counted(count, "row"));
        assert_eq!(counts, ["1 row", "999 rows", "1,000 rows", "123,456 rows", "1,234,567 rows"]);
    }
}

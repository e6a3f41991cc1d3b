//! What a column's name says of its use.

/// Whether a column of this name is taken for the label.
pub fn is_label_name(name: &str) -> bool {
    ["label", "class", "target"].iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// `id`, or a name such as `sample_id` or `PassengerId`.
pub(crate) fn is_id_name(name: &str) -> bool {
    let camel = |ending| {
        name.strip_suffix(ending).is_some_and(|stem: &str| stem.ends_with(char::is_lowercase))
    };
    let last_word = name.rsplit(['_', ' ', '.', '-']).next().unwrap_or_default();
    last_word.eq_ignore_ascii_case("id") || camel("Id") || camel("ID")
}

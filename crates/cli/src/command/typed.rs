//! The command line, as a report shows it.

use std::ffi::OsString;
use std::path::PathBuf;

use pipeline::wording::file_name;

/// The command as typed, less what does not change the results, so that the page does not either.
/// Of each of its `paths` only the name stays, and nothing of a namer's address, since a report is passed on.
pub(crate) fn command_line(words: &[OsString], paths: &[PathBuf]) -> String {
    let without_folders = |word: &str| {
        let flag = if word.starts_with("--") { word.find('=').map_or(0, |at| at + 1) } else { 0 };
        let (flag, value) = word.split_at(flag);
        // `--within` has a cluster after its path.
        let shortened = |path: &PathBuf| {
            let rest = value.strip_prefix(&*path.to_string_lossy())?;
            (rest.is_empty() || rest.starts_with(':'))
                .then(|| format!("{flag}{}{rest}", file_name(path)))
        };
        paths.iter().find_map(shortened).unwrap_or_else(|| word.to_owned())
    };
    let quoted = |word: &str| match !word.is_empty()
        && word.chars().all(|c| c.is_alphanumeric() || "-_./=,:".contains(c))
    {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    let (mut words, mut shown) =
        (words.iter().map(|word| word.to_string_lossy().into_owned()), vec!["gasmap".to_owned()]);
    while let Some(word) = words.next() {
        match word.as_str() {
            "-o" | "-qo" | "--output" | "--threads" | "--namer" => drop(words.next()),
            "-q" | "--quiet" => {}
            _ if ["-o", "-qo", "--output=", "--threads=", "--namer="]
                .iter()
                .any(|flag| word.starts_with(flag)) => {}
            _ => shown.push(quoted(&without_folders(&word))),
        }
    }
    shown.join(" ") + " -o DIR"
}

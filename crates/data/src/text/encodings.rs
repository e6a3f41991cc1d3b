//! Encodings, by the names that people know.

use encoding_rs::Encoding;

pub(crate) const ENCODING_REMEDY: &str = "set `encoding` to that of its language, such as windows-1252, windows-1251, gbk or utf-16le, or save it as UTF-8";

/// WHATWG's names, and Python's, such as `utf-8-sig`, `latin_1` and `cp932`.
pub(super) fn named(label: &str) -> Option<&'static Encoding> {
    let dashed = label.to_lowercase().replace(['_', ' '], "-");
    let dashed = dashed.trim_end_matches("-sig").trim_end_matches("-bom");
    let joined = dashed.replace('-', "");
    let spellings = [label, dashed, &joined, &dashed.replace("16-", "16"), &format!("x-{dashed}")];
    let page = || {
        codepage::to_encoding_no_replacement(
            joined.trim_start_matches(char::is_alphabetic).parse().ok()?,
        )
    };
    let known = spellings
        .into_iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.or_else(page).or((joined == "macroman").then_some(encoding_rs::MACINTOSH))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_of_python_and_windows_are_known() {
        let names = "utf-8-sig utf_8_sig UTF8 latin_1 ISO_8859_15 cp932 ms932 cp936 cp949 cp950 cp65001 utf_16_le euc_jp mac_roman mac_cyrillic koi8_r cp437 runes";
        let found = Vec::from_iter(
            names.split(' ').map(|name| super::named(name).map_or("?", |found| found.name())),
        );
        let expected = "UTF-8 UTF-8 UTF-8 windows-1252 ISO-8859-15 Shift_JIS Shift_JIS GBK EUC-KR Big5 UTF-8 UTF-16LE EUC-JP macintosh x-mac-cyrillic KOI8-R ? ?";
        assert_eq!(found.join(" "), expected);
    }
}

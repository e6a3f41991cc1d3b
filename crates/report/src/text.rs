//! Numbers and users' text, as files hold them.

pub(crate) use data::shortest as number;
pub(crate) use pipeline::wording::shortened;

/// A number that went through `f32`, to the digits that mean something.
pub(crate) fn significant(value: f64) -> f64 {
    format!("{value:.6e}").parse().unwrap_or(value)
}

pub(crate) fn rounded(value: f64) -> String {
    number(significant(value))
}

/// To about two digits.
pub(crate) fn percent(share: f64) -> String {
    match share > 0.0 && share < 0.0005 {
        true => "under 0.1%".into(),
        false => format!("{:.*}%", usize::from(share > 0.0 && share < 0.0995), 100.0 * share),
    }
}

/// Text that stays text in HTML and XML, which cannot hold most control characters.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\'' | '\n' | '\t' => format!("&#{};", u32::from(c)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

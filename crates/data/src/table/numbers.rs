//! Numbers as people and spreadsheets write them.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::DecimalMark::{self, Comma, Point};
use crate::carried::shortest;
use crate::error::quoted;
use crate::missing::is_missing;

const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Whether the text is a number under either decimal mark.
pub(crate) fn is_number(text: &str) -> bool {
    !is_missing(text) && parse(text, Point).or_else(|| parse(text, Comma)).is_some()
}

pub(super) fn is_word(text: &str) -> bool {
    !is_missing(text) && !is_number(text)
}

pub(crate) fn parse(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, group) = if mark == Point { ('.', ',') } else { (',', '.') };
    if !text.contains(group) {
        let plain = if mark == Point { text.parse() } else { text.replace(',', ".").parse() };
        if let Ok(value) = plain {
            return Some(value);
        }
    }
    if text.contains(|c| ('０'..='９').contains(&c)) {
        return parse(&String::from_iter(text.nfkc()), mark);
    }
    if let Some(value) = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text)) {
        return Some(value as f64);
    }
    // Accountants write -5 as (5) or 5-.
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = text.strip_prefix(['-', '−']).or(bracketed).or(text.strip_suffix('-'));
    let (sign, digits) = negative.map_or((1.0, text), |rest| (-1.0, rest));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|c| c == group || GROUP_MARKS.contains(&c)).collect();
    let well_grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
    let numeric = well_grouped && groups.concat().bytes().all(|byte| byte.is_ascii_digit());
    let value: f64 = format!("{}.{fraction}", groups.concat()).parse().ok().filter(|_| numeric)?;
    Some(sign * value)
}

/// A number that is carried along, written in the one way that every format can give. `None` for a
/// word, and for a code such as 007, which would not come back from a number.
pub(super) fn plain(text: &str, mark: DecimalMark) -> Option<Cow<'_, str>> {
    if is_missing(text) {
        return Some("".into());
    }
    if let Some(truth) = ["true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(text))
    {
        return Some(truth.into());
    }
    if mark == Comma {
        return Some(plain(&text.replace('.', "x").replace(',', "."), Point)?.into_owned().into());
    }
    let value: f64 = text.parse().ok()?;
    match text.strip_prefix('-').unwrap_or(text).as_bytes() {
        [b'+' | b'.', ..] | [b'0', b'0'..=b'9', ..] => None,
        _ if text.contains(['e', 'E']) || value == 0.0 => {
            value.is_finite().then(|| shortest(value).into())
        }
        _ if text.contains('.') => Some(text.trim_end_matches('0').trim_end_matches('.').into()),
        _ => Some(text.into()),
    }
}

/// The only mark under which the text is a number, if just one is.
fn telling_mark(text: &str) -> Option<DecimalMark> {
    match (parse(text, Point), parse(text, Comma)) {
        (Some(_), None) => Some(Point),
        (None, Some(_)) => Some(Comma),
        _ => None,
    }
}

/// Reads the numbers of one file, which has one decimal mark.
pub(super) struct Numbers {
    /// Unknown until a number shows it.
    mark: Option<DecimalMark>,
    /// Files with semicolons often come from where 1.234 is a whole number.
    semicolons: bool,
}

impl Numbers {
    pub(super) fn new<'a>(
        given: Option<DecimalMark>,
        delimiter: u8,
        sample: impl Iterator<Item = &'a str>,
    ) -> Self {
        let votes: Vec<DecimalMark> = sample.filter_map(telling_mark).take(2000).collect();
        let commas = votes.iter().filter(|&&mark| mark == Comma).count();
        let voted =
            (!votes.is_empty()).then_some(if 2 * commas > votes.len() { Comma } else { Point });
        Self { mark: given.or(voted), semicolons: delimiter == b';' }
    }

    /// Takes the mark from more numbers, if it is not known yet.
    pub(super) fn settle(&mut self, numbers: impl Iterator<Item = String>, is_point_usual: bool) {
        let shown = || numbers.take(2000).find_map(|number| telling_mark(&number));
        self.mark = self.mark.or_else(shown).or(is_point_usual.then_some(Point));
    }

    pub(super) fn mark(&self) -> Option<DecimalMark> {
        self.mark
    }

    /// The value, with NaN for a missing one; or what is wrong with the text, and the remedy.
    #[inline]
    pub(super) fn read(&mut self, text: &str) -> Result<f64, (String, &'static str)> {
        if (self.mark == Some(Point) || !text.bytes().any(|byte| byte == b'.'))
            && let Ok(value) = text.parse()
        {
            return Ok(value);
        }
        self.read_unusual(text)
    }

    fn read_unusual(&mut self, text: &str) -> Result<f64, (String, &'static str)> {
        if self.mark.is_none() && text.contains(['.', ',']) && is_number(text) {
            let usual = (!self.semicolons && !text.contains(',')).then_some(Point);
            let ambiguous = || {
                let problem =
                    format!("holds {}, whose mark may part decimals or thousands", quoted(text));
                (problem, "set `decimal` to point or comma")
            };
            self.mark = Some(telling_mark(text).or(usual).ok_or_else(ambiguous)?);
        }
        match parse(text, self.mark.unwrap_or(Point)) {
            Some(value) => Ok(value),
            None if is_missing(text) => Ok(f64::NAN),
            None if is_number(text) => Err((
                format!("holds {}, but other numbers have another decimal mark", quoted(text)),
                "write them all alike, or set `decimal`",
            )),
            None => Err((
                format!("holds {} among numbers", quoted(text)),
                "correct it, or name the column in `text_columns`",
            )),
        }
    }
}

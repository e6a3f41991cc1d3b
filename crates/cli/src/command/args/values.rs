//! The values that flags take.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use pipeline::{Choice, Measure, Sample};

/// The first name of each value, with its other names as aliases.
fn words<T: Choice>() -> impl Iterator<Item = PossibleValue> {
    T::all().into_iter().map(|value| {
        let others = T::names().into_iter().filter(|(_, other)| *other == value).skip(1);
        PossibleValue::new(value.name()).aliases(others.map(|(name, _)| name))
    })
}

pub(super) fn choice<T: Choice + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words::<T>())
        .map(|name| T::from_name(&name).expect("clap has checked the name"))
}

/// `None` stands for all.
pub(super) fn measure() -> impl TypedValueParser<Value = Option<Measure>> {
    PossibleValuesParser::new(words::<Measure>().chain(["all".into()]))
        .map(|name| Measure::from_name(&name))
}

pub(super) fn count(range: RangeInclusive<usize>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(*range.start() as u64..=*range.end() as u64)
}

pub(super) fn size(text: &str) -> Result<[usize; 2], &'static str> {
    let side =
        |text: &str| text.parse::<u32>().ok().filter(|&side| side > 0).map(|side| side as usize);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write a width and a height, like 40x30")
}

pub(super) fn within(text: &str) -> Result<(PathBuf, usize), &'static str> {
    let parts = text.rsplit_once(':').filter(|(path, _)| !path.is_empty());
    let within = parts.and_then(|(path, cluster)| Some((path.into(), cluster.parse().ok()?)));
    within.ok_or("write a file and a cluster's number, like out/rows.csv:3")
}

pub(super) fn sample(text: &str) -> Result<Sample, &'static str> {
    match text.parse() {
        Ok(rows @ 2..) => Ok(Sample::Rows(rows)),
        _ if text == "all" => Ok(Sample::All),
        _ => Err("write `all`, or a number from 2 up"),
    }
}

pub(super) fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !matches!(byte, b'"' | b'\n' | b'\r' | b'.') && !byte.is_ascii_digit() => {
            Ok(byte)
        }
        _ => Err("write `tab`, `space` or one ASCII character that is no quote, point or digit"),
    }
}

pub(super) fn aspect(text: &str) -> Result<[usize; 2], &'static str> {
    size(&text.replace(':', "x")).or(Err("write two whole numbers, like 16:9"))
}

pub(super) fn color(text: &str) -> Result<[u8; 3], &'static str> {
    let code = match text.trim_start_matches('#') {
        "white" => "ffffff",
        "black" => "000000",
        code => code,
    };
    let is_code = code.len() == 6 && code.bytes().all(|digit| digit.is_ascii_hexdigit());
    let number = u32::from_str_radix(code, 16).ok().filter(|_| is_code);
    let color = number.map(|number| [16, 8, 0].map(|shift| (number >> shift) as u8));
    color.ok_or("write white, black, or six hexadecimal digits, like 1d2329")
}

#[derive(Clone)]
pub(super) struct Codes(pub(super) Vec<f64>);

pub(super) fn codes(text: &str) -> Result<Codes, String> {
    let code = |part: &str| part.trim().parse().ok().filter(|code: &f64| code.is_finite());
    let codes = text.split(',').filter(|_| text != "none").map(code).collect::<Option<_>>();
    codes.map(Codes).ok_or_else(|| "give numbers such as -999,0, or none".to_owned())
}

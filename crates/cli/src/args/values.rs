//! The values that flags take.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// A flag's words for the variants of a library's enum.
macro_rules! names {
    ($name:ident for $library:ty: $($variant:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $name { $($variant),* }

        impl From<$name> for $library {
            fn from(name: $name) -> Self {
                match name { $($name::$variant => Self::$variant),* }
            }
        }
    };
}

names!(MetricName for numeric::Metric: Euclidean, Cosine);
names!(ScaleName for data::Scale: None, Standard);
names!(DecimalName for data::DecimalMark: Point, Comma);
names!(QualityName for atlas::Quality: Fast, Balanced, Best);
names!(SearchName for elmvis::Search: Batched, Greedy);

impl QualityName {
    pub(crate) fn of(quality: atlas::Quality) -> Option<Self> {
        Self::value_variants().iter().copied().find(|&name| quality == name.into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Layout {
    Grid,
    #[value(alias = "hexagonal")]
    Hex,
    Disc,
    Line,
    Uniform,
    Gaussian,
    Free,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Method {
    Atlas,
    Elmvis,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Missing {
    Error,
    Drop,
    Mean,
}

#[derive(Clone, Copy)]
pub(crate) enum Sample {
    All,
    Rows(usize),
}

/// The word for a value on the command line.
pub(crate) fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map_or_else(String::new, |value| value.get_name().to_owned())
}

pub(super) fn size(text: &str) -> Result<[usize; 2], &'static str> {
    let side =
        |text: &str| text.parse::<u32>().ok().filter(|&side| side > 0).map(|side| side as usize);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write a width and a height, like 40x30")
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

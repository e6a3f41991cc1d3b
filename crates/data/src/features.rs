use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Dates;

/// The columns of a table that gave its values, where some are more than bare numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Features(pub Vec<Feature>);

/// One column of a table, and what it becomes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    /// Its name in the table.
    pub name: String,
    /// Its values.
    pub shape: Shape,
}

/// The values that one column gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// One.
    Number,
    /// One, which is written with this unit.
    Amount(String),
    /// So many.
    Vector(usize),
    /// One for each of these, which is 1 in its rows and else 0. An empty last one is for missing cells.
    Categories(Vec<String>),
    /// Those of its [parts](Dates::parts).
    Dates(Dates),
}

/// Why a column of a table gives no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// It names rows, accounts or places.
    Identifiers,
    /// It holds dates or times.
    Dates,
    /// More than half of its cells are missing.
    MostlyEmpty,
    /// All its texts are the same.
    Constant,
    /// Its texts are too many or too long for categories.
    Texts,
    /// It has numbers among other texts.
    Mixed,
    /// It has categories, but the values are vectors.
    Categories,
}

impl Shape {
    /// Whether the column is one number.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number | Self::Amount(_))
    }

    /// Whether the values are made from cells that are also carried.
    pub fn is_derived(&self) -> bool {
        matches!(self, Self::Categories(_) | Self::Dates(_))
    }

    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Number | Self::Amount(_) => 1,
            Self::Dates(dates) => dates.parts().iter().map(|part| part.1).sum(),
            Self::Vector(length) => *length,
            Self::Categories(names) => names.len(),
        }
    }
}

impl Features {
    /// Whether each column is one bare number.
    pub fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of the column of vectors, if that is all. Its axes have no names, like an array's.
    pub fn lone_vector(&self) -> Option<&str> {
        if let [Feature { name, shape: Shape::Vector(_) }] = &self.0[..] {
            Some(name)
        } else {
            None
        }
    }

    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.0.iter().map(|feature| feature.shape.width()).fold(0, usize::saturating_add)
    }

    /// Each feature with its columns of values.
    pub fn spans(&self) -> impl Iterator<Item = (&Feature, Range<usize>)> {
        self.0.iter().scan(0, |end, feature| {
            let start = std::mem::replace(end, *end + feature.shape.width());
            Some((feature, start..*end))
        })
    }

    /// The columns of values that mark a missing category.
    pub fn gap_marks(&self) -> Vec<usize> {
        let has_one = |shape: &Shape| matches!(shape, Shape::Categories(all) if all.last().is_some_and(String::is_empty));
        self.spans().filter(|own| has_one(&own.0.shape)).map(|own| own.1.end - 1).collect()
    }

    /// Whether any values are [derived](Shape::is_derived).
    pub fn has_derived(&self) -> bool {
        self.0.iter().any(|feature| feature.shape.is_derived())
    }

    /// The name of each column of values.
    pub(crate) fn names(&self) -> Vec<String> {
        let of_feature = |Feature { name, shape }: &Feature| match shape {
            Shape::Number | Shape::Amount(_) => vec![name.clone()],
            Shape::Dates(dates) => {
                let of_part =
                    |(part, width)| (1..=width).map(move |axis| format!("{name} {part}[{axis}]"));
                dates.parts().into_iter().flat_map(of_part).collect()
            }
            Shape::Vector(length) => (1..=*length).map(|axis| format!("{name}[{axis}]")).collect(),
            Shape::Categories(all) => all.iter().map(|own| format!("{name}={own}")).collect(),
        };
        self.0.iter().flat_map(of_feature).collect()
    }
}

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The columns of a table that gave its values, where some gave several: vectors or categories.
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
    /// So many.
    Vector(usize),
    /// One for each of these, which is 1 in its rows and else 0.
    Categories(Vec<String>),
}

impl Shape {
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Number => 1,
            Self::Vector(length) => *length,
            Self::Categories(names) => names.len(),
        }
    }
}

impl Features {
    /// Whether each column gave one value.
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

    /// The columns of values that each column of categories gave.
    pub fn categories(&self) -> Vec<Range<usize>> {
        let spans =
            self.spans().filter(|(feature, _)| matches!(feature.shape, Shape::Categories(_)));
        spans.map(|(_, span)| span).collect()
    }

    /// The name of each column of values.
    pub(crate) fn names(&self) -> Vec<String> {
        let of_feature = |Feature { name, shape }: &Feature| match shape {
            Shape::Number => vec![name.clone()],
            Shape::Vector(length) => (1..=*length).map(|axis| format!("{name}[{axis}]")).collect(),
            Shape::Categories(all) => all.iter().map(|own| format!("{name}={own}")).collect(),
        };
        self.0.iter().flat_map(of_feature).collect()
    }
}

/// What some columns of values stand for together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sort {
    /// One quantity.
    Number,
    /// Marks of 0 and 1, one for each category.
    Categories,
    /// The axes of one space, such as latitude and longitude, which must be scaled alike.
    Axes,
}

/// One thing that was measured, in one or more columns of values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// What it is.
    pub sort: Sort,
    /// At least one.
    pub columns: Vec<usize>,
}

impl Variable {
    /// A quantity for each of so many columns.
    pub fn numbers(columns: usize) -> Vec<Self> {
        (0..columns).map(|column| Self { sort: Sort::Number, columns: vec![column] }).collect()
    }
}

/// A column that a table can have, computed from a `T`.
pub(crate) struct Measure<T> {
    pub(crate) name: &'static str,
    /// For the results' README.
    pub(crate) meaning: &'static str,
    pub(crate) needs_labels: bool,
    /// `None` where the measure is undefined.
    pub(crate) compute: fn(&T) -> Option<f64>,
}

impl<T> Measure<T> {
    pub(super) const fn new(
        name: &'static str,
        meaning: &'static str,
        compute: fn(&T) -> Option<f64>,
    ) -> Self {
        Self { name, meaning, needs_labels: false, compute }
    }

    pub(super) const fn labelled(
        name: &'static str,
        meaning: &'static str,
        compute: fn(&T) -> Option<f64>,
    ) -> Self {
        Self { name, meaning, needs_labels: true, compute }
    }
}

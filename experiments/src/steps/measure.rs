/// A measure's column.
#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) name: &'static str,
    pub(crate) meaning: &'static str,
}

/// What a measure takes beyond the outcome of a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Nothing,
    Labels,
    /// The ranks of each row's nearest neighbours.
    Ranks,
    RanksAndLabels,
    AllRanks,
    /// Distances between random pairs.
    Global,
    Reconstruction,
    /// The record of an ELMVIS+ search.
    Search,
    Clusters,
    ClustersAndLabels,
}

/// A column that a table can have, computed from a `T`.
pub(crate) struct Measure<T> {
    pub(crate) column: Column,
    pub(crate) need: Need,
    /// `None` where the measure is undefined.
    pub(crate) compute: fn(&T) -> Option<f64>,
}

impl<T> Measure<T> {
    pub(super) const fn new(
        name: &'static str,
        meaning: &'static str,
        compute: fn(&T) -> Option<f64>,
    ) -> Self {
        Self { column: Column { name, meaning }, need: Need::Nothing, compute }
    }

    pub(super) const fn labelled(
        name: &'static str,
        meaning: &'static str,
        compute: fn(&T) -> Option<f64>,
    ) -> Self {
        Self::new(name, meaning, compute).needing(Need::Labels)
    }

    pub(super) const fn needing(mut self, need: Need) -> Self {
        self.need = need;
        self
    }
}

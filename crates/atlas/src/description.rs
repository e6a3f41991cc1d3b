use crate::novelty::Oddity;

/// Where a row belongs, and how well.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The nearest unit.
    pub unit: usize,
    /// Its cluster at the atlas's [`level`](crate::Atlas::level).
    pub cluster: usize,
    /// The distance to the unit in the data's own scale, over all columns.
    pub distance: f64,
    /// That distance over its median in the cluster: about 1 for a usual row, and more for an odd one.
    pub outlier_score: f64,
    /// From 0 to 1: the share of its nearest rows that are in its cluster, and less for an unusual row.
    /// It is 1 under an atlas without [`levels`](crate::Atlas::levels).
    pub membership: f64,
    /// Whether it is unlike any row that the atlas keeps; never under an atlas without levels.
    pub is_novel: bool,
    pub(crate) leaf: usize,
    pub(crate) oddity: Oddity,
}

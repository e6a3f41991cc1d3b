use neighbors::TopK;

use crate::novelty::Oddity;

/// A typical row has at least this membership, if its unit has such a row.
const FIRM: f64 = 0.5;
/// A unit with so many times fewer of a cluster's rows than its fullest lies at its fringe.
const FRINGE: usize = 4;

/// Where a row belongs, and how well.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowAnswer {
    /// The nearest unit.
    pub unit: usize,
    /// Its cluster at the atlas's [`level`](crate::Atlas::level).
    pub cluster: usize,
    /// The distance to the unit in the data's own scale, over all columns.
    pub distance: f64,
    /// That distance over its median in the cluster: about 1 for a usual row, and more for an odd one.
    pub outlier_score: f64,
    /// From 0 to 1: the share of its nearest rows that are in its cluster, and less for an unusual row.
    /// It is 1 under an atlas that [keeps no rows](crate::Atlas::keeps_rows).
    pub membership: f64,
    /// Whether it is unlike any row that the atlas keeps.
    pub is_novel: bool,
    /// Whether its cluster only holds [junk](crate::FittedCluster::is_junk).
    pub is_junk: bool,
    /// Whether the atlas keeps this very row, and whether the nearest that it keeps is pinned.
    pub(crate) is_known: bool,
    pub(crate) is_drawn: bool,
    pub(crate) leaf: usize,
    pub(crate) oddity: Oddity,
}

/// Up to `count` rows that stand for a `group` of the answered ones: the rows nearest to each of its
/// fullest units, so that they show its variety and not one spot of it.
pub fn typical_among(rows: &[RowAnswer], group: &[usize], count: usize) -> Vec<usize> {
    let mut by_unit = std::collections::BTreeMap::new();
    for &row in group {
        let (size, nearest) = by_unit
            .entry(rows[row].unit)
            .or_insert_with(|| (0, TopK::new(count.clamp(1, group.len()))));
        *size += 1;
        nearest.offer((rows[row].membership < FIRM, rows[row].distance), row);
    }
    let mut units =
        Vec::from_iter(by_unit.into_values().map(|(size, nearest)| (size, nearest.into_sorted())));
    units.sort_by_key(|unit| std::cmp::Reverse(unit.0));
    let fullest = units.first().map_or(0, |unit| unit.0);
    units.retain(|unit| unit.0 * FRINGE >= fullest);
    let turn = |rank: usize| units.iter().filter_map(move |unit| Some(unit.1.get(rank)?.1));
    (0..count.min(fullest)).flat_map(turn).take(count).collect()
}

//! How two partitions of the same rows overlap.

use std::collections::BTreeMap;

/// Counts of rows. A pair is an earlier cluster and a later one.
#[derive(Default)]
pub(crate) struct Overlap {
    pub(crate) earlier: BTreeMap<usize, usize>,
    pub(crate) later: BTreeMap<usize, usize>,
    pub(crate) shared: BTreeMap<(usize, usize), usize>,
}

impl Overlap {
    /// From counts of rows, each after their earlier cluster, if they had one, and their later one.
    pub(crate) fn of(rows: impl Iterator<Item = (Option<usize>, usize, usize)>) -> Self {
        let mut own = Self::default();
        for (earlier, later, count) in rows {
            *own.later.entry(later).or_default() += count;
            if let Some(earlier) = earlier {
                *own.earlier.entry(earlier).or_default() += count;
                *own.shared.entry((earlier, later)).or_default() += count;
            }
        }
        own
    }

    /// Those that have rows in common.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.shared.keys().copied()
    }

    /// Of one of the [`pairs`](Self::pairs).
    pub(crate) fn jaccard(&self, pair: (usize, usize)) -> f64 {
        let both = self.shared[&pair];
        both as f64 / (self.earlier[&pair.0] + self.later[&pair.1] - both) as f64
    }

    /// Pairs of more than the `least` Jaccard index, the best first, with no cluster in two.
    pub(crate) fn matches(&self, least: f64) -> Vec<(usize, usize)> {
        let mut all = Vec::from_iter(self.pairs().filter(|&pair| self.jaccard(pair) > least));
        all.sort_by(|&a, &b| self.jaccard(b).total_cmp(&self.jaccard(a)));
        let mut chosen: Vec<(usize, usize)> = Vec::new();
        for pair in all {
            if chosen.iter().all(|own| own.0 != pair.0 && own.1 != pair.1) {
                chosen.push(pair);
            }
        }
        chosen
    }
}

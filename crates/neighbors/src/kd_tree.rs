//! Positions in one to three dimensions: how to halve them, and which are nearest.

use numeric::{MatrixView, parallel};

use crate::TopK;

const LEAF: usize = 8;
/// A smaller half is not worth a second thread.
const PARALLEL_ABOVE: usize = 4096;

/// A position, padded to three axes, and its index.
pub type Item = ([f64; 3], usize);

/// Each of some positions with one to three axes.
pub fn items(positions: MatrixView<'_, f64>) -> Vec<Item> {
    let padded = |row: &[f64]| std::array::from_fn(|axis| row.get(axis).copied().unwrap_or(0.0));
    positions.iter_rows().map(padded).zip(0..).collect()
}

/// The axis along which the items reach farthest.
pub fn longest_axis(items: &[Item]) -> usize {
    let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
    for (position, _) in items {
        for axis in 0..3 {
            (low[axis], high[axis]) =
                (low[axis].min(position[axis]), high[axis].max(position[axis]));
        }
    }
    (0..3).fold(
        0,
        |best, axis| if high[axis] - low[axis] > high[best] - low[best] { axis } else { best },
    )
}

/// Splits off the `count` items that are lowest on `axis`. The order is total, so the two sets do
/// not depend on how the standard library selects.
pub fn split(items: &mut [Item], axis: usize, count: usize) -> (&mut [Item], &mut [Item]) {
    let next = (axis + 1) % 2;
    items.select_nth_unstable_by(count, |(a, i), (b, j)| {
        a[axis].total_cmp(&b[axis]).then(a[next].total_cmp(&b[next])).then(i.cmp(j))
    });
    items.split_at_mut(count)
}

/// A k-d tree in place: the middle item of each range splits it.
pub struct Tree {
    items: Vec<Item>,
    axes: Vec<usize>,
}

impl Tree {
    /// Sorts the items into a tree.
    pub fn new(mut items: Vec<Item>) -> Self {
        fn arrange(items: &mut [Item], axes: &mut [usize]) {
            if items.len() > LEAF {
                let (axis, middle) = (longest_axis(items), items.len() / 2);
                let (low, high) = split(items, axis, middle);
                axes[middle] = axis;
                let (low_axes, high_axes) = axes.split_at_mut(middle);
                let mut first = || arrange(low, low_axes);
                let mut second = || arrange(&mut high[1..], &mut high_axes[1..]);
                if middle > PARALLEL_ABOVE {
                    parallel::both(first, second);
                } else {
                    first();
                    second();
                }
            } else {
                items.sort_by_key(|item| item.1);
            }
        }
        let mut axes = vec![0; items.len()];
        arrange(&mut items, &mut axes);
        Self { items, axes }
    }

    /// The squared distances and indices of the `count` nearest others, nearest first.
    pub fn nearest(&self, own: &Item, count: usize) -> Vec<(f64, usize)> {
        if count == 0 {
            return Vec::new();
        }
        let mut found = TopK::new(count);
        self.search(0..self.items.len(), own, &mut found);
        found.into_sorted()
    }

    fn search(&self, range: std::ops::Range<usize>, own: &Item, found: &mut TopK<f64>) {
        let offer = |(position, index): &Item, found: &mut TopK<f64>| {
            if *index != own.1 {
                found.offer(
                    position.iter().zip(&own.0).map(|(a, b)| (a - b) * (a - b)).sum(),
                    *index,
                );
            }
        };
        if range.len() <= LEAF {
            return self.items[range].iter().for_each(|item| offer(item, found));
        }
        let middle = range.start + range.len() / 2;
        let (axis, next) = (self.axes[middle], (self.axes[middle] + 1) % 2);
        let (pivot, halves) = (&self.items[middle], [range.start..middle, middle + 1..range.end]);
        let is_high = usize::from(
            (own.0[axis], own.0[next], own.1) > (pivot.0[axis], pivot.0[next], pivot.1),
        );
        self.search(halves[is_high].clone(), own, found);
        offer(pivot, found);
        let gap = own.0[axis] - pivot.0[axis];
        if found.admits(gap * gap) {
            self.search(halves[1 - is_high].clone(), own, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng};

    use super::*;

    #[test]
    fn finds_what_a_plain_search_finds() {
        let mut rng = Rng::new(1);
        for (axes, levels) in [(1, 1000), (2, 5), (2, 1000), (3, 1000)] {
            let items = items(Matrix::from_fn(200, axes, |_, _| rng.below(levels) as f64).view());
            let tree = Tree::new(items.clone());
            for own in &items {
                let others = items.iter().filter(|other| other.1 != own.1);
                let mut plain: Vec<f64> = others
                    .map(|other| (0..3).map(|axis| (other.0[axis] - own.0[axis]).powi(2)).sum())
                    .collect();
                plain.sort_by(f64::total_cmp);
                assert!(
                    tree.nearest(own, 12)
                        .iter()
                        .map(|found| found.0)
                        .eq(plain.into_iter().take(12))
                );
            }
        }
    }
}

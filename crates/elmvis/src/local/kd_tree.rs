use crate::bisection::{Item, longest_axis, split};

const LEAF: usize = 8;

/// A k-d tree in place: the middle item of each range splits it.
pub(super) struct Tree {
    items: Vec<Item>,
    axes: Vec<usize>,
}

impl Tree {
    pub(super) fn new(mut items: Vec<Item>) -> Self {
        fn arrange(items: &mut [Item], axes: &mut [usize]) {
            if items.len() > LEAF {
                let (axis, middle) = (longest_axis(items), items.len() / 2);
                let (low, high) = split(items, axis, middle);
                axes[middle] = axis;
                arrange(low, &mut axes[..middle]);
                arrange(&mut high[1..], &mut axes[middle + 1..]);
            } else {
                items.sort_by_key(|item| item.1);
            }
        }
        let mut axes = vec![0; items.len()];
        arrange(&mut items, &mut axes);
        Self { items, axes }
    }

    /// The squared distances and indices of the `count` nearest others, nearest first.
    pub(super) fn nearest(&self, own: &Item, count: usize) -> Vec<(f64, usize)> {
        let mut found = Vec::with_capacity(count + 1);
        if count > 0 {
            self.search(0..self.items.len(), own, count, &mut found);
        }
        found
    }

    fn search(
        &self,
        range: std::ops::Range<usize>,
        own: &Item,
        count: usize,
        found: &mut Vec<(f64, usize)>,
    ) {
        let limit =
            |found: &[(f64, usize)]| found.get(count - 1).map_or(f64::INFINITY, |last| last.0);
        let offer = |(position, index): &Item, found: &mut Vec<(f64, usize)>| {
            let squared: f64 = position.iter().zip(&own.0).map(|(a, b)| (a - b) * (a - b)).sum();
            if *index != own.1 && squared < limit(found) {
                found.insert(found.partition_point(|known| known.0 <= squared), (squared, *index));
                found.truncate(count);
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
        self.search(halves[is_high].clone(), own, count, found);
        offer(pivot, found);
        let gap = own.0[axis] - pivot.0[axis];
        if gap * gap < limit(found) {
            self.search(halves[1 - is_high].clone(), own, count, found);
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
            let items = crate::bisection::items(
                Matrix::from_fn(200, axes, |_, _| rng.below(levels) as f64).view(),
            );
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

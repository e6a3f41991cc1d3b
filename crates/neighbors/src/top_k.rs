/// The `count` items with the smallest keys so far. Of equal keys, the one offered first wins.
#[derive(Clone, Debug)]
pub struct TopK<K, T = usize> {
    count: usize,
    best: Vec<(K, T)>,
    /// The largest kept key, once `count` are kept.
    limit: Option<K>,
}

impl<K: Copy + PartialOrd, T: Copy> TopK<K, T> {
    /// Panics if `count` is 0.
    pub fn new(count: usize) -> Self {
        assert!(count > 0, "a search keeps at least one item");
        Self { count, best: Vec::with_capacity(count), limit: None }
    }

    /// What a key must be under to get in; `None` while there is room.
    #[inline(always)]
    pub fn limit(&self) -> Option<K> {
        self.limit
    }

    /// Whether an item with this key would get in.
    #[inline(always)]
    pub fn admits(&self, key: K) -> bool {
        self.limit.is_none_or(|limit| key < limit)
    }

    /// Keeps the item if it is among the best so far.
    #[inline(always)]
    pub fn offer(&mut self, key: K, item: T) {
        if self.admits(key) {
            if self.best.len() < self.count {
                self.best.push((key, item));
            }
            // Lists are short, and most items that get in stay near the end.
            let mut place = self.best.len() - 1;
            while place > 0 && key < self.best[place - 1].0 {
                self.best[place] = self.best[place - 1];
                place -= 1;
            }
            self.best[place] = (key, item);
            self.limit = self.best.get(self.count - 1).map(|last| last.0);
        }
    }

    /// The keys and their items, smallest first.
    pub fn into_sorted(self) -> Vec<(K, T)> {
        self.best
    }
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    #[test]
    fn keeps_the_start_of_a_stable_sort() {
        let mut rng = Rng::new(1);
        for (count, offers) in [(1, 50), (7, 200), (9, 4)] {
            let mut all = Vec::from_iter((0..offers).map(|item| (rng.below(20), item)));
            let mut top = TopK::new(count);
            all.iter().for_each(|&(key, item)| top.offer(key, item));
            all.sort_by_key(|offer| offer.0);
            all.truncate(count);
            assert_eq!(top.into_sorted(), all);
        }
    }
}

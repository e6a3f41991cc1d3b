//! A sample of an input, drawn while it is read, so that the whole is never held.

use numeric::Rng;

/// A sample of wide rows has fewer, so that it holds at most so many values.
const MAX_VALUES: usize = 48_000_000;

/// Which rows of an input are read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draw {
    /// At most so many are drawn evenly.
    pub rows: usize,
    /// The same seed draws the same rows of the same input.
    pub seed: u64,
    /// Rows that are read beside those, rising from 0.
    pub added: Vec<usize>,
}

/// The rows that a reader holds while it draws.
pub(crate) struct Thinning<'a> {
    draw: &'a Draw,
    /// The input's row for each, as of the last thinning.
    pub(crate) kept: Vec<usize>,
    /// The rows of the input until then.
    pub(crate) seen: usize,
}

impl<'a> Thinning<'a> {
    pub(crate) fn new(draw: &'a Draw) -> Self {
        Self { draw, kept: Vec::new(), seen: 0 }
    }

    /// Which of so many `held` rows stay: those with the lowest lots, and the added ones.
    pub(crate) fn thin(&mut self, held: usize, columns: usize) -> Vec<usize> {
        let (Draw { rows, seed, added }, new) = (self.draw, held - self.kept.len());
        self.kept.extend(self.seen..self.seen + new);
        self.seen += new;
        let lot = |&row: &usize| (Rng::stream(*seed, row as u64).bits(), row);
        let lots = Vec::from_iter(self.kept.iter().map(lot));
        let most = (*rows).min(MAX_VALUES / columns.max(1)).max(1);
        let limit = (held > most).then(|| *lots.clone().select_nth_unstable(most).1);
        let stays = |&own: &usize| {
            limit.is_none_or(|limit| lots[own] < limit) || added.binary_search(&lots[own].1).is_ok()
        };
        let staying = Vec::from_iter((0..held).filter(stays));
        self.kept = staying.iter().map(|&own| lots[own].1).collect();
        staying
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_are_drawn_evenly_however_they_come() {
        let draw = Draw { rows: 1000, seed: 3, added: vec![5, 6, 7] };
        let [at_once, in_steps] = [20_000, 500].map(|step| {
            let mut thinning = Thinning::new(&draw);
            while thinning.seen < 20_000 {
                thinning.thin(thinning.kept.len() + step, 1);
            }
            thinning.kept
        });
        assert_eq!(at_once, in_steps);
        assert!(draw.added.iter().all(|row| at_once.contains(row)) && at_once.len() <= 1003);
        assert!(at_once.partition_point(|&row| row < 10_000).abs_diff(500) < 60);
    }
}

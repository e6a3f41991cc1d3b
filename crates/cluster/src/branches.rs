//! A thin shape that forks, as paths do that part or cross, has no gap but is not one thing either.

use crate::survey::Survey;

/// The hub of a fork reaches up to so many pieces from its middle.
const MAX_HUB: usize = 1;
/// An arm goes on for so many pieces beyond the hub, and stays apart from the others for one more.
/// A shorter one is a bulge.
const ARM: usize = 2;

/// The pieces of one group, with those that each touches within it, most firmly first.
struct Skeleton {
    touching: Vec<Vec<usize>>,
}

/// For each of a group's `pieces` its branch, which is 0 for all unless the group forks.
pub(crate) fn branches(survey: &Survey<'_>, pieces: &[usize]) -> Vec<usize> {
    let touching = |&piece: &usize| {
        let mut contacts = Vec::from_iter(
            survey.pieces[piece].contacts.iter().filter(|(_, contact)| contact.choices > 0.0),
        );
        contacts.sort_by(|a, b| b.1.choices.total_cmp(&a.1.choices));
        contacts.into_iter().filter_map(|(other, _)| pieces.binary_search(other).ok()).collect()
    };
    Skeleton { touching: pieces.iter().map(touching).collect() }.branches()
}

impl Skeleton {
    fn branches(&self) -> Vec<usize> {
        let count = self.touching.len();
        let mut is_hub = vec![false; count];
        // Of the hubs that explain one fork, the smallest.
        for (radius, middle) in
            (0..=MAX_HUB).flat_map(|radius| (0..count).map(move |middle| (radius, middle)))
        {
            let hops = self.hops(middle, &|_| true);
            let hub = Vec::from_iter((0..count).filter(|&piece| hops[piece] <= radius));
            if !hub.iter().any(|&piece| is_hub[piece]) && self.arms(&hops, radius) >= 3 {
                hub.into_iter().for_each(|piece| is_hub[piece] = true);
            }
        }
        if !is_hub.contains(&true) {
            return vec![0; count];
        }
        let mut branches = self.parts(&|piece| !is_hub[piece]);
        // The hubs are shared out from their rims inward.
        for _ in 0..count {
            let nearest = |piece: usize| {
                branches[piece]
                    .or_else(|| self.touching[piece].iter().find_map(|&other| branches[other]))
            };
            branches = (0..count).map(nearest).collect();
        }
        branches.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Around a hub of that `radius`, given the `hops` from its middle.
    fn arms(&self, hops: &[usize], radius: usize) -> usize {
        let parts = self.parts(&|piece| (radius + 1..=radius + ARM + 1).contains(&hops[piece]));
        let ends = (0..hops.len()).filter(|&piece| hops[piece] == radius + ARM);
        std::collections::BTreeSet::from_iter(ends.map(|piece| parts[piece])).len()
    }

    /// The steps from `start` to each piece, over those that are open; `usize::MAX` if there is no way.
    fn hops(&self, start: usize, is_open: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let (mut hops, mut queue) =
            (vec![usize::MAX; self.touching.len()], std::collections::VecDeque::from([start]));
        hops[start] = 0;
        while let Some(piece) = queue.pop_front() {
            for &other in &self.touching[piece] {
                if hops[other] == usize::MAX && is_open(other) {
                    hops[other] = hops[piece] + 1;
                    queue.push_back(other);
                }
            }
        }
        hops
    }

    /// For each open piece, the first of those that it is connected to.
    fn parts(&self, is_open: &dyn Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut parts = vec![None; self.touching.len()];
        for start in (0..parts.len()).filter(|&piece| is_open(piece)) {
            if parts[start].is_none() {
                let reached = self
                    .hops(start, is_open)
                    .into_iter()
                    .zip(&mut parts)
                    .filter(|found| found.0 < usize::MAX);
                reached.for_each(|(_, part)| *part = Some(start));
            }
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of branches of a picture, in which a piece touches the eight around it.
    fn count(picture: &str) -> usize {
        let of_line =
            |(y, line): (usize, &str)| Vec::from_iter(line.match_indices('#').map(|(x, _)| (x, y)));
        let cells = Vec::from_iter(picture.split(' ').enumerate().flat_map(of_line));
        let touch = |a: usize, b: usize| {
            a != b && cells[a].0.abs_diff(cells[b].0).max(cells[a].1.abs_diff(cells[b].1)) == 1
        };
        let touching =
            (0..cells.len()).map(|a| (0..cells.len()).filter(|&b| touch(a, b)).collect()).collect();
        std::collections::BTreeSet::from_iter(Skeleton { touching }.branches()).len()
    }

    #[test]
    fn only_a_fork_has_branches() {
        assert_eq!(count("#.....# .#...#. ..#.#.. ...#... ...#... ...#..."), 3);
        assert_eq!(count("...#... ...#... ...#... ####### ...#... ...#... ...#..."), 4);
        for whole in [
            "#########",
            "######### ....#....",
            "####### #.....# #.....# #######",
            &["#######"; 7].join(" "),
        ] {
            assert_eq!(count(whole), 1, "{whole}");
        }
    }
}
